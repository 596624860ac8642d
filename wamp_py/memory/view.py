"""Reading memory's tables, and planning one atomic write to them."""

import json
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from typing import Any

from wamp_py.errors import NotFound
from wamp_py.memory import schema
from wamp_py.memory.call import Call
from wamp_py.memory.entry import Entry
from wamp_py.memory.filters import is_visible
from wamp_py.memory.index import SpaceIndex
from wamp_py.memory.items import from_item, is_entry, to_item
from wamp_py.memory.ports import Catalog, Near, Tables
from wamp_py.memory.schema import ENTRIES, META, Item

KEYS_AT_ONCE = 100
MAX_KEY_BYTES = 1024
SETTINGS = "settings"
SPACES = "spaces"


class View:
    """Valid only inside the `Ledger.read` or `Ledger.write` that made it."""

    def __init__(self, tables: Tables, catalog: Catalog, call: Call) -> None:
        self.call = call
        self.catalog = catalog
        self.keeps_site_tables = tables.keeps_site_tables
        self._tables = tables
        self._settings: dict[str, Any] = {}

    async def get(self, table: str, pk: str, sk: str) -> Item | None:
        if not _could_be_key(sk):
            return None
        body = {"TableName": table, "Key": schema.key(pk, sk), "ConsistentRead": True}
        return (await self._tables.call("GetItem", body)).get("Item")

    async def get_many(self, table: str, pk: str, sks: Iterable[str]) -> dict[str, Item]:
        """Those that exist, by sort key."""
        keys = [schema.key(pk, sk) for sk in dict.fromkeys(sks) if _could_be_key(sk)]
        found: dict[str, Item] = {}
        while keys:
            wanted = {table: {"Keys": keys[:KEYS_AT_ONCE], "ConsistentRead": True}}
            reply = await self._tables.call("BatchGetItem", {"RequestItems": wanted})
            found |= {item["sk"]["S"]: item for item in reply["Responses"].get(table, [])}
            left_over = reply.get("UnprocessedKeys", {}).get(table, {}).get("Keys", [])
            keys = left_over + keys[KEYS_AT_ONCE:]
        return found

    async def query(
        self,
        table: str,
        pk: str,
        prefix: str = "",
        *,
        after: str | None = None,
        reverse: bool = False,
        page: int = 500,
    ) -> AsyncIterator[Item]:
        """A partition's items in the order of their sort keys, fetched `page` at a time."""
        body: dict[str, Any] = {
            "TableName": table,
            "KeyConditionExpression": "pk = :pk" + (" AND begins_with(sk, :sk)" if prefix else ""),
            "ExpressionAttributeValues": {":pk": {"S": pk}}
            | ({":sk": {"S": prefix}} if prefix else {}),
            "ScanIndexForward": not reverse,
            "ConsistentRead": True,
            "Limit": page,
        }
        start = schema.key(pk, after) if after else None
        while True:
            reply = await self._tables.call(
                "Query", body | {"ExclusiveStartKey": start} if start else body
            )
            for item in reply["Items"]:
                yield item
            if not (start := reply.get("LastEvaluatedKey")):
                return

    async def all(self, table: str, pk: str, prefix: str = "") -> list[Item]:
        return [item async for item in self.query(table, pk, prefix)]

    async def request(self, target: str, body: dict[str, Any]) -> dict[str, Any]:
        """Any other request. One that writes is committed by itself, at once."""
        return await self._tables.call(target, body)

    async def site_tables(self) -> list[str]:
        return self._tables.site_tables()

    def damaged(self) -> int:
        return self._tables.damaged()

    async def entries(self, ids: Sequence[str], space: str | None = None) -> list[Entry]:
        """Those that exist, in the order asked, whether or not this call may see them."""
        found = await self.get_many(ENTRIES, schema.partition(space or self.call.space), ids)
        return [from_item(found[id_]) for id_ in ids if id_ in found and is_entry(found[id_])]

    async def visible(self, ids: Sequence[str]) -> list[Entry]:
        return [entry for entry in await self.entries(ids) if is_visible(entry, self.call)]

    async def entry(self, entry_id: str) -> Entry:
        """Raises NotFound."""
        item = await self.get(ENTRIES, schema.partition(self.call.space), entry_id)
        if item and is_entry(item) and is_visible(entry := from_item(item), self.call):
            return entry
        raise NotFound(
            f"No entry has the id {entry_id[:80]!r} in this space. It may have been forgotten; "
            "recall or list entries to get current ids."
        )

    async def index(self, near: Near | None = None, space: str | None = None) -> SpaceIndex:
        return await self.catalog.index(self, space or self.call.space, near)

    async def setting(self, name: str) -> Any:
        if name not in self._settings:
            item = await self.get(META, SETTINGS, name)
            self._settings[name] = json.loads(item["value"]["S"]) if item else None
        return self._settings[name]


class Plan(View):
    """Reads see the store as it was before the plan. Of two writes to one item the later counts."""

    def __init__(self, tables: Tables, catalog: Catalog, call: Call) -> None:
        super().__init__(tables, catalog, call)
        self.actions: dict[tuple[str, str, str], dict[str, Any]] = {}
        self.erased: set[str] = set()  # ids of entries whose text must be kept nowhere
        self._known_spaces: set[str] = set()

    def put(self, table: str, item: Item, condition: dict[str, Any] | None = None) -> None:
        action = {"TableName": table, "Item": item, **(condition or {})}
        self.actions[table, item["pk"]["S"], item["sk"]["S"]] = {"Put": action}

    def delete(self, table: str, pk: str, sk: str, condition: dict[str, Any] | None = None) -> None:
        action = {"TableName": table, "Key": schema.key(pk, sk), **(condition or {})}
        self.actions[table, pk, sk] = {"Delete": action}

    def require(self, entry: Entry) -> None:
        """Commit only while the entry is still as it was read."""
        pk = schema.partition(entry.space)
        check = {"TableName": ENTRIES, "Key": schema.key(pk, entry.id), **unchanged(entry)}
        self.actions.setdefault((ENTRIES, pk, entry.id), {"ConditionCheck": check})

    async def put_entry(self, entry: Entry, over: Entry | None = None) -> None:
        """Write an entry, in place of the version `over` if given. Its space is made if need be."""
        if entry.embedding and entry.embedding.model != await self.setting("model"):
            entry = replace(entry, embedding=None)  # the store has moved on to another model
        self.put(ENTRIES, to_item(entry), unchanged(over) if over else None)
        if over is None:
            await self.ensure_space(entry.space)

    async def ensure_space(self, space: str, name: str | None = None) -> None:
        if space not in self._known_spaces:
            self._known_spaces.add(space)
            if not await self.get(META, SPACES, space):
                named = {"name": {"S": name}} if name else {}
                self.put(META, schema.key(SPACES, space) | named)


def unchanged(entry: Entry) -> dict[str, Any]:
    """The condition of a write over `entry`. An item that a site wrote may have no version."""
    return {
        "ConditionExpression": (
            "attribute_exists(sk) AND (#version = :read OR NOT attribute_type(#version, :number))"
        ),
        "ExpressionAttributeNames": {"#version": "version"},
        "ExpressionAttributeValues": {":read": {"N": str(entry.version)}, ":number": {"S": "N"}},
    }


def _could_be_key(sk: str) -> bool:
    return 0 < len(sk.encode("utf-8", "surrogatepass")) <= MAX_KEY_BYTES
