"""Finding entries by meaning and by keyword."""

import time
from collections.abc import Sequence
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
from wamp_py.memory.scoring import score
from wamp_py.memory.view import View
from wamp_py.ports import Model, Vector
from wamp_py.ranking.arrays import Mask, Scores, best
from wamp_py.ranking.passages import best_passage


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

    async def __call__(
        self, call: Call, query: str, limit: int = 5, where: Filter = EVERYTHING
    ) -> Found:
        (embedding,), reason = await try_embed(self._model, [limits.check_query(query)])
        found = await self.by_vector(call, query, embedding and embedding.vector, limit, where)
        return found._replace(degraded=f"Searched by keywords only. {reason}") if reason else found

    async def by_vector(
        self, call: Call, query: str, vector: Vector | None, limit: int, where: Filter = EVERYTHING
    ) -> Found:
        """The same, for a query that is already embedded."""
        limit = min(limit, limits.MAX_RESULTS)

        async def read(view: View) -> Found:
            needs_all = where.as_of is not None
            index = await view.index(
                None if vector is None or needs_all else Near(vector, limit, where)
            )
            admitted = index.admitted(call, where)
            scores = _scores(view, index, query, vector, admitted)
            if where.as_of is None:
                hits = await _top(view, index, scores, limit, where)
            else:
                hits = await self._as_of(view, index, scores, admitted, query, vector, limit, where)
            waiting = int(np.count_nonzero(admitted & index.lacking_vectors()))
            return Found(
                [self._focused(hit, query, vector) for hit in hits],
                f"{waiting:,} of the entries lack vectors so far, and went by keywords only."
                if waiting
                else None,
            )

        return await self._ledger.read(call, read)

    async def _as_of(
        self,
        view: View,
        index: SpaceIndex,
        scores: Scores,
        admitted: Mask,
        query: str,
        vector: Vector | None,
        limit: int,
        where: Filter,
    ) -> list[Hit]:
        """Entries that were revised since are ranked, and returned, as they then stood."""
        assert where.as_of is not None
        existed = set(index.ids_of(np.flatnonzero(admitted)))
        then = {
            each.entry.id: each.entry
            async for each in revisions(view)
            if each.entry.updated <= where.as_of < each.replaced
            and each.entry.id in existed
            and not each.merged_from
        }
        hits = await _top(view, index, scores, limit + limits.MAX_RESULTS, where)
        if not then:
            return hits[:limit]
        pool = {hit.entry.id: hit.entry for hit in hits}
        for now in await view.entries(list(then)):
            if where.test is None or where.test(then[now.id]):
                pool[now.id] = replace(then[now.id], superseded_by=now.superseded_by)
        past = SpaceIndex.of(self._model, pool.values())
        scores = _scores(view, past, query, vector, past.columns["live"])
        return [Hit(pool[past.ids[row]], float(scores[row])) for row in best(scores, limit)]

    def _focused(self, hit: Hit, query: str, vector: Vector | None) -> Hit:
        pieces, embedding = passages_for(self._model, hit.entry.text), hit.entry.embedding
        if len(pieces) == 1:
            return hit
        cosines = np.zeros(len(pieces), np.float32)
        if (
            vector is not None
            and embedding
            and len(embedding.passages) == len(pieces) * len(vector)
        ):
            matrix = np.frombuffer(embedding.passages, np.int8).reshape(len(pieces), -1)
            cosines += matrix @ vector / PASSAGE_SCALE
        return hit._replace(focus=sum(map(len, pieces[: best_passage(pieces, query, cosines)])))


def _scores(
    view: View, index: SpaceIndex, query: str, vector: Vector | None, admitted: Mask
) -> Scores:
    if vector is None:
        return score(index, query, None, admitted)
    started = time.perf_counter()
    cosines = index.cosines(vector)
    view.catalog.report_search(
        view.call.space, index, vector, cosines, time.perf_counter() - started
    )
    return score(index, query, index.meaning(vector, cosines), admitted)


async def _top(
    view: View, index: SpaceIndex, scores: Scores, limit: int, where: Filter
) -> list[Hit]:
    """Reads further down the ranking for as long as the filter's test turns entries away."""
    hits: list[Hit] = []
    read, wanted = 0, limit
    while len(hits) < limit and len(rows := best(scores, wanted)[read:]):
        relevance = dict(zip(index.ids_of(rows), scores[rows].tolist(), strict=True))
        entries: Sequence[Entry] = await view.entries(list(relevance))
        hits += [Hit(each, relevance[each.id]) for each in filter(where.test, entries)]
        read, wanted = wanted, wanted * 4
    return hits[:limit]
