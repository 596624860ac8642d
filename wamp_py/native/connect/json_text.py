"""Changes one value in a JSON text, and leaves its comments, spacing and the rest as they are."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/|\A\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")


Place = Sequence[str | int]  # the names and positions that lead to a value


class _Span(NamedTuple):
    start: int
    end: int
    named_at: int = 0  # where a member's name starts; for an element, `start`


def with_value(text: str, path: Place, value: Any) -> str:
    """Objects and lists on the way are made as needed. A position past a list's end appends.

    Raises ValueError where the text allows none.
    """
    plain = _strict(text)
    if not plain.strip():
        return with_value(text + ("\n{}\n" if text.strip("\ufeff") else "{}\n"), path, value)
    json.loads(plain)
    span = _whole(plain)
    for depth, name in enumerate(path):
        opening, kind = ("[", "a list") if isinstance(name, int) else ("{", "an object")
        if plain[span.start] != opening:
            holder = f'"{path[depth - 1]}"' if depth else "its content"
            raise ValueError(f"{holder} is not {kind}")
        members = _members(plain, span.start)
        if name not in members:
            for inner in reversed(path[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            member = _written(value, text, depth + 1)
            if isinstance(name, int) and members:
                end = members[len(members) - 1].end
                return f"{text[:end]},{_new_line(text, depth + 1)}{member}{text[end:]}"
            member = member if isinstance(name, int) else f"{json.dumps(name)}: {member}"
            return _with_member(text, span.start, member, depth + 1, is_only=not members)
        span = members[name]
    if json.loads(plain[span.start : span.end]) == value:
        return text
    return text[: span.start] + _written(value, text, len(path)) + text[span.end :]


def without_value(text: str, path: Place) -> str:
    """Also without the objects and lists that this leaves empty. The value must be there."""
    plain = _strict(text)
    span = _whole(plain)
    for name in path:
        members = _members(plain, span.start)
        span = members[name]
    if len(members) == 1 and len(path) > 1:
        return without_value(text, path[:-1])
    start = len(text[: span.named_at].rstrip())
    if text[start - 1] != plain[start - 1]:
        start = span.named_at  # a comment stands before it, and keeps its line end
    uncommented = _blanked(_COMMENT, text)
    after = len(uncommented) - len(uncommented[span.end :].lstrip())
    if uncommented[after] == ",":
        return text[:start] + text[span.end : after] + text[after + 1 :]
    before = len(plain[: span.named_at].rstrip()) - 1
    kept = text[:before] + text[before + 1 : start] if plain[before] == "," else text[:start]
    return kept + text[span.end :]


def value_at(text: str, path: Sequence[str] = ()) -> Any:
    """None if there is none. Raises ValueError if the text is not JSON."""
    value = json.loads(_strict(text).strip() or "{}")
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _whole(plain: str) -> _Span:
    return _Span(len(plain) - len(plain.lstrip()), len(plain.rstrip()))


def _strict(text: str) -> str:
    """With spaces for what editors allow and JSON does not, so that positions stay the same."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _members(plain: str, opening: int) -> dict[str | int, _Span]:
    """Of an object by name, or of a list by position."""

    def next_token(position: int) -> int:
        between = _BETWEEN.match(plain, position)
        return between.end() if between else position

    decode = json.JSONDecoder().raw_decode
    members: dict[str | int, _Span] = {}
    position = next_token(opening + 1)
    while plain[position] not in "]}":
        name, end = decode(plain, position) if plain[opening] == "{" else (len(members), position)
        start = next_token(end)
        members[name] = _Span(start, decode(plain, start)[1], position)
        position = next_token(members[name].end)
    return members


def _with_member(text: str, opening: int, member: str, depth: int, *, is_only: bool) -> str:
    """It goes first, where no other line needs a comma."""
    before, after = text[: opening + 1], text[opening + 1 :]
    closing = _new_line(text, depth - 1) if after.startswith(("}", "]")) else ""
    return before + _new_line(text, depth) + member + (closing if is_only else ",") + after


def _written(value: Any, text: str, depth: int) -> str:
    return json.dumps(value, indent=_indent(text)).replace("\n", _new_line(text, depth))


def _new_line(text: str, depth: int) -> str:
    return ("\r\n" if "\r\n" in text else "\n") + _indent(text) * depth


def _indent(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "
