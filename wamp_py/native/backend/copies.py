"""A vector or graph store as a copy of the codex, brought up to date from memory's notes."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from wamp_py.errors import InvalidInput, NotAvailable, NotFound, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.relation import relation_id
from wamp_py.memory.verbs.following import Ends, Interest, Note
from wamp_py.native.stores.interfaces import GraphStore, OutsideStore, VectorStore
from wamp_py.native.stores.values import Memory, Relation, SearchParams
from wamp_py.ports import Vector

K = TypeVar("K")
V = TypeVar("V")
S = TypeVar("S", bound=OutsideStore, covariant=True)

log = logging.getLogger("wamp_py")


def as_memory(entry: Entry, relevance: float | None = None) -> Memory:
    return Memory(
        entry.text,
        entry.metadata or {},
        entry.type,
        tags=list(entry.tags),
        id=entry.id,
        space=entry.space,
        embedding=entry.embedding.vector.tolist() if entry.embedding else None,
        relevance=relevance,
    )


class Copy(Generic[S]):
    """The codex and the store both keep its label, `<codex>/<copy>/<model>`."""

    role: str
    interest: Interest

    def __init__(self, memory: MemoryCore, store: S) -> None:
        self.store = store
        self.has_failed = False
        self._memory = memory
        self._lock = asyncio.Lock()

    async def sync(self) -> None:
        async with self._lock:
            self.has_failed = True
            try:
                await self._claim()
                is_graph = self.interest == "graph"
                async for note in self._memory.following.notes(self.role, with_relations=is_graph):
                    await self._refresh(note)
            except WampError:
                raise
            except Exception as error:  # anyone's store
                raise NotAvailable(f"The {self.role} store failed: {error!r}.") from error
            self.has_failed = False

    async def reclaim(self, label: str) -> None:
        """After the codex has been wiped: know the store again, so that `sync` empties it."""
        codex = label.partition("/")[0]
        await self._memory.following.register(self.role, self.interest, lambda _: f"{codex}//")

    async def _claim(self) -> None:
        """Start a fresh copy, unless the store holds the very one that the notes are kept for."""
        following = self._memory.following
        held, expected = await self.store.label(), await following.label(self.role)
        model = await self._model_id() if isinstance(self, VectorCopy) else ""

        def new_label(before: str) -> str:
            codex = before.partition("/")[0] or os.urandom(8).hex()
            return f"{codex}/{os.urandom(4).hex()}/{model}"

        if held is not None and not (expected and held.split("/")[0] == expected.split("/")[0]):
            raise InvalidInput(
                f"The {self.role} store holds memories that did not come from this codex, and was "
                "left as it is. Name another collection or database, or empty that one."
            )
        if held != expected or expected.split("/", 2)[2] != model:
            await self._reset(await following.register(self.role, self.interest, new_label))

    async def _model_id(self) -> str:
        return str(await self._memory.settings.get(Call(), "model"))

    async def _reset(self, label: str) -> None:
        await self.store.reset(label)

    async def _refresh(self, note: Note) -> None:
        async def read() -> dict[str, Memory | None]:
            model = await self._model_id()
            entries = await self._memory.following.entries(note)
            held = {each.id: as_memory(each) for each in entries if self._holds(each, model)}
            return {id: held.get(id) for id in note.entries}

        async def write(memories: Mapping[str, Memory | None]) -> None:
            if present := [memory for memory in memories.values() if memory]:
                await self.store.store_memories(present)
            for id in (id for id, memory in memories.items() if not memory):
                await self.store.delete_memory(id, space=note.space)

        await _until_still(read, write)

    def _holds(self, entry: Entry, model: str) -> bool:
        return True


class VectorCopy(Copy[VectorStore]):
    role, interest = "vector", "entries"

    async def nearest(
        self, space: str, vector: Vector, count: int, types: Sequence[str]
    ) -> list[str] | None:
        if self.has_failed:
            return None
        params = SearchParams(limit=count, types=types)
        try:
            found = await self.store.search_similar(vector.tolist(), params, space=space)
        except NotAvailable as error:
            log.warning("Searched the codex in place of the vector store. %s", error)
            return None
        return [memory.id for memory in found]

    async def _reset(self, label: str) -> None:
        model = self._memory.model
        await self.store.reset(label, model.dimensions if label.endswith(f"/{model.id}") else None)

    def _holds(self, entry: Entry, model: str) -> bool:
        return bool(entry.embedding and entry.embedding.model == model and not entry.superseded_by)


class GraphCopy(Copy[GraphStore]):
    role, interest = "graph", "graph"

    async def _refresh(self, note: Note) -> None:
        async def read() -> dict[Ends, Relation | None]:
            ids = {relation_id(*ends): ends for ends in note.relations}
            found = await self._memory.relations.get_many(Call(space=note.space), list(ids))
            held = {ids[r.id]: Relation(*ids[r.id], r.properties, space=note.space) for r in found}
            return {ends: held.get(ends) for ends in note.relations}

        async def write(found: Mapping[Ends, Relation | None]) -> None:
            for ends, relation in found.items():
                if relation:
                    await self._relate(relation)
                else:
                    await self.store.delete_relation(*ends, space=note.space)

        await super()._refresh(note)
        await _until_still(read, write)

    async def _relate(self, relation: Relation) -> None:
        try:
            await self.store.create_relation(relation)
        except NotFound:  # an end is in a later note
            await super()._refresh(Note(relation.space, [relation.source, relation.target]))
            with suppress(NotFound):
                await self.store.create_relation(relation)


async def _until_still(
    read: Callable[[], Awaitable[dict[K, V]]], write: Callable[[Mapping[K, V]], Awaitable[None]]
) -> None:
    """Copy until the codex stands still: a slow write may have landed on top of a newer one."""
    written: dict[K, V] = {}
    while (now := await read()) != written:
        await write({k: v for k, v in now.items() if k not in written or written[k] != v})
        written = now
