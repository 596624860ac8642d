"""Packed vectors, found by their record's serial."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wamp_py.codex.store.matrices import Multiplier, Values, factored
from wamp_py.codex.store.records import SEGMENT_BITS, SEGMENT_SIZE
from wamp_py.ports import Vector

Serials = NDArray[np.integer[Any]]
Rows = NDArray[np.intp] | slice

_OFFSET = SEGMENT_SIZE - 1


class _Chunk:
    """One segment's vectors. Chunks, because growing one matrix doubles a wasm heap for good."""

    def __init__(self, values: Values, steps: Vector) -> None:
        self.values = values
        self.steps = steps
        self.used = len(steps)
        self.live = len(steps)
        self.row_of = np.full(SEGMENT_SIZE, -1, np.intp)
        self.last_serial = -1
        self.is_ordered = True  # whether rows rise with serials

    def append(self, vector: Vector) -> None:
        values, (step,) = factored(vector[None])
        if self.used == len(self.steps):
            room = max(1, min(self.used + 8, SEGMENT_SIZE - self.used))
            self.values = np.pad(self.values, ((0, room), (0, 0)))
            self.steps = np.pad(self.steps, (0, room))
        if values.dtype != np.int8:
            self.values = self.values.astype(np.float32, copy=False)
        self.values[self.used], self.steps[self.used] = values, step
        self.used += 1
        self.live += 1

    def vectors(self, rows: Rows) -> Vector:
        vectors: Vector = self.values[rows] * self.steps[rows, None]
        return vectors


class VectorColumn:
    """Bulk methods take ascending serials, all of which must be in the column."""

    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self._chunks: dict[int, _Chunk] = {}

    def __contains__(self, serial: int) -> bool:
        chunk = self._chunks.get(serial >> SEGMENT_BITS)
        return chunk is not None and bool(chunk.row_of[serial & _OFFSET] >= 0)

    def get(self, serial: int) -> Vector:
        chunk = self._chunks[serial >> SEGMENT_BITS]
        row = chunk.row_of[serial & _OFFSET]
        vector: Vector = chunk.values[row] * chunk.steps[row]
        return vector

    def add(self, serial: int, vector: Vector) -> None:
        chunk = self._chunks.get(serial >> SEGMENT_BITS)
        if chunk is None:
            chunk = _Chunk(np.empty((0, self.dimensions), np.int8), np.empty(0, np.float32))
            self._chunks[serial >> SEGMENT_BITS] = chunk
        chunk.is_ordered &= serial > chunk.last_serial
        chunk.last_serial = serial
        chunk.row_of[serial & _OFFSET] = chunk.used
        chunk.append(vector)

    def add_segment(self, serials: Serials, values: Values, steps: Vector) -> None:
        """Adopt the `factored` matrix of a segment that the column holds nothing of yet."""
        chunk = self._chunks[int(serials[0]) >> SEGMENT_BITS] = _Chunk(values, steps)
        chunk.row_of[serials & _OFFSET] = np.arange(len(serials))
        chunk.last_serial = int(serials[-1])

    def discard(self, serial: int) -> None:
        if serial in self:
            chunk = self._chunks[serial >> SEGMENT_BITS]
            chunk.row_of[serial & _OFFSET] = -1
            chunk.live -= 1
            if not chunk.live:
                del self._chunks[serial >> SEGMENT_BITS]

    def dot(self, query: Vector, serials: Serials) -> Vector:
        """Each vector's dot product with `query`."""
        times_query = Multiplier(query.reshape(self.dimensions))
        products = np.empty(len(serials), np.float32)
        for place, chunk, rows in self._blocks(serials):
            if isinstance(rows, slice) or 3 * len(rows) < chunk.used:
                found = times_query(chunk.values[rows])
            else:
                found = times_query(chunk.values[: chunk.used])[rows]
            np.multiply(found, chunk.steps[rows], out=products[place])
        return products

    def squared_lengths(self, serials: Serials) -> Vector:
        lengths = np.empty(len(serials), np.float32)
        for place, chunk, rows in self._blocks(serials):
            vectors = chunk.vectors(rows)
            np.einsum("ij,ij->i", vectors, vectors, out=lengths[place])
        return lengths

    def take(self, serials: Serials) -> Vector:
        """A copy of the vectors, one a row."""
        taken = np.empty((len(serials), self.dimensions), np.float32)
        for place, chunk, rows in self._blocks(serials):
            taken[place] = chunk.vectors(rows)
        return taken

    def _blocks(self, serials: Serials) -> Iterator[tuple[slice, _Chunk, Rows]]:
        """Each chunk that holds some of `serials`, with their place there and their rows in it."""
        if not len(serials):
            return
        numbers = sorted(self._chunks)
        starts = np.searchsorted(serials, np.array(numbers, serials.dtype) << SEGMENT_BITS).tolist()
        for number, start, stop in zip(numbers, starts, [*starts[1:], len(serials)], strict=True):
            if start < stop:
                chunk = self._chunks[number]
                is_whole = chunk.is_ordered and stop - start == chunk.used
                rows = (
                    slice(chunk.used) if is_whole else chunk.row_of[serials[start:stop] & _OFFSET]
                )
                yield slice(start, stop), chunk, rows
