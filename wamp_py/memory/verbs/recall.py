"""Finding entries by meaning and by keyword."""

import time
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.language.words import latin_share
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.memory.index.queries import VectorQuery
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.search.candidates import Reading, read_candidates
from wamp_py.memory.search.embedding import embed_query, passages_of, try_embed
from wamp_py.memory.search.scoring import RULED_OUT, Query, gather, score
from wamp_py.memory.search.shared_evidence import (
    learnt_facts,
    lift_successors,
    share_evidence,
    superseded,
)
from wamp_py.memory.store import scans
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import PASSAGE_SCALE, Entry
from wamp_py.memory.values.turns import is_captured
from wamp_py.models import description_of
from wamp_py.ports import Model, Reranker, Vector
from wamp_py.ranking import long_queries
from wamp_py.ranking.arrays import Mask, Scores
from wamp_py.ranking.fusion import GOOD_MATCH, Clues, relevance
from wamp_py.ranking.keywords import Match
from wamp_py.ranking.passages import best_passage
from wamp_py.ranking.question import understand
from wamp_py.ranking.reranking import rerank
from wamp_py.ranking.shortlist import Candidate, missing_names
from wamp_py.ranking.ties import Odds, Ties
from wamp_py.ranking.weights import Weights

# An English model sets all texts of another script side by side, whatever they say. A model that
# reads other scripts shows it by setting these two side by side.
TRANSLATION = ("The dog is running in the park.", "狗在公园里跑步。")
RECENT_QUERIES = 4  # enough for a long one and its parts
LEAST_TRUST = 0.15
# Earlier wordings are embedded for each search: this many beyond its limit, and this much of each.
MORE_WORDINGS, PAST_CHARACTERS = 20, 3000


class Hit(NamedTuple):
    entry: Entry
    relevance: float
    focus: int = 0  # where in a long text its best passage starts
    newer: str | None = None  # the id of an entry that may have made this one out of date
    missing_names: tuple[str, ...] = ()  # those of the question that the entry lacks
    cosine: float | None = None  # with its best passage, if the model has read both


class Found(NamedTuple):
    hits: list[Hit]
    degraded: str | None = None  # why some or all of it went by keywords alone
    unknown_words: int = 0  # how many of the query's are in none of the entries that were searched


class _Passage(NamedTuple):
    start: int
    text: str
    cosine: float | None


class _Best(NamedTuple):
    """What the first pass takes out of the store."""

    candidates: list[Candidate]
    entries: dict[str, Entry]
    matches: list[Match]
    odds: Odds
    outdated: dict[str, str]
    waiting: int = 0  # how many entries lack vectors
    unknown_words: int = 0


