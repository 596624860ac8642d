"""Vectors on Qdrant, on a server or in the client's local mode."""

import json
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

from wamp_py.errors import InvalidInput, NotAvailable, WampError
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.native.stores.interfaces import VectorStore
from wamp_py.native.stores.values import (
    Memory,
    SearchParams,
    document,
    from_document,
    missing,
    with_ids,
)
from wamp_py.native.stores.vectors import metadata_test, relevance, unit_rows
from wamp_py.urls import ServiceUrl, web_schemes

with needs_extra("qdrant", "Vectors on Qdrant"):
    from qdrant_client import AsyncQdrantClient, models

SCHEMES = (*web_schemes("qdrant"), "qdrant+file")
EXAMPLE = "qdrant://host:6333/collection or qdrant+file:///folder"
DEFAULT_COLLECTION = "memories"
LABEL = "wamp-py"
POINTS_A_REQUEST = 64


class QdrantVectorStore(VectorStore):
    """A server's key comes from QDRANT_API_KEY."""

    def __init__(self, url: str) -> None:
        parsed = ServiceUrl.parse(url, SCHEMES, EXAMPLE)
        self._local = parsed.scheme == "qdrant+file"
        self._place = parsed.host + parsed.path if self._local else parsed.origin
        if not self._place:
            raise InvalidInput(f"The Qdrant URL names no place. Write {EXAMPLE}.")
        self._collection = ("" if self._local else parsed.path.strip("/")) or DEFAULT_COLLECTION
        with self._explained():
            if self._local:
                self._client = AsyncQdrantClient(path=os.path.expanduser(self._place))  # noqa: PTH111
            else:
                key = os.environ.get("QDRANT_API_KEY")
                self._client = AsyncQdrantClient(
                    self._place, api_key=key, check_compatibility=False
                )

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        if not memories:
            return []
        memories = with_ids(memories)
        with self._explained():
            dimensions, label = await self._describe()
            rows = unit_rows([memory.embedding for memory in memories], dimensions)
            points = [
                models.PointStruct(
                    id=_point(memory.space, memory.id),
                    vector=row,
                    payload=encodable(document(memory)),
                )
                for memory, row in zip(memories, rows.tolist(), strict=True)
            ]
            if dimensions is None:
                await self._create(label, rows.shape[1])
            for start in range(0, len(points), POINTS_A_REQUEST):
                await self._client.upsert(self._collection, points[start:][:POINTS_A_REQUEST])
        return [memory.id for memory in memories]

    async def get_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> Memory:
        with self._explained():
            if await self._client.collection_exists(self._collection):
                found = await self._client.retrieve(
                    self._collection, [_point(space, id)], with_vectors=True
                )
                for point in found:
                    embedding = cast(list[float], point.vector)
                    return replace(from_document(point.payload or {}), embedding=embedding)
        raise missing(id)

    async def search_similar(
        self,
        embedding: Sequence[float],
        params: SearchParams | None = None,
        *,
        space: str = DEFAULT_SPACE,
    ) -> list[Memory]:
        params = params or SearchParams()
        passes = metadata_test(params)
        with self._explained():
            dimensions, _ = await self._describe()
            (query,) = unit_rows([embedding], dimensions).tolist()
            if dimensions is None:
                return []
            # Qdrant's conditions differ from ours on metadata (on `contains`, and on missing
            # fields), so those are checked here, on as many of the nearest as it takes.
            asked = params.limit
            while True:
                reply = await self._client.query_points(
                    self._collection, query, query_filter=_scope(space, params), limit=asked
                )
                nearest = [
                    replace(from_document(point.payload or {}), relevance=relevance(point.score))
                    for point in reply.points
                ]
                admitted = [memory for memory in nearest if passes(memory.metadata)]
                if len(admitted) >= params.limit or len(nearest) < asked:
                    return admitted[: params.limit]
                asked *= 8

    async def delete_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> None:
        with self._explained():
            if await self._client.collection_exists(self._collection):
                await self._client.delete(self._collection, [_point(space, id)])

    async def ping(self) -> None:
        with self._explained():
            await self._client.collection_exists(self._collection)

    async def label(self) -> str | None:
        with self._explained():
            return (await self._describe())[1]

    async def reset(self, label: str, dimensions: int | None = None) -> None:
        with self._explained():
            await self._create(label, dimensions)

    async def close(self) -> None:
        await self._client.close()

    async def _describe(self) -> tuple[int | None, str | None]:
        """The size of the vectors, once one has been stored, and the label."""
        if not await self._client.collection_exists(self._collection):
            return None, None
        config = (await self._client.get_collection(self._collection)).config
        label = (config.metadata or {}).get(LABEL)
        if label is None:
            raise InvalidInput(
                f'The Qdrant collection "{self._collection}" was not made by wamp-py, or the '
                "server is older than 1.16. It was left as it is: name another in the URL."
            )
        vectors = config.params.vectors
        return vectors.size if isinstance(vectors, models.VectorParams) else None, label

    async def _create(self, label: str | None, dimensions: int | None) -> None:
        """A collection's vector size is fixed, so until that is known it holds just the label."""
        vectors: Any = {}
        if dimensions:
            vectors = models.VectorParams(size=dimensions, distance=models.Distance.COSINE)
        if await self._client.collection_exists(self._collection):
            await self._client.delete_collection(self._collection)
        await self._client.create_collection(
            self._collection, vectors, metadata={LABEL: label or ""}
        )
        if dimensions and not self._local:
            for field in ("space", "type"):
                await self._client.create_payload_index(
                    self._collection, field, models.PayloadSchemaType.KEYWORD
                )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except WampError:
            raise
        except Exception as error:  # the client's two modes raise errors with no other base
            cause = " ".join(str(error).split()) or type(error).__name__
            raise NotAvailable(
                f"Qdrant at {self._place} failed ({cause}). "
                "Check that it is running, and the URL and QDRANT_API_KEY."
            ) from error


def _point(space: str, id: str) -> str:
    """Qdrant takes only numbers and UUIDs as ids."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([space, id])))


def _scope(space: str, params: SearchParams) -> models.Filter:
    wanted = {"space": [space], "type": list(params.types)}
    return models.Filter(
        must=[
            models.FieldCondition(key=field, match=models.MatchAny(any=encodable(values)))
            for field, values in wanted.items()
            if values
        ]
    )
