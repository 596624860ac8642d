"""Reads the best entries of the first pass, with those that may be other versions of them."""

from dataclasses import dataclass

import numpy as np

from wamp_py.language.replacing import NEVER
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.search.rivals import Judge, are_peers, kept_apart
from wamp_py.memory.search.scoring import RULED_OUT
from wamp_py.memory.search.shared_evidence import is_dismissed
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.pages import is_from_web
from wamp_py.models import Description
from wamp_py.ranking import shortlist
from wamp_py.ranking.arrays import Rows, Scores, best
from wamp_py.ranking.conversation import SPEAKER
from wamp_py.ranking.fusion import Clues
from wamp_py.ranking.reranking import MOST_NOTES
from wamp_py.ranking.shortlist import SHORTLIST, Candidate
from wamp_py.ranking.ties import LEADERS, Odds
from wamp_py.ranking.traits import ABOUT_THE_PERSON

ACCEPTED_FACT = 0.1  # what a fact gains for having been accepted by the person
ABOUT_ANOTHER = 0.3  # what "My wife works at Denby" loses for "where do I work?"
ANOTHERS_WORDS = 0.3  # what is left of a turn that matched on words which are not the person's


@dataclass
class Reading:
    """Where the entries come from, and how many are wanted."""

    view: View
    index: SpaceIndex
    where: Criteria
    limit: int
    entries: dict[str, Entry]  # those that have been read, by id

    async def read(self, ids: list[str]) -> None:
        if missing := [id_ for id_ in dict.fromkeys(ids) if id_ not in self.entries]:
            self.entries.update((entry.id, entry) for entry in await self.view.entries(missing))


async def read_candidates(
    reading: Reading, clues: Clues, evidence: Scores, model: Description, *, will_rerank: bool
) -> tuple[list[Candidate], Odds]:
    """Best first."""
    index, rows = reading.index, await _best_rows(reading, evidence)
    is_turn = index.columns["session"][rows] != 0
    traits = index.columns["traits"][rows]
    is_fact = traits & ABOUT_THE_PERSON != 0
    holds = shortlist.holdings(clues.matches, rows)
    scores = evidence[rows] - shortlist.loss_for_names(clues.matches, holds, is_turn, model.weights)
    scores += np.float32(ACCEPTED_FACT) * is_fact
    order = np.argsort(-scores, kind="stable")
    leaders = order[: max(reading.limit, MOST_NOTES if will_rerank else LEADERS)]
    cosines = {}
    if is_fact.any() or not is_turn[leaders].all():
        cosines = shortlist.related_pairs(index.centred_vectors(rows), leaders, is_turn, is_fact)
    wanted = {*(order if will_rerank else leaders).tolist(), *(p for pair in cosines for p in pair)}

    places = [place for place in order.tolist() if place in wanted]
    ids = index.ids_of(rows[places])
    await reading.read(ids)
    fits = [fit[rows] for fit in (clues.in_period, clues.in_episode) if fit is not None]
    found = {}
    for place, id_, held in zip(
        places, ids, shortlist.held_stems(clues.matches, holds, places), strict=True
    ):
        if entry := reading.entries.get(id_):
            each = found[place] = Candidate(
                entry.id,
                entry.text,
                entry.created,
                float(scores[place]),
                held,
                float(sum(fit[place] for fit in fits)),
                entry.session,
                bool(is_fact[place]),
                is_dismissed(entry),
            )
            each.evidence -= ABOUT_ANOTHER * shortlist.is_about_another(each, clues.question)
            if shortlist.is_anothers_words(each, int(traits[place]), clues.question):
                each.evidence = min(each.evidence, ANOTHERS_WORDS * each.evidence)
                each.is_pasted = True
    odds = await _judged(reading, found, cosines, model) if cosines else {}
    return sorted(found.values(), key=lambda each: -each.evidence), odds


async def _judged(
    reading: Reading,
    found: dict[int, Candidate],
    cosines: dict[tuple[int, int], float],
    model: Description,
) -> Odds:
    judge, both_true = Judge(reading.index, model.change_weights), await kept_apart(reading.view)
    odds = {}
    for pair, cosine in cosines.items():
        if found.keys() >= set(pair):
            old, new = sorted((found[place] for place in pair), key=lambda each: each.age)
            is_judged = not old.session and {old.id, new.id} not in both_true
            entries = [reading.entries[each.id] for each in (old, new)]
            is_judged &= not (any(map(is_from_web, entries)) or are_peers(*entries))
            odds[old.id, new.id] = (
                judge.odds(old.text, _unsigned(new), cosine) if is_judged else NEVER
            )
    return odds


def _unsigned(entry: Candidate) -> str:
    """A turn's words without its speaker's name."""
    return SPEAKER.sub("", entry.text, 1) if entry.session else entry.text


async def _best_rows(reading: Reading, evidence: Scores) -> Rows:
    """Reads further down the ranking for as long as the filter's test turns entries away."""
    wanted = count = max(reading.limit, SHORTLIST)
    while True:
        rows = best(evidence, count, above=RULED_OUT)
        if (test := reading.where.test) is None:
            return rows
        ids, entries = reading.index.ids_of(rows), reading.entries
        await reading.read(ids)
        passing: Rows = rows[np.array([id_ in entries and test(entries[id_]) for id_ in ids], bool)]
        if len(passing) >= reading.limit or len(rows) < count:
            return passing[:wanted]
        count *= 4
