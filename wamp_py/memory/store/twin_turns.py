"""A turn that two devices observed before they had synced has two ids, which end in one key."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wamp_py.memory.index.columns import digest
from wamp_py.memory.store import entries, marks, places, relations
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import Key, State, key_of
from wamp_py.memory.values.turns import is_captured, key_in
from wamp_py.memory.values.versions import EntryState


async def remove(plan: Plan, arrived: Sequence[State]) -> list[Key]:
    """Every device keeps the earliest, or none if one was forgotten. Returns what it changed."""
    by_home = defaultdict[str, list[State]](list)
    for state in arrived:
        if isinstance(state, EntryState):
            is_turn = is_captured(state.entry)
        else:
            is_turn = isinstance(state, Mark) and _is_forgetting(state)
        if is_turn and key_in((ref := key_of(state)[1]).id):
            by_home[ref.home].append(state)
    changed: list[Entry] = []
    for home, some in by_home.items():
        changed += await _remove_in(plan, home, some)
    return [("entry", entry.ref) for entry in changed]


async def _remove_in(plan: Plan, home: str, arrived: Sequence[State]) -> list[Entry]:
    ids = {key_of(state)[1].id for state in arrived}
    keys = {key_in(id_) for id_ in ids}
    index = await plan.index(space=home)
    among = index.columns["live"] & index.captured()
    if not any(isinstance(state, Mark) for state in arrived):  # a mark names no conversation
        sessions = {s.entry.session for s in arrived if isinstance(s, EntryState)}
        among &= np.isin(index.columns["session"], [digest(each) for each in sessions if each])
    ids.update(index.ids_of(np.flatnonzero(among)), await marks.erased_ids(plan, home, keys))
    by_key = defaultdict[str, list[Ref]](list)
    for id_ in sorted(ids):
        if (key := key_in(id_)) in keys:
            by_key[key].append(Ref(home, id_))
    changed: list[Entry] = []
    for refs in by_key.values():
        changed += await _settle(plan, refs) if len(refs) > 1 else ()
    return changed


async def _settle(plan: Plan, refs: Sequence[Ref]) -> list[Entry]:
    found = await places.find(plan, refs)
    gone = await marks.find(plan, [("entry", ref) for ref in refs if ref not in found])
    twins = [found[ref] for ref in refs if ref in found and _is_as_observed(found[ref])]
    is_forgotten = any(map(_is_forgetting, gone.values()))
    leaving = [
        twin
        for twin in (twins if is_forgotten else twins[1:])
        if not await relations.of_entries(plan, [twin])
    ]
    if not leaving:
        return []
    # A sweep spares a copy that somebody has changed meanwhile.
    await entries.erase(plan, leaving, "sweeps", forgotten=is_forgotten)
    reviewed = tuple(sorted({each for twin in twins for each in twin.reviewed}))
    if is_forgotten or reviewed == twins[0].reviewed:
        return leaving
    return [*leaving, await entries.put(plan, replace(twins[0], reviewed=reviewed), twins[0])]


def _is_forgetting(mark: Mark) -> bool:
    return mark.subject == "entry" and mark.reach == "erases"


def _is_as_observed(turn: Entry) -> bool:
    """Nobody has edited, pinned, moved, imported or restored it."""
    return is_captured(turn) and turn.lineage == turn.first_lineage() and not turn.holders
