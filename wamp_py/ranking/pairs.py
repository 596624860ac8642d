"""Finds near-identical vectors without comparing each with every other."""

from collections.abc import Callable

import numpy as np

from wamp_py.ports import Vector
from wamp_py.ranking.arrays import Rows

COMPARE_ALL_UP_TO = 1000
ORDERINGS = 12
NEIGHBOURS = 4
BLOCK = 4096


def close_pairs(
    rows: Rows, vectors_of: Callable[[Rows], Vector], threshold: float, limit: int
) -> list[tuple[int, int, float]]:
    """The closest pairs of rows with their cosines. Past a thousand rows, a few may be missed."""
    if len(rows) < 2:
        return []
    first: Rows
    second: Rows
    if len(rows) <= COMPARE_ALL_UP_TO:
        matrix = vectors_of(rows)
        table = np.triu(np.einsum("ik,jk->ij", matrix, matrix), 1)
        first, second = np.nonzero(table >= threshold)
        cosines = table[first, second]
    else:
        first, second = _candidates(rows, vectors_of, threshold, 20 * limit)
        involved, places = np.unique(np.concatenate([first, second]), return_inverse=True)
        matrix = vectors_of(rows[involved])
        cosines = np.einsum("ij,ij->i", matrix[places[: len(first)]], matrix[places[len(first) :]])
    order = np.argsort(-cosines, kind="stable")[:limit]
    return [
        (int(rows[first[at]]), int(rows[second[at]]), float(cosines[at]))
        for at in order
        if cosines[at] >= threshold
    ]


def _candidates(
    rows: Rows, vectors_of: Callable[[Rows], Vector], threshold: float, count: int
) -> tuple[Rows, Rows]:
    """Close vectors share most signs, so they land side by side when sorted by some of them."""
    middle = vectors_of(rows[:: 1 + len(rows) // BLOCK]).mean(axis=0)
    signs = np.concatenate(
        [
            np.packbits(vectors_of(rows[start : start + BLOCK]) > middle, axis=1)
            for start in range(0, len(rows), BLOCK)
        ]
    )
    words = np.ascontiguousarray(np.pad(signs, ((0, 0), (0, -signs.shape[1] % 4)))).view(np.uint32)
    # The share of signs that differ is about the angle over pi; centring widens the angle.
    most_differing = 1.7 * np.arccos(threshold) / np.pi * len(middle)
    found: dict[tuple[int, int], int] = {}
    for column in range(min(ORDERINGS, words.shape[1])):
        order = np.argsort(words[:, column], kind="stable")
        ordered = words[order]
        for gap in range(1, NEIGHBOURS + 1):
            differing = np.bitwise_count(ordered[gap:] ^ ordered[:-gap]).sum(axis=1)
            near = np.flatnonzero(differing <= most_differing)
            for at in near[np.argsort(differing[near], kind="stable")[:count]].tolist():
                one, other = sorted((int(order[at]), int(order[at + gap])))
                found[one, other] = int(differing[at])
    pairs = np.array(sorted(found, key=found.__getitem__)[:count], np.intp).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]
