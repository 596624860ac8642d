"""A secondary index: the table's rows again, under other keys and in the same form."""

from collections.abc import Iterable

from wamp_py.codex.indexes import watching
from wamp_py.codex.store.records import Key
from wamp_py.codex.store.table import OrderedKeys, Partition, Table
from wamp_py.codex.tables.keys import index_key
from wamp_py.codex.tables.schema import Index
from wamp_py.codex.values import Item


def escaped(part: str) -> str:
    """Keeps its order, and leaves two NULs free to end a part with."""
    return part.replace("\0", "\0\1")


def joined(parts: Iterable[str]) -> str:
    """One string that orders as the sequence of parts does."""
    return "".join([f"{escaped(part)}\0\0" for part in parts])


def position_in(index: Index, item: Item, table_key: Key) -> Key | None:
    """None for an item that is not in the index. The table's key keeps equal entries apart."""
    partition: list[str] = []
    sort: list[str] = []
    for key in index.keys:
        part = index_key(key, item)
        if part is None:
            return None
        (partition if key.is_partition else sort).append(part)
    return joined(partition), joined([*sort, *table_key])


class SecondaryRows:
    def __init__(self, table: Table, index: Index) -> None:
        self.partitions: dict[str, Partition] = {}
        self.order = OrderedKeys()
        self._table = table
        self._index = index

    @classmethod
    def of(cls, table: Table, index: Index) -> "SecondaryRows":
        return watching(table, f"index:{index.name}", lambda: cls(table, index))

    def added(self, key: Key, serial: int) -> None:
        if position := self._position(key, serial):
            name, sort = position
            if name not in self.partitions:
                self.partitions[name] = Partition()
                self._insert(self.order, name)
            self.partitions[name].serials[sort] = serial
            self._insert(self.partitions[name].order, sort)

    def removing(self, key: Key, serial: int) -> None:
        if position := self._position(key, serial):
            name, sort = position
            partition = self.partitions[name]
            del partition.serials[sort]
            partition.order.remove(sort)
            if not partition.serials:
                del self.partitions[name]
                self.order.remove(name)

    def _position(self, key: Key, serial: int) -> Key | None:
        return position_in(self._index, self._table.at(serial, packed=True), key)

    def _insert(self, order: OrderedKeys, key: str) -> None:
        if self in self._table.watchers.values():
            order.add(key)
        else:  # still being built: one sort at the end beats an insertion for each row
            order.extend([key])
