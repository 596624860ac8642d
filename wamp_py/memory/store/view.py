"""Reading memory's tables."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from wamp_py.errors import NotFound
from wamp_py.memory.call import Call
from wamp_py.memory.clock import Calendar
from wamp_py.memory.index.queries import VectorQuery, Work
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.store import schema
from wamp_py.memory.store.items import from_item, is_entry
from wamp_py.memory.store.schema import ENTRIES, META, SETTINGS, Item
from wamp_py.memory.store.tables import Tables
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Vector

KEYS_AT_ONCE = 100
MAX_KEY_BYTES = 1024
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.05, 2.0
VISITS = "visits"  # the setting that the calendar is made from


class Span(NamedTuple):
    """The sort keys that start with `prefix`, or else those from `first` to `last`."""

    prefix: str = ""
    first: str = ""
    last: str = ""


class Catalog(Protocol):
    """Where the index of a space comes from."""

    is_in_memory: bool  # so that looking through a whole space costs next to nothing

    async def index(self, view: "View", space: str, query: VectorQuery | None) -> SpaceIndex:
        """The whole space; or, given a query, at least the entries which it could find."""

    def known_spaces(self) -> list[str]:
        """Spaces seen to hold entries, which covers those that only a raw write has made."""

    def spaces_with(self, work: Work, by: int) -> list[str] | None:
        """Those that have such work by that time, without reading them. None if it cannot tell."""

    def report_search(
        self, space: str, index: SpaceIndex, vector: Vector, cosines: Vector, seconds: float
    ) -> None:
        """Told of each vector search made on an index, for the wire view."""


class View:
    """Valid only inside the `Ledger.read` or `Ledger.write` that made it."""

    def __init__(self, tables: Tables, catalog: Catalog, call: Call, now: int) -> None:
        self.tables = tables
        self.catalog = catalog
        self.call = call
        self.now = now
        self._settings: dict[str, Any] = {}

    async def get(self, table: str, pk: str, sk: str) -> Item | None:
        if not could_be_key(sk):
            return None
        body = {"TableName": table, "Key": schema.key(pk, sk), "ConsistentRead": True}
        return (await self.tables.call("GetItem", body)).get("Item")

    async def get_many(self, table: str, pk: str, sks: Iterable[str]) -> dict[str, Item]:
        """Those that exist, by sort key."""
        keys = [schema.key(pk, sk) for sk in dict.fromkeys(sks) if could_be_key(sk)]
        found: dict[str, Item] = {}
        pause = FIRST_PAUSE_SECONDS
        while keys:
            wanted = {table: {"Keys": keys[:KEYS_AT_ONCE], "ConsistentRead": True}}
            reply = await self.tables.call("BatchGetItem", {"RequestItems": wanted})
            found |= {item["sk"]["S"]: item for item in reply["Responses"].get(table, [])}
            left_over = reply.get("UnprocessedKeys", {}).get(table, {}).get("Keys", [])
            keys = left_over + keys[KEYS_AT_ONCE:]
            if left_over and self.tables.most_actions:  # DynamoDB is throttling us
                await asyncio.sleep(pause * (0.5 + os.urandom(1)[0] / 512))  # not all at once
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        return found

    async def query(
        self,
        table: str,
        pk: str,
        span: Span = Span(),
        *,
        after: str | None = None,
        reverse: bool = False,
        page: int = 500,
    ) -> AsyncIterator[Item]:
        """A partition's items in the order of their sort keys, fetched `page` at a time."""
        condition, values = "pk = :pk", {":pk": pk}
        if span.prefix:
            condition += " AND begins_with(sk, :sk)"
            values[":sk"] = span.prefix
        elif span.last:
            condition += " AND sk BETWEEN :first AND :last"
            values |= {":first": span.first, ":last": span.last}
        if not all(could_be_key(value) for name, value in values.items() if name != ":pk"):
            return
        body: dict[str, Any] = {
            "TableName": table,
            "KeyConditionExpression": condition,
            "ExpressionAttributeValues": {name: {"S": value} for name, value in values.items()},
            "ScanIndexForward": not reverse,
            "ConsistentRead": True,
            "Limit": page,
        }
        start = schema.key(pk, after) if after else None
        while True:
            paged = body | {"ExclusiveStartKey": start} if start else body
            reply = await self.tables.call("Query", paged)
            for item in reply["Items"]:
                yield item
            if not (start := reply.get("LastEvaluatedKey")):
                return

    async def all(self, table: str, pk: str, prefix: str = "") -> list[Item]:
        return [item async for item in self.query(table, pk, Span(prefix))]

    async def first(
        self, count: int, table: str, pk: str, prefix: str = "", after: str | None = None
    ) -> list[Item]:
        found = []
        async for item in self.query(table, pk, Span(prefix), after=after, page=count):
            found.append(item)
            if len(found) == count:
                break
        return found

    async def entries(self, ids: Sequence[str], space: str | None = None) -> list[Entry]:
        """Those that exist, in the order asked, whether or not this call may see them."""
        found = await self.get_many(ENTRIES, schema.partition(space or self.call.space), ids)
        return [from_item(found[id_]) for id_ in ids if id_ in found and is_entry(found[id_])]

    async def visible(self, ids: Sequence[str]) -> list[Entry]:
        return list(filter(self.sees, await self.entries(list(dict.fromkeys(ids)))))

    async def entry(self, entry_id: str) -> Entry:
        """Raises NotFound."""
        item = await self.get(ENTRIES, schema.partition(self.call.space), entry_id)
        if item and is_entry(item) and self.sees(entry := from_item(item)):
            return entry
        raise NotFound(
            f"No entry has the id {entry_id[:80]!r} in this space. It may have been forgotten; "
            "recall or list entries to get current ids."
        )

    def sees(self, entry: Entry) -> bool:
        return not entry.binned_by and entry.is_visible(self.call.tab, self.now)

    async def index(self, query: VectorQuery | None = None, space: str | None = None) -> SpaceIndex:
        """As the store stands. Unlike other reads, it does not show what a plan has written."""
        return await self.catalog.index(self, space or self.call.space, query)

    async def setting(self, name: str) -> Any:
        if name not in self._settings:
            item = await self.get(META, SETTINGS, name)
            self._settings[name] = json.loads(item["value"]["S"]) if item else None
        return self._settings[name]

    async def calendar(self) -> Calendar:
        return Calendar(await self.setting(VISITS) or (), self.now)

    @property
    def portion(self) -> int:
        """How many entries to put in each commit of a long job."""
        return self.tables.most_actions // 4 if self.tables.most_actions else 1000


def could_be_key(sk: str) -> bool:
    return 0 < len(sk.encode("utf-8", "surrogatepass")) <= MAX_KEY_BYTES
