"""A table's rows in memory: JSON bytes, decoded only when asked for."""

import sys
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from wamp_py.codex.store.abbreviations import expanded
from wamp_py.codex.store.column import VectorColumn
from wamp_py.codex.store.records import SEGMENT_BITS, Item, Key, Record
from wamp_py.codex.store.vector_forms import to_wire
from wamp_py.packing import from_json


class Watcher(Protocol):
    """Something derived from a table, such as a secondary index, that follows its writes."""

    def added(self, key: Key, serial: int) -> None:
        """Called once the row can be read."""

    def removing(self, key: Key, serial: int) -> None:
        """Called while the row can still be read. A replacement is a removal, then an addition."""


class OrderedKeys:
    """Strings in order. A bulk load is only sorted when the order is first needed."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._unsorted = False

    def add(self, key: str) -> None:
        if self._unsorted:
            self._keys.append(key)
        else:
            insort(self._keys, key)

    def extend(self, keys: Iterable[str]) -> None:
        self._keys.extend(keys)
        self._unsorted = True

    def remove(self, key: str) -> None:
        keys = self._sorted()
        del keys[bisect_left(keys, key)]

    def between(
        self,
        low: str | None = None,
        high: str | None = None,
        *,
        inclusive: tuple[bool, bool] = (True, True),
        reverse: bool = False,
    ) -> Iterator[str]:
        keys = self._sorted()
        start, stop = 0, len(keys)
        if low is not None:
            start = (bisect_left if inclusive[0] else bisect_right)(keys, low)
        if high is not None:
            stop = (bisect_right if inclusive[1] else bisect_left)(keys, high)
        places = range(start, stop)
        return map(keys.__getitem__, reversed(places) if reverse else places)

    def _sorted(self) -> list[str]:
        if self._unsorted:
            self._keys.sort()
            self._unsorted = False
        return self._keys


class Partition:
    def __init__(self) -> None:
        self.serials: dict[str, int] = {}
        self.order = OrderedKeys()


class Table:
    """Only the database writes here, and only what storage has already committed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.definition: dict[str, Any] = {}
        self.partitions: dict[str, Partition] = {}
        self.order = OrderedKeys()  # of the partitions
        # Both are emptied when the definition changes.
        self.watchers: dict[str, Watcher] = {}
        self.cache: dict[str, Any] = {}
        self._rows: dict[int, bytes] = {}
        self._forms: dict[int, list[bytes]] = {}  # by segment, what its abbreviations stand for
        self._columns: dict[tuple[str, int], VectorColumn] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def serial(self, key: Key) -> int | None:
        partition = self.partitions.get(key[0])
        return partition.serials.get(key[1]) if partition else None

    def get(self, key: Key, *, packed: bool = False) -> Item | None:
        """A fresh copy of the item. Leaving its vectors `packed` is far quicker."""
        serial = self.serial(key)
        return None if serial is None else self.at(serial, packed=packed)

    def at(self, serial: int, *, packed: bool = False) -> Item:
        row = expanded(self._rows[serial], self._forms.get(serial >> SEGMENT_BITS, ()))
        item: Item = from_json(row)
        for name, value in item.items():
            if "V" in value:
                dimensions, spelling = value["V"]
                vector = self.column(name, dimensions).get(serial)
                item[name] = {"V": vector} if packed else to_wire(vector, spelling)
        return item

    def rows(self) -> Iterator[tuple[Key, int]]:
        """Every key with its serial, in no promised order."""
        for name, partition in self.partitions.items():
            for sort, serial in partition.serials.items():
                yield (name, sort), serial

    def column(self, attribute: str, dimensions: int) -> VectorColumn:
        """An index made later than a row may add that row's vector itself."""
        if (attribute, dimensions) not in self._columns:
            self._columns[attribute, dimensions] = VectorColumn(dimensions)
        return self._columns[attribute, dimensions]

    def define(self, definition: dict[str, Any]) -> None:
        self.definition = definition
        self.watchers.clear()
        self.cache.clear()

    def add(self, serial: int, record: Record) -> None:
        """The key must be free."""
        partition = self._partition(record.key[0])
        partition.serials[record.key[1]] = serial
        partition.order.add(record.key[1])
        self._rows[serial] = record.data
        for name, vector in record.vectors.items():
            self.column(name, len(vector)).add(serial, vector)
        for watcher in self.watchers.values():
            watcher.added(record.key, serial)

    def add_many(
        self, name: str, sorts: list[str], serials: list[int], rows: list[bytes], forms: list[bytes]
    ) -> None:
        """Load part of a partition, under free keys, before anything watches."""
        partition = self._partition(name)
        sorts = list(map(sys.intern, sorts))  # an index of the table may hold them too
        partition.serials.update(zip(sorts, serials, strict=True))
        partition.order.extend(sorts)
        self._forms[serials[0] >> SEGMENT_BITS] = forms
        self._rows.update(zip(serials, rows, strict=True))

    def remove(self, key: Key, serial: int) -> None:
        for watcher in self.watchers.values():
            watcher.removing(key, serial)
        partition = self.partitions[key[0]]
        del partition.serials[key[1]], self._rows[serial]
        partition.order.remove(key[1])
        if not partition.serials:
            del self.partitions[key[0]]
            self.order.remove(key[0])
        for column in self._columns.values():
            column.discard(serial)

    def _partition(self, name: str) -> Partition:
        if name not in self.partitions:
            self.partitions[name] = Partition()
            self.order.add(name)
        return self.partitions[name]
