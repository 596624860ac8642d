"""The store as one engine holds it in memory."""

from collections import Counter
from typing import Any

from wamp_py.codex.store.changes import DEFINITIONS, RECEIPTS
from wamp_py.codex.store.records import SEGMENT_BITS, SEGMENT_SIZE, Key, Record
from wamp_py.codex.store.segments import Projection, Segment
from wamp_py.codex.store.table import Table


class State:
    def __init__(self, projection: Projection | None) -> None:
        self.sequence = 0
        self.tables: dict[str, Table] = {}  # those that are defined
        self.damaged: set[int] = set()
        self.tombstones: set[int] = set()  # their serials
        self.unpacked: Counter[int] = Counter()  # per segment, the records its cache lacks
        self.removals: Counter[int] = Counter()  # per segment, how many records have left it
        self._projection = projection
        # A table's rows can be older than its definition, so they are kept here regardless.
        self._rows: dict[str, Table] = {}
        if projection:
            projection.reset(self.table(projection.table))

    @property
    def rows(self) -> int:
        return sum(map(len, self._rows.values()))

    def table(self, name: str) -> Table:
        if name not in self._rows:
            self._rows[name] = Table(name)
        return self._rows[name]

    def receipt(self, token: str) -> Any:
        item = self.table(RECEIPTS).get(("", token))
        return item and item["note"]["JSON"]

    def apply(self, serial: int, record: Record) -> None:
        self.remove(record.table, record.key)
        self.unpacked[serial >> SEGMENT_BITS] += 1
        if record.data:
            self.table(record.table).add(serial, record)
            if self._projection and record.table == self._projection.table:
                self._projection.added(serial, record)
        else:
            self.tombstones.add(serial)
        if record.table == DEFINITIONS:
            self._define(record.key[1])

    def remove(self, name: str, key: Key) -> None:
        table = self.table(name)
        serial = table.serial(key)
        if serial is not None:
            if self._projection and name == self._projection.table:
                self._projection.removing(key, serial)
            table.remove(key, serial)
            self._note_removal(serial)

    def purge(self, tombstones: list[int]) -> None:
        self.tombstones.difference_update(tombstones)
        for serial in tombstones:
            self._note_removal(serial)

    def load(self, segment: Segment) -> None:
        segment.load(self.table)
        if self._projection:
            self._projection.load(segment.projected)
        self.damaged.update(segment.damaged)
        self.tombstones.update(segment.tombstones)
        for table, _, names, _ in segment.partitions:
            if table == DEFINITIONS:
                for name in names:
                    self._define(name)
        self.sequence = segment.through

    def _note_removal(self, serial: int) -> None:
        self.unpacked[serial >> SEGMENT_BITS] = SEGMENT_SIZE
        self.removals[serial >> SEGMENT_BITS] += 1

    def _define(self, name: str) -> None:
        item = self.table(DEFINITIONS).get(("", name))
        self.table(name).define(item["table"]["JSON"] if item else {})
        if item:
            self.tables[name] = self.table(name)
        else:
            self.tables.pop(name, None)
