"""The four interfaces. Whatever implements one can be given to `open_store`.

A missing id raises NotFound, except that deleting from a vector or graph store what is not there
does nothing, so that it can be repeated. A service that cannot be reached raises NotAvailable.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Self, runtime_checkable

from wamp_py.app.loop import Observed
from wamp_py.loop.context import DEFAULT_TOKENS
from wamp_py.loop.fitting import Context
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.api.values import Direction, Memory, Relation, SearchParams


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


@runtime_checkable
class UnifiedStore(Protocol):
    """One space of a codex, with its vectors and its graph."""

    def space(self, id: str) -> "UnifiedStore":
        """The same store on another space, such as one user's. It costs nothing to make.

        It needs no closing, and ends with the store that was opened.
        """

    async def spaces(self) -> list[str]:
        """The ids of the default space and of every other that has been written to."""

    async def delete_space(self, id: str) -> None:
        """Erase all that the space holds."""

    async def observe(
        self, messages: Sequence[Any], conversation: str | None = None, *, accept: bool = False
    ) -> Observed:
        """Store what is new in a chat's history, or in its end, and look for facts in it.

        A message is `{"role": ..., "content": ...}`. With `accept`, the facts join the profile at
        once instead of waiting in Review.
        """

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

    async def store_memory(
        self,
        content: str,
        metadata: Mapping[str, Any] | None = None,
        type: str = "knowledge",
        *,
        tags: Sequence[str] = (),
    ) -> str:
        """Returns the id once the memory is durable."""

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        """All of them or none. The store makes the ids and the embeddings."""

    async def get_memory(self, id: str) -> Memory: ...

    async def update_memory(
        self,
        id: str,
        content: str | None = None,
        *,
        metadata: Mapping[str, Any] | None = None,
        tags: Sequence[str] | None = None,
    ) -> Memory:
        """Each that is given replaces the old one, which stays in the memory's history."""

    async def list_memories(
        self, params: SearchParams | None = None, *, after: str | None = None
    ) -> list[Memory]:
        """Newest first, and without `params` all. `after` is the last id of the page before."""

    async def search_similar(self, query: str, params: SearchParams | None = None) -> list[Memory]:
        """The best matches by meaning and by keyword, best first."""

    async def delete_memory(self, id: str) -> None:
        """Erase it from every store, with its history and its relations."""

    async def create_relation(
        self,
        source: str,
        target: str,
        relation_type: str,
        properties: Mapping[str, Any] | None = None,
    ) -> None: ...

    async def delete_relation(self, source: str, target: str, relation_type: str) -> None: ...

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

    async def query_graph(
        self, query: str, params: Mapping[str, Any] | None = None
    ) -> list[Memory]:
        """This space's memories among those that a read-only Cypher query returns."""

    async def call_tool(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Run one of the agents' tools, such as `revise_lore`. A failure is in the result."""

    async def ping(self) -> None:
        """Raises NotAvailable unless the model and each store answer. Repairs what is behind."""

    async def close(self) -> None: ...

    async def __aenter__(self) -> Self: ...

    async def __aexit__(self, *exception: object) -> None: ...
