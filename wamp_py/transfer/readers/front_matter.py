"""The properties at the top of a note, in YAML or TOML."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

_LONGEST = 100_000  # characters; more than that is a YAML file, not a note's properties
_MOST_ALIASES = 12  # each can double what it stands for
_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$\n?", re.DOTALL | re.M)
_PROPERTY = re.compile(
    r"""^["']?([^\s:#"'-][^:"'\n]*)["']?:(?=\s)(.*\n(?:[\s#\]}-].*\n|\n)*)""", re.M
)
# To YAML "tags: #a #b" ends in a comment, but people mean tags.
_HASHTAGS = re.compile(r"""^([\w -]+:[ \t]+|[ \t]*-[ \t]+(?=#))((?:[^\s"'\[{|>].* )?#\w.*)""", re.M)


def split(note: str) -> tuple[dict[str, Any] | None, str]:
    """The properties, or None where there are none, and the rest of the note."""
    fenced = _FENCED.match(note)
    if fenced is None or len(fenced[2]) > _LONGEST:
        return None, note
    properties = _toml(fenced[2]) if fenced[1] == "+++" else _yaml(fenced[2])
    return properties, note if properties is None else note[fenced.end() :]


def is_unclosed(note: str) -> bool:
    """Whether the note starts with properties that no second line of dashes ends."""
    return (
        note.startswith("---\n")
        and not _FENCED.match(note)
        and bool(_PROPERTY.match(f"{note[4:]}\n"))
    )


def is_unreadable(note: str) -> bool:
    """Whether what stands between the two lines of dashes only starts as properties do."""
    fenced = _FENCED.match(note)
    return bool(fenced and _PROPERTY.match(fenced[2])) and split(note)[0] is None


def is_cut_short(note: str) -> bool:
    """Whether the note ends in the middle of its properties."""
    return is_unclosed(note) and _is_all_properties(f"{note[4:]}\n")


def _toml(source: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        plain = json.dumps(tomllib.loads(source), default=str)
        return dict(json.loads(plain, parse_constant=lambda _: None))
    return None


def _yaml(source: str) -> dict[str, Any] | None:
    """None if this is prose between two rules."""
    if (properties := _parsed(source)) is not None or not _is_all_properties(source):
        return properties
    # People and templates write what YAML refuses, such as "title: Rome: a guide".
    properties = {}
    for found in _PROPERTY.finditer(source):
        properties |= _parsed(found[0].expandtabs(2)) or {found[1]: " ".join(found[2].split())}
    return properties


def _is_all_properties(source: str) -> bool:
    return not re.search(r"^\s*[^\s#]", _PROPERTY.sub("", source), re.MULTILINE)


def _parsed(source: str) -> dict[str, Any] | None:
    import yaml  # only now, since few files need it

    quoted = _HASHTAGS.sub(
        lambda found: found[1] + json.dumps(found[2], ensure_ascii=False), source
    )
    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
        tokens = yaml.scan(quoted) if "&" in quoted else ()
        if sum(isinstance(token, yaml.AliasToken) for token in tokens) <= _MOST_ALIASES:
            # This loader makes no objects, and leaves "no", 0451 and dates as they are written.
            properties = yaml.load(quoted, yaml.BaseLoader)
            if isinstance(properties, dict):
                return {
                    name: "" if value in ("null", "~") else value
                    for name, value in properties.items()
                }
    return None
