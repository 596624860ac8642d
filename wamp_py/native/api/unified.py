"""The asynchronous API."""

import asyncio
import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from wamp_py.app import loop
from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.learning.tools import LEARNING_TOOLS
from wamp_py.loop.context import DEFAULT_TOKENS
from wamp_py.loop.fitting import Context
from wamp_py.memory.call import DEFAULT_SPACE, Call, Caller
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import WITH_SUPERSEDED, Criteria
from wamp_py.memory.limits import check_name, check_tags
from wamp_py.memory.values.entry import DEFAULT_TYPE, Entry, NewEntry
from wamp_py.memory.values.relation import relation_id
from wamp_py.memory.values.turns import is_captured, key_in
from wamp_py.native.backend.backend import Backend
from wamp_py.native.backend.copies import as_memory
from wamp_py.native.stores.graphs import check_walk
from wamp_py.native.stores.in_memory import InMemoryGraphStore
from wamp_py.native.stores.interfaces import Embedder, GraphStore, VectorStore
from wamp_py.native.stores.values import Direction, Memory, Relation, SearchParams
from wamp_py.native.stores.vectors import metadata_test
from wamp_py.tools import call_tool
from wamp_py.tools.for_python import PYTHON_TOOLS

log = logging.getLogger("wamp_py")

MANY = 2**30
PYTHON_APP = Caller("tool", client="Python app")


