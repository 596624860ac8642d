"""A relation as two items, one under the id of either end and in that end's space.

They lie in `codex_relations`, or in `codex_bin` if the relation itself has been forgotten. Binning
an end leaves them where they are: whoever reads a relation checks that both ends can be seen.
"""

import json
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wamp_py.memory.changes import RelationChange
from wamp_py.memory.store import parts, places, schema
from wamp_py.memory.store.history import SPOILT
from wamp_py.memory.store.items import CLOCK, json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import BIN, META, RELATIONS, Item
from wamp_py.memory.store.view import Span, View
from wamp_py.memory.values import clocks, records
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.relation import RelationState, parts_of

BINNED_PREFIX = "relation#"
# A partition of `app_meta`: relations that were stored while an end was missing.
DORMANT = "dormant"
_TABLES = ((RELATIONS, ""), (BIN, BINNED_PREFIX))


class Half(NamedTuple):
    """One of a relation's two items."""

    relation: RelationState
    item: Item

    @property
    def before_import(self) -> RelationState | None:
        """As it was before an import changed it. None if the import made it."""
        kept = self.item.get("undo")
        return records.relation_from(json.loads(kept["S"])) if kept else None

    @property
    def is_outgoing(self) -> bool:
        return bool(self.item["sk"]["S"].rsplit("#", 2)[1] == "out")

    @property
    def end(self) -> Ref:
        return self.relation.source if self.is_outgoing else self.relation.target


def halves_in(items: Iterable[Item]) -> list[Half]:
    """Without those that a raw request has spoilt."""
    found = []
    for item in items:
        with suppress(*SPOILT):
            half = Half(_from_item(item), item)
            found += [half] if half.end else []
    return found


async def halves_under(view: View, space: str, refs: Collection[Ref]) -> list[Half]:
    """Those of these entries, binned relations too."""
    found = []
    for table, prefix in _TABLES:
        rows = await parts.rows_of(view, table, space, {ref.id for ref in refs}, prefix)
        found += halves_in(item for items in rows.values() for item in items)
    return [half for half in found if half.end in refs]


async def of_entries(view: View, entries: Sequence[Entry]) -> list[RelationState]:
    """Each once, binned ones too."""
    found: dict[Ref, RelationState] = {}
    for space in {entry.space for entry in entries}:
        refs = {entry.ref for entry in entries if entry.space == space}
        found |= {
            half.relation.ref: half.relation for half in await halves_under(view, space, refs)
        }
    return list(found.values())


async def find(view: View, refs: Sequence[Ref]) -> dict[Ref, RelationState]:
    return {ref: half.relation for ref, half in (await find_halves(view, refs)).items()}


async def find_halves(view: View, refs: Sequence[Ref]) -> dict[Ref, Half]:
    """The outgoing ones."""
    sources = {ref: Ref(ref.home, parts_of(ref.id)[1]) for ref in refs}
    spaces = await _spaces_of(view, sources.values())
    found: dict[Ref, Half] = {}
    for space in set(spaces.values()):
        ids = [ref.id for ref, source in sources.items() if spaces[source] == space]
        found |= {half.relation.ref: half for half in await in_space(view, space, ids)}
    return {ref: found[ref] for ref in refs if ref in found}


async def in_space(view: View, space: str, ids: Iterable[str]) -> list[Half]:
    """The outgoing halves of the relations with these ids whose sources are in this space."""
    keys = [f"{source}#out#{digest}" for digest, source in map(parts_of, ids)]
    found = []
    for table, prefix in _TABLES:
        rows = await view.get_many(table, schema.partition(space), [prefix + key for key in keys])
        found += halves_in(rows.values())
    return found


async def pages(
    view: View, size: int, entry_id: str = "", direction: str = "both"
) -> AsyncIterator[list[Half]]:
    """Those in the call's space, or under one entry of it, without the binned ones."""
    prefix = entry_id and (f"{entry_id}#" if direction == "both" else f"{entry_id}#{direction}#")
    pk, after = schema.partition(view.call.space), None
    while rows := await view.first(size, RELATIONS, pk, prefix, after):
        yield halves_in(rows)
        if len(rows) < size:
            return
        after = rows[-1]["sk"]["S"]


async def page(
    view: View, space: str, size: int, after: str | None
) -> tuple[list[RelationState], str | None, int]:
    """Once for each half; where the next page starts; and how many rows could not be read."""
    rows = await view.first(size, RELATIONS, schema.partition(space), after=after)
    found = [half.relation for half in halves_in(rows)]
    return found, rows[-1]["sk"]["S"] if len(rows) == size else None, len(rows) - len(found)


