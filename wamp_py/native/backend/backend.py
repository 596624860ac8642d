"""An open memory with its outside stores: what the API, MCP and the commands all work on."""

import asyncio
import logging
import os
from contextlib import AsyncExitStack
from typing import Self

from wamp_py.errors import WampError
from wamp_py.memory.call import Call
from wamp_py.memory.ledger import Committed
from wamp_py.memory.memory import Memory
from wamp_py.memory.ports import Catalog, Tables
from wamp_py.memory.schema import ENTRIES, RELATIONS
from wamp_py.memory.spaces import space_names
from wamp_py.memory.upkeep import EMBEDDING
from wamp_py.memory.view import Plan
from wamp_py.native.api.protocols import Embedder, GraphStore, VectorStore
from wamp_py.native.api.values import OutOfStep
from wamp_py.native.backend import backfill, erasing, outbox
from wamp_py.native.backend.catalogs import DynamoCatalog, MirrorCatalog
from wamp_py.native.backend.codexes import Place, another_model, stored_model
from wamp_py.native.backend.mirrors import GraphMirror, Mirror, VectorMirror, note_changes
from wamp_py.native.model import OnnxModel
from wamp_py.native.stores.by_url import open_embedder, open_graph_store, open_vector_store
from wamp_py.native.stores.embedders import as_model
from wamp_py.ports import Model
from wamp_py.transfer.recovery import recover

log = logging.getLogger("wamp_py")


class Backend:
    def __init__(
        self,
        tables: Tables,
        catalog: Catalog,
        model: Model,
        vectors: VectorStore | None,
        graph: GraphStore | None,
    ) -> None:
        searches = MirrorCatalog(catalog, model)
        self.memory = Memory(tables, searches, model)
        ledger = self.memory.ledger
        self.vectors = searches.mirror = VectorMirror(ledger, vectors, model) if vectors else None
        self.graph = GraphMirror(ledger, graph) if graph else None
        self.mirrors: list[Mirror] = [each for each in (self.vectors, self.graph) if each]
        self.follows_writes = False  # once open; a bulk writer turns it off, and calls `catch_up`
        self._on_dynamodb = isinstance(catalog, DynamoCatalog)
        self._may_lack_vectors = True
        self._backfilling: asyncio.Task[None] | None = None
        self._closing = AsyncExitStack()
        ledger.before_commit.append(self._before_commit)
        ledger.on_commit.append(self._after_commit)

    @classmethod
    async def open(
        cls,
        db: str | os.PathLike[str],
        *,
        model: str | os.PathLike[str] | Embedder | None = None,
        vectors: str | VectorStore | None = None,
        graph: str | GraphStore | None = None,
        reembed: bool = False,
        needs_model: bool = True,
    ) -> Self:
        """It closes what it opens from a name or a URL; an object stays its giver's."""
        async with AsyncExitStack() as closing:
            if isinstance(vectors, str):
                vectors = open_vector_store(vectors)
                closing.push_async_callback(vectors.close)
            if isinstance(graph, str):
                graph = open_graph_store(graph)
                closing.push_async_callback(graph.close)
            chosen = await _model(model, closing) if needs_model else OnnxModel()
            place = Place(db, closing)
            ports = place.ports(chosen)
            stored = await stored_model(*ports)
            model_changes = False
            if stored and stored.id != chosen.id:
                if not needs_model:
                    chosen, ports = stored, place.ports(stored)
                elif reembed:
                    model_changes = True
                else:
                    raise another_model(stored, chosen)
            self = cls(*ports, chosen, vectors, graph)
            await self._start(model_changes)
            await place.pack()  # now as well, since a server is often killed rather than closed
            closing.push_async_callback(place.pack)
            self._closing = closing.pop_all()
            return self

    async def catch_up(self) -> None:
        """Make the missing vectors, if the model can, and bring the outside stores up to date."""
        await self._stop_backfilling()
        await self._backfill()
        for mirror in self.mirrors:
            await mirror.sync()

    async def tend(self, *, searching: bool = False) -> None:
        """Before a call: repair what failed earlier. What fails again does not stop the call."""
        for mirror in self.mirrors:
            if mirror.has_failed or (searching and mirror is self.vectors):
                try:
                    await mirror.sync()
                except WampError as error:
                    log.warning("The %s store is behind the codex. %s", mirror.role, error)
        if self._may_lack_vectors and (not self._backfilling or self._backfilling.done()):
            self._backfilling = asyncio.create_task(self._backfill())

    async def erase(self, call: Call, entry_id: str) -> None:
        if self._on_dynamodb:
            await erasing.shed(self.memory, call, entry_id)
        await self.memory.entries.forget(call, entry_id)

    async def close(self) -> None:
        await self._stop_backfilling()
        await self._closing.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _start(self, model_changes: bool) -> None:
        ledger = self.memory.ledger
        if model_changes and self._on_dynamodb:
            # Noted first: once the model has changed, nothing else tells of the old vectors.
            await ledger.write(Call(), _owe_all_vectors)
        await ledger.open()
        await recover(self.memory)
        if self._on_dynamodb:
            # Expired entries are left unseen, since finding them would take a scan.
            for space in await ledger.read(Call(), space_names):
                await erasing.empty_bin(self.memory, Call(space=space), overdue_only=True)
        else:
            await self.memory.upkeep.sweep()
        if model_changes:
            await self._embed_missing()
        for mirror in self.mirrors:
            await mirror.sync()
        self.follows_writes = True

    async def _embed_missing(self) -> None:
        if self._on_dynamodb:
            await backfill.embed_owed(self.memory.ledger, self.memory.model)
        else:
            await self.memory.upkeep.embed_all()

    async def _backfill(self) -> None:
        self._may_lack_vectors = False
        try:
            await self._embed_missing()
        except WampError as error:
            self._may_lack_vectors = True
            log.warning("Some entries have no vector yet, and are found by keyword. %s", error)

    async def _stop_backfilling(self) -> None:
        if self._backfilling:
            self._backfilling.cancel()
            await asyncio.wait([self._backfilling])

    async def _before_commit(self, plan: Plan) -> None:
        if not any(table in (ENTRIES, RELATIONS) for table, _, _ in plan.actions):
            return
        for owed in backfill.unembedded(plan):
            self._may_lack_vectors = True
            if self._on_dynamodb:
                outbox.note(plan, backfill.FOLLOWER, owed)
        await note_changes(plan)

    async def _after_commit(self, committed: Committed) -> None:
        ids = [sk for table, _, sk in committed.actions if table == ENTRIES]
        if not ids and not any(table == RELATIONS for table, _, _ in committed.actions):
            return
        failures = []
        for mirror in self.mirrors if self.follows_writes else ():
            try:
                await mirror.sync()
            except WampError as error:
                failures.append(f"The {mirror.role} store missed it: {error}")
        if failures and committed.call.action != EMBEDDING:
            named = f" (id {ids[0]})" if len(ids) == 1 else ""
            raise OutOfStep(
                f"The write is saved in the codex{named}, so do not repeat it. "
                f"{' '.join(failures)} A later call will repair this.",
                ids,
            )


async def _owe_all_vectors(plan: Plan) -> None:
    outbox.note(plan, backfill.FOLLOWER, outbox.EVERYTHING)


async def _model(
    choice: str | os.PathLike[str] | Embedder | None, closing: AsyncExitStack
) -> Model:
    if choice is None or isinstance(choice, str | os.PathLike):
        choice = await asyncio.to_thread(open_embedder, choice)
        if close := getattr(choice, "close", None):
            closing.push_async_callback(close)
    return await as_model(choice)
