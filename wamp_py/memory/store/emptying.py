"""Erases all that a space holds, a portion at a time."""

from wamp_py.memory.store import entries, format1, marks, places, relations, schema
from wamp_py.memory.store.items import from_item, is_entry
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import BIN, ENTRIES, META, RELATIONS, REVISIONS, Item
from wamp_py.memory.values.mark import mark_of


async def erase_some(plan: Plan, space: str) -> int:
    """Returns how many items it met. The entries go first, and then whatever else lies there."""
    pk, most = schema.partition(space), plan.portion
    items = await plan.first(most, ENTRIES, pk)
    held = [from_item(item) for item in items if is_entry(item)]
    if len(items) < most:
        rows = await plan.first(most, BIN, pk, places.BINNED_PREFIX)
        held += filter(None, map(places.from_bin, rows))
        items += rows
    await entries.erase(plan, held, "erases")
    for item in items:
        plan.delete(ENTRIES, pk, item["sk"]["S"])
    met = len(items)
    others = (REVISIONS, pk), (RELATIONS, pk), (BIN, pk), (META, format1.forgotten_partition(space))
    for table, partition in others:
        rows = await plan.first(most - met, table, partition) if met < most else []
        if table in (RELATIONS, BIN):
            await _erase_dormant(plan, rows)
        for item in rows:
            plan.delete(table, partition, item["sk"]["S"])
        met += len(rows)
    return met


async def _erase_dormant(plan: Plan, rows: list[Item]) -> None:
    """A relation that waited here for a missing end may have its other half in another space."""
    linked = [half.relation for half in relations.halves_in(rows)]
    await relations.remove(plan, linked)
    await marks.put(plan, (mark_of(each, "erases", plan.now) for each in linked))
