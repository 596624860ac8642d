"""Writes and removes entries, together with all that has to follow them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wamp_py.memory.changes import EntryChange, EntryEvent
from wamp_py.memory.store import (
    format1,
    history,
    marks,
    outbox,
    parts,
    places,
    relations,
    schema,
    spaces,
)
from wamp_py.memory.store.items import to_item
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import BIN, ENTRIES, META, REVISIONS
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.holders import united
from wamp_py.memory.values.mark import Reach, mark_of
from wamp_py.memory.values.registers import BINNED
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.sample import is_sample
from wamp_py.memory.values.versions import archived, placed, revised

# In front of an entry's `batch`, once somebody relies on it: undoing that import then keeps it.
CLAIMED = "kept:"


async def put(
    plan: Plan, entry: Entry, before: Entry | None = None, event: EntryEvent | None = None
) -> Entry:
    """Write an entry in place of `before`. Its place must be free, or be that of `before`."""
    plan.replaced[entry.ref] = before and plan.replaced.get(entry.ref, before)
    if entry.binned_by:
        since = before.binned_at if before and before.binned_by else None
        entry = replace(entry, embedding=None, binned_at=since or plan.now)
    elif entry.embedding and entry.embedding.model != await plan.setting("model"):
        entry = replace(entry, embedding=None)  # the store has moved on to another model
    if not before or before.space != entry.space:
        await spaces.require(plan, entry.space)
        await _bring_parts(plan, entry, before)
    if before and places.address_of(before) != places.address_of(entry):
        plan.delete(*places.address_of(before))
    if entry.binned_by:
        plan.put(BIN, places.bin_item(entry))
    else:
        plan.put(ENTRIES, to_item(entry))
    if before and before.space != entry.space:
        plan.changes.append(EntryChange("moved_out", entry.ref, before.space, before))
    plan.changes.append(EntryChange(event or _event(entry, before), entry.ref, entry.space, entry))
    if not before or _chain(before) != _chain(entry):
        _break_chains(plan, [entry, *filter(None, [before])])
    return entry


async def revise(plan: Plan, entry: Entry, **changes: Any) -> Entry:
    """Write the entry's next version, and keep this one in its history."""
    if changes.get("text", entry.text) != entry.text:
        changes.setdefault("client", plan.call.caller.client)
    after = revised(entry, plan.call.caller.author, plan.now, **changes)
    return await put_version(plan, after, entry)


async def put_version(plan: Plan, after: Entry, before: Entry) -> Entry:
    if after.lineage.wording != before.lineage.wording:
        device = await plan.setting("device") or ""
        after = replace(after, lineage=after.lineage._replace(device=device))
    history.put(plan, before, archived(before, plan.now, after))
    is_still_a_card = is_sample(before) and after.text == before.text
    return await put(plan, after if is_still_a_card else touched(after), before)


def touched(entry: Entry) -> Entry:
    """It has changed since an import added it here, so undoing that import keeps it."""
    if not entry.batch or entry.batch.startswith(CLAIMED):
        return entry
    return replace(entry, batch=CLAIMED + entry.batch)


def claimed(entry: Entry) -> Entry:
    """Somebody has been told that it is stored, so no device may take it back."""
    return replace(touched(entry), holders=united(entry.holders, ()))


