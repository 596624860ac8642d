"""This store as one of several copies: its states go out, and other copies' are merged in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.store import (
    chains,
    entries,
    marks,
    places,
    relations,
    repeating,
    spaces,
    states,
    twin_turns,
)
from wamp_py.memory.store.batches import is_importing
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.outbox import add, changed_key, keys_in_notes
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Ref
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import Key, State, fingerprint, is_same, join, key_of
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.sample import SAMPLE_BATCH, SAMPLE_SPACE, is_sample
from wamp_py.memory.values.space import SpaceState, space_ref
from wamp_py.memory.values.versions import EntryState

_ORDER = (SpaceState, EntryState, RelationState, Mark)


class Merged(NamedTuple):
    changed: list[Key]  # here
    ahead: list[Key]  # this copy has more than it was given, so the other should hear of it


class Replica:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def is_importing(self) -> bool:
        """While it is, no state may go out: the import may yet be rolled back without a mark."""
        return await self._ledger.read(Call(), is_importing)

    async def size(self) -> int:
        """How many entries there are outside the bin and the sample."""

        async def read(view: View) -> int:
            indexes = [await view.index(space=space) for space in await spaces.names(view)]
            total = sum(int(index.admitted(view, WITH_SUPERSEDED).sum()) for index in indexes)
            cards = replace(WITH_SUPERSEDED, batch=SAMPLE_BATCH)
            return total - int((await view.index(space=SAMPLE_SPACE)).admitted(view, cards).sum())

        return await self._ledger.read(Call(), read)

    async def keys(self) -> list[Key]:
        """Of every state here, marks included."""
        ledger = self._ledger
        await ledger.migrate()
        found: list[Key] = [key_of(each) for each in await ledger.read(Call(), spaces.stored)]
        for space in await ledger.read(Call(), spaces.names):
            cursor: states.Cursor | None = states.Cursor()
            while cursor:
                read = partial(states.page_of_keys, space=space, cursor=cursor)
                keys, cursor = await ledger.read(Call(), read)
                found += keys
        for home in await ledger.read(Call(), marks.homes):
            found += map(key_of, await ledger.read(Call(), partial(marks.of_home, home=home)))
        return list(dict.fromkeys(found))

    async def states(self, keys: Sequence[Key]) -> list[State]:
        """Those that exist, without the sample and the entries that only one tab may see."""
        await self._ledger.migrate()
        return await self._ledger.read(Call(), partial(_shared, keys=keys))

    async def shared(self, keys: Sequence[Key]) -> list[Key]:
        """Without those of the sample, which stay on this device."""
        found = await self.states([key for key in keys if key[1].home == SAMPLE_SPACE])
        return [*(key for key in keys if key[1].home != SAMPLE_SPACE), *map(key_of, found)]

    async def outgoing(self, keys: Sequence[Key]) -> list[State] | None:
        """As `states`, or None while an import is unfinished."""

        async def read(view: View) -> list[State] | None:
            return None if await is_importing(view) else await _shared(view, keys)

        await self._ledger.migrate()
        return await self._ledger.read(Call(), read)

    async def publish_erasures(self, until: int) -> None:
        """Marks made by then may leave the device, so an Undo must no longer just withdraw them."""

        async def write(plan: Plan) -> None:
            plan.put_setting(marks.PUBLISHED, max(until, await plan.setting(marks.PUBLISHED) or 0))

        await self._ledger.write(Call(), write)

    async def drop(self, call: Call, seen: Mapping[Key, str], follower: str) -> None:
        """Erase the states that still have these fingerprints, and leave no mark.

        A space goes only if it is empty.
        """

        async def write(plan: Plan) -> None:
            here = await _shared(plan, list(seen))
            found = [each for each in here if fingerprint(each) == seen[key_of(each)]]
            await relations.remove(
                plan, [each for each in found if isinstance(each, RelationState)]
            )
            await entries.erase(plan, [e.entry for e in found if isinstance(e, EntryState)], None)
            for space in (each.id for each in found if isinstance(each, SpaceState)):
                if await spaces.is_empty(plan, space):
                    spaces.remove(plan, space)
            await chains.repair_successors(plan)
            plan.known_to[follower] = set(filter(None, map(changed_key, plan.changes)))

        await self._ledger.write(call, write)

    async def erasures(self, given: Sequence[State]) -> int:
        """How many entries outside the bin these states would erase."""
        erasing = [each for each in given if isinstance(each, Mark) and each.subject == "entry"]

        async def read(view: View) -> int:
            here = await places.find(view, [mark.ref for mark in erasing])
            return sum(
                isinstance(join(EntryState(entry), mark), Mark)
                for mark in erasing
                if (entry := here.get(mark.ref)) and not entry.binned_by
            )

        return await self._ledger.read(Call(), read)

    async def merge(self, call: Call, given: Sequence[State], follower: str = "") -> Merged:
        """Join each to what is here, in one commit.

        If they came through a `follower`, it gets notes only of what it does not have already.
        """
        offered: dict[Key, State] = {}
        for state in sorted(given, key=lambda state: _ORDER.index(type(state))):
            key = key_of(state)
            offered[key] = join(offered[key], state) if key in offered else state

        async def write(plan: Plan) -> Merged:
            here = await states.find(plan, list(offered))  # in a few requests; the plan remembers
            merged = Merged([], [])
            for key, theirs in sorted(offered.items(), key=lambda pair: _is_a_deletion(pair[1])):
                # Merging one state can change another, but it never adds an entry.
                is_new = key[0] == "entry" and key not in here
                ours = None if is_new else (await states.find(plan, [key])).get(key)
                await _merge(plan, key, ours, theirs, merged)
            merged.ahead.extend(await twin_turns.remove(plan, [offered[k] for k in merged.changed]))
            if follower:
                plan.known_to[follower] = set(offered)
                add(plan, follower, keys_in_notes(merged.ahead))
            return merged

        return await self._ledger.write(call, write)


async def _merge(plan: Plan, key: Key, ours: State | None, theirs: State, merged: Merged) -> None:
    joined = join(ours, theirs) if ours else theirs
    is_ahead = joined is not theirs and not is_same(joined, theirs)
    if not ours or not is_same(joined, ours):
        if isinstance(joined, EntryState):
            joined = joined._replace(entry=entries.touched(joined.entry))
            stored = await states.put_entry(
                plan, joined, ours if isinstance(ours, EntryState) else None
            )
            is_ahead |= stored.space != joined.entry.space
        else:
            await states.put(plan, joined, ours)
            if isinstance(joined, Mark) and isinstance(ours, EntryState):
                await repeating.rescue(plan, ours.entry, joined)
            elif isinstance(joined, Mark):
                await repeating.withdraw(plan, joined)
            if isinstance(joined, Mark) and ours and not isinstance(ours, Mark):
                # It has been joined to any earlier mark that `ours` had outlived.
                is_ahead |= (await marks.find(plan, [key]))[key] != joined
        merged.changed.append(key)
    if is_ahead:
        merged.ahead.append(key)
    if isinstance(theirs, Mark) and isinstance(joined, EntryState):
        # The copy that made the mark has dropped the entry's relations too.
        merged.ahead.extend(map(key_of, await relations.of_entries(plan, [joined.entry])))


async def _shared(view: View, keys: Sequence[Key]) -> list[State]:
    found = (await states.find(view, keys)).values()
    ends = (end for each in found if isinstance(each, RelationState) for end in each[:2])
    cards = await places.find(view, [end for end in ends if end.home == SAMPLE_SPACE])
    samples = {ref for ref, card in cards.items() if is_sample(card)}
    return [each for each in found if not _stays_here(each, samples)]


def _stays_here(state: State, samples: set[Ref]) -> bool:
    match state:
        case EntryState(entry):
            return entry.tab is not None or is_sample(entry)
        case RelationState():
            return not samples.isdisjoint((state.source, state.target))
    # Every copy has the default space, whether or not it keeps a state for it.
    return state == SpaceState(DEFAULT_SPACE) or key_of(state) == ("space", space_ref(SAMPLE_SPACE))


def _is_a_deletion(state: State) -> bool:
    """A space's mark comes after those of its entries, or they would be recovered first."""
    return isinstance(state, Mark) and state.subject == "space"
