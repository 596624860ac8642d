"""Exact nearest neighbours: a quick pass over all, then float64 for those it leaves in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wamp_py.codex.store.column import Serials, VectorColumn
from wamp_py.ports import Vector

# How far rounding can move an estimate, as a share of the vectors' own scale.
_ROUNDING = np.float32(1e-3)
_LARGEST = float(np.finfo(np.float32).max)
_SMALLEST_TRUSTED = 1e-30  # squares below this have lost digits to underflow
_BLOCK = 1024


def nearest(
    column: VectorColumn,
    serials: Serials,
    squared_lengths: Vector,
    query: Vector,
    distance: str,
    count: int,
) -> list[tuple[int, float]]:
    """Serials with DynamoDB's scores, nearest first; of two alike, the one written first."""
    with np.errstate(all="ignore"):
        if len(serials) > count:
            products = column.dot(query, serials)
            serials = serials[_contenders(products, squared_lengths, query, distance, count)]
        scores = np.empty(len(serials))
        for start in range(0, len(serials), _BLOCK):
            block = slice(start, start + _BLOCK)
            scores[block] = _scores(column.take(serials[block]), query, distance)
    best = np.argsort(-scores if distance == "DOT_PRODUCT" else scores, kind="stable")[:count]
    best = best[np.isfinite(scores[best])]
    rounded = scores[best].clip(-_LARGEST, _LARGEST).astype(np.float32)
    return list(zip(serials[best].tolist(), rounded.tolist(), strict=True))


def _contenders(
    products: Vector, squared_lengths: Vector, query: Vector, distance: str, count: int
) -> NDArray[np.bool_]:
    """Those that may be among the nearest, however the estimates were rounded."""
    query_squared = np.square(query).sum()
    if distance == "EUCLIDEAN":
        scale = squared_lengths + query_squared
        estimates = scale - 2 * products
    else:
        scale = np.sqrt(squared_lengths) * np.sqrt(query_squared)
        estimates = -products
        if distance == "COSINE":
            estimates, scale = estimates / scale, scale / scale
    error = _ROUNDING * scale
    trusted = np.isfinite(estimates + error) & (squared_lengths > _SMALLEST_TRUSTED)
    trusted &= query_squared > _SMALLEST_TRUSTED
    bar = _smallest(np.where(trusted, estimates + error, np.inf), count)
    contenders: NDArray[np.bool_] = ~trusted | (estimates - error <= bar)
    return contenders


def _smallest(values: Vector, rank: int) -> Any:
    """The `rank`-th smallest. A sample's is no smaller, and rules most of the values out."""
    sample = values[:: max(1, int((len(values) / rank) ** 0.5))]
    ceiling = np.partition(sample, rank - 1)[rank - 1]
    return np.partition(values[values <= ceiling], rank - 1)[rank - 1]


def _scores(vectors: Vector, query: Vector, distance: str) -> Any:
    rows, target = vectors.astype(np.float64), query.astype(np.float64)
    if distance == "EUCLIDEAN":
        return np.sqrt(np.square(rows - target).sum(axis=1))
    products = (rows * target).sum(axis=1)
    if distance == "DOT_PRODUCT":
        return products
    lengths = np.sqrt(np.square(rows).sum(axis=1) * np.square(target).sum())
    # A zero vector has no direction, and counts as at right angles to everything.
    return np.where(lengths == 0, 1, 1 - products / lengths).clip(0, 2)
