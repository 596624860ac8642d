"""The codex that `db` names, and whether a model may be used on it."""

import os
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from wamp_py.codex.engine import Codex
from wamp_py.codex.errors import DynamoError
from wamp_py.codex.store.port import Storage
from wamp_py.errors import InvalidInput, NotAvailable, WampError
from wamp_py.memory import schema
from wamp_py.memory.call import Call
from wamp_py.memory.local import Indexes, LocalCatalog, LocalTables
from wamp_py.memory.ports import Catalog, Tables
from wamp_py.memory.view import View
from wamp_py.native.backend.catalogs import DynamoCatalog
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.native.stores.urls import is_url
from wamp_py.ports import Model, Vector
from wamp_py.testing import MemoryStorage

IN_MEMORY = ":memory:"


class AbsentModel(NamedTuple):
    """Stands for the model that made a store's vectors, for work that makes none."""

    id: str
    dimensions: int
    fault: str | None = None

    async def unavailable(self) -> str:
        return "This command runs without a model."

    async def embed(self, texts: Sequence[str]) -> Vector:
        raise NotAvailable(await self.unavailable())


class Place:
    """An open SQLite file, DynamoDB client or in-memory storage."""

    def __init__(self, db: str | os.PathLike[str], closing: AsyncExitStack) -> None:
        self._dynamodb: Tables | None = None
        self._codex: Codex | None = None
        self._storage: Storage = MemoryStorage()
        if is_url(db):
            from wamp_py.native.stores.dynamodb import DynamoTables

            self._dynamodb = tables = DynamoTables(str(db))
            closing.callback(tables.close)
        elif db != IN_MEMORY:
            self._storage = file = SqliteStorage(db)
            closing.callback(file.close)

    def ports(self, model: Model) -> tuple[Tables, Catalog]:
        if self._dynamodb:
            return self._dynamodb, DynamoCatalog(model)
        indexes = Indexes(model)
        codex = self._codex = Codex(self._storage, indexes)
        return LocalTables(codex), LocalCatalog(codex, indexes)

    async def pack(self) -> None:
        """Refresh the caches that make the next opening quick. A read-only file does without."""
        if self._codex:
            with suppress(WampError):
                await self._codex.database.pack()


async def stored_model(tables: Tables, catalog: Catalog) -> AbsentModel | None:
    """Which model the store has, if it is a memory yet. Nothing is written."""

    async def read() -> AbsentModel | None:
        id = await View(tables, catalog, Call()).setting("model")
        described = (await tables.call("DescribeTable", {"TableName": schema.ENTRIES}))["Table"]
        for index in described.get("VectorIndexes", []):
            if id and index["IndexName"] == schema.VECTOR_INDEX:
                return AbsentModel(id, index["Dimensions"])
        return None

    try:
        return await tables.run(read)
    except DynamoError as error:
        if error.type == "ResourceNotFoundException":
            return None
        raise NotAvailable(f"The codex refused the request: {error}") from error


def another_model(stored: Model, given: Model) -> InvalidInput:
    return InvalidInput(
        f"This store's vectors were made by the model {stored.id} "
        f"({stored.dimensions} dimensions), not {given.id} ({given.dimensions}). Open it with that "
        "model, or make them again with this one: --reembed, or reembed=True in Python."
    )
