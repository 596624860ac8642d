"""The properties at the top of a note: TOML, or the flat part of YAML that note apps write."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

from wamp_py.transfer.findings import CutShort

_LONGEST = 10_000  # characters; more than that is a YAML file, not a note's properties
_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$\n?", re.DOTALL | re.M)
_PROPERTY = re.compile(r"""["']?([^\s:#"'-][^:"']*)["']?:(?:\s+(.*))?""")
_INLINE_ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]+)""")


def split(note: str) -> tuple[dict[str, Any] | None, str]:
    """The properties, or None where there are none, and the rest of the note."""
    fenced = _FENCED.match(note)
    if fenced is None:
        if note.startswith("---\n") and len(note) < _LONGEST and _yaml(note[4:]):
            raise CutShort("its front matter is never closed")
        return None, note
    properties = _toml(fenced[2]) if fenced[1] == "+++" else _yaml(fenced[2])
    return properties, note if properties is None else note[fenced.end() :]


def _toml(source: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        plain = json.dumps(tomllib.loads(source), default=str)
        return dict(json.loads(plain, parse_constant=lambda _: None))
    return None


def _yaml(source: str) -> dict[str, Any] | None:
    """None if this is prose between two rules. Nested values are kept as their text."""
    properties: dict[str, list[str]] = {}
    lines: list[str] | None = None
    for line in map(str.rstrip, source.split("\n")):
        if found := _PROPERTY.fullmatch(line):
            lines = properties[found[1].strip()] = [found[2] or ""]
        elif not line or line.lstrip().startswith("#"):
            continue
        elif lines is not None and line[0] in " \t-]":
            lines.append(line.strip())
        else:
            return None
    return {name: _value(*lines) for name, lines in properties.items()}


def _value(first: str, *more: str) -> str | list[str]:
    if not first and more and all(line.startswith("-") for line in more):
        return [_scalar(line[1:]) for line in more]
    if first[:1] in ("|", ">"):
        return ("\n" if first[0] == "|" else " ").join(more)
    joined = " ".join((first, *more)).strip()
    if listed := re.fullmatch(r"\[(?!\[)(.*)\](?:\s+#.*)?", joined):
        return [_scalar(item) for item in _INLINE_ITEM.findall(listed[1])]
    return _scalar(joined)


def _scalar(written: str) -> str:
    text = written.strip()
    if quoted := re.fullmatch(r"""(["'])(.*)\1(?:\s+#.*)?""", text):
        return quoted[2].replace("''", "'") if quoted[1] == "'" else quoted[2].replace('\\"', '"')
    # To YAML "#a #b" is a comment too, but people mean tags.
    return re.sub(r"\s#\s.*", "", text)
