"""The latest requests to the engine, for people to look at. It is never stored."""

import time
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from wamp_py.packing import to_json

KEPT_CALLS = 200
KEPT_ELEMENTS = 25
KEPT_CHARACTERS = 2000
MAX_DEPTH = 40

_is_recorded = ContextVar("is_recorded", default=True)


@contextmanager
def unrecorded() -> Iterator[None]:
    """For a task that reads ahead, whose requests would bury those that somebody made."""
    before = _is_recorded.set(False)
    try:
        yield
    finally:
        _is_recorded.reset(before)


class WireLog:
    def __init__(self) -> None:
        self._calls: deque[dict[str, Any]] = deque(maxlen=KEPT_CALLS)
        self._count = 0

    def record(self, target: str, request: Any, status: int, reply: Any, seconds: float) -> None:
        """The reply may be a function that makes it, since few calls are ever looked at."""
        if not _is_recorded.get():
            return
        self._count += 1
        self._calls.append(
            {
                "number": self._count,
                "at": int(time.time() * 1000),
                "target": target,
                "request": _shortened(request),
                "status": status,
                "reply": _shortened(reply),
                "ms": round(seconds * 1000, 2),
            }
        )

    def calls(self, after: int = 0) -> list[dict[str, Any]]:
        """Those numbered above `after`, oldest first, with vectors and long values folded."""
        return [_folded(call) for call in self._calls if call["number"] > after]

    def scrub(self, ids: Collection[str]) -> None:
        """Drop every call that could hold the text of these entries."""
        if len(ids) > KEPT_ELEMENTS:
            self.clear()
            return
        needles = [to_json(entry_id)[1:-1] for entry_id in ids]

        def is_clean(call: dict[str, Any]) -> bool:
            # A projection can return an entry's text without its id.
            written = to_json(_folded(call))
            return not any(needle in written for needle in [*needles, b"ProjectionExpression"])

        self._calls = deque(filter(is_clean, self._calls), maxlen=KEPT_CALLS)

    def clear(self) -> None:
        self._calls.clear()


def _shortened(body: Any) -> Any:
    """Cheap enough for every call; it keeps a large transaction from staying in memory."""
    if not isinstance(body, dict):
        return body
    return {name: _cut(value) if isinstance(value, list) else value for name, value in body.items()}


def _cut(values: list[Any]) -> Any:
    if len(values) <= KEPT_ELEMENTS + 1:
        return values
    if all(isinstance(value, dict) and "N" in value for value in values):
        return f"[vector of {len(values)}]"
    return [*values[:KEPT_ELEMENTS], f"[{len(values) - KEPT_ELEMENTS} more]"]


def _folded(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        return "[nested too deeply]"
    if callable(value):
        value = value()
    if isinstance(value, dict):
        return {name: _folded(member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        cut = _cut(value)
        return cut if isinstance(cut, str) else [_folded(member, depth + 1) for member in cut]
    if isinstance(value, str) and len(value) > KEPT_CHARACTERS:
        return f"{value[:KEPT_CHARACTERS]}[{len(value) - KEPT_CHARACTERS} more characters]"
    return f"[vector of {len(value)}]" if hasattr(value, "dtype") else value
