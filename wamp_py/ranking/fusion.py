"""Joins the signals into one relevance between 0 and 1.

No step looks at how the other entries scored, so a relevance means the same for every query: the
best of several poor matches is still poor.
"""

from collections.abc import Sequence

import numpy as np

from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.periods import Period

KEYWORDS = 0.42
KEYWORDS_ALONE = 0.9  # where meaning cannot be judged
NOTE_IN_PERIOD = 0.25
TURN_IN_PERIOD = 0.5
TOLD_WITHIN_MS = 7 * 24 * 3600 * 1000  # people speak of a day for about a week after it
EVEN_ODDS, STEEPNESS = 0.4, 5.0


def evidence(meaning: Scores | None, keywords: Scores, trust: float, has_vector: Mask) -> Scores:
    """`trust`, from 0 to 1, is how much of the query the model can read."""
    if meaning is None:
        return KEYWORDS_ALONE * keywords
    joined: Scores = (
        trust * meaning + (KEYWORDS_ALONE + trust * (KEYWORDS - KEYWORDS_ALONE)) * keywords
    )
    if not has_vector.all():
        np.copyto(joined, KEYWORDS_ALONE * keywords, where=~has_vector)
    return joined


def period_bonus(periods: Sequence[Period], created: Rows, is_turn: Mask, live: Mask) -> Scores:
    """A period that holds every entry tells them apart no better than none, and gives nothing."""
    inside = np.zeros(len(created), np.bool_)
    told_of = created - TOLD_WITHIN_MS * is_turn.astype(np.int64)
    for start, end in periods:
        inside |= (created >= start) & (told_of < end)
    telling = 1 - np.count_nonzero(inside & live) / np.count_nonzero(live)
    return (inside * telling * np.where(is_turn, TURN_IN_PERIOD, NOTE_IN_PERIOD)).astype(np.float32)


def relevance(evidence: Scores) -> Scores:
    chance: Scores = np.reciprocal(1 + np.exp(STEEPNESS * (EVEN_ODDS - evidence)))
    return chance
