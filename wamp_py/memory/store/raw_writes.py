"""Takes account of what a raw DynamoDB request has done to entries."""

from collections.abc import Sequence

from wamp_py.codex.engine import Written
from wamp_py.memory.changes import EntryChange, TableChange
from wamp_py.memory.store import entries, places, schema
from wamp_py.memory.store.items import CLOCK, from_item, is_entry
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import ENTRIES, Item


async def follow_up(plan: Plan, written: Sequence[Written]) -> None:
    """Finish the erasing of deleted entries, and count the other writes as changes."""
    plan.changes += [TableChange(name) for name in {each.table for each in written}]
    for table, (pk, sk), before in written:
        if table == ENTRIES and pk.startswith(schema.PARTITION_PREFIX):
            earlier = before if before and is_entry(before) else None
            await _one(plan, earlier, await plan.get(ENTRIES, pk, sk))


async def _one(plan: Plan, before: Item | None, item: Item | None) -> None:
    if item and is_entry(item):
        if before and CLOCK in before and CLOCK not in item:  # put whole, and without its clock
            await entries.put(plan, from_item(item | {CLOCK: before[CLOCK]}), from_item(before))
        else:
            entry = from_item(item)
            plan.changes.append(
                EntryChange("changed" if before else "added", entry.ref, entry.space, entry)
            )
            plan.broken_chains.update(
                [entry.ref] if before and entry.successor and CLOCK in item else []
            )
    elif before and not await places.find_one(plan, (entry := from_item(before)).ref):
        # A site's script made this request, so other copies only go to the bin.
        await entries.erase(plan, [entry], "bins")
        if item:  # it is no entry any more, but it is still the site's
            plan.put(ENTRIES, item)
