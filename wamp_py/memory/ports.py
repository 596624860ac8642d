"""What memory needs from a platform: a codex, and perhaps an outside store of vectors."""

from collections.abc import Sequence
from typing import Protocol

from wamp_py.memory.store.schema import TABLES, VECTOR_ATTRIBUTE
from wamp_py.memory.store.tables import Tables
from wamp_py.ports import Vector

__all__ = ["TABLES", "VECTOR_ATTRIBUTE", "Tables", "VectorSearch"]


class VectorSearch(Protocol):
    """An outside store that holds a copy of the entries' vectors."""

    role: str  # its name in the outbox

    async def nearest(
        self, space: str, vector: Vector, count: int, types: Sequence[str]
    ) -> list[str] | None:
        """The ids of the nearest entries, or None if it cannot answer now."""
