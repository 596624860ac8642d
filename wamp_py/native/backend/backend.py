"""An open store with its outside copies: what the API, MCP and the commands all work on."""

import asyncio
import ctypes
import logging
import os
import sys
from contextlib import AsyncExitStack
from typing import Self

from wamp_py.app.open_store import OpenStore
from wamp_py.errors import NotFound, WampError
from wamp_py.memory.changes import ChangeSet, EntryChange, RelationChange
from wamp_py.native.backend.codexes import AbsentModel, another_model, connect
from wamp_py.native.backend.copies import GraphCopy, VectorCopy
from wamp_py.native.model import OnnxModel
from wamp_py.native.reranker import OnnxReranker, shared_reranker
from wamp_py.native.stores.by_url import open_embedder, open_graph_store, open_vector_store
from wamp_py.native.stores.embedders import as_model
from wamp_py.native.stores.interfaces import Embedder, GraphStore, VectorStore
from wamp_py.native.stores.values import OutOfStep
from wamp_py.ports import Model

log = logging.getLogger("wamp_py")


class Backend:
    def __init__(
        self, store: OpenStore, vectors: VectorStore | None, graph: GraphStore | None
    ) -> None:
        self.store = store
        self.memory = memory = store.memory
        self.vectors = VectorCopy(memory, vectors) if vectors else None
        self.graph = GraphCopy(memory, graph) if graph else None
        self.copies = [each for each in (self.vectors, self.graph) if each]
        self.follows_writes = False  # once open; a bulk writer turns it off, and calls `catch_up`
        self.keeps_models_until = 0.0  # by the monotonic clock, however quiet a server is
        self._closing = AsyncExitStack()
        if self.vectors:
            memory.search_through(self.vectors)
        memory.on_commit.append(self._after_commit)

    @classmethod
    async def open(
        cls,
        db: str | os.PathLike[str],
        *,
        model: str | os.PathLike[str] | Embedder | None = None,
        vectors: str | VectorStore | None = None,
        graph: str | GraphStore | None = None,
        reembed: bool = False,
        reranker: bool = True,
        needs_model: bool = True,
        create: bool = True,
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
            store_with = connect(db, closing)
            store = store_with(chosen)
            stored, size = await store.memory.stored_model() or (None, None)
            if not stored and not create:
                raise NotFound(f"There is no memory in {db}: it is empty. Name yours with --db.")
            earlier = AbsentModel(stored, size or 0) if stored and stored != chosen.id else None
            if earlier and not needs_model:
                store, earlier = store_with(earlier), None
            elif earlier and not reembed:
                raise another_model(earlier, chosen)
            if reranker and (model is None or isinstance(model, str | os.PathLike)):
                store.memory.recall.reranker = shared_reranker()
            self = cls(store, vectors, graph)
            await self._start(model_changes=stored not in (None, store.memory.model.id))
            await store.pack()  # now as well, since a server is often killed rather than closed
            closing.push_async_callback(store.pack)
            self._closing = closing.pop_all()
            return self

    async def catch_up(self) -> None:
        """Make the missing vectors, if the model can, and bring the outside stores up to date."""
        try:
            await self.memory.vectors.make_all()
        except WampError as error:
            log.warning("Some entries have no vector yet, and are found by keyword. %s", error)
        for copy in self.copies:
            await copy.sync()

    async def repair(self, *, searching: bool = False) -> None:
        """Before a call: try again what failed earlier. What fails again does not stop the call."""
        for copy in self.copies:
            if copy.has_failed or (searching and copy is self.vectors):
                try:
                    await copy.sync()
                except WampError as error:
                    log.warning("The %s store is behind the codex. %s", copy.role, error)
        self.store.look_for_work()

    def let_models_go(self) -> None:
        """They are most of a server's memory, and load again in under a second."""
        for model in (self.memory.model, self.memory.recall.reranker):
            if isinstance(model, OnnxModel | OnnxReranker):
                model.close()
        _give_memory_back()

    async def close(self) -> None:
        await self.store.stop_upkeep()
        await self._closing.aclose()
        # A closed store may stay in a variable for long, and must not keep its memory there.
        self.memory.recall.reranker = None
        if self.store.codex:
            self.store.codex.database.unload()
        _give_memory_back()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _start(self, *, model_changes: bool) -> None:
        if model_changes:
            await self.memory.vectors.expect_new_model()
        await self.store.open()
        await self.store.clear_up()
        if model_changes:
            await self.memory.vectors.make_all()
        for copy in self.copies:
            await copy.sync()
        self.follows_writes = True

    async def _after_commit(self, committed: ChangeSet) -> None:
        entries = list(committed.of(EntryChange))
        if not self.follows_writes or not (entries or any(committed.of(RelationChange))):
            return
        failures = []
        for copy in self.copies:
            try:
                await copy.sync()
            except WampError as error:
                failures.append(f"The {copy.role} store missed it: {error}")
        if failures and committed.spaces:
            ids = list(dict.fromkeys(change.ref.id for change in entries))
            named = f" (id {ids[0]})" if len(ids) == 1 else ""
            raise OutOfStep(
                f"The write is saved in the codex{named}, so do not repeat it. "
                f"{' '.join(failures)} A later call will repair this.",
                ids,
            )


def _give_memory_back() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc would keep what was freed


async def _model(
    choice: str | os.PathLike[str] | Embedder | None, closing: AsyncExitStack
) -> Model:
    if choice is None or isinstance(choice, str | os.PathLike):
        choice = await asyncio.to_thread(open_embedder, choice)
        if close := getattr(choice, "close", None):
            closing.push_async_callback(close)
        elif isinstance(onnx := getattr(choice, "model", None), OnnxModel):
            closing.callback(onnx.close)
    return await as_model(choice)
