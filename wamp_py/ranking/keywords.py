"""BM25, scaled by the query's own weight so that a score means the same for every query."""

import math
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.postings import Postings
from wamp_py.ranking.words import stem

SATURATION = 1.2  # BM25's k1
LENGTH_PENALTY = 0.5  # BM25's b
TYPO_WORTH = 0.7
SHORTEST_TYPO = 5  # shorter words are too often one letter away from another word
MAX_TYPOS = 4


class Match(NamedTuple):
    rows: Rows  # that hold one term of the query
    share: float  # that term's part of the query's weight


def keyword_scores(
    postings: Postings, query: Sequence[str], lengths: Scores, live: Mask
) -> tuple[Scores, list[Match]]:
    """About 1 for a row that holds every term of the query, and 0 for one that holds none."""
    scores = np.zeros(len(lengths), np.float32)
    total = int(np.count_nonzero(live))
    if not total or not query:
        return scores, []
    usual_length = max(1.0, float(lengths.sum() - lengths[~live].sum()) / total)
    query_weight, typos_left, found = 0.0, MAX_TYPOS, []
    for term in dict.fromkeys(query):
        rows, counts = postings.find(term)
        holders, worth = int(np.count_nonzero(live[rows])), 1.0
        if not holders and typos_left and _could_be_typo(term):
            typos_left -= 1
            for meant in postings.known(_one_edit_away(term)):
                other_rows, other_counts = postings.find(meant)
                if (others := int(np.count_nonzero(live[other_rows]))) > holders:
                    rows, counts, holders, worth = other_rows, other_counts, others, TYPO_WORTH
        rarity = math.log(1 + (total - holders + 0.5) / (max(holders, 1) + 0.5))
        query_weight += rarity
        if holders:
            found.append((rows, worth * rarity))
            damping = lengths[rows] * (SATURATION * LENGTH_PENALTY / usual_length)
            damping += SATURATION * (1 - LENGTH_PENALTY)
            scores[rows] += worth * rarity * (SATURATION + 1) * (counts / (counts + damping))
    scores /= query_weight
    return scores, [Match(rows, weight / query_weight) for rows, weight in found]


def _could_be_typo(term: str) -> bool:
    return SHORTEST_TYPO <= len(term) <= 20 and term.isascii() and term.isalpha()


@lru_cache(maxsize=64)
def _one_edit_away(term: str) -> list[str]:
    """The first letter is taken as right: it nearly always is."""
    cuts = [(term[:at], term[at:]) for at in range(1, len(term) + 1)]
    swapped = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1]
    dropped = [head + tail[1:] for head, tail in cuts if tail]
    added = [head + letter + tail for head, tail in cuts for letter in ascii_lowercase]
    changed = [head + letter + tail[1:] for head, tail in cuts[:-1] for letter in ascii_lowercase]
    # A slip in a word's ending keeps it from being stemmed, so the likeliest repairs are stemmed.
    return [*swapped, *dropped, *added, *changed, *map(stem, swapped[-3:] + dropped[-3:])]
