"""What agents forgot. It waits here, since a misled agent must not be able to destroy a memory."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from wamp_py.errors import NotFound, PermissionDenied
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store import marks, places, relations
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.mark import Reach, mark_of
from wamp_py.memory.values.merge import unbinned
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.versions import placed

KEPT_MS = 30 * DAY_MS


class Binned(NamedTuple):
    entry: Entry
    forgotten: int
    forgotten_by: str
    time_left: int  # milliseconds


class BinnedRelation(NamedTuple):
    relation: RelationState
    source: Entry
    target: Entry
    forgotten: int
    forgotten_by: str
    time_left: int


class Bin:
    """Only the person reaches it."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def contents(self, call: Call) -> list[Binned]:
        """The entries, the latest forgotten first."""
        return await self._ledger.read(_as_person(call), _entries)

    async def relations(self, call: Call) -> list[BinnedRelation]:
        """The relations that were themselves forgotten, the latest first."""
        return await self._ledger.read(_as_person(call), _relations)

    async def count(self, call: Call) -> int:
        async def read(view: View) -> int:
            return await places.count_binned(view, call.space) + len(await _relations(view))

        return await self._ledger.read(_as_person(call), read)

    async def restore(self, call: Call, ids: Sequence[str]) -> list[str]:
        """Of entries or relations. Returns the ids."""

        async def write(plan: Plan) -> list[str]:
            entries, linked = await _named(plan, ids)
            if len(entries) + len(linked) < len(set(ids)):
                raise NotFound("That entry is no longer in the bin.")
            for entry in entries:
                await stored.put(plan, placed(entry, plan.now, binned_by=None), entry)
            for relation in linked:
                await relations.put(plan, unbinned(relation, 0, plan.now), relation)
            return list(dict.fromkeys(ids))

        return await self._ledger.write(_as_person(call), write)

    async def empty(
        self, call: Call, ids: Sequence[str] | None = None, *, overdue_only: bool = False
    ) -> int:
        """Erase these entries and relations, or all. Returns how many."""

        async def chosen(view: View) -> tuple[list[str], int]:
            times = {each.entry.id: each.time_left for each in await _entries(view)}
            times |= {each.relation.id: each.time_left for each in await _relations(view)}
            due = [id_ for id_, left in times.items() if left <= 0 or not overdue_only]
            named = set(due if ids is None else ids)
            return [id_ for id_ in due if id_ in named], view.portion

        due, portion = await self._ledger.read(_as_person(call), chosen)
        # A sweep ends only what it saw, so that it never beats a restore on another device.
        reach: Reach = "sweeps" if overdue_only else "erases"
        erased = 0
        for start in range(0, len(due), portion):
            write = partial(_erase, ids=due[start : start + portion], reach=reach)
            erased += await self._ledger.write(call.step(str(start)), write, any_format=True)
        return erased


async def _erase(plan: Plan, ids: Sequence[str], reach: Reach) -> int:
    entries, linked = await _named(plan, ids)
    await relations.remove(plan, linked)
    await marks.put(plan, (mark_of(each, reach, plan.now) for each in linked))
    await stored.erase(plan, entries, reach)
    return len(entries) + len(linked)


async def _named(view: View, ids: Sequence[str]) -> tuple[list[Entry], list[RelationState]]:
    """Those of these ids that are in the bin."""
    found = await places.occupants(view, view.call.space, ids)
    halves = await relations.in_space(view, view.call.space, set(ids) - set(found))
    linked = [half.relation for half in halves if half.relation.binned_by]
    return [entry for entry in found.values() if entry.binned_by], linked


async def _entries(view: View) -> list[Binned]:
    calendar = await view.calendar()
    found = [
        Binned(entry, at, entry.binned_by or "", KEPT_MS - calendar.elapsed(at))
        async for entry in places.binned(view, view.call.space)
        for at in [entry.binned_at or 0]
    ]
    return sorted(found, key=lambda each: each.forgotten, reverse=True)


async def _relations(view: View) -> list[BinnedRelation]:
    calendar = await view.calendar()
    halves = await relations.binned(view, view.call.space)
    ends = await places.find(view, (end for half in halves for end in half.relation[:2]))
    found = []
    for half in halves:
        relation, at = half.relation, relations.binned_at(half)
        if relation.source in ends and relation.target in ends:
            joined = ends[relation.source], ends[relation.target]
            left = KEPT_MS - calendar.elapsed(at)
            found.append(BinnedRelation(relation, *joined, at, relation.binned_by or "", left))
    return sorted(found, key=lambda each: each.forgotten, reverse=True)


def _as_person(call: Call) -> Call:
    if call.caller.is_agent:
        raise PermissionDenied("Only the person can open the bin, in the memory panel.")
    return call
