"""An entry as registers: the parts that change alone, each under a stamp of its own.

A stamp only orders the changes to one register. It is never a date, and no other register's stamp
follows from it, so a wrong clock neither wins for long nor spreads.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from wamp_py.memory.values.entry import STAMPED, STORED, Entry

TEXT = "text"  # its stamp is part of the wording
TAG = "tag:"
# Where an entry is. Changing these makes no new version of it.
SPACE, BINNED = PLACEMENT = "space", "binned_by"
# Holds no value. It is stamped by a version that changes nothing else, so that this one is newer.
TOUCHED = "touched"

_FIELDS = (*STAMPED, "successor")
FLAGS = [name for name in STAMPED if STORED[name] == "flag"]

canonical = json.JSONEncoder(sort_keys=True, check_circular=False, separators=(",", ":")).encode


def next_stamp(last: int, now: int) -> int:
    return max(now, last + 1)


def restamped(stamps: Mapping[str, int], names: Iterable[str], now: int) -> dict[str, int]:
    return {**stamps, **{name: next_stamp(stamps.get(name, 0), now) for name in names}}


def content_of(entry: Entry) -> dict[str, Any]:
    """The registers that hold something, without the text and the placement."""
    values = {
        name: value
        for name in _FIELDS
        if (value := getattr(entry, name)) is not None and value is not False
    }
    return values | {TAG + tag.casefold(): tag for tag in entry.tags}


def differences(one: Entry, other: Entry) -> list[str]:
    """The names of the registers in which their content differs."""
    ours, theirs = content_of(one), content_of(other)
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def fields_from(values: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `content_of`, with the tags in the order given."""
    tags = tuple(value for name, value in values.items() if name.startswith(TAG) and value)
    fields = {name: values.get(name) for name in _FIELDS}
    return fields | {name: bool(fields[name]) for name in FLAGS} | {"tags": tags}


def subject(register: str) -> str:
    """A register's name without anyone's text in it."""
    return "tags" if register.startswith(TAG) else register


def precedence(stamp: int, value: Any) -> tuple[int, str]:
    """Of two values of a register, the one for which this is greater wins."""
    return stamp, "" if value is None else canonical(value)
