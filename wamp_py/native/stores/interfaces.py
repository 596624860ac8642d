"""Whatever implements one of these interfaces can be given to `open_store`.

A missing id raises NotFound, except that deleting from a vector or graph store what is not there
does nothing, so that it can be repeated. A service that cannot be reached raises NotAvailable.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.stores.values import Direction, Memory, Relation, SearchParams


@runtime_checkable
class Embedder(Protocol):
    """Turns text into vectors of one size."""

    @property
    def id(self) -> str:
        """Differs whenever the vectors would."""

    async def generate_embedding(self, text: str) -> list[float]: ...

    async def generate_embeddings(self, texts: Sequence[str]) -> list[list[float]]:
        """One for each text, in order."""


class OutsideStore(Protocol):
    """What vector and graph stores have in common: each holds a copy of one codex.

    An id is unique within its space.
    """

    async def store_memory(self, memory: Memory) -> str:
        """Add it, or replace the one with its id. Returns the id."""
        return (await self.store_memories([memory]))[0]

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]: ...

    async def get_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> Memory: ...

    async def delete_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> None: ...

    async def ping(self) -> None:
        """Raises NotAvailable unless the store answers."""

    async def label(self) -> str | None:
        """What `reset` was last given. Failing that, "" if it holds memories and None if not."""

    async def reset(self, label: str) -> None:
        """Remove everything, and keep `label`, which says whose copy this is."""

    async def close(self) -> None: ...


@runtime_checkable
class VectorStore(OutsideStore, Protocol):
    """Memories by their `embedding`."""

    async def reset(self, label: str, dimensions: int | None = None) -> None:
        """Without `dimensions`, the first embedding stored fixes the size of the rest."""

    async def search_similar(
        self,
        embedding: Sequence[float],
        params: SearchParams | None = None,
        *,
        space: str = DEFAULT_SPACE,
    ) -> list[Memory]:
        """The nearest by cosine, nearest first."""


@runtime_checkable
class GraphStore(OutsideStore, Protocol):
    """Memories as nodes. Deleting one deletes its relations; replacing one keeps them."""

    async def create_relation(self, relation: Relation) -> None:
        """Add it, or replace the properties of the one with its ends and type."""

    async def delete_relation(
        self, source: str, target: str, relation_type: str, *, space: str = DEFAULT_SPACE
    ) -> None: ...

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
        """Each memory within `depth` steps (at most 3) once, nearest first."""

    async def query_graph(
        self, query: str, params: Mapping[str, Any] | None = None
    ) -> list[Memory]:
        """The memories that a read-only Cypher query returns. `$name` takes a value in `params`."""
