"""Puts an entry or a relation back as it was before an import changed it.

As a rule it returns to its earlier state, and the file's text goes. But once other devices may
have the change, going back would only last until the next sync. It then takes a step forward to
what it was, and the file's text stays in its history.
"""

from collections import Counter
from dataclasses import replace

from wamp_py.memory.call import IMPORT
from wamp_py.memory.changes import EntryChange
from wamp_py.memory.store import (
    entries,
    history,
    marks,
    outbox,
    places,
    relations,
    spaces,
    undo_rows,
)
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import mark_of
from wamp_py.memory.values.registers import PLACEMENT, restamped
from wamp_py.memory.values.versions import archived, placed, returned_to, version_id


async def revert_entry(plan: Plan, batch: str, entry: Entry, *, was_shared: bool) -> Counter[str]:
    row = await undo_rows.find(plan, batch, entry)
    undo_rows.delete(plan, batch, entry)
    if row and not row.before:
        return Counter(kept=1)
    before = row.before if row and row.before else entry
    is_free = row and row.moved and not await places.occupants(plan, before.space, [entry.id])
    space = (
        before.space if is_free and not await spaces.deletion(plan, before.space) else entry.space
    )
    if was_shared and await outbox.is_synced(plan):
        await _step_forward(plan, entry, replace(before, space=space))
    else:
        _, known = await history.state_of(plan, entry)
        brought = [each.id for each in known.values() if each.batch == batch]
        if not row and entry.edit and entry.edit.base in brought:
            return Counter(kept=1)
        history.delete(plan, entry, brought)
        await _step_back(plan, entry, replace(before, space=space))
    shown = version_id(before) != version_id(entry) or before.binned_by != entry.binned_by
    return Counter(restored=int(shown or space != entry.space))


async def revert_relation(
    plan: Plan, ref: Ref, stamps: dict[str, int], *, was_shared: bool
) -> None:
    """Unless it has changed since the import left it with these stamps."""
    half = (await relations.find_halves(plan, [ref])).get(ref)
    if not half or half.relation.stamps != stamps:
        return
    relation = half.relation
    if not (before := half.before_import):
        await relations.remove(plan, [relation])
        earlier = (await marks.find(plan, [("relation", ref)])).get(("relation", ref))
        mark = mark_of(relation, "sweeps", plan.now, forgotten=bool(earlier and earlier.forgotten))
        await marks.put(plan, [mark] if was_shared else [])
        return
    if was_shared and await outbox.is_synced(plan):
        changed = [name for name, stamp in stamps.items() if before.stamps.get(name) != stamp]
        before = before._replace(stamps=restamped(stamps, changed, plan.now))
    await relations.put(plan, before, relation)


async def _step_back(plan: Plan, entry: Entry, before: Entry) -> None:
    stamps = dict(before.lineage.stamps)
    if before.space == entry.space and "space" in entry.lineage.stamps:
        stamps["space"] = entry.lineage.stamps["space"]
    back = replace(
        before,
        batch=entry.batch,
        holders=entry.holders,
        repeated=entry.repeated,
        expunged=entry.expunged,
        lineage=before.lineage._replace(stamps=stamps),
        highest_version=max(entry.version, entry.highest_version),
        embedding=entry.embedding if entry.text == before.text else None,
    )
    await entries.put(plan, back, entry)
    if entry.text != before.text:
        plan.changes.append(EntryChange("reverted", entry.ref, entry.space, entry))


async def _step_forward(plan: Plan, entry: Entry, before: Entry) -> None:
    after = returned_to(entry, before, IMPORT.author, plan.now) or entry
    if after is not entry:
        history.put(plan, entry, archived(entry, plan.now, after))
    moves = {name: getattr(before, name) for name in PLACEMENT}
    moves = {name: value for name, value in moves.items() if value != getattr(entry, name)}
    await entries.put(plan, placed(after, plan.now, **moves), entry)
