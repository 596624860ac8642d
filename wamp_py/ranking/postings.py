"""Which rows hold which terms, as sorted arrays of integers.

A posting is `hash << 32 | row << 8 | count`. It keeps no word, and loading it is a copy.
"""

import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from wamp_py.ranking.arrays import Mask, Rows

Packed = NDArray[np.uint64]

_ROW_BITS = np.uint64(0xFFFFFF00)
_MAX_RECENT = 30_000
_FULL_RUN = 400_000  # merging needs room for a run twice over, which a wasm heap never gives back
_NOTHING = np.empty(0, np.intp), np.empty(0, np.uint8)


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode("utf-8", "surrogatepass"))


def counted(terms: Iterable[str]) -> Sequence[int]:
    """The postings of one row, without its number."""
    return array("Q", [term_hash(t) << 32 | min(n, 255) for t, n in Counter(terms).items()])


class Postings:
    def __init__(self) -> None:
        self._runs: list[Packed] = []  # each is sorted, and has later rows than the one before
        self._unmerged: list[Packed] = []
        # New rows wait here, so that one write does not cost a pass over all the others.
        self._recent: dict[int, list[int]] = {}
        self._recent_count = 0

    def add(self, row: int, terms: Iterable[str]) -> None:
        self.add_counted(row, counted(terms))

    def add_counted(self, row: int, postings: Sequence[int]) -> None:
        recent, in_row = self._recent, row << 8
        for posting in postings:
            recent.setdefault(posting >> 32, []).append(posting | in_row)
        self._recent_count += len(postings)
        if self._recent_count > _MAX_RECENT:
            self._retire_recent()

    def extend(self, packed: Packed, first_row: int) -> None:
        self._retire_recent()
        self._append(packed + np.uint64(first_row << 8))

    def packed(self) -> Packed:
        self._retire_recent()
        return _joined(self._merged())

    def find(self, term: str) -> tuple[Rows, NDArray[np.uint8]]:
        """The rows that hold the term, in order, and how often each does."""
        key = term_hash(term)
        bounds = np.array([key << 32, key << 32 | 0xFFFFFFFF], np.uint64)
        parts = [run[slice(*run.searchsorted(bounds).tolist())] for run in self._merged()]
        if key in self._recent:
            parts.append(np.array(self._recent[key], np.uint64))
        if not any(map(len, parts)):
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
        keys = list(map(term_hash, terms))
        wanted, stored = np.array(keys, np.uint64), np.zeros(len(keys), np.bool_)
        for run in self._merged():
            nearest = run.take(run.searchsorted(wanted << np.uint64(32)), mode="clip")
            stored |= nearest >> np.uint64(32) == wanted
        return [
            term
            for term, key, is_stored in zip(terms, keys, stored.tolist(), strict=True)
            if is_stored or key in self._recent
        ]

    def counts(self, among: Mask) -> dict[int, int]:
        """By each term's hash, how many of these rows hold it."""
        postings = self.packed()
        keys, counts = np.unique(
            postings[among[_rows(postings)]] >> np.uint64(32), return_counts=True
        )
        return dict(zip(keys.tolist(), counts.tolist(), strict=True))

    def keep(self, kept: Mask) -> None:
        """Drop the other rows, and close the gaps."""
        self._retire_recent()
        runs, self._runs = self._merged(), []
        renumbered = (np.cumsum(kept) - 1).astype(np.uint64) << np.uint64(8)
        for run in runs:
            left = run[kept[_rows(run)]]
            self._append(left & ~_ROW_BITS | renumbered[_rows(left)])

    def _retire_recent(self) -> None:
        if self._recent:
            recent = [posting for postings in self._recent.values() for posting in postings]
            self._append(np.sort(np.array(recent, np.uint64)))
            self._recent, self._recent_count = {}, 0

    def _append(self, postings: Packed) -> None:
        if len(postings):
            self._unmerged.append(postings)
        if sum(map(len, self._unmerged)) >= _FULL_RUN:
            self._merged()

    def _merged(self) -> list[Packed]:
        if self._unmerged:
            has_room = self._runs and len(self._runs[-1]) < _FULL_RUN
            parts = [self._runs.pop(), *self._unmerged] if has_room else self._unmerged
            self._runs, self._unmerged = [*self._runs, _joined(parts)], []
        return self._runs


def _joined(parts: list[Packed]) -> Packed:
    if len(parts) == 1:
        return parts[0]
    joined = np.concatenate([np.empty(0, np.uint64), *parts])
    joined.sort(kind="stable")  # merges the sorted parts rather than starting over
    return joined


def _rows(postings: Packed) -> Rows:
    return (postings.astype(np.uint32) >> 8).astype(np.intp)
