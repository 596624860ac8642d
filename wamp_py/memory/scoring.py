"""Hands an index's arrays to ranking."""

import numpy as np

from wamp_py.memory.index import SpaceIndex
from wamp_py.ranking.arrays import Mask, Scores
from wamp_py.ranking.fusion import relevance
from wamp_py.ranking.keywords import keyword_scores
from wamp_py.ranking.words import terms


def score(index: SpaceIndex, query: str, meaning: Scores | None, admitted: Mask) -> Scores:
    """Each row's relevance: 0 if it is not admitted, or nothing at all speaks for it."""
    columns = index.columns
    keywords = keyword_scores(index.words, terms(query), columns["length"], columns["live"])
    evidence = 0.5 * keywords if meaning is None else 0.5 * keywords + meaning
    found = keywords > 0 if meaning is None else (keywords > 0) | columns["embedded"]
    return np.asarray(relevance(evidence) * (admitted & found), np.float32)
