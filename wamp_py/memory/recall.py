"""Finding entries by meaning and by keyword."""

import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.embedding import PASSAGE_SCALE, passages_for, try_embed
from wamp_py.memory.entry import Entry
from wamp_py.memory.filters import EVERYTHING, Filter
from wamp_py.memory.history import revisions
from wamp_py.memory.index import SpaceIndex
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.ports import Near
from wamp_py.memory.scoring import Query, ranking, score
from wamp_py.memory.view import View
from wamp_py.ports import Model, Vector
from wamp_py.ranking.arrays import Mask, Scores
from wamp_py.ranking.passages import best_passage
from wamp_py.ranking.words import latin_share

# An English model sets all texts of another script side by side, whatever they say. A model that
# reads other scripts shows it by setting these two side by side.
TRANSLATION = ("The dog is running in the park.", "狗在公园里跑步。")
LEAST_TRUST = 0.15


class Hit(NamedTuple):
    entry: Entry
    relevance: float
    focus: int = 0  # where in a long text its best passage starts


class Found(NamedTuple):
    hits: list[Hit]
    degraded: str | None = None  # why some or all of it went by keywords alone


class Recall:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model
        self._reads_other_scripts: bool | None = None
        self._last: tuple[str, Vector] | None = None

    async def __call__(
        self, call: Call, query: str, limit: int = 5, where: Filter = EVERYTHING
    ) -> Found:
        vector, reason = await self._vector_of(limits.check_query(query))
        found = await self.by_vector(call, query, vector, limit, where)
        return found._replace(degraded=f"Searched by keywords only. {reason}") if reason else found

    async def by_vector(
        self, call: Call, text: str, vector: Vector | None, limit: int, where: Filter = EVERYTHING
    ) -> Found:
        """The same, for a query that is already embedded."""
        limit = min(limit, limits.MAX_RESULTS)
        query = Query(text) if vector is None else Query(text, vector, await self._trust_in(text))
        near = None if vector is None or where.as_of is not None else Near(vector, limit, where)

        async def read(view: View) -> Found:
            index = await view.index(near)
            admitted = index.admitted(call, where)
            scores = _scores(view, index, query, admitted)
            if past := await _as_they_stood(view, index, admitted, where):
                others = await _top(view, index, scores, limit + len(past), where)
                hits = self._rank(
                    view, query, {hit.entry.id: hit.entry for hit in others} | past, limit
                )
            else:
                hits = await _top(view, index, scores, limit, where)
            waiting = int(np.count_nonzero(admitted & index.lacking_vectors()))
            degraded = f"{waiting:,} of the entries lack vectors so far, and went by keywords only."
            return Found([self._focused(hit, query) for hit in hits], degraded if waiting else None)

        return await self._ledger.read(call, read)

    async def _vector_of(self, query: str) -> tuple[Vector | None, str | None]:
        """The last is kept: one search is often asked again, for another space or after a write."""
        if self._last and self._last[0] == query:
            return self._last[1], None
        (embedding,), reason = await try_embed(self._model, [query])
        if embedding is None:
            return None, reason
        self._last = query, embedding.vector
        return embedding.vector, None

    async def _trust_in(self, text: str) -> float:
        readable = latin_share(text)
        if readable < 1 and self._reads_other_scripts is None:
            (english, chinese), _ = await try_embed(self._model, TRANSLATION)
            if english and chinese:
                self._reads_other_scripts = float(english.vector @ chinese.vector) > 0.5
        return 1.0 if self._reads_other_scripts else max(LEAST_TRUST, readable)

    def _rank(self, view: View, query: Query, pool: dict[str, Entry], limit: int) -> list[Hit]:
        index = SpaceIndex.of(self._model, pool.values())
        scores = _scores(view, index, query, index.columns["live"])
        return [Hit(pool[id_], relevance) for id_, relevance in ranking(index, scores, limit)]

    def _focused(self, hit: Hit, query: Query) -> Hit:
        pieces, embedding = passages_for(self._model, hit.entry.text), hit.entry.embedding
        if len(pieces) == 1:
            return hit
        cosines = np.zeros(len(pieces), np.float32)
        if query.vector is not None and embedding and embedding.model == self._model.id:
            matrix = np.frombuffer(embedding.passages, np.int8).reshape(-1, len(query.vector))
            if len(matrix) == len(pieces):
                cosines += query.trust * (matrix @ query.vector) / PASSAGE_SCALE
        before = pieces[: best_passage(pieces, query.text, cosines)]
        return hit._replace(focus=sum(map(len, before)))


def _scores(view: View, index: SpaceIndex, query: Query, admitted: Mask) -> Scores:
    if query.vector is None:
        return score(index, query, None, admitted)
    started = time.perf_counter()
    cosines = index.cosines(query.vector)
    seconds = time.perf_counter() - started
    view.catalog.report_search(view.call.space, index, query.vector, cosines, seconds)
    return score(index, query, cosines, admitted)


async def _top(
    view: View, index: SpaceIndex, scores: Scores, limit: int, where: Filter
) -> list[Hit]:
    """Reads further down the ranking for as long as the filter's test turns entries away."""
    hits: list[Hit] = []
    read, wanted = 0, limit
    while len(hits) < limit and (relevance := dict(ranking(index, scores, wanted)[read:])):
        entries = await view.entries(list(relevance))
        hits += [Hit(each, relevance[each.id]) for each in filter(where.test, entries)]
        read, wanted = wanted, wanted * 4
    return hits[:limit]


async def _as_they_stood(
    view: View, index: SpaceIndex, admitted: Mask, where: Filter
) -> dict[str, Entry]:
    """By id, the entries that said something else on the filter's `as_of` date."""
    if where.as_of is None:
        return {}
    existed = set(index.ids_of(np.flatnonzero(admitted)))
    then = {
        each.entry.id: each.entry
        async for each in revisions(view)
        if each.entry.updated <= where.as_of < each.replaced
        and each.entry.id in existed
        and not each.merged_from
    }
    return {
        now.id: replace(then[now.id], superseded_by=now.superseded_by)
        for now in await view.entries(list(then))
        if then[now.id].text != now.text and (where.test is None or where.test(then[now.id]))
    }
