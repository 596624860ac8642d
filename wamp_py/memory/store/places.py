"""Finds an entry by its Ref, in whichever space it now is, and in the bin too."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace

from wamp_py.memory.store import schema, spaces
from wamp_py.memory.store.items import from_item, is_entry, to_item
from wamp_py.memory.store.schema import BIN, ENTRIES, META, Item
from wamp_py.memory.store.view import Span, View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.registers import BINNED

BINNED_PREFIX = "entry#"


def pointers_partition(home: str) -> str:
    """In `app_meta`: for each entry that was made in this space and has left it, where it is."""
    return f"moved#{home}"


def address_of(entry: Entry) -> tuple[str, str, str]:
    """Its table, pk and sk."""
    pk = schema.partition(entry.space)
    return (BIN, pk, BINNED_PREFIX + entry.id) if entry.binned_by else (ENTRIES, pk, entry.id)


def bin_item(entry: Entry) -> Item:
    return schema.key(*address_of(entry)[1:]) | {
        "item": {"M": to_item(entry)},
        "forgotten": {"N": str(entry.binned_at)},
        "forgotten_by": {"S": entry.binned_by},
    }


async def occupants(view: View, space: str, ids: Sequence[str]) -> dict[str, Entry]:
    """By id, the entries that a space holds under these ids, binned or not."""
    found = {entry.id: entry for entry in await view.entries(ids, space)}
    if len(found) == len(ids):
        return found
    keys = [BINNED_PREFIX + id_ for id_ in ids if id_ not in found]
    rows = await view.get_many(BIN, schema.partition(space), keys)
    return found | {entry.id: entry for entry in filter(None, map(from_bin, rows.values()))}


async def find(view: View, refs: Iterable[Ref]) -> dict[Ref, Entry]:
    by_home = defaultdict(list)
    for ref in dict.fromkeys(refs):
        by_home[ref.home].append(ref.id)
    found: dict[Ref, Entry] = {}
    for home, ids in by_home.items():
        at_home = (await occupants(view, home, ids)).values()
        found |= {entry.ref: entry for entry in at_home if entry.home == home}
        missing = [id_ for id_ in ids if (home, id_) not in found]
        away = defaultdict(list)
        for id_, pointer in (await view.get_many(META, pointers_partition(home), missing)).items():
            away[pointer["value"]["S"]].append(id_)
        for space, moved in away.items():
            there = (await occupants(view, space, moved)).values()
            found |= {entry.ref: entry for entry in there if entry.home == home}
    return found


async def find_one(view: View, ref: Ref) -> Entry | None:
    return (await find(view, [ref])).get(ref)


async def find_by_id(view: View, entry_id: str) -> Entry | None:
    """In the call's own space, or else in the first other that has it."""
    if here := (await occupants(view, view.call.space, [entry_id])).get(entry_id):
        return here
    for space in sorted(await spaces.names(view)):
        if found := (await occupants(view, space, [entry_id])).get(entry_id):
            return found
    return None


async def binned(view: View, space: str) -> AsyncIterator[Entry]:
    async for row in view.query(BIN, schema.partition(space), Span(BINNED_PREFIX)):
        if entry := from_bin(row):
            yield entry


async def count_binned(view: View, space: str) -> int:
    return len(await view.all(BIN, schema.partition(space), BINNED_PREFIX))


async def ids_moved(view: View, home: str) -> list[str]:
    return [row["sk"]["S"] for row in await view.all(META, pointers_partition(home))]


async def ids_away(view: View, space: str) -> list[str]:
    """Of the entries that are in the space's bin, or were made in it and have been moved."""
    rows = await view.all(BIN, schema.partition(space), BINNED_PREFIX)
    rows += await view.all(META, pointers_partition(space))
    return [row["sk"]["S"].removeprefix(BINNED_PREFIX) for row in rows]


def from_bin(row: Item) -> Entry | None:
    if not is_entry(item := row.get("item", {}).get("M", {})):
        return None
    entry, at = from_item(item), int(row["forgotten"]["N"])
    stamps = {BINNED: at, **entry.lineage.stamps}  # unless it has a stamp of its own
    lineage = entry.lineage._replace(stamps=stamps)
    return replace(entry, binned_by=row["forgotten_by"]["S"], binned_at=at, lineage=lineage)
