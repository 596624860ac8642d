"""The tables and catalog on the engine in this process, where a whole space is ranked at once."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from wamp_py.codex.engine import Codex
from wamp_py.codex.store.column import VectorColumn
from wamp_py.codex.store.records import SEGMENT_SIZE, Key, Record
from wamp_py.codex.store.table import Table
from wamp_py.memory.index.columns import NEVER
from wamp_py.memory.index.queries import VectorQuery, Work
from wamp_py.memory.index.rows import Row, row_of
from wamp_py.memory.index.space_index import INDEX_LAYOUT, SpaceIndex
from wamp_py.memory.store import schema
from wamp_py.memory.store.items import for_index, is_entry
from wamp_py.memory.store.view import View
from wamp_py.packing import from_json, pack, unpack
from wamp_py.ports import Model, Vector
from wamp_py.ranking.arrays import best
from wamp_py.ranking.postings import term_hash

T = TypeVar("T")
Due = dict[Work, int]  # the time from which each kind of work is due in a space

REPORTED_RESULTS = 10
# Bytes. A large space would for a moment be there twice, and a WebAssembly heap never shrinks.
WORTH_KEEPING_PACKED = 64 * 1024


class LocalTables:
    keeps_site_tables = True
    most_actions: int | None = None

    def __init__(self, codex: Codex) -> None:
        self._codex = codex

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        return await self._codex.database.run(work)

    async def call(
        self, target: str, body: dict[str, Any], receipt: tuple[str, Any] | None = None
    ) -> dict[str, Any]:
        # A site's own table is spoken to as the site would, so its vectors come back as written.
        is_ours = body.get("TableName", schema.ENTRIES) in schema.TABLES
        return await self._codex.call(target, body, in_process=is_ours, receipt=receipt)

    def receipt(self, request: str) -> Any:
        return self._codex.database.state.receipt(request)

    def site_tables(self) -> list[str]:
        return sorted(set(self._codex.database.state.tables) - set(schema.TABLES))

    def damaged(self) -> int:
        return len(self._codex.database.state.damaged)

    def erased_at(self) -> int | None:
        return self._codex.database.wiped_at


class Indexes:
    """Every space's index, as a projection of the codex table: raw writes reach it too.

    A small index stays packed until its space is used, so a store of many spaces opens quickly.
    """

    table = schema.ENTRIES
    layout = str(INDEX_LAYOUT)

    def __init__(self, model: Model) -> None:
        self._model = model
        self.reset(Table(self.table))

    def reset(self, table: Table) -> None:
        self._rows = table
        self._spaces: dict[str, SpaceIndex] = {}
        self._packed: dict[str, list[tuple[bytes, Due]]] = {}  # a part from each segment
        self._latest: dict[int, Row] = {}  # by serial, kept for the packing of their segment

    def of(self, partition: str) -> SpaceIndex:
        if partition not in self._spaces:
            vectors = self._rows.column(schema.VECTOR_ATTRIBUTE, self._model.dimensions)
            self._spaces[partition] = SpaceIndex(self._model, vectors)
            for part, _ in self._packed.pop(partition, ()):
                self._spaces[partition].load(part)
        return self._spaces[partition]

    def in_use(self) -> list[str]:
        loaded = (name for name, index in self._spaces.items() if index.columns["live"].any())
        return [*loaded, *self._packed]

    def with_work(self, work: Work, by: int) -> list[str]:
        loaded = [name for name, index in self._spaces.items() if index.derived(_due)[work] <= by]
        packed = self._packed.items()
        return loaded + [name for name, parts in packed if any(due[work] <= by for _, due in parts)]

    def added(self, serial: int, record: Record) -> None:
        if row := self._row_in(serial, record):
            self._latest[serial] = row
            self.of(record.key[0]).add(row)
            if len(self._latest) > 2 * SEGMENT_SIZE:
                self._latest = dict(list(self._latest.items())[SEGMENT_SIZE // 2 :])

    def removing(self, key: Key, serial: int) -> None:
        self._latest.pop(serial, None)
        if key[0] in self._spaces or key[0] in self._packed:
            self.of(key[0]).remove(serial)

    async def pack(self, records: Sequence[tuple[int, Record]]) -> bytes:
        parts: dict[str, SpaceIndex] = {}
        for count, (serial, record) in enumerate(records, 1):
            if row := self._latest.pop(serial, None) or self._row_in(serial, record):
                if record.key[0] not in parts:
                    vectors = VectorColumn(self._model.dimensions)
                    parts[record.key[0]] = SpaceIndex(self._model, vectors)
                parts[record.key[0]].add(row)
            if count % 128 == 0:
                await asyncio.sleep(0)  # lets calls in
        named = [
            [partition, _due(part), [*{*part.columns["model"].tolist()}]]
            for partition, part in parts.items()
        ]
        return pack(named, [part.pack() for part in parts.values()])

    def _row_in(self, serial: int, record: Record) -> Row | None:
        item = from_json(record.data)
        for name, vector in record.vectors.items():
            if "V" in item[name]:
                item[name] = {"V": vector}
        return row_of(self._model, serial, for_index(item)) if is_entry(item) else None

    def load(self, packed: memoryview) -> None:
        for (partition, due, models), part in zip(*unpack(packed), strict=True):
            due["vectors"] = NEVER if models == [term_hash(self._model.id)] else 0
            if partition in self._spaces or len(part) > WORTH_KEEPING_PACKED:
                self.of(partition).load(part)
            else:
                self._packed.setdefault(partition, []).append((bytes(part), due))


def _due(index: SpaceIndex) -> Due:
    columns, live = index.columns, index.columns["live"]
    return {
        "vectors": 0 if index.lacking_vectors().any() else NEVER,
        "expiry": int(columns["expires"][live].min(initial=NEVER)),
        "turns": int(columns["created"][live & index.captured()].min(initial=NEVER)),
    }


class LocalCatalog:
    is_in_memory = True

    def __init__(self, codex: Codex, indexes: Indexes) -> None:
        self._codex = codex
        self._indexes = indexes

    async def index(self, view: View, space: str, query: VectorQuery | None) -> SpaceIndex:
        return self._indexes.of(schema.partition(space))

    def known_spaces(self) -> list[str]:
        return [name.removeprefix(schema.PARTITION_PREFIX) for name in self._indexes.in_use()]

    def spaces_with(self, work: Work, by: int) -> list[str]:
        bins = self._codex.database.state.table(schema.BIN).partitions
        partitions = bins if work == "bin" else self._indexes.with_work(work, by)
        ours = (name for name in partitions if name.startswith(schema.PARTITION_PREFIX))
        return [name.removeprefix(schema.PARTITION_PREFIX) for name in ours]

    def report_search(
        self, space: str, index: SpaceIndex, vector: Vector, cosines: Vector, seconds: float
    ) -> None:
        rows = best(cosines, REPORTED_RESULTS)
        ids, found = index.ids_of(rows), cosines[rows]

        def reply() -> dict[str, Any]:
            results = [
                {"Item": schema.key(schema.partition(space), id_), "Score": round(1 - cosine, 6)}
                for id_, cosine in zip(ids, found.tolist(), strict=True)
            ]
            return {"SearchResults": results}

        request = schema.search_request(space, vector, len(cosines))
        self._codex.wire.record("SearchVectors", request, 200, reply, seconds)
