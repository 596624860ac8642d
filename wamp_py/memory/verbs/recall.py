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
from wamp_py.memory.search.catalog import VectorQuery
from wamp_py.memory.search.embedding import PASSAGE_SCALE, embed_query, passages_of, try_embed
from wamp_py.memory.search.index import SpaceIndex
from wamp_py.memory.search.provenance import (
    learnt_facts,
    lift_successors,
    share_evidence,
    superseded,
)
from wamp_py.memory.search.scoring import RULED_OUT, Query, gather, score, shortlist, with_updates
from wamp_py.memory.store import schema
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.verbs.settings import KEPT_APART
from wamp_py.models import description_of
from wamp_py.ports import Model, Reranker, Vector
from wamp_py.ranking.arrays import Mask, Rows, Scores, best
from wamp_py.ranking.fusion import Clues, relevance
from wamp_py.ranking.passages import best_passage
from wamp_py.ranking.question import understand
from wamp_py.ranking.shortlist import SHORTLIST

# An English model sets all texts of another script side by side, whatever they say. A model that
# reads other scripts shows it by setting these two side by side.
TRANSLATION = ("The dog is running in the park.", "狗在公园里跑步。")
LEAST_TRUST = 0.15
# Earlier wordings are embedded for each search: this many beyond its limit, and this much of each.
MORE_WORDINGS, PAST_CHARACTERS = 20, 3000


class Hit(NamedTuple):
    entry: Entry
    relevance: float
    focus: int = 0  # where in a long text its best passage starts
    newer: str | None = None  # the id of an entry that may have made this one out of date


class Found(NamedTuple):
    hits: list[Hit]
    degraded: str | None = None  # why some or all of it went by keywords alone


class Recall:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self.reranker: Reranker | None = None  # set by a platform that has one
        self._ledger = ledger
        self._model = model
        self._description = description = description_of(model)
        self._reads_other_scripts = {"english": False, "many": True}.get(description.languages)
        self._last: tuple[str, Vector] | None = None

    async def __call__(
        self, call: Call, query: str, limit: int = 5, where: Criteria = CURRENT
    ) -> Found:
        # With no fixed offset, so that a day in the other half of the year gets its own.
        now = datetime.fromtimestamp(self._ledger.clock() / 1000)
        question, limit = understand(limits.check_query(query), now), min(limit, limits.MAX_RESULTS)
        is_at_hand = getattr(self._model, "has_loaded", True)
        if not is_at_hand and await self._ledger.read(call, _is_empty):
            return Found([])  # which spares a new visitor the model's download
        try:
            vector = await self._vector_of(question.topic)
        except NotAvailable as reason:
            found = await self._search(call, Query(question), limit, where)
            return found._replace(degraded=f"Searched by keywords only. {reason}")
        trust = await self._trust_in(question.topic)
        return await self._search(call, Query(question, vector, trust), limit, where)

    async def _search(self, call: Call, query: Query, limit: int, where: Criteria) -> Found:
        if where.as_of is None:
            return await self._search_with(call, query, limit, where, {})
        past = await self._ledger.read(call, lambda view: _as_they_stood(view, where))
        if past and query.vector is not None:
            # History holds no vectors. A first search goes by each entry's present vector, and
            # the earlier wordings that it finds are then given their own.
            first = await self._search_with(call, query, limit + MORE_WORDINGS, where, past)
            found = [hit.entry for hit in first.hits if hit.entry.id in past]
            made, _ = await try_embed(self._model, [e.text[:PAST_CHARACTERS] for e in found])
            past |= {e.id: replace(e, embedding=each) for e, each in zip(found, made, strict=True)}
        return await self._search_with(call, query, limit, where, past)

    async def _search_with(
        self, call: Call, query: Query, limit: int, where: Criteria, past: dict[str, Entry]
    ) -> Found:
        """`past` has the entries to rank as they once stood, by id."""
        vector = query.vector if where.as_of is None else None
        near = None if vector is None else VectorQuery(vector, limit, where)

        async def read(view: View) -> Found:
            index = await view.index(near)
            admitted = index.admitted(view, where)
            hits = await self._rank(view, index, query, admitted, limit + len(past), where, {})
            if past:
                pool = {hit.entry.id: hit.entry for hit in hits} | past
                then = SpaceIndex.of(self._model, pool.values())
                hits = await self._rank(view, then, query, then.columns["live"], limit, where, pool)
            waiting = int(np.count_nonzero(admitted & index.lacking_vectors()))
            degraded = f"{waiting:,} of the entries lack vectors so far, and went by keywords only."
            return Found([self._focused(hit, query) for hit in hits], degraded if waiting else None)

        return await self._ledger.read(call, read)

    async def _rank(
        self,
        view: View,
        index: SpaceIndex,
        query: Query,
        admitted: Mask,
        limit: int,
        where: Criteria,
        entries: dict[str, Entry],
    ) -> list[Hit]:
        """`entries` holds those that have been read, by id."""
        weights = self._description.weights
        clues = _clues(view, index, query)
        facts, replaced = index.derived(learnt_facts), index.derived(superseded)
        if where.as_of is not None or not (facts.any() or replaced.any()):
            evidence, outdated = score(index, clues, admitted, weights), {}
        else:
            evidence = score(index, clues, admitted | facts | replaced, weights)
            replaced = replaced & ~admitted
            await lift_successors(view, index, evidence, replaced & ~facts, query.question)
            outdated = await share_evidence(view, index, evidence, facts, query.question)
            evidence[~admitted] = RULED_OUT
        rows = await _best_rows(view, index, evidence, limit, where, entries)
        if not len(rows):
            return []
        ids, candidates = index.ids_of(rows), shortlist(index, clues, evidence, rows, weights)
        pairs = candidates.pairs(limit)
        if pairs and (both_true := await view.setting(KEPT_APART)):
            pairs = [
                (old, new)
                for old, new in pairs
                if [ids[old], ids[new]] not in both_true and [ids[new], ids[old]] not in both_true
            ]
        await _read(view, [ids[place] for pair in pairs for place in pair], entries)
        texts = {place: entries[id_].text for place, id_ in enumerate(ids) if id_ in entries}
        pairs = [(old, new) for old, new in pairs if old in texts and new in texts]
        odds = candidates.odds(pairs, texts, self._description.change_weights)
        ranked = candidates.ranked(odds)[:limit]
        await _read(view, [ids[each.place] for each in ranked], entries)
        chances = relevance(np.array([each.evidence for each in ranked], np.float32)).tolist()
        return [
            Hit(
                entries[ids[place]],
                chance,
                newer=outdated.get(ids[place]) if newer is None else ids[newer],
            )
            for (place, _, newer), chance in zip(ranked, chances, strict=True)
            if ids[place] in entries
        ]

    async def _vector_of(self, query: str) -> Vector:
        """The last is kept: one search is often asked again, for another space or after a write."""
        if not self._last or self._last[0] != query:
            self._last = query, await embed_query(self._model, query)
        return self._last[1]

    async def _trust_in(self, text: str) -> float:
        readable = latin_share(text)
        if readable < 1 and self._reads_other_scripts is None:
            (english, chinese), _ = await try_embed(self._model, TRANSLATION)
            if english and chinese:
                self._reads_other_scripts = float(english.vector @ chinese.vector) > 0.5
        return 1.0 if self._reads_other_scripts else max(LEAST_TRUST, readable)

    def _focused(self, hit: Hit, query: Query) -> Hit:
        pieces, embedding = passages_of(self._model, hit.entry), hit.entry.embedding
        if len(pieces) == 1:
            return hit
        cosines = np.zeros(len(pieces), np.float32)
        if query.vector is not None and embedding and embedding.model == self._model.id:
            matrix = np.frombuffer(embedding.passages, np.int8).reshape(-1, len(query.vector))
            if len(matrix) == len(pieces):
                cosines += query.trust * (matrix @ query.vector) / PASSAGE_SCALE
        before = pieces[: best_passage(pieces, query.question.topic, cosines)]
        return hit._replace(focus=sum(map(len, before)))


