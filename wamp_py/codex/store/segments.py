"""A segment: a packed copy of a run of records, which loads without work per record.

Segments are caches. A commit drops those that hold a record it replaces, so erased text leaves them
in the same transaction; they are packed again when the engine is idle.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from wamp_py.codex.store.abbreviations import abbreviated, long_forms
from wamp_py.codex.store.matrices import factored
from wamp_py.codex.store.records import Key, Record
from wamp_py.codex.store.table import Table
from wamp_py.packing import Buffer, Damaged, pack, unpack
from wamp_py.ports import Vector

LAYOUT = 3


class Projection(Protocol):
    """An index of one table that is too slow to rebuild at every start, so segments carry it."""

    table: str
    layout: str  # changes whenever `pack` would give other bytes for the same records

    def reset(self, table: Table) -> None:
        """Start empty, on this table."""

    def added(self, serial: int, record: Record) -> None: ...

    def removing(self, key: Key, serial: int) -> None: ...

    async def pack(self, records: Sequence[tuple[int, Record]]) -> bytes: ...

    def load(self, packed: memoryview) -> None:
        """Take in, at once, the records that `pack` was given."""


class Segment(NamedTuple):
    through: int  # the last serial it covers
    damaged: list[int]
    tombstones: list[int]
    partitions: list[tuple[str, str, list[str], list[int]]]  # table, partition, sorts, serials
    columns: list[tuple[str, str, list[int], str]]  # table, attribute, serials, the values' type
    forms: memoryview  # what the rows' abbreviations stand for
    rows: memoryview
    projected: memoryview
    matrices: list[memoryview]  # each column's values, and then its steps

    def load(self, table: Callable[[str], Table]) -> None:
        rows, forms = bytes(self.rows).split(b"\n"), bytes(self.forms).splitlines()
        start = 0
        for name, partition, sorts, serials in self.partitions:
            table(name).add_many(partition, sorts, serials, rows[start : start + len(sorts)], forms)
            start += len(sorts)
        buffers = iter(self.matrices)
        for name, attribute, serials, kind in self.columns:
            values = np.frombuffer(next(buffers), kind).reshape(len(serials), -1).copy()
            steps = np.frombuffer(next(buffers), "<f4").copy()
            column = table(name).column(attribute, values.shape[1])
            column.add_segment(np.array(serials), values, steps)


async def pack_segment(
    records: Sequence[tuple[int, Record]],
    through: int,
    damaged: list[int],
    projection: Projection | None,
) -> bytes:
    """Of a tombstone only its serial is kept, since only an engine that starts anew reads this."""
    live = [(serial, record) for serial, record in records if record.data]
    partitions: dict[tuple[str, str], list[tuple[int, Record]]] = defaultdict(list)
    columns: dict[tuple[str, str, int], dict[int, Vector]] = defaultdict(dict)
    for serial, record in live:
        partitions[record.table, record.key[0]].append((serial, record))
        for attribute, vector in record.vectors.items():
            columns[record.table, attribute, len(vector)][serial] = vector
    projected = b""
    if projection:
        projected = await projection.pack([row for row in live if row[1].table == projection.table])
    matrices = [factored(np.array(list(each.values()), "<f4")) for each in columns.values()]
    meta = {
        "layout": _layout(projection),
        "through": through,
        "damaged": damaged,
        "tombstones": [serial for serial, record in records if not record.data],
        "partitions": [
            [*name, [record.key[1] for _, record in rows], [serial for serial, _ in rows]]
            for name, rows in partitions.items()
        ],
        "columns": [
            [*name[:2], list(columns[name]), values.dtype.str]
            for name, (values, _) in zip(columns, matrices, strict=True)
        ],
    }
    rows = [record.data for rows in partitions.values() for _, record in rows]
    forms = long_forms(rows)
    buffers = (part.tobytes() for values_and_steps in matrices for part in values_and_steps)
    return pack(
        meta, [b"\n".join(forms), abbreviated(b"\n".join(rows), forms), projected, *buffers]
    )


def unpack_segment(packed: Buffer | None, projection: Projection | None) -> Segment | None:
    """None if it is missing, damaged or another build's: its records are then read instead."""
    try:
        meta, buffers = unpack(packed or b"")
    except Damaged:
        return None
    if meta["layout"] != _layout(projection):
        return None
    forms, rows, projected, *matrices = buffers
    return Segment(
        meta["through"],
        meta["damaged"],
        meta["tombstones"],
        meta["partitions"],
        meta["columns"],
        forms,
        rows,
        projected,
        matrices,
    )


def _layout(projection: Projection | None) -> str:
    return f"{LAYOUT}/{projection.layout if projection else ''}"
