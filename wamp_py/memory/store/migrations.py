"""Numbered migrations, which bring a store of format 1 to today's format in place.

Each commit is whole in itself and can be made twice, so a kill, a full disk or a second engine
does no harm. A migration finds its work in the stored items, and uses nothing else.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.store import (
    entries,
    format1,
    history,
    parts,
    places,
    relations,
    schema,
    spaces,
    undo_rows,
)
from wamp_py.memory.store.items import CLOCK, from_item, is_entry, to_item
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import BIN, ENTRIES, RELATIONS, REVISIONS, Item
from wamp_py.memory.store.setup import MIGRATED
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.versions import SET_ASIDE, archived, placed

Migration = Callable[[Plan, Sequence[Item]], Awaitable[None]]
ROWS_AT_ONCE = 20
JOURNAL_KINDS = ("merged", "relations", "binned")  # those that `take_back_import` undoes


class Progress(NamedTuple):
    number: int = 0  # of the migration under way
    spaces: Sequence[str] = ()  # that it has yet to finish
    after: str | None = None  # the last row that it has done in the first of them

    @property
    def space(self) -> str:
        return self.spaces[0] if self.spaces else DEFAULT_SPACE


async def advance(plan: Plan, progress: Progress) -> Progress | None:
    """Plan the next commit. Returns None once the last migration has finished."""
    number, left, after = progress
    if not left:
        # The first commit raises the store's format, after which no older engine can write to it.
        done = max(number, await plan.setting(MIGRATED) or 0)
        plan.put_setting(MIGRATED, done)
        is_last = done >= len(MIGRATIONS)
        return None if is_last else Progress(done + 1, list(await spaces.names(plan)))
    table, migration = MIGRATIONS[number - 1]
    count = ROWS_AT_ONCE if plan.tables.most_actions else 10 * ROWS_AT_ONCE
    rows = await plan.first(count, table, schema.partition(progress.space), after=after)
    await migration(plan, rows)
    return Progress(number, left, rows[-1]["sk"]["S"]) if rows else Progress(number, left[1:])


async def _unpack_the_bin(plan: Plan, rows: Sequence[Item]) -> None:
    """A binned entry's history and relations go back to their own tables."""
    pk = schema.partition(plan.call.space)
    for row in rows:
        sk, inner = row["sk"]["S"], row.get("item", {}).get("M", {})
        if sk.startswith(format1.BUNDLES):
            plan.delete(BIN, pk, sk)
            table = REVISIONS if sk.startswith("revisions#") else RELATIONS
            if "sk" in inner and not await plan.get(table, pk, inner["sk"]["S"]):
                plan.put(table, inner | {"pk": {"S": pk}})
        elif (binned := places.from_bin(row)) and CLOCK not in inner:
            # An import has brought it back. What the bin holds becomes one of its versions.
            for entry in await plan.entries([binned.id]):
                plan.delete(BIN, pk, sk)
                if binned.text != entry.text:
                    aside = replace(binned, lineage=binned.lineage._replace(changed=(SET_ASIDE,)))
                    history.put(plan, entry, archived(aside, binned.binned_at or 0))


async def _pair_up_relations(plan: Plan, rows: Sequence[Item]) -> None:
    """Each relation gets both of its halves, and each end the name of the space it is in."""
    space = plan.call.space
    for half in relations.halves_in(row for row in rows if CLOCK not in row):
        relation = half.relation
        source, target = [await _wherever(plan, end.id) for end in relation[:2]]
        whole = relation._replace(
            source=source or relation.source, target=target or relation.target
        )
        other = relation.other_end(half.end)
        if whole != relation or not await relations.has_half(plan, relation, other, space):
            relations.delete_half(plan, relation, half.end, space)
            if source and target:
                await relations.put(plan, whole)


async def _find_successors(plan: Plan, rows: Sequence[Item]) -> None:
    """A successor that was moved to another space is named with that space."""
    for item in rows:
        if "superseded_by" in item and CLOCK not in item and is_entry(item):
            entry = from_item(item)
            ref = entry.superseded_by and await _wherever(plan, entry.superseded_by)
            if ref and entry.successor and ref != entry.successor.ref:
                _rewrite(plan, replace(entry, successor=entry.successor._replace(ref=ref)))
                if later := await places.find_one(plan, ref):
                    homes = {**later.homes, entry.id: entry.home}
                    _rewrite(plan, replace(later.superseding([entry.ref]), homes=homes))


async def _compact_history(plan: Plan, rows: Sequence[Item]) -> None:
    """Revisions lose their vectors, long ones become edits, and the entry gains its lineage."""
    ids = {row["revision"]["M"].get("of", {}).get("S") for row in rows if format1.is_revision(row)}
    owners = await places.occupants(plan, plan.call.space, sorted(ids - {None}))
    stored = await parts.rows_of(plan, REVISIONS, plan.call.space, owners)
    for entry in owners.values():
        (after, known), new_ids = history.from_rows(entry, stored[entry.id], None)
        history.delete(plan, entry, new_ids)
        history.put(plan, entry, [known[new_id] for new_id in new_ids.values()])
        if any(known[new_id].batch != entry.batch for new_id in new_ids.values()):
            after = entries.touched(after)  # it has been edited since its import
        for row in filter(format1.is_revision, stored[entry.id]):
            _keep_undoable(plan, row, after)
        _rewrite(plan, after)


def _keep_undoable(plan: Plan, row: Item, after: Entry) -> None:
    """Format 1 noted on a revision that an import had displaced it, and with which version."""
    about = row["revision"]["M"]
    if "batch" in about and about.get("became") == {"N": str(after.version)}:
        attributes = {name: value for name, value in row.items() if name != "revision"}
        before = from_item(attributes | {"sk": about["of"]})
        undo_rows.put(plan, about["batch"]["S"], before, after)


def _rewrite(plan: Plan, entry: Entry) -> None:
    """It is the same entry as before, so nobody is told of a change."""
    if entry.binned_by:
        plan.put(BIN, places.bin_item(entry))
    else:
        plan.put(ENTRIES, to_item(entry))


async def _wherever(view: View, entry_id: str) -> Ref | None:
    found = await places.find_by_id(view, entry_id)
    return found.ref if found else None


# In order. `setup.LAST_MIGRATION` is their number. Never change or remove one that was released.
MIGRATIONS: list[tuple[str, Migration]] = [
    (BIN, _unpack_the_bin),
    (RELATIONS, _pair_up_relations),
    (ENTRIES, _find_successors),
    (REVISIONS, _compact_history),
]


async def take_back_import(
    plan: Plan, kind: str, keys: list[Any], revert: Callable[[Entry], Awaitable[Counter[str]]]
) -> Counter[str]:
    """Undo a row of a journal of format 1, which names entries by their ids alone."""
    counts: Counter[str] = Counter()
    if kind == "relations":
        rows = await plan.get_many(RELATIONS, schema.partition(plan.call.space), keys)
        found = {half.relation.ref: half.relation for half in relations.halves_in(rows.values())}
        await relations.remove(plan, [each for each in found.values() if not each.stamps])
        return counts
    for space in await spaces.names(plan) if kind == "merged" else [plan.call.space]:
        for entry in (await places.occupants(plan, space, keys)).values():
            if kind == "merged":
                counts += await revert(entry)
            elif entry.binned_by:
                await entries.put(plan, placed(entry, plan.now, binned_by=None), entry)
                counts["restored"] += 1
    return counts
