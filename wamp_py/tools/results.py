"""Keeps a result small enough for a model's context, and says so wherever it cuts."""

import json
from collections.abc import Sequence
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.memory.verbs.recall import Hit

Result = dict[str, Any]

LONG_ENTRY = 2000
EXCERPT = 1000
MAX_RESULT = 8000
PART = 8000
# Left for what `call_tool` and the handlers add around the entries: ok, space, cursor, more, count.
ENVELOPE = 400

_written = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def shown(value: Result, focus: int = 0, field: str = "text") -> Result:
    """With a long text cut to an excerpt that starts at `focus`."""
    text = value[field]
    if len(text) <= LONG_ENTRY:
        return value
    excerpt = {field: text[focus : focus + EXCERPT], "excerpt": True, "length": len(text)}
    return value | excerpt | ({"offset": focus} if focus else {})


def part(value: Result, offset: int | None, field: str = "text") -> tuple[Result, Result]:
    """One stretch of a text, and `next_offset` if more remains."""
    text, start = value[field], offset or 0
    if start >= len(text):
        raise InvalidInput(
            f"`offset` is past the end of the text, which has {len(text)} characters."
        )
    cut = {"excerpt": True, "length": len(text)} if start or len(text) > PART else {}
    rest = {"next_offset": start + PART} if start + PART < len(text) else {}
    return value | {field: text[start : start + PART]} | cut, rest


def fitted(name: str, values: Sequence[Result], beside: Result, room: int = MAX_RESULT) -> Result:
    """`beside`, and under `name` as many values as fit: at least one, and `more` if not all."""
    room -= ENVELOPE + size(beside)
    kept: list[Result] = []
    for value in values:
        room -= size(value) + 1
        if kept and room < 0:
            return {name: kept, **beside, "more": True}
        kept.append(value)
    return {name: kept, **beside}


def size(value: Any) -> int:
    """As JavaScript counts it, in UTF-16 units."""
    return len(_written(value).encode("utf-16-le", "surrogatepass")) // 2


def present(**members: Any) -> Result:
    """The members that have something to say."""
    return {name: value for name, value in members.items() if value}


def relevance(value: float) -> Result:
    return {"relevance": round(value, 3)}


def standing(hit: Hit) -> Result:
    doubts = present(possibly_outdated_by=hit.newer, missing_names=list(hit.missing_names))
    return relevance(hit.relevance) | doubts
