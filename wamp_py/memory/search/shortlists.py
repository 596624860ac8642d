"""Catalogs for when a whole space is not at hand, which rank the nearest candidates only."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from wamp_py.memory.index.queries import VectorQuery, Work
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.ports import VectorSearch
from wamp_py.memory.store import backlog, outbox, scans
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import Catalog, View
from wamp_py.ports import Model, Vector

CANDIDATES = 100  # the most that SearchVectors gives
NEWEST = 10  # added to them, since DynamoDB's index runs a moment behind its table


async def _shortlist(
    view: View,
    space: str,
    model: Model,
    query: VectorQuery,
    nearest: Sequence[str],
    unseen: Sequence[str],
) -> SpaceIndex | None:
    """The nearest entries, and those that a vector search cannot have seen.

    None if the criteria leave too few of the nearest, when there may be more beyond them.
    """
    entries = await view.entries(sorted({*nearest, *unseen}), space)
    index = SpaceIndex.of(model, entries)
    admitted = set(index.ids_of(np.flatnonzero(index.admitted(view, query.where))))
    admitted.intersection_update(nearest)
    passing = [entry for entry in filter(query.where.test, entries) if entry.id in admitted]
    return index if len(nearest) < CANDIDATES or len(passing) >= query.wanted else None


class DynamoCatalog:
    """Asks DynamoDB's vector index, and reads the whole space where that cannot serve."""

    is_in_memory = False

    def __init__(self, model: Model) -> None:
        self._model = model
        self._latest: WeakKeyDictionary[View, tuple[Vector, SpaceIndex]] = WeakKeyDictionary()

    async def index(self, view: View, space: str, query: VectorQuery | None) -> SpaceIndex:
        if query is None or await view.setting("model") != self._model.id:
            return await self._whole(view, space)
        # Recording asks twice: for the same text, and for similar ones.
        if view not in self._latest or self._latest[view][0] is not query.vector:
            self._latest[view] = query.vector, await self._searched(view, space, query)
        return self._latest[view][1]

    async def around(
        self, view: View, space: str, query: VectorQuery, nearest: Sequence[str]
    ) -> SpaceIndex:
        waiting = await backlog.noted(view, space, CANDIDATES)
        if waiting is not None:
            unseen = [*waiting, *await scans.newest_ids(view, space, NEWEST)]
            if index := await _shortlist(view, space, self._model, query, nearest, unseen):
                return index
        return await self._whole(view, space)

    def known_spaces(self) -> list[str]:
        return []

    def spaces_with(self, work: Work, by: int) -> None:
        return None

    def report_search(
        self, space: str, index: SpaceIndex, vector: Vector, cosines: Vector, seconds: float
    ) -> None:
        """Only a page has a wire view."""

    async def _searched(self, view: View, space: str, query: VectorQuery) -> SpaceIndex:
        nearest = await scans.nearest_ids(view, space, query.vector, CANDIDATES)
        if nearest is None:
            return await self._whole(view, space)
        return await self.around(view, space, query, nearest)

    async def _whole(self, view: View, space: str) -> SpaceIndex:
        return SpaceIndex.of(self._model, await scans.to_index(view, space))


class CopyCatalog:
    """Searches ask an outside copy of the vectors, and the codex while that is down or behind.

    Writes always ask the codex, so that they neither depend on the copy nor miss a duplicate.
    """

    def __init__(self, codex: Catalog, copy: VectorSearch, model: Model) -> None:
        self.is_in_memory = codex.is_in_memory
        self.known_spaces = codex.known_spaces
        self.spaces_with = codex.spaces_with
        self.report_search = codex.report_search
        self._codex = codex
        self._copy = copy
        self._model = model

    async def index(self, view: View, space: str, query: VectorQuery | None) -> SpaceIndex:
        if query is None or (nearest := await self._nearest(view, space, query)) is None:
            return await self._codex.index(view, space, query)
        if isinstance(self._codex, DynamoCatalog):
            return await self._codex.around(view, space, query, nearest)
        whole = await self._codex.index(view, space, None)
        waiting = whole.ids_of(np.flatnonzero(whole.lacking_vectors()))
        if len(waiting) > CANDIDATES:
            return whole
        return await _shortlist(view, space, self._model, query, nearest, waiting) or whole

    async def _nearest(self, view: View, space: str, query: VectorQuery) -> list[str] | None:
        if isinstance(view, Plan) or await view.setting("model") != self._model.id:
            return None
        if await outbox.waiting(view, self._copy.role, 1):
            return None
        return await self._copy.nearest(space, query.vector, CANDIDATES, query.where.types)
