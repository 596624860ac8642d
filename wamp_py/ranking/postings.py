"""Which rows hold which terms, as sorted arrays of integers.

A posting is `hash << 32 | row << 8 | count`. It keeps no word, and loading it is a copy.
"""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from wamp_py.ranking.arrays import Mask, Rows

Packed = NDArray[np.uint64]

_ROW_BITS = np.uint64(0xFFFFFF00)
_MOST_WAITING = 1024  # rows
_FULL_RUN = 400_000  # merging needs room for a run twice over, which a wasm heap never gives back
_DWARFED = 16  # a run is merged with a later one unless it is this many times as long
_NOTHING = np.empty(0, np.intp), np.empty(0, np.uint8)


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode("utf-8", "surrogatepass"))


def hashed(terms: Iterable[str]) -> bytes:
    """The form in which a row's terms are added. Two of these can be joined."""
    return array("I", map(term_hash, terms)).tobytes()


class Postings:
    """Rows are added in order. They are sorted and merged only when they are next searched."""

    def __init__(self) -> None:
        # Each run has later rows than the one before. New rows begin a short one, so that one
        # write does not cost a pass over all the others.
        self._runs: list[Packed] = []
        self._unmerged: list[Packed] = []
        self._waiting: dict[int, bytes] = {}  # by row

    def add(self, row: int, terms: Iterable[str]) -> None:
        """Each term as often as the row has it."""
        self.add_hashed(row, hashed(terms))

    def add_hashed(self, row: int, terms: bytes) -> None:
        self._waiting[row] = terms
        if len(self._waiting) >= _MOST_WAITING:
            self._sort_waiting()

    def extend(self, packed: Packed, first_row: int) -> None:
        self._sort_waiting()
        self._append(packed + np.uint64(first_row << 8))

    def packed(self) -> Packed:
        return _joined(self._merged())

    def find(self, term: str) -> tuple[Rows, NDArray[np.uint8]]:
        """The rows that hold the term, in order, and how often each does."""
        key = term_hash(term) << 32
        bounds = np.array([key, key | 0xFFFFFFFF], np.uint64)
        parts = [run[slice(*run.searchsorted(bounds).tolist())] for run in self._merged()]
        if not (parts := [part for part in parts if len(part)]):
            return _NOTHING
        found = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return _rows(found), found.astype(np.uint8)

    def find_any(self, terms: Iterable[str]) -> tuple[Rows, NDArray[np.uint8]]:
        """The rows that hold one of the terms, and how often each holds the first that it does."""
        found = [each for each in map(self.find, dict.fromkeys(terms)) if len(each[0])]
        if len(found) < 2:
            return found[0] if found else _NOTHING
        all_rows, counts = (np.concatenate(part) for part in zip(*found, strict=True))
        rows, first = np.unique(all_rows, return_index=True)
        return rows, counts[first]

    def known(self, terms: Sequence[str]) -> list[str]:
        """Those of the terms that some row holds."""
        wanted = np.array(list(map(term_hash, terms)), np.uint64)
        stored = np.zeros(len(terms), np.bool_)
        for run in self._merged():
            nearest = run.take(run.searchsorted(wanted << np.uint64(32)), mode="clip")
            stored |= nearest >> np.uint64(32) == wanted
        return list(compress(terms, stored.tolist()))

    def counts(self, among: Mask) -> dict[int, int]:
        """By each term's hash, how many of these rows hold it."""
        postings = self.packed()
        keys, counts = np.unique(
            postings[among[_rows(postings)]] >> np.uint64(32), return_counts=True
        )
        return dict(zip(keys.tolist(), counts.tolist(), strict=True))

    def keep(self, kept: Mask) -> None:
        """Drop the other rows, and close the gaps."""
        runs = self._merged()
        self._runs = []
        renumbered = (np.cumsum(kept) - 1).astype(np.uint64) << np.uint64(8)
        for run in runs:
            left = run[kept[_rows(run)]]
            self._append(left & ~_ROW_BITS | renumbered[_rows(left)])

    def _sort_waiting(self) -> None:
        if waiting := self._waiting:
            self._waiting = {}
            hashes = np.frombuffer(b"".join(waiting.values()), np.uint32)
            rows = np.array(list(waiting), np.uint64) << np.uint64(8)
            lengths = [len(each) // hashes.itemsize for each in waiting.values()]
            uses = hashes.astype(np.uint64) << np.uint64(32) | rows.repeat(lengths)
            postings, counts = np.unique(uses, return_counts=True)
            self._append(postings | np.minimum(counts, 255).astype(np.uint64))

    def _append(self, postings: Packed) -> None:
        if len(postings):
            self._unmerged.append(postings)
        if sum(map(len, self._unmerged)) >= _FULL_RUN:
            self._merged()

    def _merged(self) -> list[Packed]:
        self._sort_waiting()
        if parts := self._unmerged:
            runs, self._unmerged = self._runs, []
            while runs and len(runs[-1]) < min(_FULL_RUN, _DWARFED * sum(map(len, parts))):
                parts = [runs.pop(), *parts]
            runs.append(_joined(parts))
        return self._runs


def _joined(parts: list[Packed]) -> Packed:
    if len(parts) == 1:
        return parts[0]
    joined = np.concatenate([np.empty(0, np.uint64), *parts])
    joined.sort(kind="stable")  # merges the sorted parts rather than starting over
    return joined


def _rows(postings: Packed) -> Rows:
    return (postings.astype(np.uint32) >> 8).astype(np.intp)
