"""What filters and ranking need to know of each entry, as one array per fact."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wamp_py.memory.limits import LATEST_MS
from wamp_py.memory.values.repeats import plain_text
from wamp_py.packing import Buffer
from wamp_py.ranking.arrays import Mask

NEVER = LATEST_MS + 1
_MOST_WAITING = 256  # rows

TYPES = {
    "serial": "<i4",
    "live": "?",
    "embedded": "?",  # by this engine's model
    "model": "<u4",  # a hash of the one that made its vector, so that a segment suits any engine
    "pinned": "?",
    "in_conflict": "?",
    "reviewed": "?",
    "traits": "u1",
    "created": "<i8",
    "expires": "<i8",
    "superseded_at": "<i8",
    "length": "<f4",  # in terms
    "position": "<u4",
    "speaker": "<u4",
    "on_centre": "<f4",  # the dot product with the space's centre; NaN until it is needed
    # Digests, 0 where the entry has none.
    **dict.fromkeys(
        ["text", "type", "session", "batch", "tab", "origin", "agent", "source"], "<i8"
    ),
}


def digest(text: str | None) -> int:
    if text is None:
        return 0
    found = hashlib.blake2s(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(found, "little", signed=True)


def text_digest(text: str) -> int:
    """What the column `text` holds, which is the same for texts that count as repeats."""
    return digest(plain_text(text))


class Columns:
    def __init__(self) -> None:
        self._arrays = {name: np.empty(0, kind) for name, kind in TYPES.items()}
        self._used = dict(self._arrays)  # views, without the room to grow
        self._waiting: list[dict[str, Any]] = []  # numpy takes many rows as quickly as one

    def __getitem__(self, name: str) -> NDArray[Any]:
        if self._waiting:
            self._take_waiting()
        return self._used[name]

    def append(self, row: dict[str, Any]) -> None:
        self._waiting.append(row)
        if len(self._waiting) >= _MOST_WAITING:
            self._take_waiting()

    def extend(self, buffers: Sequence[Buffer]) -> None:
        self._take_waiting()
        for (name, kind), buffer in zip(TYPES.items(), buffers, strict=True):
            self._grow(name, np.frombuffer(buffer, kind))

    def buffers(self) -> list[bytes]:
        return [self[name].tobytes() for name in TYPES]

    def keep(self, kept: Mask) -> None:
        self._arrays = {name: self[name][kept] for name in TYPES}
        self._used = dict(self._arrays)

    def _take_waiting(self) -> None:
        rows, self._waiting = self._waiting, []
        for name in TYPES if rows else ():
            self._grow(name, [row[name] for row in rows])

    def _grow(self, name: str, values: Sequence[Any] | NDArray[Any]) -> None:
        used = self._used[name]
        size = len(used) + len(values)
        if TYPES[name] == "<i8" and not len(self._arrays[name]):
            # Few entries have an expiry, a tab or an agent, and one value throughout takes no room.
            first = used[0] if len(used) else used.dtype.type(values[0])
            if np.equal(values, first).all():
                self._used[name] = np.broadcast_to(first, size)
                return
        if size > len(self._arrays[name]):
            self._arrays[name] = np.empty(size + size // 8 + 16, used.dtype)
            self._arrays[name][: len(used)] = used
        self._arrays[name][len(used) : size] = values
        self._used[name] = self._arrays[name][:size]
