"""A vector index: for each HASH value, arrays that line up with the store's packed vectors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wamp_py.codex.indexes import watching
from wamp_py.codex.store.column import Serials, VectorColumn
from wamp_py.codex.store.records import Key
from wamp_py.codex.store.table import Table
from wamp_py.codex.tables.keys import index_key
from wamp_py.codex.tables.schema import Index, KeyAttribute, schema_of
from wamp_py.codex.values.vectors import NotAVector, read_vector
from wamp_py.ports import Vector


class Scope:
    """The rows under one HASH value. Writes are noted, and reach the arrays at the next search."""

    def __init__(self, table: Table, column: VectorColumn) -> None:
        self.column = column
        self.serials: Serials = np.empty(0, np.int64)
        self.squared_lengths: Vector = np.empty(0, np.float32)
        self._table = table
        self._filters: dict[KeyAttribute, NDArray[Any]] = {}
        self._added: set[int] = set()
        self._removed: set[int] = set()

    def __len__(self) -> int:
        return len(self.serials) + len(self._added) - len(self._removed)

    def add(self, serial: int) -> None:
        self._added.add(serial)

    def remove(self, serial: int) -> None:
        if serial in self._added:
            self._added.remove(serial)
        else:
            self._removed.add(serial)

    def settle(self) -> None:
        if not self._added and not self._removed:
            return
        gone = np.searchsorted(self.serials, np.array(list(self._removed), np.int64))
        new = np.array(sorted(self._added), np.int64)  # later rows have higher serials

        def follow(old: NDArray[Any], additions: NDArray[Any]) -> NDArray[Any]:
            return np.concatenate([np.delete(old, gone), additions])

        self.serials = follow(self.serials, new)
        self.squared_lengths = follow(self.squared_lengths, self.column.squared_lengths(new))
        for key, values in self._filters.items():
            self._filters[key] = follow(values, self._read(key, new))
        self._added.clear()
        self._removed.clear()

    def values(self, key: KeyAttribute) -> NDArray[Any]:
        """Each row's sort key for an inline filter, or "" where it has none."""
        if key not in self._filters:
            self._filters[key] = self._read(key, self.serials)
        return self._filters[key]

    def _read(self, key: KeyAttribute, serials: Serials) -> NDArray[Any]:
        items = (self._table.at(serial, packed=True) for serial in serials.tolist())
        return np.array([index_key(key, item) or "" for item in items], object)


class VectorRows:
    def __init__(self, table: Table, index: Index) -> None:
        assert index.vector
        self._table = table
        self._vector = index.vector
        self._column = table.column(index.vector.name, index.vector.dimensions)
        self._hash = next((key for key in index.keys if key.is_partition), None)
        self._hash_is_table_key = self._hash == schema_of(table).keys[0]
        self._scopes: dict[str, Scope] = {}

    @classmethod
    def of(cls, table: Table, index: Index) -> "VectorRows":
        return watching(table, f"index:{index.name}", lambda: cls(table, index))

    def scope(self, name: str) -> Scope | None:
        """`name` is the sort key of a HASH value, or "" in an index without one."""
        scope = self._scopes.get(name)
        if scope:
            scope.settle()
        return scope

    def added(self, key: Key, serial: int) -> None:
        if serial not in self._column and not self._backfill(serial):
            return
        if (name := self._scope_name(key, serial)) is not None:
            if name not in self._scopes:
                self._scopes[name] = Scope(self._table, self._column)
            self._scopes[name].add(serial)

    def removing(self, key: Key, serial: int) -> None:
        if serial in self._column and (name := self._scope_name(key, serial)) is not None:
            self._scopes[name].remove(serial)
            if not self._scopes[name]:
                del self._scopes[name]

    def _backfill(self, serial: int) -> bool:
        """A row written before the index was made has its vector in its JSON alone."""
        item = self._table.at(serial, packed=True)
        try:
            self._column.add(serial, read_vector(item[self._vector.name], self._vector.dimensions))
        except (KeyError, NotAVector):
            return False
        return True

    def _scope_name(self, key: Key, serial: int) -> str | None:
        if self._hash is None:
            return ""
        if self._hash_is_table_key:
            return key[0]
        return index_key(self._hash, self._table.at(serial, packed=True))
