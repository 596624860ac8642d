"""Each service's client is imported only when a URL asks for it, since it is an extra."""

import os

from wamp_py.native.model import OnnxModel
from wamp_py.native.stores.embedders import ModelEmbedder
from wamp_py.native.stores.interfaces import Embedder, GraphStore, VectorStore
from wamp_py.urls import is_url


def open_vector_store(url: str) -> VectorStore:
    """`qdrant://host:6333/collection`, or `qdrant+file:///folder` for Qdrant's local mode."""
    from wamp_py.native.stores.qdrant import QdrantVectorStore

    return QdrantVectorStore(url)


def open_graph_store(url: str) -> GraphStore:
    """`neo4j://user@host:7687/database`, in any of the driver's schemes."""
    from wamp_py.native.stores.neo4j import Neo4jGraphStore

    return Neo4jGraphStore(url)


def open_embedder(model: str | os.PathLike[str] | None = None) -> Embedder:
    """An ONNX model's Hugging Face name or folder, or `openai://host/v1?model=name`."""
    if is_url(model):
        from wamp_py.native.stores.openai import OpenAIEmbedder

        return OpenAIEmbedder(str(model))
    return ModelEmbedder(OnnxModel(model))
