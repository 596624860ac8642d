"""Memory's Catalog port where a whole space is not at hand: rank the nearest candidates only."""

import logging
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.memory import schema
from wamp_py.memory.index import SpaceIndex
from wamp_py.memory.items import from_item, is_entry
from wamp_py.memory.ports import Catalog, Near
from wamp_py.memory.view import Plan, View
from wamp_py.native.api.values import SearchParams
from wamp_py.native.backend import backfill, outbox
from wamp_py.native.backend.mirrors import VectorMirror
from wamp_py.ports import Model, Vector

CANDIDATES = 100  # the most that SearchVectors gives
NEWEST = 10  # added to them, since DynamoDB's index runs a moment behind its table

log = logging.getLogger("wamp_py")


async def _shortlist(
    view: View, space: str, model: Model, near: Near, nearest: Sequence[str], unseen: Sequence[str]
) -> SpaceIndex | None:
    """The nearest entries, and those that a vector search cannot have seen.

    None if the search's filter leaves too few of the nearest, when there may be more beyond them.
    """
    entries = await view.entries(sorted({*nearest, *unseen}), space)
    index = SpaceIndex.of(model, entries)
    admitted = set(index.ids_of(np.flatnonzero(index.admitted(view.call, near.where))))
    admitted.intersection_update(nearest)
    passing = [entry for entry in filter(near.where.test, entries) if entry.id in admitted]
    return index if len(nearest) < CANDIDATES or len(passing) >= near.wanted else None


class DynamoCatalog:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._latest: WeakKeyDictionary[View, tuple[Vector, SpaceIndex]] = WeakKeyDictionary()

    async def index(self, view: View, space: str, near: Near | None = None) -> SpaceIndex:
        if near is None or await view.setting("model") != self._model.id:
            return await self._whole(view, space)
        # Recording asks twice: for the same text, and for similar ones.
        if view not in self._latest or self._latest[view][0] is not near.vector:
            request = schema.search_request(space, near.vector, CANDIDATES)
            reply = await view.request("SearchVectors", request | {"ProjectionExpression": "sk"})
            nearest = [result["Item"]["sk"]["S"] for result in reply["SearchResults"]]
            self._latest[view] = near.vector, await self.around(view, space, near, nearest)
        return self._latest[view][1]

    async def around(
        self, view: View, space: str, near: Near, nearest: Sequence[str]
    ) -> SpaceIndex:
        waiting = await backfill.waiting(view, space, CANDIDATES)
        if waiting is not None:
            unseen = [*waiting, *await self._newest(view, space)]
            if index := await _shortlist(view, space, self._model, near, nearest, unseen):
                return index
        return await self._whole(view, space)

    def known_spaces(self) -> list[str]:
        return []

    def report_search(
        self, space: str, index: SpaceIndex, vector: Vector, cosines: Vector, seconds: float
    ) -> None:
        """Only a page has a wire view."""

    async def _whole(self, view: View, space: str) -> SpaceIndex:
        items = view.query(schema.ENTRIES, schema.partition(space))
        entries = [from_item(item) async for item in items if is_entry(item)]
        return SpaceIndex.of(self._model, entries)

    async def _newest(self, view: View, space: str) -> list[str]:
        ids = []
        pk = schema.partition(space)
        async for item in view.query(schema.ENTRIES, pk, reverse=True, page=NEWEST):
            ids.append(item["sk"]["S"])
            if len(ids) == NEWEST:
                break
        return ids


class MirrorCatalog:
    """Searches ask the vector store, and the codex while that store is down or behind.

    Writes always ask the codex, so that they neither depend on the store nor miss a duplicate.
    """

    def __init__(self, codex: Catalog, model: Model) -> None:
        self.mirror: VectorMirror | None = None  # it needs the ledger, which needs this catalog
        self.known_spaces = codex.known_spaces
        self.report_search = codex.report_search
        self._codex = codex
        self._model = model

    async def index(self, view: View, space: str, near: Near | None = None) -> SpaceIndex:
        if near is None or (nearest := await self._nearest(view, space, near)) is None:
            return await self._codex.index(view, space, near)
        if isinstance(self._codex, DynamoCatalog):
            return await self._codex.around(view, space, near, nearest)
        whole = await self._codex.index(view, space)
        waiting = whole.ids_of(np.flatnonzero(whole.lacking_vectors()))
        if len(waiting) > CANDIDATES:
            return whole
        return await _shortlist(view, space, self._model, near, nearest, waiting) or whole

    async def _nearest(self, view: View, space: str, near: Near) -> list[str] | None:
        if not self.mirror or self.mirror.has_failed or isinstance(view, Plan):
            return None
        if await view.setting("model") != self._model.id:
            return None
        if await outbox.oldest(view, self.mirror.role):
            return None
        params = SearchParams(limit=CANDIDATES, types=near.where.types)
        try:
            found = await self.mirror.store.search_similar(
                near.vector.tolist(), params, space=space
            )
        except NotAvailable as error:
            log.warning("Searched the codex in place of the vector store. %s", error)
            return None
        return [memory.id for memory in found]