async def _is_empty(view: View) -> bool:
    async for _ in view.query(schema.ENTRIES, schema.partition(view.call.space), page=1):
        return False
    return True


def _clues(view: View, index: SpaceIndex, query: Query) -> Clues:
    if query.vector is None:
        return gather(index, query, None)
    started = time.perf_counter()
    cosines = index.cosines(query.vector)
    seconds = time.perf_counter() - started
    view.catalog.report_search(view.call.space, index, query.vector, cosines, seconds)
    return gather(index, query, cosines)


async def _best_rows(
    view: View,
    index: SpaceIndex,
    evidence: Scores,
    limit: int,
    where: Criteria,
    entries: dict[str, Entry],
) -> Rows:
    """Reads further down the ranking for as long as the filter's test turns entries away."""
    wanted = count = max(limit, SHORTLIST)
    while True:
        rows = best(evidence, count, above=RULED_OUT)
        is_all, rows = len(rows) < count, with_updates(index, evidence, rows)
        if where.test is None:
            return rows
        ids = index.ids_of(rows)
        await _read(view, ids, entries)
        passing: Rows = rows[
            np.array([id_ in entries and where.test(entries[id_]) for id_ in ids], bool)
        ]
        if len(passing) >= limit or is_all:
            return passing[: 2 * wanted]
        count *= 4


async def _read(view: View, ids: list[str], entries: dict[str, Entry]) -> None:
    if missing := [id_ for id_ in dict.fromkeys(ids) if id_ not in entries]:
        entries.update((entry.id, entry) for entry in await view.entries(missing))


async def _as_they_stood(view: View, where: Criteria) -> dict[str, Entry]:
    """By id, the entries that said something else on the criteria's `as_of` date."""
    from wamp_py.memory.verbs.history import as_they_stood  # few searches need it

    index = await view.index()
    existed = index.ids_of(np.flatnonzero(index.admitted(view, where)))
    stood = await as_they_stood(view, existed, where.as_of or 0)
    return {entry.id: entry for entry in filter(where.test, stood)}
