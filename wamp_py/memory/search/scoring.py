"""Hands an index's arrays to ranking."""

from typing import NamedTuple

import numpy as np

from wamp_py.language.times import FOR_EVER, Period
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.ports import Vector
from wamp_py.ranking import fusion
from wamp_py.ranking.arrays import Mask, Scores
from wamp_py.ranking.episodes import named_episodes
from wamp_py.ranking.fusion import Clues
from wamp_py.ranking.keywords import keyword_scores
from wamp_py.ranking.question import Question
from wamp_py.ranking.weights import Weights

RULED_OUT = float("-inf")
SITTING_MS = 12 * 3600 * 1000


class Query(NamedTuple):
    question: Question
    vector: Vector | None = None  # of the question's topic
    trust: float = 1.0  # the share of the topic that the model can read


def gather(index: SpaceIndex, query: Query, cosines: Scores | None) -> Clues:
    columns, live, question = index.columns, index.columns["live"], query.question
    topic, periods = question.topic, question.periods
    in_episode = in_period = meaning = None
    postings = index.lexicon.postings
    if named := named_episodes(
        topic, index.lexicon.episodes, lambda term: bool(live[postings.find(term)[0]].any())
    ):
        topic, fit = named.rest, np.zeros(len(live), np.float32)
        fit[postings.find_any(named.terms)[0]] = 1
        in_episode = fusion.telling(fit, live)
    elif question.names_last_sitting and live.any():
        periods = [Period(int(columns["created"][live].max()) - SITTING_MS, FOR_EVER)]
    if periods and live.any():
        is_turn = columns["session"] != 0
        fit = fusion.period_fit(periods, columns["created"], is_turn, question.offset_ms)
        in_period = fusion.telling(fit, live)
    if query.vector is not None and cosines is not None:
        meaning = index.meaning(query.vector, cosines)
    keywords, matches = keyword_scores(index.lexicon, topic, columns["length"], live)
    has_vector = columns["embedded"]
    return Clues(
        question, keywords, matches, meaning, query.trust, has_vector, in_period, in_episode
    )


def score(index: SpaceIndex, clues: Clues, admitted: Mask, weights: Weights) -> Scores:
    """Each row's evidence: RULED_OUT if it is not admitted, or nothing at all speaks for it."""
    evidence = fusion.evidence(clues, index.timeline(), weights)
    if clues.meaning is not None and clues.has_vector.all() and admitted.all():
        return evidence
    found = clues.keywords > 0
    if clues.meaning is not None:
        found |= clues.has_vector
    for fit in (clues.in_period, clues.in_episode):
        if fit is not None:
            found |= fit > 0
    evidence[~(admitted & found)] = RULED_OUT
    return evidence