class UnifiedStore:
    """One space of a codex, with its vectors and its graph.

    `observe`, `context` and `call_tool` act as an agent, and the other methods as the person.
    """

    def __init__(self, backend: Backend, space: str, opened: "UnifiedStore | None" = None) -> None:
        """`opened` is the store that `space` was called on, which alone closes the backend."""
        self._backend = backend
        self._call = Call(space=space)
        self._opened = opened
        self._is_closed = False

    def space(self, id: str) -> "UnifiedStore":
        """The same store on another space, such as one user's. It costs nothing to make.

        It needs no closing, and ends with the store that was opened.
        """
        return UnifiedStore(self._backend, id, self._opened or self)

    async def spaces(self) -> list[str]:
        """The ids of the default space and of every other that has been written to."""
        return await (await self._core()).spaces.ids(Call())

    async def delete_space(self, id: str) -> None:
        """Erase all that the space holds."""
        await (await self._core()).spaces.delete(Call(), check_name(id, "A space's id"))

    async def observe(
        self, messages: Sequence[Any], conversation: str | None = None, *, accept: bool = False
    ) -> loop.Observed:
        """Store what is new in a chat's history, or in its end, and look for facts in it.

        A message is `{"role": ..., "content": ...}`. With `accept`, the facts join the profile at
        once instead of waiting in Review. It runs to its end even if the caller is cancelled.
        """
        await self._core()
        store, call = self._backend.store, Call(PYTHON_APP, self._call.space)
        # Cancelled halfway, it would leave turns whose facts no later call looks for.
        return await asyncio.shield(
            loop.observe(store, call, messages, conversation, accept=accept)
        )

    async def context(
        self,
        prompt: str = "",
        *,
        tokens: int = DEFAULT_TOKENS,
        conversation: str | None = None,
        fresh: bool = False,
    ) -> Context:
        """What a model should know for this prompt, as text to put in front of it.

        Given a `conversation`, it leaves out that conversation's turns and what it has given there
        before. `fresh` says that the model no longer sees those earlier blocks.
        """
        await self._core(searching=True)
        store, call = self._backend.store, Call(PYTHON_APP, self._call.space)
        return await loop.context(
            store, call, prompt, tokens=tokens, conversation=conversation, fresh=fresh
        )

    async def store_memory(
        self,
        content: str,
        metadata: Mapping[str, Any] | None = None,
        type: str = DEFAULT_TYPE,
        *,
        tags: Sequence[str] = (),
    ) -> str:
        """Returns the id once the memory is durable."""
        return (await self.store_memories([Memory(content, metadata or {}, type, tags=tags)]))[0]

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        """All of them or none. The store makes the ids and the embeddings."""
        core = await self._core()
        drafts = [self._draft(memory) for memory in memories]
        entries, degraded = await core.entries.prepare(self._call, drafts)
        await core.entries.add(self._call, entries)
        if degraded:
            log.warning(degraded)
        return [entry.id for entry in entries]

    async def get_memory(self, id: str) -> Memory:
        return as_memory(await (await self._core()).listing.get(self._call, _id(id)))

    async def update_memory(
        self,
        id: str,
        content: str | None = None,
        *,
        metadata: Mapping[str, Any] | None = None,
        tags: Sequence[str] | None = None,
    ) -> Memory:
        """Each that is given replaces the old one, which stays in the memory's history."""
        revise = (await self._core()).entries.revise
        changes = {"text": content, "tags": tags, "metadata": _plain(metadata)}
        return as_memory(await revise(self._call, _id(id), None, **changes))

    async def list_memories(
        self, params: SearchParams | None = None, *, after: str | None = None
    ) -> list[Memory]:
        """Newest first, and without `params` all. `after` is the last id of the page before.

        The turns that `observe` stored follow everything else.
        """
        params = params or SearchParams(limit=MANY)
        where, listing = _criteria(params), (await self._core()).listing
        last = await listing.get_many(self._call, [_id(after)]) if after else []
        # One that has been erased since is known by its id alone.
        is_past_notes = is_captured(last[0]) if last else bool(after and key_in(after))
        found: list[Entry] = []
        for captured in (True,) if is_past_notes else (False, True):
            if room := params.limit - len(found):
                some = replace(where, captured=captured)
                found += (await listing.page(self._call, room, after, some)).entries
            after = None
        return [as_memory(entry) for entry in found]

    async def search_similar(self, query: str, params: SearchParams | None = None) -> list[Memory]:
        """The best matches by meaning and by keyword, best first."""
        params = params or SearchParams()
        where = _criteria(params)
        core = await self._core(searching=True)
        hits, degraded, _ = await core.recall(self._call, query, params.limit, where)
        if degraded:
            log.warning(degraded)
        return [as_memory(hit.entry, hit.relevance) for hit in hits]

    async def delete_memory(self, id: str) -> None:
        """Erase it from every store, with its history and its relations."""
        await (await self._core()).forget.one(self._call, _id(id))

    async def create_relation(
        self,
        source: str,
        target: str,
        relation_type: str,
        properties: Mapping[str, Any] | None = None,
    ) -> None:
        core = await self._core()
        await core.relations.add(
            self._call, _id(source), _id(target), relation_type, _plain(properties)
        )

    async def delete_relation(self, source: str, target: str, relation_type: str) -> None:
        named = relation_id(source, target, relation_type.strip())
        await (await self._core()).relations.delete(self._call, named)

    async def find_related(
        self,
        id: str,
        relation_types: Sequence[str] = (),
        limit: int = 5,
        *,
        direction: Direction = "out",
        depth: int = 1,
    ) -> list[Memory]:
        """Each memory within `depth` steps (at most 3) once, nearest first."""
        check_walk(relation_types, limit, direction, depth)
        related = await (await self._core()).relations.follow(
            self._call, _id(id), types=relation_types, direction=direction, depth=depth, limit=limit
        )
        return [as_memory(each.entry) for each in related]

    async def query_graph(
        self, query: str, params: Mapping[str, Any] | None = None
    ) -> list[Memory]:
        """This space's memories among those that a read-only Cypher query returns."""
        core, space = await self._core(), self._call.space
        if copy := self._backend.graph:
            await copy.sync()
        graph = copy.store if copy else await _graph_of(core, self._call)
        found = await graph.query_graph(query, {"space": space, **(params or {})})
        ids = [memory.id for memory in found if memory.space == space]
        return [as_memory(entry) for entry in await core.listing.get_many(self._call, ids)]

    async def call_tool(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Run one of the agents' tools, such as `revise_lore`. A failure is in the result."""
        call, given = Call(Caller("tool"), self._call.space), _plain(arguments)
        core = await self._core(searching=True)
        if name in LEARNING_TOOLS:
            return await self._backend.store.learning.agent_tools.call(core, call, name, given)
        return await call_tool(core, call, name, given, tools=PYTHON_TOOLS, shows_all=True)

    async def ping(self) -> None:
        """Raises NotAvailable unless the model and each store answer. Repairs what is behind."""
        core = await self._core()
        await core.admit(self._call)
        for copy in self._backend.copies:
            await copy.store.ping()
        await self._backend.catch_up()
        await core.model.embed(["ping"])

    async def close(self) -> None:
        self._is_closed = True
        if not self._opened:
            await self._backend.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _draft(self, memory: Memory) -> NewEntry:
        if not isinstance(memory, Memory):
            raise InvalidInput('A batch is a list of Memory objects, such as [Memory("text")].')
        if memory.space not in (DEFAULT_SPACE, self._call.space):
            raise InvalidInput(
                f'This store writes to the space "{self._call.space}". '
                f'Store it through .space("{memory.space}").'
            )
        metadata = _plain(memory.metadata) or None
        return NewEntry(
            memory.content, check_tags(memory.tags), type=memory.type, metadata=metadata
        )

    async def _core(self, *, searching: bool = False) -> MemoryCore:
        if self._is_closed or (self._opened and self._opened._is_closed):
            raise NotAvailable("This store has been closed. Open it again.")
        await self._backend.repair(searching=searching)
        return self._backend.memory


async def open_async_store(
    db: str | os.PathLike[str],
    *,
    space: str = DEFAULT_SPACE,
    model: str | os.PathLike[str] | Embedder | None = None,
    vectors: str | VectorStore | None = None,
    graph: str | GraphStore | None = None,
    reembed: bool = False,
    reranker: bool = True,
) -> UnifiedStore:
    """Open a memory, making it if need be. Use it in `async with`, or close it when done.

    Args:
        db: A SQLite file, ":memory:", or a `dynamodb://` URL.
        space: The space that every call reads and writes.
        model: An ONNX model's Hugging Face name or folder, an `openai://` URL, or an Embedder.
            By default, the model that the browser uses.
        vectors: A `qdrant://` URL or a VectorStore, which searches then ask.
        graph: A `neo4j://` URL or a GraphStore, which `query_graph` then asks.
        reembed: Make the vectors again if another model made them. Without it that is refused.
        reranker: Let a second model order the best matches. It is off if `model` is an object.
    """
    check_name(space, "A space's id")
    backend = await Backend.open(
        db, model=model, vectors=vectors, graph=graph, reembed=reembed, reranker=reranker
    )
    backend.store.start_upkeep()
    return UnifiedStore(backend, space)


def _criteria(params: SearchParams) -> Criteria:
    test = metadata_test(params, knows_tags=True)
    return Criteria(
        tags=check_tags(params.tags),
        types=tuple(params.types),
        test=(lambda entry: test(entry.metadata)) if params.filters else None,
    )


def _id(given: object) -> str:
    if not isinstance(given, str):
        raise InvalidInput(
            f"An id is a string, such as a memory's `id`, not {type(given).__name__}."
        )
    return given


def _plain(values: Any) -> Any:
    """Any mapping as a dict. What is not one is left for memory to refuse."""
    return dict(values) if isinstance(values, Mapping) else values


async def _graph_of(core: MemoryCore, call: Call) -> GraphStore:
    """A throw-away copy of the space, for a query when there is no graph store."""
    graph, entries = InMemoryGraphStore(), await core.listing.all(call, WITH_SUPERSEDED)
    await graph.store_memories([as_memory(replace(e, embedding=None)) for e in reversed(entries)])
    for each in (await core.relations.graph(call, limit=None)).relations:
        ends = each.source.id, each.target.id
        await graph.create_relation(Relation(*ends, each.type, each.properties, space=call.space))
    return graph
