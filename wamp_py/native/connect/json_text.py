"""Sets one value in a JSON text, and leaves its comments, spacing and other values as they are."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/|\A\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")


class _Span(NamedTuple):
    start: int
    end: int


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """Objects on the way are made as needed. Raises ValueError where the text allows none."""
    plain = _strict(text)
    if not plain.strip():
        return with_value(text + ("\n{}\n" if text.strip("\ufeff") else "{}\n"), path, value)
    json.loads(plain)
    span = _Span(len(plain) - len(plain.lstrip()), len(plain.rstrip()))
    for depth, name in enumerate(path):
        if plain[span.start] != "{":
            holder = f'"{path[depth - 1]}"' if depth else "its content"
            raise ValueError(f"{holder} is not an object")
        members = _members(plain, span.start)
        if name not in members:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            member = f"{json.dumps(name)}: {_written(value, text, depth + 1)}"
            return _with_member(text, span.start, member, depth + 1, is_only=not members)
        span = members[name]
    if json.loads(plain[span.start : span.end]) == value:
        return text
    return text[: span.start] + _written(value, text, len(path)) + text[span.end :]


def value_at(text: str, path: Sequence[str]) -> Any:
    """None if there is none. Raises ValueError if the text is not JSON."""
    value = json.loads(_strict(text).strip() or "{}")
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _strict(text: str) -> str:
    """With spaces for what editors allow and JSON does not, so that positions stay the same."""
    for pattern in (_COMMENT, _TRAILING_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    return text


def _members(plain: str, opening: int) -> dict[str, _Span]:
    def next_token(position: int) -> int:
        between = _BETWEEN.match(plain, position)
        return between.end() if between else position

    decode = json.JSONDecoder().raw_decode
    members = {}
    position = next_token(opening + 1)
    while plain[position] != "}":
        name, position = decode(plain, position)
        start = next_token(position)
        members[name] = _Span(start, decode(plain, start)[1])
        position = next_token(members[name].end)
    return members


def _with_member(text: str, opening: int, member: str, depth: int, *, is_only: bool) -> str:
    """It goes first, where no other line needs a comma."""
    before, after = text[: opening + 1], text[opening + 1 :]
    closing = _new_line(text, depth - 1) if after.startswith("}") else ""
    return before + _new_line(text, depth) + member + (closing if is_only else ",") + after


def _written(value: Any, text: str, depth: int) -> str:
    return json.dumps(value, indent=_indent(text)).replace("\n", _new_line(text, depth))


def _new_line(text: str, depth: int) -> str:
    return ("\r\n" if "\r\n" in text else "\n") + _indent(text) * depth


def _indent(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "
