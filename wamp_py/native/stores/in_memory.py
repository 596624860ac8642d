"""Vector and graph stores that need no service and last as long as the object, for tests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.stores import cypher
from wamp_py.native.stores.graphs import (
    WalkedGraph,
    check_query,
    node_properties,
    relation_properties,
)
from wamp_py.native.stores.interfaces import VectorStore
from wamp_py.native.stores.values import (
    Direction,
    Memory,
    Relation,
    SearchParams,
    document,
    from_document,
    missing,
    with_ids,
)
from wamp_py.native.stores.vectors import metadata_test, relevance, unit_rows
from wamp_py.ports import Vector

Properties = dict[str, Any]
Key = tuple[str, str]  # space, id
Edge = tuple[Key, Key, str]  # source, target, type


class _Documents:
    def __init__(self) -> None:
        self._documents: dict[Key, Properties] = {}
        self._label: str | None = None

    async def get_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> Memory:
        if (space, id) not in self._documents:
            raise missing(id)
        return from_document(self._documents[space, id])

    async def label(self) -> str | None:
        return self._label or ("" if self._documents else None)

    async def ping(self) -> None:
        """It always answers."""

    async def close(self) -> None:
        """Its contents stay, so that a test can open it again."""


class InMemoryVectorStore(_Documents, VectorStore):
    """A VectorStore with exact search."""

    def __init__(self) -> None:
        super().__init__()
        self._vectors: dict[Key, Vector] = {}
        self._dimensions: int | None = None

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        if not memories:
            return []
        memories = with_ids(memories)
        rows = unit_rows([memory.embedding for memory in memories], self._dimensions)
        self._documents |= {_key(memory): document(memory) for memory in memories}
        self._vectors |= zip(map(_key, memories), rows, strict=True)
        self._dimensions = rows.shape[1]
        return [memory.id for memory in memories]

    async def get_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> Memory:
        memory = await super().get_memory(id, space=space)
        return replace(memory, embedding=self._vectors[space, id].tolist())

    async def search_similar(
        self,
        embedding: Sequence[float],
        params: SearchParams | None = None,
        *,
        space: str = DEFAULT_SPACE,
    ) -> list[Memory]:
        params = params or SearchParams()
        passes = metadata_test(params)
        (query,) = unit_rows([embedding], self._dimensions)
        cosines = {
            key[1]: float(row @ query) for key, row in self._vectors.items() if key[0] == space
        }
        admitted = [
            memory
            for memory in (from_document(self._documents[space, id]) for id in cosines)
            if (not params.types or memory.type in params.types) and passes(memory.metadata)
        ]
        nearest = sorted(admitted, key=lambda memory: -cosines[memory.id])[: params.limit]
        return [replace(memory, relevance=relevance(cosines[memory.id])) for memory in nearest]

    async def delete_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> None:
        self._documents.pop((space, id), None)
        self._vectors.pop((space, id), None)

    async def reset(self, label: str, dimensions: int | None = None) -> None:
        self._documents, self._vectors, self._dimensions, self._label = {}, {}, dimensions, label


class InMemoryGraphStore(_Documents, WalkedGraph):
    """A GraphStore. Its queries are a part of Cypher, so they run on Neo4j unchanged."""

    def __init__(self) -> None:
        super().__init__()
        self._relations: dict[Edge, Properties] = {}
        self._touching: defaultdict[Key, set[Edge]] = defaultdict(set)

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        memories = with_ids(memories)
        self._documents |= {_key(memory): node_properties(memory) for memory in memories}
        return [memory.id for memory in memories]

    async def delete_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> None:
        for edge in list(self._touching[space, id]):
            self._remove(edge)
        self._documents.pop((space, id), None)

    async def create_relation(self, relation: Relation) -> None:
        properties = relation_properties(relation)
        source = _key(await self.get_memory(relation.source, space=relation.space))
        target = _key(await self.get_memory(relation.target, space=relation.space))
        edge = (source, target, relation.type)
        self._relations[edge] = properties
        self._touching[source].add(edge)
        self._touching[target].add(edge)

    async def delete_relation(
        self, source: str, target: str, relation_type: str, *, space: str = DEFAULT_SPACE
    ) -> None:
        self._remove(((space, source), (space, target), relation_type))

    async def _neighbours(
        self, ids: list[str], types: Sequence[str], direction: Direction, space: str
    ) -> list[Memory]:
        return [
            from_document(self._documents[other])
            for node in ids
            for (_, _, relation_type), other in self._leaving((space, node), direction)
            if not types or relation_type in types
        ]

    async def query_graph(
        self, query: str, params: Mapping[str, Any] | None = None
    ) -> list[Memory]:
        check_query(query)
        parsed = cypher.parse(query, params or {})
        rows = [
            row for key in self._documents for row in self._paths(parsed, {}, parsed.start, key)
        ]
        if parsed.order:
            variable, name = parsed.order
            rows.sort(key=lambda row: _rank(row[variable].get(name)), reverse=parsed.descending)
        found = [from_document(row[parsed.result]) for row in rows]
        if parsed.distinct:
            found = list({_key(memory): memory for memory in found}.values())
        return found[: parsed.limit]

    async def reset(self, label: str) -> None:
        self._documents, self._relations, self._label = {}, {}, label
        self._touching.clear()

    def _remove(self, edge: Edge) -> None:
        self._relations.pop(edge, None)
        for end in edge[:2]:
            self._touching[end].discard(edge)

    def _leaving(self, node: Key, direction: str) -> Iterator[tuple[Edge, Key]]:
        for edge in sorted(self._touching[node]):
            source, target, _ = edge
            if source == node and direction != "in":
                yield edge, target
            elif target == node and direction != "out":
                yield edge, source

    def _paths(
        self,
        query: cypher.Query,
        row: dict[str, Properties],
        variable: str,
        node: Key,
        taken: tuple[Edge, ...] = (),
    ) -> Iterator[dict[str, Properties]]:
        """Each way to finish a path on which `variable` is `node`, using no relation twice."""
        if variable in row and row[variable] is not self._documents[node]:
            return
        row = row | {variable: self._documents[node]}
        if not all(c.holds(row[c.variable]) for c in query.conditions if c.variable in row):
            return
        if len(taken) == len(query.steps):
            yield row
            return
        step = query.steps[len(taken)]
        for edge, other in self._leaving(node, step.direction):
            if edge not in taken:
                longer = row | {step.relation: self._relations[edge]}
                yield from self._paths(query, longer, step.node, other, (*taken, edge))


def _key(memory: Memory) -> Key:
    return memory.space, memory.id


def _rank(value: Any) -> tuple[int, Any]:
    """Cypher orders strings, then booleans, then numbers, then missing values."""
    if value is None:
        return 3, 0
    return (0 if isinstance(value, str) else 1 if isinstance(value, bool) else 2), value
