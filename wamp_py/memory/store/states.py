"""The store as the merge sees it: one state for each entry, relation and space."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wamp_py.memory.changes import MarkChange
from wamp_py.memory.store import (
    adoptions,
    entries,
    history,
    marks,
    places,
    relations,
    schema,
    spaces,
)
from wamp_py.memory.store.items import from_item, is_entry
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import BIN, ENTRIES, RELATIONS
from wamp_py.memory.store.spaces import RECOVERED_SPACE
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, checksum
from wamp_py.memory.values.mark import Mark, mark_of
from wamp_py.memory.values.merge import Key, State, generation_of, key_of, oldest_generation
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState, expunging, placed

PAGE = 500
_TABLES = (ENTRIES, BIN, RELATIONS)


class Cursor(NamedTuple):
    table: int = 0
    after: str | None = None


async def find(view: View, keys: Sequence[Key]) -> dict[Key, State]:
    """What is here under each key, or else its mark."""
    present = await places.find(view, [ref for subject, ref in keys if subject == "entry"])
    in_order = sorted(present.values(), key=lambda entry: entry.space)
    found: dict[Key, State] = {
        ("entry", state.entry.ref): state for state in await history.states_of(view, in_order)
    }
    linked = await relations.find(view, [ref for subject, ref in keys if subject == "relation"])
    found |= {("relation", ref): relation for ref, relation in linked.items()}
    for key in keys:
        if key[0] == "space" and (space := await spaces.find(view, key[1].home)):
            found[key] = space
    return found | await marks.find(view, [key for key in keys if key not in found])


async def page_of_keys(view: View, space: str, cursor: Cursor) -> tuple[list[Key], Cursor | None]:
    """Of the entries and relations in a space, and where the next page starts, if one does."""
    table = _TABLES[cursor.table]
    rows = await view.first(PAGE, table, schema.partition(space), after=cursor.after)
    if table == ENTRIES:
        keys: list[Key] = [("entry", from_item(row).ref) for row in rows if is_entry(row)]
    else:
        keys = [("entry", entry.ref) for entry in filter(None, map(places.from_bin, rows))]
        keys += (key_of(half.relation) for half in relations.halves_in(rows))
    if rows:
        return keys, cursor._replace(after=rows[-1]["sk"]["S"])
    return keys, Cursor(cursor.table + 1) if table != _TABLES[-1] else None


async def put(plan: Plan, after: State, before: State | None) -> None:
    """Store a state in place of the one that `find` gave."""
    match after:
        case EntryState():
            await put_entry(plan, after, before if isinstance(before, EntryState) else None)
        case RelationState():
            await relations.put(plan, after, before if isinstance(before, RelationState) else None)
        case SpaceState():
            spaces.put(plan, after)
        case Mark():
            await marks.put(plan, [after])
            if isinstance(before, EntryState):
                await _erase(plan, before.entry, after)
            elif isinstance(before, RelationState):
                await relations.remove(plan, [before])
            elif isinstance(before, SpaceState):
                await _close(plan, before.id)


async def put_entry(plan: Plan, after: EntryState, before: EntryState | None) -> Entry:
    """It goes elsewhere if its space has been deleted, or another entry has its id there."""
    if before and generation_of(before) < oldest_generation(after):
        # Its earlier generation was erased elsewhere. Relations have generations of their own.
        linked = await relations.of_entries(plan, [before.entry])
        await entries.erase(plan, [before.entry], None)
        entry = replace(after.entry, version=max(after.entry.version, before.entry.next_version))
        entry = await put_entry(plan, after._replace(entry=entry), None)
        for relation in linked:
            await relations.put(plan, relation)
        return entry
    earlier = before.entry if before else None
    entry = await entries.put(plan, await _in_a_free_place(plan, after.entry, earlier), earlier)
    had = before.history if before else {}
    known = expunging(after, ()).history
    history.put(plan, entry, [each for id_, each in known.items() if id_ not in had])
    history.delete(plan, entry, had.keys() & entry.expunged)
    return entry


async def expunge_erased(plan: Plan) -> None:
    """Take the texts of erased duplicates out of the histories that they were merged into."""
    left = (each.mark for each in plan.changes if isinstance(each, MarkChange))
    suspects = plan.adopted | {mark.ref for mark in left if mark.reach == "erases"}
    for duplicate, owner in await adoptions.find(plan) if suspects else ():
        if duplicate not in suspects:
            continue
        found = await find(plan, [("entry", duplicate), ("entry", owner)])
        mark, state = found.get(("entry", duplicate)), found.get(("entry", owner))
        if not isinstance(state, EntryState):
            adoptions.delete(plan, (duplicate, owner))
        elif isinstance(mark, Mark) and mark.reach == "erases":
            erased = [
                revision.id
                for revision in state.history.values()
                for ref, generation in revision.origins
                if ref == duplicate and generation <= mark.generation
            ]
            if erased:
                await put_entry(plan, expunging(state, erased), state)
                plan.amended.add(("entry", owner))


async def _in_a_free_place(plan: Plan, entry: Entry, before: Entry | None) -> Entry:
    """Each move is a stamped change, made by the same rule everywhere, so the copies agree."""
    if before and before.space == entry.space:
        return entry
    space = RECOVERED_SPACE if await spaces.deletion(plan, entry.space) else entry.space
    other = (await places.occupants(plan, space, [entry.id])).get(entry.id)
    if other and other.ref != entry.ref:
        guest = max(entry, other, key=lambda each: (each.home != space, each.home))
        if guest is other:
            await entries.put(plan, placed(other, 0, space=await _refuge(plan, other)), other)
        else:
            space = await _refuge(plan, entry)
    return entry if space == entry.space else placed(entry, 0, space=space)


async def _refuge(view: View, guest: Entry) -> str:
    """Its home, or failing that a space that no other entry with its id is sent to."""
    other = (await places.occupants(view, guest.home, [guest.id])).get(guest.id)
    if (other and other.ref != guest.ref) or await spaces.deletion(view, guest.home):
        return f"{RECOVERED_SPACE}-{checksum(guest.home)}"
    return guest.home


async def _erase(plan: Plan, entry: Entry, mark: Mark) -> None:
    linked = await relations.of_entries(plan, [entry])
    await entries.erase(plan, [entry], None)
    if mark.reach == "erases":  # whoever erased it could not mark what only this copy knew
        await marks.put(plan, (mark_of(each, "erases", plan.now) for each in linked))
    else:
        await entries.keep_dormant(plan, linked)


async def _close(plan: Plan, space: str) -> None:
    """Whoever deleted the space marked the entries that they knew. The others must not be lost."""
    items = await plan.all(ENTRIES, schema.partition(space))
    left = [from_item(item) for item in items if is_entry(item)]
    left += [entry async for entry in places.binned(plan, space)]
    spaces.remove(plan, space)
    for entry in left if space != RECOVERED_SPACE else ():
        await entries.put(plan, await _in_a_free_place(plan, entry, None), entry)
    if left and space == RECOVERED_SPACE:
        await spaces.reopen(plan, SpaceState(space))
