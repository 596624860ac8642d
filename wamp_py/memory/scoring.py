"""Hands an index's arrays to ranking."""

from datetime import datetime
from typing import NamedTuple

from wamp_py.memory.index import SpaceIndex
from wamp_py.ports import Vector
from wamp_py.ranking import fusion
from wamp_py.ranking.arrays import Mask, Scores, best
from wamp_py.ranking.keywords import keyword_scores
from wamp_py.ranking.periods import may_name_a_period, named_periods
from wamp_py.ranking.words import terms

MS_PER_YEAR = 365.25 * 24 * 3600 * 1000
RULED_OUT = float("-inf")


class Query(NamedTuple):
    text: str
    vector: Vector | None = None
    trust: float = 1.0  # the share of the text that the model can read


def score(index: SpaceIndex, query: Query, cosines: Scores | None, admitted: Mask) -> Scores:
    """Each row's evidence: RULED_OUT if it is not admitted, or nothing at all speaks for it."""
    columns, live = index.columns, index.columns["live"]
    keywords, matches = keyword_scores(index.words, terms(query.text), columns["length"], live)
    found, meaning = keywords > 0, None
    if query.vector is not None and cosines is not None:
        meaning = index.meaning(query.vector, cosines)
        found |= columns["embedded"]
    evidence = fusion.evidence(meaning, keywords, query.trust, columns["embedded"])
    if timeline := index.timeline():
        evidence[timeline.rows] = timeline.in_context(evidence, query.text, matches)
    if may_name_a_period(query.text) and admitted.any():
        first_year = 1969 + int(columns["created"].min() / MS_PER_YEAR)
        if periods := named_periods(query.text, datetime.now().astimezone(), first_year):
            bonus = fusion.period_bonus(periods, columns["created"], columns["session"] != 0, live)
            evidence += bonus
            found |= bonus > 0
    evidence[~(admitted & found)] = RULED_OUT
    return evidence


def ranking(index: SpaceIndex, evidence: Scores, count: int) -> list[tuple[str, float]]:
    """The ids of the best rows, each with its relevance."""
    rows = best(evidence, count, above=RULED_OUT)
    return list(zip(index.ids_of(rows), fusion.relevance(evidence[rows]).tolist(), strict=True))
