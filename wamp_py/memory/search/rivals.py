"""Asks the judgement of replacements about the entries of one space."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from wamp_py.language.replacing import Signs, odds_of_replacing
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.succession import KEPT_APART

# A word says little when this share of the entries hold it, and at least this many.
COMMON_SHARE, FEWEST_HOLDERS = 0.12, 8


def _commonness(index: SpaceIndex) -> Callable[[str], bool]:
    live, postings = index.columns["live"], index.lexicon.postings
    many = max(FEWEST_HOLDERS, COMMON_SHARE * int(np.count_nonzero(live)))

    @lru_cache(maxsize=4096)
    def is_common(stem: str) -> bool:
        return bool(np.count_nonzero(live[postings.find(stem)[0]]) >= many)

    return is_common


class Judge:
    def __init__(self, index: SpaceIndex, weights: Signs) -> None:
        self.is_common, self._weights = index.derived(_commonness), weights

    def odds(self, old: str, new: str, centred_cosine: float) -> float:
        return odds_of_replacing(old, new, centred_cosine, self.is_common, self._weights)


def are_peers(one: Entry, other: Entry) -> bool:
    """Of a table's rows or a folder's notes that have one date, none is the newer."""
    kinds = ((each.provenance or {}).get("kind") for each in (one, other))
    return one.created == other.created and all(kind in ("row", "note") for kind in kinds)


async def kept_apart(view: View) -> set[frozenset[str]]:
    return set(map(frozenset, await view.setting(KEPT_APART) or ()))
