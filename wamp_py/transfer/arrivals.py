"""Turns drafts into entries, unless the store has them already or has forgotten them."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wamp_py.memory.imports.batches import IMPORT
from wamp_py.memory.imports.merging import merge_space
from wamp_py.memory.imports.step import Step
from wamp_py.memory.values.entry import DEFAULT_TYPE, Entry, Successor, id_on
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState
from wamp_py.transfer.destinations import Destinations
from wamp_py.transfer.findings import Draft, Home
from wamp_py.transfer.holdings import Holdings, Match
from wamp_py.transfer.revising import update_note, update_row

Update = Callable[[Step, Draft, Entry], Awaitable[None]]


class Placed(NamedTuple):
    """An entry, and the space that it is in now."""

    space: str
    id: str


class Arrivals:
    def __init__(self, destinations: Destinations, now: int) -> None:
        self._destinations = destinations
        self._now = now  # the date of drafts that have none
        self._holdings: dict[str, Holdings] = {}  # by space
        self._spaces: list[str] = []  # all of the store's, once a row of our own asks for them
        self._taken = defaultdict[str, set[str]](set)  # ids, by the space that the file names
        self._found = defaultdict[str, set[str]](set)  # the same, by the space that has them

    async def merge(
        self, step: Step, drafts: Sequence[Draft], missing: SpaceState | None
    ) -> list[list[Placed]]:
        """Returns the entries of as many drafts as the step has room for.

        `missing` is the step's space, if it has yet to be made.
        """
        here = await self._held_in(step, step.space)
        if not self._spaces and any(draft.home for draft in drafts):
            # Before anything is added to them, since two spaces of a file may use the same id.
            self._spaces = [(await self._held_in(step, s)).space for s in await step.space_names()]
        await step.find([id_ for draft in drafts for id_ in here.candidates(draft)])
        found: list[list[Placed]] = []
        new: dict[str, Entry] = {}
        taken, seen = self._taken[step.space], set[str]()
        for draft in drafts:
            if (home := draft.home) and (home.id in taken or home.id in seen):
                # A row that was copied in a spreadsheet is an entry of its own.
                draft = replace(draft, home=home._replace(id=None, predecessors=()))
            found.append(await self._merge_one(step, draft, new))
            seen.update(each.id for each in found[-1])
            if len(new) >= step.room:
                break
        if new and missing and not await merge_space(step, missing):
            return [[each for each in entries if each.id not in new] for entries in found]
        await step.add([EntryState(entry) for entry in new.values()])
        return found

    def note(self, space: str, entries: Sequence[Placed]) -> None:
        """Take in what `merge` found for this space, once that has been committed."""
        for entry in entries:
            self._taken[space].add(entry.id)
            self._found[entry.space].add(entry.id)

    def ids_in(self, space: str) -> set[str]:
        """The space's entries that the file has too, whichever space it names for them."""
        return self._found[space]

    async def _merge_one(self, step: Step, draft: Draft, new: dict[str, Entry]) -> list[Placed]:
        here, forgotten = self._holdings[step.space], Match()
        then: Update = _leave
        own_id = here.id_ending_in(draft.key)
        if own_id and here.is_live(own_id) and not draft.identity:
            step.is_here(own_id)
            return [Placed(step.space, own_id)]
        async for match, update in self._matches(step, draft):
            if live := match.live:
                step.claimed += [entry.id for entry in live[1:]]
                await update(step, draft, live[0])
                return [Placed(entry.space, entry.id) for entry in live]
            if match and not forgotten:
                forgotten, then = match, update
        if draft.home and draft.home.is_superseded and not draft.home.successor:
            step.skip("It was superseded, and the file does not say by what", draft.where)
            return []
        entry = self._entry(draft, step.space, own_id)
        if forgotten and not step.admits_forgotten(entry):
            return []
        if forgotten and not forgotten.is_erased:
            return await _restore(step, draft, forgotten.entries, then)
        new[entry.id] = entry
        return [Placed(entry.space, entry.id)]

    async def _matches(self, step: Step, draft: Draft) -> AsyncIterator[tuple[Match, Update]]:
        """The ways to know a draft again, the surest first, each with what may follow from it."""
        here = self._holdings[step.space]
        if draft.home and draft.home.id:
            update = partial(update_row, successor=self._destinations.successor_of(draft.home))
            yield await here.with_id(step, draft.home.id), update
            for other in await self._others(step, draft.home):
                match = await other.with_id(step, draft.home.id)
                if all(entry.created == draft.created for entry in match.entries):
                    yield match, update
        is_note = bool(draft.identity) and not draft.home
        yield await here.with_key(step, draft.key), update_note if is_note else _leave
        # Release 0.1 put every row of our own export into the call's space.
        for each in dict.fromkeys([here, await self._held_in(step, self._destinations.chosen)]):
            yield await each.from_release(step, draft), _leave
            if draft.earlier_file:
                yield await each.from_file(step, draft.earlier_file), update_note
            yield await each.with_text(step, draft), _leave
        if draft.home and not draft.home.id:
            yield await here.with_past_text(step, draft), _leave

    async def _others(self, step: Step, home: Home) -> list[Holdings]:
        """Where else a row's entry may be. The space that it names may have been deleted."""
        if not home.place:
            return []
        spaces = dict.fromkeys([*self._spaces, home.place])
        return [await self._held_in(step, space) for space in spaces if space != step.space]

    async def _held_in(self, step: Step, space: str) -> Holdings:
        if space not in self._holdings:
            self._holdings[space] = Holdings(space, await step.inventory(space))
        return self._holdings[space]

    def _entry(self, draft: Draft, space: str, earlier_id: str | None) -> Entry:
        created = self._now if draft.created is None else draft.created
        updated = max(created, draft.updated or created)
        home = draft.home or Home("")
        successor = self._destinations.successor_of(home)
        return Entry(
            # Entries of one date stay in the file's order.
            id=home.id or earlier_id or id_on(created, f"{draft.number:06x}{draft.key}"),
            space=space,
            text=draft.text,
            created=created,
            updated=updated,
            author=IMPORT.author,
            editor=IMPORT.author,
            tags=tuple(draft.tags),
            pinned=draft.pinned,
            type=draft.type or DEFAULT_TYPE,
            source=draft.source,
            metadata=draft.metadata or None,
            session=draft.session,
            position=draft.position,
            successor=successor and Successor(successor, updated),
            superseded_by=successor and successor.id,
            superseded_at=successor and updated,
        ).superseding(self._destinations.predecessors_of(home))


async def _restore(
    step: Step, draft: Draft, binned: Sequence[Entry], update: Update
) -> list[Placed]:
    """What is in the bin comes out of it, and is not made twice."""
    await step.add([EntryState(entry) for entry in binned])
    for entry in (await step.find([binned[0].id], binned[0].space)).values():
        with step.uncounted():
            await update(step, draft, entry)
    return [Placed(entry.space, entry.id) for entry in binned]


async def _leave(step: Step, draft: Draft, entry: Entry) -> None:
    step.is_here(entry.id)
