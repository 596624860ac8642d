"""The public Embedder interface and memory's Model port, each in terms of the other."""

from collections.abc import Sequence

from wamp_py.errors import NotAvailable
from wamp_py.native.stores.interfaces import Embedder
from wamp_py.native.stores.vectors import unit_rows
from wamp_py.ports import Model, Vector
from wamp_py.testing import HashingModel


class ModelEmbedder:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.id = model.id

    async def generate_embedding(self, text: str) -> list[float]:
        return (await self.generate_embeddings([text]))[0]

    async def generate_embeddings(self, texts: Sequence[str]) -> list[list[float]]:
        embeddings: list[list[float]] = (await self.model.embed(texts)).tolist()
        return embeddings


class HashEmbedder(ModelEmbedder):
    """A deterministic Embedder for tests: texts are close when they share words."""

    def __init__(self, dimensions: int = 384) -> None:
        super().__init__(HashingModel(dimensions))


class EmbedderModel:
    """Holds any Embedder to one size and to unit length."""

    def __init__(self, embedder: Embedder, dimensions: int) -> None:
        self.id = f"{embedder.id}/{dimensions}"
        self.dimensions = dimensions
        self.fault: str | None = None
        self._embedder = embedder

    async def unavailable(self) -> None:
        return None

    async def embed(self, texts: Sequence[str]) -> Vector:
        try:
            rows = unit_rows(await self._embedder.generate_embeddings(texts), self.dimensions)
        except NotAvailable:
            raise
        except Exception as error:  # anyone's embedder, whose failure must not stop a write
            raise NotAvailable(f"The embedder {self._embedder.id} failed: {error}") from error
        if len(rows) != len(texts):
            raise NotAvailable(f"The embedder gave {len(rows)} vectors for {len(texts)} texts.")
        return rows


async def as_model(embedder: Embedder) -> Model:
    # A subclass may embed in its own way.
    if isinstance(embedder, ModelEmbedder) and type(embedder) in (ModelEmbedder, HashEmbedder):
        return embedder.model
    # Only an answer tells the size of an endpoint's vectors.
    (row,) = unit_rows([await embedder.generate_embedding("dimensions")], None)
    return EmbedderModel(embedder, len(row))
