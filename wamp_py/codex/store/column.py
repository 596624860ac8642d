"""Packed float32 vectors, found by their record's stamp."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wamp_py.codex.store.records import SEGMENT_BITS, SEGMENT_SIZE
from wamp_py.ports import Vector

Stamps = NDArray[np.integer[Any]]

_OFFSET = SEGMENT_SIZE - 1


class _Chunk:
    """One segment's vectors. Chunks, because growing one matrix doubles a wasm heap for good."""

    def __init__(self, matrix: Vector) -> None:
        self.matrix = matrix
        self.used = len(matrix)
        self.live = len(matrix)
        self.row_of = np.full(SEGMENT_SIZE, -1, np.intp)
        self.last_stamp = -1
        self.is_ordered = True  # whether rows rise with stamps


class VectorColumn:
    """Bulk methods take ascending stamps, all of which must be in the column."""

    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self._chunks: dict[int, _Chunk] = {}

    def __contains__(self, stamp: int) -> bool:
        chunk = self._chunks.get(stamp >> SEGMENT_BITS)
        return chunk is not None and bool(chunk.row_of[stamp & _OFFSET] >= 0)

    def get(self, stamp: int) -> Vector:
        chunk = self._chunks[stamp >> SEGMENT_BITS]
        vector: Vector = chunk.matrix[chunk.row_of[stamp & _OFFSET]].copy()
        return vector

    def add(self, stamp: int, vector: Vector) -> None:
        chunk = self._chunks.get(stamp >> SEGMENT_BITS)
        if chunk is None:
            chunk = _Chunk(np.empty((0, self.dimensions), np.float32))
            self._chunks[stamp >> SEGMENT_BITS] = chunk
        if chunk.used == len(chunk.matrix):
            room = max(1, min(chunk.used + 8, SEGMENT_SIZE - chunk.used))
            chunk.matrix = np.pad(chunk.matrix, ((0, room), (0, 0)))
        chunk.is_ordered &= stamp > chunk.last_stamp
        chunk.last_stamp = stamp
        chunk.matrix[chunk.used] = vector
        chunk.row_of[stamp & _OFFSET] = chunk.used
        chunk.used += 1
        chunk.live += 1

    def add_segment(self, stamps: Stamps, matrix: Vector) -> None:
        """Adopt the matrix of a segment that the column holds nothing of yet."""
        chunk = self._chunks[int(stamps[0]) >> SEGMENT_BITS] = _Chunk(matrix)
        chunk.row_of[stamps & _OFFSET] = np.arange(len(stamps))
        chunk.last_stamp = int(stamps[-1])

    def discard(self, stamp: int) -> None:
        if stamp in self:
            chunk = self._chunks[stamp >> SEGMENT_BITS]
            chunk.row_of[stamp & _OFFSET] = -1
            chunk.live -= 1
            if not chunk.live:
                del self._chunks[stamp >> SEGMENT_BITS]

    def dot(self, query: Vector, stamps: Stamps) -> Vector:
        """Each vector's dot product with `query`."""
        products = np.empty(len(stamps), np.float32)
        for place, matrix, rows in self._blocks(stamps):
            # Pyodide's numpy has no BLAS, and there einsum is three times as fast as `@`.
            if isinstance(rows, slice):
                np.einsum("ij,j->i", matrix, query, out=products[place])
            elif 3 * len(rows) < len(matrix):
                np.einsum("ij,j->i", matrix.take(rows, axis=0), query, out=products[place])
            else:
                products[place] = np.einsum("ij,j->i", matrix, query)[rows]
        return products

    def squared_lengths(self, stamps: Stamps) -> Vector:
        lengths = np.empty(len(stamps), np.float32)
        for place, matrix, rows in self._blocks(stamps):
            lengths[place] = np.einsum("ij,ij->i", matrix, matrix)[rows]
        return lengths

    def take(self, stamps: Stamps) -> Vector:
        """A copy of the vectors, one a row."""
        taken = np.empty((len(stamps), self.dimensions), np.float32)
        for place, matrix, rows in self._blocks(stamps):
            taken[place] = matrix[rows]
        return taken

    def _blocks(self, stamps: Stamps) -> Iterator[tuple[slice, Vector, NDArray[np.intp] | slice]]:
        """Per chunk: its place in `stamps`, its matrix, and the rows asked for."""
        if not len(stamps):
            return
        numbers = sorted(self._chunks)
        starts = np.searchsorted(stamps, np.array(numbers, stamps.dtype) << SEGMENT_BITS).tolist()
        for number, start, stop in zip(numbers, starts, [*starts[1:], len(stamps)], strict=True):
            if start < stop:
                chunk = self._chunks[number]
                is_whole = chunk.is_ordered and stop - start == chunk.used
                rows = slice(None) if is_whole else chunk.row_of[stamps[start:stop] & _OFFSET]
                yield slice(start, stop), chunk.matrix[: chunk.used], rows
