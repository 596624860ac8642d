"""Turns drafts into entries, unless the store has them already or has forgotten them."""

from collections.abc import Sequence
from typing import NamedTuple

from wamp_py.memory.call import IMPORT
from wamp_py.memory.imports.step import Inventory, Step
from wamp_py.memory.values.entry import DEFAULT_TYPE, Entry, Successor, id_on
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.turns import KEY_LENGTH
from wamp_py.memory.values.versions import EntryState, placed
from wamp_py.transfer.comparison import Comparison
from wamp_py.transfer.destinations import Destinations
from wamp_py.transfer.findings import Draft, Home
from wamp_py.transfer.reading import hashed
from wamp_py.transfer.revising import as_imported, follow, says, update_row

_PLACE_LENGTH = 8


class Placed(NamedTuple):
    """An entry, and the space that it is in now."""

    space: str
    id: str


class _Held:
    """What a space held before the import.

    An imported entry's id ends in its draft's key, and a note's has its place before that. So it
    is known again once it has been edited, and even when only its id is left.
    """

    def __init__(self, before: Inventory) -> None:
        self.before = before
        self.live = {*before.ids, *before.moved}
        self.known = {*self.live, *before.forgotten}
        self.by_key = {i[-KEY_LENGTH:]: i for i in (*before.forgotten, *before.moved, *before.ids)}
        self.by_place = {i[-KEY_LENGTH - _PLACE_LENGTH : -KEY_LENGTH]: i for i in before.forgotten}


