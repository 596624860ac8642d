"""The way back from an erasure. The page holds it for a few seconds, and the store keeps none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from wamp_py.errors import InvalidInput
from wamp_py.memory.store import history, marks, relations, spaces, states
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values import records
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.mark import UNDO_MS, Mark
from wamp_py.memory.values.merge import Live, key_of, revived, unbinned
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.versions import EntryState

Undo = dict[str, Any]  # JSON


async def of_entries(view: View, entries: Sequence[Entry]) -> list[Undo]:
    """One for each entry, with its history and relations."""
    linked: dict[object, list[RelationState]] = {}
    for relation in await relations.of_entries(view, entries):
        for end in (relation.source, relation.target):
            linked.setdefault(end, []).append(relation)
    return [
        of_states([state, *linked.get(state.entry.ref, ())]) | {"local": state.entry.local}
        for state in await history.states_of(view, entries)
    ]


def of_states(given: Sequence[Live]) -> Undo:
    return {"states": [records.to_json(state) for state in given]}


async def bring_back(plan: Plan, undos: Sequence[Undo]) -> list[Entry]:
    """Returns the entries. One that is there again, say from an import, is left as it is."""
    given = {key_of(state): state for undo in undos for state in _read(undo)}
    here = await states.find(plan, list(given))
    restored = []
    for key, state in sorted(given.items(), key=lambda pair: pair[0][0] != "entry"):
        mark = here.get(key)
        if mark and not isinstance(mark, Mark):
            continue
        if isinstance(state, EntryState):
            await spaces.refuse_if_deleted(plan, state.entry.space, whoever_made_it=True)
            restored.append(await states.put_entry(plan, await _back(plan, state, mark), None))
        elif isinstance(state, RelationState):
            back = await _back(plan, state, mark)
            await relations.put(plan, back._replace(binned_by=state.binned_by))
    return restored


async def _back(plan: Plan, state: Live, mark: Mark | None) -> Any:
    if mark is None:
        return state
    is_published = mark.at <= (await plan.setting(marks.PUBLISHED) or 0)
    if mark.reach == "erases" and 0 <= plan.now - mark.at < UNDO_MS and not is_published:
        # No other device has heard of it yet. A new generation would drop their changes.
        await marks.withdraw(plan, [key_of(mark)])
        return unbinned(cast("EntryState", state), mark.at, plan.now)
    return revived(cast("EntryState", state), mark, plan.now, is_withdrawn=True)


def _read(undo: Any) -> list[Live]:
    from wamp_py.memory.record_checks import checked, local_fields  # rarely needed

    try:
        given = [records.from_json(checked(each)) for each in undo["states"]]
        local = local_fields(undo.get("local", {}), "It")
    except (KeyError, TypeError, AttributeError, InvalidInput):
        raise InvalidInput("That is not something forgotten, so it cannot be put back.") from None
    return [
        each._replace(entry=replace(each.entry, **local)) if isinstance(each, EntryState) else each
        for each in given
        if not isinstance(each, Mark)
    ]
