"""The codex that `db` names, and whether a model may be used on it."""

import os
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wamp_py.app.open_store import OpenStore
from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.memory.core import MemoryCore
from wamp_py.models import NAMED_MODELS
from wamp_py.native.paths import IN_MEMORY
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.native.vault import SqliteVault
from wamp_py.ports import Model, Vector
from wamp_py.testing import MemoryStorage, MemoryVault
from wamp_py.urls import is_url

if TYPE_CHECKING:
    from wamp_py.sync.ports import Platform


class AbsentModel(NamedTuple):
    """Stands for the model that made a store's vectors, for work that makes none."""

    id: str
    dimensions: int  # 0 if the store has neither a vector nor an index to tell by
    fault: str | None = None

    async def unavailable(self) -> str:
        return "This command runs without a model."

    async def embed(self, texts: Sequence[str]) -> Vector:
        raise NotAvailable(await self.unavailable())


def connect(db: str | os.PathLike[str], closing: AsyncExitStack) -> Callable[[Model], OpenStore]:
    """Opens a SQLite file, a DynamoDB client or storage in memory, for any model to be used on."""
    if is_url(db):
        from wamp_py.native.stores.dynamodb import DynamoTables

        tables = DynamoTables(str(db))
        closing.callback(tables.close)
        return lambda model: OpenStore(MemoryCore.outside(tables, model), None, MemoryVault())
    if db == IN_MEMORY:
        return lambda model: OpenStore.on(MemoryStorage(), MemoryVault(), model)
    file = SqliteStorage(db)
    closing.callback(file.close)

    def on_file(model: Model) -> OpenStore:
        store = OpenStore.on(file, SqliteVault(file), model)
        store.sync_platform = partial(_sync_platform, file.path)
        return store

    return on_file


def _sync_platform(db: Path) -> "Platform":
    from wamp_py.native.sync.platform import NativePlatform  # only a linked store needs the extra

    return NativePlatform(db)


def another_model(stored: Model, given: Model) -> InvalidInput:
    # The default model's id is a hash, which `--model` does not take.
    names = {model.id: name for name, model in NAMED_MODELS.items()}
    size = f" ({stored.dimensions} dimensions)" if stored.dimensions else ""
    return InvalidInput(
        f"This store's vectors were made by the model {names.get(stored.id, stored.id)}"
        f"{size}, not {names.get(given.id, given.id)} ({given.dimensions}). Open it with that "
        "model, or make them again with this one: --reembed, or reembed=True in Python."
    )