class Arrivals:
    def __init__(self, destinations: Destinations, comparison: Comparison, now: int) -> None:
        self._destinations = destinations
        self._comparison = comparison
        self._paired = set(comparison.pairs.values())
        self._now = now  # the date of drafts that have none
        self._held: dict[str, _Held] = {}  # by space
        self._spaces_with: dict[str, list[str]] | None = None  # by id, for rows of our own export

    async def merge(
        self, step: Step, drafts: Sequence[Draft], missing: SpaceState | None
    ) -> list[Placed | None]:
        """Returns the entries of as many drafts as the step has room for.

        `missing` is the step's space, if it has yet to be made.
        """
        here, pairs = await self._held_in(step, step.space), self._comparison.pairs
        wanted = (
            pairs.get(each.key) or (each.home and each.home.id) or here.by_key.get(each.key)
            for each in drafts
            if not each.session and each.key not in self._comparison.unchanged
        )
        await step.find([id_ for id_ in wanted if id_ in here.known])  # all at once
        found: list[Placed | None] = []
        new: dict[str, Entry] = {}
        for draft in drafts:
            found.append(await self._merge_one(step, draft, new))
            if len(new) >= step.room:
                break
        if new and missing and not await self._destinations.enter(step, missing):
            return [each if each and each.id not in new else None for each in found]
        await step.add([EntryState(entry) for entry in new.values()])
        return found

    async def _merge_one(self, step: Step, draft: Draft, new: dict[str, Entry]) -> Placed | None:
        here, comparison = self._held[step.space], self._comparison
        same = comparison.pairs[draft.key] if draft.key in comparison.unchanged else None
        if (same := here.by_key.get(draft.key) if draft.session else same) and same in here.live:
            step.is_here(same)
            return Placed(step.space, same)
        entry, erased = await self._known(step, draft)
        if entry and entry.binned_by:
            # What an import moved to the bin was not forgotten by anyone.
            if entry.binned_by != IMPORT.author and not step.admits_forgotten(entry):
                return None
            await step.add([EntryState(entry)])
            with step.uncounted():
                entry = (await step.find([entry.id], entry.space)).get(entry.id, entry)
                await self._update(step, draft, entry)
        elif entry:
            await self._update(step, draft, entry)
        elif draft.home and draft.home.is_superseded and not draft.home.successor:
            step.skip("It was superseded, and the file does not say by what", draft.where)
            return None
        else:
            entry = self._entry(draft, step.space, None if erased in new else erased)
            if erased and not step.admits_forgotten(entry):
                return None
            # An entry that had been moved stays so, even if an older backup follows.
            was_moved = draft.home and entry.home != entry.space == draft.home.space
            step.news.append(entry)
            new[entry.id] = placed(entry, 1, space=entry.space) if was_moved else entry
        return Placed(step.space if draft.home and draft.home.is_moved else entry.space, entry.id)

    async def _known(self, step: Step, draft: Draft) -> tuple[Entry | None, str | None]:
        """The entry that the draft is, which may be in the bin; or else an id that was erased."""
        here, erased = self._held[step.space], None
        for space, id_, is_sure in await self._clues(step, draft):
            if not (entry := (await step.find([id_], space)).get(id_)):
                erased = erased or id_
            elif is_sure or await self._stands_for(step, entry, draft):
                if "also" not in (entry.provenance or {}) or says(
                    draft, await as_imported(step, entry)
                ):
                    return entry, None
                assert entry.provenance  # another source still says what this one did
                await step.revise(entry, provenance=entry.provenance["also"])
        if not draft.session or draft.created is not None:  # a bare "yes" may be any chat's
            ids = [id_ for text in draft.wordings for id_ in here.before.with_text(text)]
            for entry in (await step.find([i for i in ids if i not in self._paired])).values():
                is_that_days = draft.created in (None, entry.created)
                if is_that_days and not entry.binned_by and says(draft, entry.text):
                    return entry, None
        return None, erased

    async def _clues(self, step: Step, draft: Draft) -> list[tuple[str, str, bool]]:
        """Spaces and ids to look at, the best first, and whether the entry there must be it."""
        here, space = self._held[step.space], step.space
        if paired := self._comparison.pairs.get(draft.key):
            return [(space, paired, True)]
        clues = []
        if draft.home and (id_ := draft.home.id):
            clues += [(space, id_, True)] if id_ in here.known else []
            clues += [(other, id_, False) for other in await self._spaces_of(step, draft.home)]
        has_own_id = bool(draft.place and draft.place.kind == "id")
        for found in (
            here.by_key.get(draft.key),
            here.by_place.get(self._place_key(draft) or "none"),
        ):
            clues += [(space, found, has_own_id)] if found and found not in self._paired else []
        return clues

    async def _stands_for(self, step: Step, entry: Entry, draft: Draft) -> bool:
        """An id outlasts the text that it was made from, and two spaces may use the same."""
        if draft.home and draft.home.id == entry.id:
            return entry.created == draft.created
        return not entry.provenance or says(draft, await as_imported(step, entry))

    async def _update(self, step: Step, draft: Draft, entry: Entry) -> None:
        ours, theirs = self._comparison.provenance_of(draft), entry.provenance
        if draft.home and draft.home.id == entry.id:
            await update_row(step, draft, entry, self._destinations.successor_of(draft.home))
        elif not ours or draft.session or entry.author != IMPORT.author:
            step.is_here(entry.id)
        elif ours["kind"] == "id" or (theirs or {}).get("source") == ours["source"]:
            await follow(step, draft, entry, ours)
        else:
            step.is_here(entry.id)
            if not theirs:  # from now on it follows this source
                details = {} if draft.other_wording else draft.metadata
                metadata = (entry.metadata or {}) | details or None
                await step.revise(entry, provenance=ours, metadata=metadata)
                step.counts["followed"] += 1
            elif theirs.get("also") != ours:  # and this one does when the first lets go of it
                await step.revise(entry, provenance=theirs | {"also": ours})

    async def _spaces_of(self, step: Step, home: Home) -> list[str]:
        """Where else a row's entry may be. The space that it names may have been deleted."""
        if not home.place or not home.id:
            return []
        if self._spaces_with is None:
            spaces_with: dict[str, list[str]] = {}
            for space in self._destinations.before:
                for id_ in (await self._held_in(step, space)).known:
                    spaces_with.setdefault(id_, []).append(space)
            self._spaces_with = spaces_with
        named = [home.place] if home.id in (await self._held_in(step, home.place)).known else []
        return [s for s in (*self._spaces_with.get(home.id, ()), *named) if s != step.space]

    async def _held_in(self, step: Step, space: str) -> _Held:
        if space not in self._held:
            self._held[space] = _Held(await step.inventory(space))
        return self._held[space]

    def _place_key(self, draft: Draft) -> str:
        is_a_note = draft.place and draft.place.kind == "note"
        return hashed((self._comparison.source, draft.place))[:_PLACE_LENGTH] if is_a_note else ""

    def _entry(self, draft: Draft, space: str, erased: str | None) -> Entry:
        created = self._now if draft.created is None else draft.created
        updated = max(created, draft.updated or created)
        home = draft.home or Home("")
        successor = self._destinations.successor_of(home)
        number, ending = draft.number, self._place_key(draft) + draft.key
        # Entries of one date stay in the file's order.
        while (new_id := id_on(created, f"{number:06x}{ending}")) in self._held[space].known:
            number += 1
        return Entry(
            id=home.id or erased or new_id,
            space=space,
            home=(home.id and home.made_in) or space,
            text=draft.text,
            created=created,
            updated=updated,
            author=IMPORT.author,
            editor=IMPORT.author,
            tags=tuple(draft.tags),
            pinned=draft.pinned,
            type=draft.type or DEFAULT_TYPE,
            source=draft.source,
            provenance=self._comparison.provenance_of(draft),
            metadata=draft.metadata or None,
            session=draft.session,
            position=draft.position,
            successor=successor and Successor(successor, updated),
            superseded_by=successor and successor.id,
            superseded_at=successor and updated,
        ).superseding(self._destinations.predecessors_of(home))
