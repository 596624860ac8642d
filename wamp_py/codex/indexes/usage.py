"""How many items and bytes a table and each of its indexes hold."""

from wamp_py.codex.indexes import watching
from wamp_py.codex.store.records import Key
from wamp_py.codex.store.table import Table
from wamp_py.codex.tables.description import Usage
from wamp_py.codex.tables.keys import index_key
from wamp_py.codex.tables.schema import Index, schema_of
from wamp_py.codex.values import Item
from wamp_py.codex.values.sizes import item_size
from wamp_py.codex.values.vectors import NotAVector, read_vector


def stored_view(index: Index, item: Item | None) -> Item | None:
    """What the index stores of an item, with its vector packed; None if it leaves the item out."""
    if item is None:
        return None
    needed = [key for key in index.keys if key.is_partition or not index.vector]
    if any(index_key(key, item) is None for key in needed):
        return None
    if not index.vector:
        return index.view(item)
    name, dimensions, _ = index.vector
    try:
        return {**index.view(item), name: {"V": read_vector(item[name], dimensions)}}
    except (KeyError, NotAVector):
        return None


class UsageCounter:
    def __init__(self, table: Table) -> None:
        self.usage: dict[str, Usage] = {}  # by index name, with "" for the table
        self._table = table

    @classmethod
    def of(cls, table: Table) -> "UsageCounter":
        return watching(table, "usage", lambda: cls(table))

    def added(self, key: Key, serial: int) -> None:
        self._count(serial, 1)

    def removing(self, key: Key, serial: int) -> None:
        self._count(serial, -1)

    def _count(self, serial: int, sign: int) -> None:
        item = self._table.at(serial, packed=True)
        indexes = schema_of(self._table).indexes
        views = {"": item} | {name: stored_view(index, item) for name, index in indexes.items()}
        for name, view in views.items():
            if view is not None:
                items, size = self.usage.get(name, Usage())
                self.usage[name] = Usage(items + sign, size + sign * item_size(view))