async def claim(plan: Plan, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.holders != claimed(entry).holders:
            await put(plan, claimed(entry), entry)


async def forget(plan: Plan, entries: Sequence[Entry]) -> None:
    """To the bin if an agent asks, else erased. What was only meant for one tab is erased."""
    caller = plan.call.caller
    for entry in (entry for entry in entries if caller.is_agent and not entry.tab):
        await put(plan, placed(entry, plan.now, binned_by=caller.signature), entry)
    await erase(plan, [entry for entry in entries if entry.tab or not caller.is_agent], "erases")


async def erase(
    plan: Plan, entries: Sequence[Entry], reach: Reach | None, *, forgotten: bool = True
) -> None:
    """Remove entries with their history and relations. Without a `reach`, no mark is left."""
    linked = await relations.of_entries(plan, entries)
    await relations.remove(plan, linked)
    dates: dict[tuple[str, str], list[int]] = {}
    for space in {entry.space for entry in entries}:
        ids = [entry.id for entry in entries if entry.space == space]
        dates |= {
            (space, id_): some for id_, some in (await _delete_history(plan, space, ids)).items()
        }
    for entry in entries:
        plan.delete(*places.address_of(entry))
        if entry.space != entry.home:
            plan.delete(META, places.pointers_partition(entry.home), entry.id)
        plan.changes.append(EntryChange("erased", entry.ref, entry.space, entry))
        plan.erased_batches += [entry.batch.removeprefix(CLAIMED)] if entry.batch else []
    _break_chains(plan, entries)
    if reach in ("bins", "sweeps"):
        await keep_dormant(plan, linked)
    if reach:
        mark = partial(mark_of, reach=reach, now=plan.now, forgotten=forgotten)
        samples = {entry.ref for entry in entries if is_sample(entry)}  # no other copy has them
        shared = [entry for entry in entries if not entry.tab and entry.ref not in samples]
        left = [mark(e, earlier=dates.get((e.space, e.id), ())) for e in shared]
        linked = [each for each in linked if samples.isdisjoint((each.source, each.target))]
        # A copy that outlives a weaker mark brings its relations back, so they get none.
        await marks.put(plan, [*left, *map(mark, linked if reach == "erases" else ())])


async def keep_dormant(plan: Plan, linked: Sequence[RelationState]) -> None:
    """The relations of entries that a weak mark has removed, if the store is synced.

    Another device may have a newer entry that outlives the mark, and it sends only the entry.
    """
    if linked and await outbox.is_synced(plan):
        for relation in linked:
            await relations.put(plan, relation)


async def _delete_history(plan: Plan, space: str, ids: Sequence[str]) -> dict[str, list[int]]:
    """Returns the dates of each entry's versions."""
    pk, dates = schema.partition(space), {}
    for id_, rows in (await parts.rows_of(plan, REVISIONS, space, ids)).items():
        dates[id_] = [
            int(float(row["updated"]["N"])) for row in rows if "N" in row.get("updated", {})
        ]
        for row in rows:
            plan.delete(REVISIONS, pk, row["sk"]["S"])
            plan.erased_batches += [row["undo"]["M"]["batch"]["S"]] if "undo" in row else []
    await format1.erase_from_bin(plan, space, ids)
    return dates


async def _bring_parts(plan: Plan, entry: Entry, before: Entry | None) -> None:
    """Move its history and its halves of relations to its space, and note where it now is."""
    origin = before.space if before else entry.home
    if origin == entry.space:
        return
    pointers = places.pointers_partition(entry.home)
    if entry.space == entry.home:
        plan.delete(META, pointers, entry.id)
    else:
        plan.put(META, schema.key(pointers, entry.id) | {"value": {"S": entry.space}})
    for half in await relations.halves_under(plan, origin, {entry.ref}):
        relations.delete_half(plan, half.relation, entry.ref, origin)
        relations.put_half(plan, half.relation, entry.ref, entry.space, half.item)
    rows = await parts.rows_of(plan, REVISIONS, origin, [entry.id] if before else [])
    for row in rows.get(entry.id, ()):
        plan.delete(REVISIONS, schema.partition(origin), row["sk"]["S"])
        plan.put(REVISIONS, row | {"pk": {"S": schema.partition(entry.space)}})


def _event(entry: Entry, before: Entry | None) -> EntryEvent:
    if entry.binned_by:
        return "changed" if before and before.binned_by else "binned"
    if not before:
        return "put_back" if BINNED in entry.lineage.stamps else "added"
    if before.binned_by:
        return "restored"
    if before.space != entry.space:
        return "moved_in"
    return "changed" if before.text == entry.text else "reworded"


def _chain(entry: Entry) -> object:
    return entry.successor, entry.superseded_by, entry.supersedes, entry.binned_by


def _break_chains(plan: Plan, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.successor or entry.supersedes:
            plan.broken_chains.update([entry.ref, *entry.predecessors])
            plan.broken_chains.update([entry.successor.ref] if entry.successor else [])
