"""The ports in memory, behind `":memory:"` and `HashEmbedder`. They need no disk or download."""

import copy
import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from wamp_py.codex.store.port import Commit, Head
from wamp_py.errors import NotAvailable, StorageFull
from wamp_py.ports import Vector


class MemoryStorage:
    """Several engines may share one. Set `full` to refuse what does not free space."""

    def __init__(self) -> None:
        self.head: Head | None = None
        self.records: dict[int, bytes] = {}
        self.segments: dict[int, bytes] = {}
        self.full = False

    async def read(self, first: int, last: int) -> tuple[Head | None, list[tuple[int, bytes]]]:
        serials = range(first, min(last, self.head.sequence if self.head else 0) + 1)
        return self.head, [
            (serial, self.records[serial]) for serial in serials if serial in self.records
        ]

    async def segment(self, number: int) -> bytes | None:
        return self.segments.get(number)

    async def commit(self, commit: Commit) -> bool:
        if commit.expected != self.head:
            return False
        if self.full and not commit.frees_space:
            raise StorageFull("The store is full. Forget some entries to make room.")
        if commit.wipe:
            self.records, self.segments = {}, {}
        for serial in commit.delete:
            self.records.pop(serial, None)
        for number in commit.drop_segments:
            self.segments.pop(number, None)
        self.records.update(commit.put)
        self.segments.update(commit.put_segments)
        self.head = commit.head
        return True


class MemoryVault:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    async def get(self, key: str) -> Any:
        return copy.deepcopy(self.values.get(key))

    async def items(self, prefix: str) -> dict[str, Any]:
        return {key: await self.get(key) for key in sorted(self.values) if key.startswith(prefix)}

    async def set(self, key: str, value: Any) -> None:
        self.values[key] = copy.deepcopy(value)

    async def delete(self, key: str) -> None:
        self.values.pop(key, None)


class HashingModel:
    """Deterministic vectors: texts are close when they share words. Set `fault` to fail."""

    def __init__(self, dimensions: int = 384) -> None:
        self.dimensions = dimensions
        self.id = f"hashing-{dimensions}"
        self.fault: str | None = None

    async def unavailable(self) -> str | None:
        return self.fault

    async def embed(self, texts: Sequence[str]) -> Vector:
        if self.fault:
            raise NotAvailable(self.fault)
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.casefold()) or [""]:
                vector[zlib.crc32(word.encode()) % self.dimensions] += 1
            vector /= np.linalg.norm(vector)
        return vectors
