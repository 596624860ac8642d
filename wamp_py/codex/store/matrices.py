"""A matrix of vectors as values times a step for each row.

A vector that was `rounded` has whole values from -127 to 127, and so takes a quarter of the room.
Any other is its own values, with a step of 1. Either way it comes back exactly as it was.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wamp_py.ports import Vector

Values = NDArray[Any]  # int8 or float32, with a vector in each row

_LARGEST = np.float32(127)
_SHORT_STEP = np.uint32(0xFFFFFF00)  # a step with no more bits, times a byte, fits a float32
_LARGEST_OF_QUERY = 32767
_CACHED_ROWS = 256  # as float32, they stay in the processor's cache, and BLAS starts no threads
_KERNEL_WIDTHS = range(16, 2049, 16)  # a wider row could overflow its sums

# web/shim/worker/runtime/dot.wat. The worker sets it, since Pyodide's numpy has no SIMD.
kernel: Callable[[int, int, int, int, float, int], object] | None = None


def rounded(vector: Vector) -> Vector:
    """A vector of the same length and almost the same direction, which fits in bytes."""
    if not 0 < (largest := np.abs(vector).max()) < np.inf:
        return vector
    values = np.rint(vector * (_LARGEST / largest))
    step = np.float32(np.linalg.norm(vector) / np.linalg.norm(values))
    short: Vector = values * (step.view(np.uint32) & _SHORT_STEP).view(np.float32)
    return short


def factored(matrix: Vector) -> tuple[Values, Vector]:
    """Values and steps. The values are bytes if that loses nothing of any row."""
    with np.errstate(all="ignore"):
        steps = np.abs(matrix).max(axis=1) / _LARGEST
        values = np.rint(matrix / steps[:, None]).astype(np.int8)
        if (values * steps[:, None] == matrix).all():
            return values, steps
    return matrix, np.ones(len(matrix), np.float32)


class Multiplier:
    """Takes dot products with one query, to within a thousandth of the two lengths' product."""

    def __init__(self, query: Vector) -> None:
        self._query = query.astype(np.float32, copy=False)
        self._whole: NDArray[np.int16] | None = None
        if kernel and len(query) in _KERNEL_WIDTHS:
            self._step = float(np.abs(query).max()) / _LARGEST_OF_QUERY
            if 1e-30 < self._step < np.inf:
                self._whole = np.rint(query / self._step).astype(np.int16)
                self._whole_at = _address(self._whole)

    def __call__(self, values: Values) -> Vector:
        """For each row. There must be one, and the rows must lie end to end."""
        products = np.empty(len(values), np.float32)
        if kernel and self._whole is not None and values.dtype == np.int8:
            shape = len(values), len(self._whole)
            kernel(_address(values), *shape, self._whole_at, self._step, _address(products))
        elif not kernel:
            for start in range(0, len(values), _CACHED_ROWS):
                some = slice(start, start + _CACHED_ROWS)
                np.dot(values[some].astype(np.float32, copy=False), self._query, out=products[some])
        else:
            # Pyodide's numpy has no BLAS, and there einsum is three times as fast as `dot`.
            np.einsum("ij,j->i", values.astype(np.float32, copy=False), self._query, out=products)
        return products


def _address(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])
