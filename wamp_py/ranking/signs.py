"""One bit for each part of a vector, from which cosines are estimated quickly.

The closer two vectors are, the more of their parts lie on the same side of the centre.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from wamp_py.ports import Vector
from wamp_py.ranking.arrays import Mask, Scores

Words = NDArray[np.uint64]


class Signs:
    """Of vectors around a centre, in the order they were added."""

    def __init__(self, centre: Vector) -> None:
        self._centre = centre
        # A vector is a column, so that each step of a search runs along one long row.
        self._words = _packed(np.empty((0, len(centre)), np.bool_))

    def __len__(self) -> int:
        return int(self._words.shape[1])

    def extend(self, blocks: Iterable[Vector]) -> None:
        """Each block has vectors as its rows."""
        added = [_packed(block > self._centre) for block in blocks]
        self._words = np.concatenate([self._words, *added], axis=1) if added else self._words

    def cosines(self, query: Vector) -> Scores:
        """Estimates of the centred cosines: from -1 where no sign agrees, to 1 where all do."""
        centred = query - self._centre
        # The signs of the query's small parts add more noise than evidence.
        is_large = np.abs(centred) >= np.sort(np.abs(centred))[len(query) // 2]
        signs, counted = _packed(np.array([centred > 0, is_large])).T
        differing = np.zeros(len(self), np.uint16)
        for words, sign, mask in zip(self._words, signs, counted, strict=True):
            differing += np.bitwise_count((words ^ sign) & mask)
        estimates = differing.astype(np.float32)
        estimates *= -2 / int(np.count_nonzero(is_large))
        estimates += 1
        return estimates


def _packed(bits: Mask) -> Words:
    """Each row becomes a column."""
    octets = np.packbits(bits, axis=1)
    padded = np.zeros((len(bits), -(-octets.shape[1] // 8) * 8), np.uint8)
    padded[:, : octets.shape[1]] = octets
    return np.ascontiguousarray(padded.view(np.uint64).T)
