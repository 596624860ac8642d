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
        self.size = 0
        self._arrays = {name: np.empty(0, kind) for name, kind in TYPES.items()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name][: self.size]

    def append(self, row: dict[str, Any]) -> None:
        self._make_room(1)
        for name, value in row.items():
            self._arrays[name][self.size] = value
        self.size += 1

    def extend(self, buffers: Sequence[Buffer], count: int) -> None:
        self._make_room(count)
        for (name, kind), buffer in zip(TYPES.items(), buffers, strict=True):
            self._arrays[name][self.size : self.size + count] = np.frombuffer(buffer, kind)
        self.size += count

    def buffers(self) -> list[bytes]:
        return [self[name].tobytes() for name in TYPES]

    def keep(self, kept: Mask) -> None:
        self._arrays = {name: self[name][kept] for name in TYPES}
        self.size = len(self._arrays["serial"])

    def _make_room(self, count: int) -> None:
        if self.size + count > len(self._arrays["serial"]):
            capacity = (self.size + count) * 5 // 4 + 16
            for name, kind in TYPES.items():
                grown = np.empty(capacity, kind)
                grown[: self.size] = self[name]
                self._arrays[name] = grown