class Recall:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self.reranker: Reranker | None = None  # set by a platform that has one
        self._ledger = ledger
        self._model = model
        self._description = description = description_of(model)
        self._reads_other_scripts = {"english": False, "many": True}.get(description.languages)
        self._recent: dict[str, Vector] = {}

    async def __call__(
        self,
        call: Call,
        query: str,
        limit: int = 5,
        where: Criteria = CURRENT,
        *,
        most_reranked: int | None = None,
    ) -> Found:
        """`most_reranked` is for a caller in a hurry, since that pass takes most of the time."""
        query, limit = limits.check_query(query), min(limit, limits.MAX_RESULTS)
        is_at_hand = getattr(self._model, "has_loaded", True)
        if not is_at_hand and await self._ledger.read(call, _is_empty):
            return Found([])  # which spares a new visitor the model's download
        found = await self._find(call, query, limit, where, most_reranked)
        turns = sum(is_captured(hit.entry) for hit in found.hits)
        if turns < max(2, limit) or where.turns or where.captured:
            return found
        # A question that the person often asks in a chat must not hide the note that answers it.
        rest = replace(where, captured=False)
        if not await self._ledger.read(call, lambda view: _has_at_hand(view, rest)):
            return found
        notes = (await self._find(call, query, limit // 2, rest, most_reranked)).hits
        good = [hit for hit in notes if hit.relevance >= GOOD_MATCH]
        return found._replace(hits=found.hits[: limit - len(good)] + good)

    async def _find(
        self, call: Call, query: str, limit: int, where: Criteria, most_reranked: int | None
    ) -> Found:
        found = await self._ask(call, long_queries.shortened(query), limit, where, most_reranked)
        if not long_queries.is_long(query):
            return found

        async def telling_parts(view: View) -> list[str]:
            index = await view.index()
            return long_queries.telling_parts(index.lexicon, index.admitted(view, where), query)

        hits = found.hits
        for part in await self._ledger.read(call, telling_parts):
            hits += (await self._ask(call, part, limit, where, most_reranked)).hits
        hits.sort(key=lambda hit: hit.relevance)
        at_their_best = {hit.entry.id: hit for hit in hits}.values()
        return found._replace(hits=sorted(at_their_best, key=lambda hit: -hit.relevance)[:limit])

    async def _ask(
        self, call: Call, text: str, limit: int, where: Criteria, most_reranked: int | None
    ) -> Found:
        # With no fixed offset, so that a day in the other half of the year gets its own.
        question = understand(text, datetime.fromtimestamp(self._ledger.clock() / 1000))
        try:
            vector = await self._vector_of(question.topic)
        except NotAvailable as reason:
            found = await self._search(call, Query(question), limit, where)
            return found._replace(degraded=f"Searched by keywords only. {reason}")
        trust = await self._trust_in(question.topic)
        return await self._search(call, Query(question, vector, trust), limit, where, most_reranked)

    async def _search(
        self,
        call: Call,
        query: Query,
        limit: int,
        where: Criteria,
        most_reranked: int | None = None,
    ) -> Found:
        question = query.question
        # It reads too little of a long query, and is not worth a wait where the model is missing.
        can_rerank = query.vector is not None and len(question.text) <= long_queries.LONG_QUERY
        reranker = self.reranker if can_rerank and most_reranked != 0 else None
        past = await self._past_wordings(call, query, limit, where)
        best = await self._first_pass(call, query, limit, where, past, will_rerank=bool(reranker))
        if reranker:
            await rerank(
                reranker,
                question,
                best.candidates[:most_reranked],
                lambda each: self._best_passage(best.entries[each.id], query).text,
            )
        ties = Ties(question, best.matches, best.odds)
        ranked = ties.broken(best.candidates)
        hits = [
            Hit(
                best.entries[each.id],
                relevance(each.evidence),
                passage.start,
                ties.newer_than(each, ranked) or best.outdated.get(each.id),
                tuple(missing_names(each, question, best.matches)),
                passage.cosine if query.trust == 1 else None,
            )
            for each in ranked[:limit]
            for passage in [self._best_passage(best.entries[each.id], query)]
        ]
        lacking = f"{best.waiting:,} of the entries lack vectors so far, and went by keywords only."
        return Found(hits, lacking if best.waiting else None, best.unknown_words)

    async def _past_wordings(
        self, call: Call, query: Query, limit: int, where: Criteria
    ) -> dict[str, Entry]:
        """By id, the entries that said something else on the criteria's `as_of` date."""
        if where.as_of is None:
            return {}
        past = await self._ledger.read(call, lambda view: _as_they_stood(view, where))
        if past and query.vector is not None:
            # History holds no vectors. A first search goes by each entry's present vector, and
            # the earlier wordings that it finds are then given their own.
            first = await self._first_pass(call, query, limit + MORE_WORDINGS, where, past)
            found = [past[each.id] for each in first.candidates if each.id in past]
            made, _ = await try_embed(self._model, [e.text[:PAST_CHARACTERS] for e in found])
            past |= {e.id: replace(e, embedding=each) for e, each in zip(found, made, strict=True)}
        return past

    async def _first_pass(
        self,
        call: Call,
        query: Query,
        limit: int,
        where: Criteria,
        past: dict[str, Entry],
        *,
        will_rerank: bool = False,
    ) -> "_Best":
        """`past` has the entries to rank as they once stood, by id."""
        vector = query.vector if where.as_of is None else None
        near = None if vector is None else VectorQuery(vector, limit, where)

        async def best_of(reading: Reading, admitted: Mask) -> _Best:
            clues = _clues(reading.view, reading.index, query)
            evidence, outdated = await _evidence(
                reading, clues, admitted, self._description.weights
            )
            candidates, odds = await read_candidates(
                reading, clues, evidence, self._description, will_rerank=will_rerank
            )
            return _Best(candidates, reading.entries, clues.matches, odds, outdated)

        async def read(view: View) -> _Best:
            index = await view.index(near)
            admitted = index.admitted(view, where)
            best = await best_of(Reading(view, index, where, limit + len(past), {}), admitted)
            unknown_words = sum(not admitted.take(match.rows).any() for match in best.matches)
            if past:
                pool = {each.id: best.entries[each.id] for each in best.candidates} | past
                then = SpaceIndex.of(self._model, pool.values())
                best = await best_of(Reading(view, then, where, limit, pool), then.columns["live"])
            return best._replace(
                waiting=int(np.count_nonzero(admitted & index.lacking_vectors())),
                unknown_words=unknown_words,
            )

        return await self._ledger.read(call, read)

    async def _vector_of(self, query: str) -> Vector:
        """The last few are kept: a search is often asked again, as for another space."""
        if (vector := self._recent.get(query)) is None:
            vector = await embed_query(self._model, query)
            self._recent = dict(list(self._recent.items())[-RECENT_QUERIES:]) | {query: vector}
        return vector

    async def _trust_in(self, text: str) -> float:
        readable = latin_share(text)
        if readable < 1 and self._reads_other_scripts is None:
            (english, chinese), _ = await try_embed(self._model, TRANSLATION)
            if english and chinese:
                self._reads_other_scripts = float(english.vector @ chinese.vector) > 0.5
        return 1.0 if self._reads_other_scripts else max(LEAST_TRUST, readable)

    def _best_passage(self, entry: Entry, query: Query) -> _Passage:
        pieces, embedding = passages_of(self._model, entry), entry.embedding
        cosines, cosine = np.zeros(len(pieces), np.float32), None
        if query.vector is not None and embedding and embedding.model == self._model.id:
            matrix = np.frombuffer(embedding.passages, np.int8).reshape(-1, len(query.vector))
            if len(matrix) == len(pieces):
                cosines += (matrix @ query.vector) / PASSAGE_SCALE
            cosine = max(float(embedding.vector @ query.vector), float(cosines.max()))
        if len(pieces) == 1:
            return _Passage(0, entry.text, cosine)
        place = best_passage(pieces, query.question.topic, query.trust * cosines)
        return _Passage(sum(map(len, pieces[:place])), pieces[place], cosine)


async def _has_at_hand(view: View, where: Criteria) -> bool:
    """Never on DynamoDB, where the answer would cost a read of the whole space."""
    return view.catalog.is_in_memory and bool((await view.index()).admitted(view, where).any())


async def _is_empty(view: View) -> bool:
    return not await scans.newest_ids(view, view.call.space, 1)


def _clues(view: View, index: SpaceIndex, query: Query) -> Clues:
    if query.vector is None:
        return gather(index, query, None)
    started = time.perf_counter()
    cosines = index.cosines(query.vector)
    seconds = time.perf_counter() - started
    view.catalog.report_search(view.call.space, index, query.vector, cosines, seconds)
    return gather(index, query, cosines)


async def _evidence(
    reading: Reading, clues: Clues, admitted: Mask, weights: Weights
) -> tuple[Scores, dict[str, str]]:
    """Also gives, by the id of an outdated turn, the fact that is current."""
    view, index = reading.view, reading.index
    facts, replaced = index.derived(learnt_facts), index.derived(superseded)
    if reading.where.as_of is not None or not (facts.any() or replaced.any()):
        return score(index, clues, admitted, weights), {}
    evidence = score(index, clues, admitted | facts | replaced, weights)
    await lift_successors(view, index, evidence, replaced & ~admitted & ~facts, clues.question)
    outdated = await share_evidence(view, index, evidence, facts, clues.question)
    evidence[~admitted] = RULED_OUT
    return evidence, outdated


async def _as_they_stood(view: View, where: Criteria) -> dict[str, Entry]:
    from wamp_py.memory.verbs.history import as_they_stood  # few searches need it

    index = await view.index()
    existed = index.ids_of(np.flatnonzero(index.admitted(view, where)))
    stood = await as_they_stood(view, existed, where.as_of or 0)
    return {entry.id: entry for entry in filter(where.test, stood)}
