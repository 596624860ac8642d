"""Where the asynchronous API starts."""

import os

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.limits import check_name
from wamp_py.native.api.protocols import Embedder, GraphStore, UnifiedStore, VectorStore
from wamp_py.native.api.unified import CodexStore
from wamp_py.native.backend.backend import Backend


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
    return CodexStore(backend, space)
