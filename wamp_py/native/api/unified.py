"""The UnifiedStore: one space of an open memory."""

import logging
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
from wamp_py.memory.values.entry import DEFAULT_TYPE, NewEntry
from wamp_py.memory.values.relation import relation_id
from wamp_py.native.api.protocols import GraphStore
from wamp_py.native.api.values import Direction, Memory, Relation, SearchParams
from wamp_py.native.backend.backend import Backend
from wamp_py.native.backend.copies import as_memory
from wamp_py.native.stores.graphs import check_walk
from wamp_py.native.stores.in_memory import InMemoryGraphStore
from wamp_py.native.stores.vectors import metadata_test
from wamp_py.tools import call_tool
from wamp_py.tools.for_python import PYTHON_TOOLS

log = logging.getLogger("wamp_py")

MANY = 2**30
PYTHON_APP = Caller("tool", client="Python app")


class CodexStore:
    """`observe`, `context` and `call_tool` act as an agent, and the other methods as the person."""

    def __init__(self, backend: Backend, space: str, opened: "CodexStore | None" = None) -> None:
        """`opened` is the store that `space` was called on, which alone closes the backend."""
        self._backend = backend
        self._call = Call(space=space)
        self._opened = opened
        self._is_closed = False

    def space(self, id: str) -> "CodexStore":
        return CodexStore(self._backend, id, self._opened or self)

    async def spaces(self) -> list[str]:
        return await (await self.core()).spaces.ids(Call())

    async def delete_space(self, id: str) -> None:
        await (await self.core()).spaces.delete(Call(), check_name(id, "A space's id"))

    async def observe(
        self, messages: Sequence[Any], conversation: str | None = None, *, accept: bool = False
    ) -> loop.Observed:
        await self.core()
        call = Call(PYTHON_APP, self._call.space)
        return await loop.observe(self._backend.store, call, messages, conversation, accept=accept)

    async def context(
        self,
        prompt: str = "",
        *,
        tokens: int = DEFAULT_TOKENS,
        conversation: str | None = None,
        fresh: bool = False,
    ) -> Context:
        await self.core(searching=True)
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
        return (await self.store_memories([Memory(content, metadata or {}, type, tags=tags)]))[0]

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        core = await self.core()
        drafts = [self._draft(memory) for memory in memories]
        entries, degraded = await core.entries.prepare(self._call, drafts)
        await core.entries.add(self._call, entries)
        if degraded:
            log.warning(degraded)
        return [entry.id for entry in entries]

    async def get_memory(self, id: str) -> Memory:
        return as_memory(await (await self.core()).listing.get(self._call, _id(id)))

    async def update_memory(
        self,
        id: str,
        content: str | None = None,
        *,
        metadata: Mapping[str, Any] | None = None,
        tags: Sequence[str] | None = None,
    ) -> Memory:
        revise = (await self.core()).entries.revise
        changes = {"text": content, "tags": tags, "metadata": _plain(metadata)}
        return as_memory(await revise(self._call, _id(id), None, **changes))

    async def list_memories(
        self, params: SearchParams | None = None, *, after: str | None = None
    ) -> list[Memory]:
        params = params or SearchParams(limit=MANY)
        where, listing = _criteria(params), (await self.core()).listing
        page = await listing.page(self._call, params.limit, after and _id(after), where)
        return [as_memory(entry) for entry in page.entries]

    async def search_similar(self, query: str, params: SearchParams | None = None) -> list[Memory]:
        params = params or SearchParams()
        where = _criteria(params)
        core = await self.core(searching=True)
        hits, degraded = await core.recall(self._call, query, params.limit, where)
        if degraded:
            log.warning(degraded)
        return [as_memory(hit.entry, hit.relevance) for hit in hits]

    async def delete_memory(self, id: str) -> None:
        await (await self.core()).forget.one(self._call, _id(id))

    async def create_relation(
        self,
        source: str,
        target: str,
        relation_type: str,
        properties: Mapping[str, Any] | None = None,
    ) -> None:
        core = await self.core()
        await core.relations.add(
            self._call, _id(source), _id(target), relation_type, _plain(properties)
        )

    async def delete_relation(self, source: str, target: str, relation_type: str) -> None:
        named = relation_id(source, target, relation_type.strip())
        await (await self.core()).relations.delete(self._call, named)

    async def find_related(
        self,
        id: str,
        relation_types: Sequence[str] = (),
        limit: int = 5,
        *,
        direction: Direction = "out",
        depth: int = 1,
    ) -> list[Memory]:
        check_walk(relation_types, limit, direction, depth)
        related = await (await self.core()).relations.follow(
            self._call, _id(id), types=relation_types, direction=direction, depth=depth, limit=limit
        )
        return [as_memory(each.entry) for each in related]

    async def query_graph(
        self, query: str, params: Mapping[str, Any] | None = None
    ) -> list[Memory]:
        core, space = await self.core(), self._call.space
        if copy := self._backend.graph:
            await copy.sync()
        graph = copy.store if copy else await _graph_of(core, self._call)
        found = await graph.query_graph(query, {"space": space, **(params or {})})
        ids = [memory.id for memory in found if memory.space == space]
        return [as_memory(entry) for entry in await core.listing.get_many(self._call, ids)]

    async def call_tool(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        call = Call(Caller("tool"), self._call.space)
        core = await self.core(searching=True)
        if name in LEARNING_TOOLS:
            tools = self._backend.store.learning.agent_tools
            return await tools.call(core, call, name, _plain(arguments))
        given = _plain(arguments)
        return await call_tool(core, call, name, given, tools=PYTHON_TOOLS, shows_all=True)

    async def ping(self) -> None:
        core = await self.core()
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

    async def core(self, *, searching: bool = False) -> MemoryCore:
        if self._is_closed or (self._opened and self._opened._is_closed):
            raise NotAvailable("This store has been closed. Open it again.")
        await self._backend.repair(searching=searching)
        return self._backend.memory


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
