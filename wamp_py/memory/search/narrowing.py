"""In a large space, a rough ranking picks the rows whose cosines are worth working out."""

import numpy as np

from wamp_py.memory.search.index import SpaceIndex
from wamp_py.memory.search.scoring import RULED_OUT, recent_changes, score
from wamp_py.ports import Vector
from wamp_py.ranking import fusion
from wamp_py.ranking.arrays import Mask, Scores, best
from wamp_py.ranking.fusion import Clues
from wamp_py.ranking.weights import Weights

LARGE_SPACE = 20_000  # rows; in half as many, estimating costs what it saves
CONTENDING_SHARE = 0.015


def score_narrowly(
    index: SpaceIndex, clues: Clues, query: Vector, admitted: Mask, weights: Weights
) -> tuple[Scores, Scores]:
    """Evidence and cosines, which are exact for the rows that an estimate puts near the top.

    The others have a cosine of 0, and no more evidence than the least of those contenders.
    """
    rough = index.rough_meaning(query)
    clues, timeline = clues._replace(meaning=rough), index.timeline()
    evidence = score(index, clues, admitted, weights)
    count, long_rows = int(CONTENDING_SHARE * len(rough)), index.long_rows()
    contenders = best(evidence, count, RULED_OUT)
    # Long entries are scored exactly, and so must not lose their places to hopeful estimates.
    best_long = long_rows[best(evidence[long_rows], count, RULED_OUT)]
    rows = np.concatenate([contenders, best_long, index.derived(recent_changes)])
    needed = np.zeros(len(rough), np.bool_)
    needed[rows] = True
    if timeline:
        needed[timeline.around(rows)] = True
    needed &= clues.has_vector
    cosines, meaning = index.sharpened(rough, query, np.flatnonzero(needed))
    exact = evidence[rows] + fusion.gains(rows, clues, meaning, timeline, weights)
    least = exact[: len(contenders)].min(initial=np.inf)
    np.copyto(evidence, least, where=evidence > least)
    evidence[rows] = exact
    return evidence, cosines