async def binned(view: View, space: str) -> list[Half]:
    """The outgoing halves of the relations that were themselves forgotten."""
    rows = await view.all(BIN, schema.partition(space), BINNED_PREFIX)
    return [half for half in halves_in(rows) if half.is_outgoing]


async def put(
    plan: Plan, relation: RelationState, before: RelationState | None = None, undo: object = None
) -> None:
    """`undo` is JSON that an import keeps with it, so that erasing reaches that too."""
    ends = relation.source, relation.target
    present = await places.find(plan, ends)
    if before:
        await _delete(plan, [before])
    for end in ends:
        space = present[end].space if end in present else end.home
        put_half(plan, relation, end, space, {"undo": json_value(undo)} if undo else {})
    if len(present) < len(ends):
        key = schema.key(DORMANT, f"{plan.now:013d}#{parts_of(relation.id)[0]}")
        plan.put(META, key | {"value": json_value(relation.ref)})
    for space in {entry.space for entry in present.values()} or {relation.source.home}:
        plan.changes.append(
            RelationChange("binned" if relation.binned_by else "changed", space, relation)
        )


async def remove(plan: Plan, relations: Sequence[RelationState]) -> None:
    """Leaves no mark."""
    spaces = await _delete(plan, relations)
    for relation in relations:
        for space in {spaces[relation.source], spaces[relation.target]}:
            plan.changes.append(RelationChange("erased", space, relation))


def put_half(plan: Plan, relation: RelationState, end: Ref, space: str, earlier: Item) -> None:
    """From `earlier` it takes what only this device knows of the relation."""
    table, sk = _address(relation, end)
    item = schema.key(schema.partition(space), sk) | {
        "source": {"S": relation.source.id},
        "target": {"S": relation.target.id},
        "type": {"S": relation.type},
        "properties": json_value(relation.properties),
        "created": {"N": str(relation.created)},
        "author": {"S": relation.author},
    }
    if clock := clocks.of_relation(relation, space):
        item[CLOCK] = json_value(clock)
    if relation.binned_by:
        item |= {"forgotten": {"N": str(plan.now)}, "forgotten_by": {"S": relation.binned_by}}
    plan.put(
        table, item | {name: earlier[name] for name in ("forgotten", "undo") if name in earlier}
    )


def delete_half(plan: Plan, relation: RelationState, end: Ref, space: str) -> None:
    table, sk = _address(relation, end)
    plan.delete(table, schema.partition(space), sk)


async def has_half(view: View, relation: RelationState, end: Ref, space: str) -> bool:
    table, sk = _address(relation, end)
    return await view.get(table, schema.partition(space), sk) is not None


def binned_at(half: Half) -> int:
    return int(half.item.get("forgotten", {}).get("N", 0))


async def _delete(plan: Plan, relations: Sequence[RelationState]) -> dict[Ref, str]:
    spaces = await _spaces_of(plan, (end for each in relations for end in each[:2]))
    for relation in relations:
        for end in (relation.source, relation.target):
            delete_half(plan, relation, end, spaces[end])
    return spaces


async def _spaces_of(view: View, ends: Iterable[Ref]) -> dict[Ref, str]:
    """The half under an end that is missing waits in that end's home."""
    ends = list(ends)
    present = await places.find(view, ends)
    return {end: present[end].space if end in present else end.home for end in ends}


def _address(relation: RelationState, end: Ref) -> tuple[str, str]:
    table, prefix = _TABLES[bool(relation.binned_by)]
    direction = "out" if end == relation.source else "in"
    return table, f"{prefix}{end.id}#{direction}#{parts_of(relation.id)[0]}"


def _from_item(item: Item) -> RelationState:
    space = schema.space_of(item)
    relation = RelationState(
        source=Ref(space, item["source"]["S"]),
        target=Ref(space, item["target"]["S"]),
        type=item["type"]["S"],
        properties=json.loads(item["properties"]["S"]),
        created=int(item["created"]["N"]),
        author=item["author"]["S"],
    )
    return clocks.into_relation(relation, json.loads(item[CLOCK]["S"]) if CLOCK in item else {})


async def take_dormant(plan: Plan, until: int, most: int) -> list[Ref]:
    """Strike off the list those that have lacked an end since then, and return them."""
    refs = []
    async for row in plan.query(META, DORMANT, Span("", "0", f"{until:013d}")):
        plan.delete(META, DORMANT, row["sk"]["S"])
        refs.append(Ref(*json.loads(row["value"]["S"])))
        if len(refs) >= most:
            break
    return refs
