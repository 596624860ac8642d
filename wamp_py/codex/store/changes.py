"""What one request wants to write. Nothing happens until the database commits it."""

from collections.abc import Collection
from typing import Any

from wamp_py.codex.store.records import Item, Key, Record
from wamp_py.codex.store.vector_forms import split
from wamp_py.packing import to_json

# The store's own tables. DynamoDB allows no `$` in a name, so no request can reach them.
DEFINITIONS = "$tables"
RECEIPTS = "$receipts"


class Changes:
    def __init__(self) -> None:
        self.records: dict[tuple[str, Key], Record] = {}
        self.dropped: list[str] = []
        self.receipts: dict[str, Any] = {}

    def __bool__(self) -> bool:
        return bool(self.records or self.receipts)

    def put(self, table: str, key: Key, item: Item, vectors: Collection[str] = ()) -> None:
        """`vectors` names the attributes that the table's vector indexes read."""
        rest, packed = split(item, vectors)
        self.records[table, key] = Record(table, key, to_json(rest), packed)

    def delete(self, table: str, key: Key) -> None:
        self.records[table, key] = Record(table, key, b"")

    def define(self, table: str, definition: dict[str, Any]) -> None:
        """Create a table, or replace its definition and keep its rows."""
        self.put(DEFINITIONS, ("", table), {"table": {"JSON": definition}})

    def drop(self, table: str) -> None:
        self.dropped.append(table)
        self.delete(DEFINITIONS, ("", table))

    def remember(self, token: str, note: Any) -> None:
        """Commit a receipt with the rest. The note is JSON, and holds nobody's text."""
        self.receipts[token] = note
