"""The first pass, which gives every entry its evidence, and the curve from that to relevance.

Nothing is scaled by the best score, so a relevance means the same for every query: the best of
several poor matches is still poor.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wamp_py.language.times import DAY_MS, Period
from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.conversation import Timeline
from wamp_py.ranking.keywords import Match
from wamp_py.ranking.question import Question
from wamp_py.ranking.weights import Weights

KEYWORDS_ALONE = 0.9  # where meaning cannot be judged
# People speak of a day on the next one, and less and less over the week that follows.
TOLD_AT_ONCE_MS, TOLD_WITHIN_MS = DAY_MS, 7 * DAY_MS
NEAR_PERIOD = 0.4  # what an entry gets for being close to a period, of what one inside it gets
TURN = 0.1  # what is said in passing counts this much less than a note of the same words
EVEN_ODDS, STEEPNESS = 0.37, 4.5
GOOD_MATCH, POOR_MATCH = 0.5, 0.3  # of relevance


class Clues(NamedTuple):
    """What is known of each row for one question, before any weight is applied."""

    question: Question
    keywords: Scores
    matches: list[Match]
    meaning: Scores | None
    trust: float  # from 0 to 1, how much of the question the model can read
    has_vector: Mask
    in_period: Scores | None  # None if the question names none
    in_episode: Scores | None


def evidence(clues: Clues, timeline: Timeline | None, weights: Weights) -> Scores:
    if clues.meaning is None:
        found = KEYWORDS_ALONE * clues.keywords
    else:
        # Beside meaning, a word or two of a long question say less than their share.
        found = weights.keywords * clues.keywords * np.sqrt(np.minimum(clues.keywords, 1))
        found += clues.meaning
        if clues.trust < 1:
            found += (1 - clues.trust) * (KEYWORDS_ALONE * clues.keywords - found)
        if not clues.has_vector.all():
            np.copyto(found, KEYWORDS_ALONE * clues.keywords, where=~clues.has_vector)
    if timeline:
        turns = timeline.in_context(found, clues.question, clues.matches, weights)
    if clues.in_period is not None:
        found += weights.in_period * clues.in_period
        if timeline:
            turns += weights.turn_in_period * clues.in_period[timeline.rows]
    if timeline:
        # Their neighbours put the turns in order, but lift none above the best one's own words.
        turns += found.take(timeline.rows).max() - turns.max() - TURN
        found[timeline.rows] = turns - timeline.loss_of_assistant(clues.question)
    if clues.in_episode is not None:
        found += weights.in_episode * clues.in_episode
    return found


def period_fit(periods: Sequence[Period], created: Rows, is_turn: Mask, offset_ms: int) -> Scores:
    """1 for the rows in one of the periods. `offset_ms` is the person's zone, ahead of UTC."""
    # An imported day that had no time is stored as midnight UTC, and is that day in every zone.
    moments = np.where(created % DAY_MS == 0, created + (DAY_MS // 2 - offset_ms), created)
    inside, near = np.zeros((2, len(created)), np.bool_)
    first, last = int(moments.min()) - TOLD_WITHIN_MS, int(moments.max())
    for start, end, slack in periods:
        if end + slack > first and start - slack <= last:
            inside |= (moments >= start) & (moments - TOLD_AT_ONCE_MS * is_turn < end)
            near |= (moments >= start - slack) & (moments - TOLD_WITHIN_MS * is_turn < end + slack)
    return np.where(inside, np.float32(1), np.float32(NEAR_PERIOD) * near)


def telling(fit: Scores, live: Mask) -> Scores:
    """A time that holds nearly every entry tells them apart little, and counts for as little."""
    share = int(np.count_nonzero(fit[live])) / max(1, int(np.count_nonzero(live)))
    return fit * np.float32(min(1, 3 * (1 - share)))


def relevance(evidence: float) -> float:
    return 1 / (1 + math.exp(STEEPNESS * (EVEN_ODDS - evidence)))
