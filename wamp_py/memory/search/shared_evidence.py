"""Lets an entry share its evidence with its successor, and a learnt fact with its turns."""

from collections.abc import Sequence

import numpy as np

from wamp_py.memory.index.columns import NEVER
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.ranking.arrays import Mask, Rows, Scores, best
from wamp_py.ranking.fusion import EVEN_ODDS
from wamp_py.ranking.question import Question, asks_for_profile
from wamp_py.ranking.ties import LEADERS
from wamp_py.ranking.traits import ABOUT_THE_PERSON

MOST_FACTS = 10
SHARE = 0.5  # of a fact's lead over a turn that it came from, which that turn gains
NEAR = 0.4  # a turn that leads its fact by more has matched on something else that it says
LEAD, PAST_LEAD, PROFILE_LEAD = 0.05, 0.25, 0.5


def learnt_facts(index: SpaceIndex) -> Mask:
    """Superseded ones too: "I live in Oslo" is what leads from "where do I live?" to the move."""
    facts: Mask = index.columns["live"] & (index.columns["traits"] & ABOUT_THE_PERSON != 0)
    return facts


def superseded(index: SpaceIndex) -> Mask:
    replaced: Mask = index.columns["live"] & (index.columns["superseded_at"] != NEVER)
    return replaced


async def lift_successors(
    view: View, index: SpaceIndex, evidence: Scores, replaced: Mask, question: Question
) -> None:
    """Where a superseded entry would have been among the best, its successor takes its place."""
    if question.when not in ("now", "latest") or question.periods:
        return
    rows = best(evidence, LEADERS, above=max(EVEN_ODDS, evidence.max(initial=0) - NEAR))
    rows = rows[replaced[rows]]
    own = dict(zip(index.ids_of(rows), evidence[rows].tolist(), strict=True))
    for entry in await view.visible(list(own)) if own else ():
        if current := await _latest(view, entry):
            row = _rows_of(index, [current.id])
            evidence[row] = np.maximum(evidence[row], own[entry.id])


async def share_evidence(
    view: View, index: SpaceIndex, evidence: Scores, facts: Mask, question: Question
) -> dict[str, str]:
    """Changes `evidence`. Returns, by the id of an outdated turn, the fact that is current."""
    if not facts.any():
        return {}
    if asks_for_profile(question.text):
        evidence[facts] = evidence.max(initial=0) + PROFILE_LEAD
        return {}
    rows = np.flatnonzero(facts)
    rows = rows[best(evidence[rows], MOST_FACTS, above=-np.inf)]
    own = dict(zip(index.ids_of(rows), evidence[rows].tolist(), strict=True))
    asks_about_now = question.when in ("now", "latest") and not question.periods
    outdated: dict[str, str] = {}
    for fact in await view.visible(list(own)):
        turns = _rows_of(index, _sources(fact))
        turns = turns[np.isfinite(evidence[turns])]
        score = own[fact.id]
        if not fact.superseded_by:
            evidence[turns] += SHARE * np.maximum(score - evidence[turns], 0)
        elif not asks_about_now:
            if question.when in ("earlier", "earliest") and score > EVEN_ODDS:
                evidence[turns] += PAST_LEAD  # they are all that recall has left of the fact
            continue
        if current := await _latest(view, fact):
            near = evidence[turns][evidence[turns] < score + NEAR]
            row = _rows_of(index, [current.id])
            evidence[row] = np.maximum(
                evidence[row], max(score, near.max(initial=score - 1) + LEAD)
            )
            if current is not fact:
                outdated |= dict.fromkeys(index.ids_of(turns), current.id)
    return outdated


def is_dismissed(turn: Entry) -> bool:
    """Whether the person turned down a fact that was suggested from it."""
    return any(decision.startswith("d") for decision in turn.reviewed)


def _sources(fact: Entry) -> list[str]:
    sources = (fact.metadata or {}).get("sources")
    return [each for each in sources if isinstance(each, str)] if isinstance(sources, list) else []


async def _latest(view: View, fact: Entry) -> Entry | None:
    seen = {fact.id}
    while fact.superseded_by:
        following = await view.visible([fact.superseded_by])
        if not following or fact.superseded_by in seen:
            return None
        seen.add(fact.superseded_by)
        [fact] = following
    return fact


def _rows_of(index: SpaceIndex, ids: Sequence[str]) -> Rows:
    """The index has no table of ids, but an id begins with its entry's date."""
    dates = [int(id_[:13]) for id_ in ids if id_[:13].isdecimal()]
    rows = np.flatnonzero(np.isin(index.columns["created"], dates) & index.columns["live"])
    found: Rows = rows[np.array([id_ in ids for id_ in index.ids_of(rows)], np.bool_)]
    return found
