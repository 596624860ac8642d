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
        # The last two segments, if each of their records was seen. Packing need not read those.
        self.recent: dict[int, dict[int, Record]] = {}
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
        number, place = divmod(serial, SEGMENT_SIZE)
        self.unpacked[number] += 1
        if not place:
            self.recent = {n: each for n, each in self.recent.items() if n == number - 1}
            self.recent[number] = {}
        if number in self.recent:
            self.recent[number][serial] = record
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
        number = serial >> SEGMENT_BITS
        self.unpacked[number] = SEGMENT_SIZE
        self.removals[number] += 1
        self.recent.get(number, {}).pop(serial, None)

    def _define(self, name: str) -> None:
        item = self.table(DEFINITIONS).get(("", name))
        self.table(name).define(item["table"]["JSON"] if item else {})
        if item:
            self.tables[name] = self.table(name)
        else:
            self.tables.pop(name, None)
