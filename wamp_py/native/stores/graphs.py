"""What the graph stores share: the properties that a query sees, and the walk."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.verbs.relations import MAX_DEPTH
from wamp_py.native.stores.interfaces import GraphStore
from wamp_py.native.stores.values import (
    Direction,
    Memory,
    Relation,
    check_limit,
    check_list,
    document,
    to_json,
)


def node_properties(memory: Memory) -> dict[str, Any]:
    return _scalars(memory.metadata) | document(memory)


def relation_properties(relation: Relation) -> dict[str, Any]:
    if not isinstance(relation.type, str) or not relation.type:
        raise InvalidInput('A relation needs a type, such as "related_to".')
    own = {"type": relation.type, "properties": to_json(relation.properties)}
    return _scalars(relation.properties) | own


def _scalars(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that a graph database can hold as properties of their own."""
    return {
        name: value
        for name, value in values.items()
        if isinstance(name, str) and name.isidentifier()
        if isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63)
    }


def check_walk(relation_types: Sequence[str], limit: int, direction: str, depth: int) -> None:
    check_list(relation_types, "relation_types")
    check_limit(limit)
    if direction not in ("out", "in", "both"):
        raise InvalidInput('`direction` is "out", "in" or "both".')
    if depth not in range(1, MAX_DEPTH + 1):
        raise InvalidInput(f"`depth` is from 1 to {MAX_DEPTH}.")


def check_query(query: str) -> None:
    if not isinstance(query, str) or not query.strip():
        raise InvalidInput("A graph query is a text such as MATCH (m) RETURN m.")


class WalkedGraph(GraphStore):
    @abstractmethod
    async def _neighbours(
        self, ids: list[str], types: Sequence[str], direction: Direction, space: str
    ) -> list[Memory]: ...

    async def find_related(
        self,
        id: str,
        relation_types: Sequence[str] = (),
        limit: int = 5,
        *,
        direction: Direction = "out",
        depth: int = 1,
        space: str = DEFAULT_SPACE,
    ) -> list[Memory]:
        """Breadth first, so that a cycle ends and the nearest come first."""
        check_walk(relation_types, limit, direction, depth)
        await self.get_memory(id, space=space)
        found: dict[str, Memory] = {}
        frontier = [id]
        for _ in range(depth):
            neighbours = await self._neighbours(frontier, relation_types, direction, space)
            reached = {memory.id: memory for memory in neighbours}
            frontier = sorted(reached.keys() - found.keys() - {id})
            found |= {each: reached[each] for each in frontier}
            if not frontier or len(found) >= limit:
                break
        return list(found.values())[:limit]
