"""Checks a record from a file or a page before anything is made of it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wamp_py.codex.errors import DynamoError
from wamp_py.codex.values.validation import clean_item
from wamp_py.errors import InvalidInput
from wamp_py.memory import limits
from wamp_py.memory.store.site_tables import only_extra
from wamp_py.memory.values.entry import BACKED_UP, LOCAL, STORED
from wamp_py.memory.values.mark import REACHES
from wamp_py.memory.values.records import Fields

# Takes a value and its name. Returns the value to use, or raises InvalidInput.
Check = Callable[[Any, str], Any]


def of_type(kind: type, described: str) -> Check:
    def check(value: Any, name: str) -> Any:
        if type(value) is not kind:
            raise InvalidInput(f"{name} must be {described}.")
        return value

    return check


string = of_type(str, "a string")
an_object = of_type(dict, "an object")
_whole = of_type(int, "a whole number")
_flag = of_type(bool, "true or false")


def item(value: Any, name: str) -> Any:
    try:
        return clean_item(value)
    except DynamoError:
        raise InvalidInput(f"{name} must be DynamoDB JSON.") from None


def record(checks: Mapping[str, Check], *required: str) -> Check:
    """Gives the fields that this release knows."""
    named = [(field, f'"{field}"', each) for field, each in checks.items()]

    def check(value: Any, name: str) -> Fields:
        given = an_object(value, name).get
        for field in required:
            if given(field) is None:
                raise InvalidInput(f'"{field}" is missing.')
        return {
            field: each(member, quoted)
            for field, quoted, each in named
            if (member := given(field)) is not None
        }

    return check


def _between(low: int, high: int) -> Check:
    def check(value: Any, name: str) -> Any:
        if not low <= _whole(value, name) <= high:
            raise InvalidInput(f"{name} is out of range.")
        return value

    return check


def _list_of(member: Check) -> Check:
    def check(value: Any, name: str) -> Any:
        if not isinstance(value, list | tuple):
            raise InvalidInput(f"{name} must be a list.")
        return [member(each, f"Each of {name}") for each in value]

    return check


def _map_of(member: Check) -> Check:
    def check(value: Any, name: str) -> Any:
        return {
            key: member(each, f"Each of {name}") for key, each in an_object(value, name).items()
        }

    return check


def _tuple_of(*members: Check) -> Check:
    def check(value: Any, name: str) -> Any:
        if not isinstance(value, list | tuple) or len(value) != len(members):
            raise InvalidInput(f"{name} must be a list of {len(members)} values.")
        return [member(each, name) for member, each in zip(members, value, strict=True)]

    return check


def _one_of(choices: Sequence[str]) -> Check:
    def check(value: Any, name: str) -> Any:
        if value not in choices:
            raise InvalidInput(f"{name} must be one of {', '.join(choices)}.")
        return value

    return check


def _id(value: Any, name: str) -> Any:
    if not 0 < len(string(value, name).encode("utf-8", "surrogatepass")) <= 1000:
        raise InvalidInput(f"{name} must have 1 to 1,000 bytes.")
    return value


def _wording(value: Any, name: str) -> Any:
    if not re.fullmatch(r"[0-9]{13,16}-[0-9a-f]{8}", string(value, name)):
        raise InvalidInput(f"{name} must name a wording.")
    return value


def _extra(value: Any, name: str) -> Any:
    """Attributes to which memory gives a meaning must not come in this way."""
    cleaned = item(value, name)
    if (extra := only_extra(cleaned)) is None:
        raise InvalidInput(f"{name} may not hold an entry's own attributes.")
    return extra


def _revision(value: Any, name: str) -> Any:
    """It has its text, or what an edit added to another revision's."""
    fields = _any_revision(value, name)
    if "text" not in fields and not ("added" in fields and "edit" in fields.get("clock", {})):
        raise InvalidInput('"text" is missing.')
    return fields


_time = _between(limits.EARLIEST_MS, limits.LATEST_MS)
_count = _between(0, 2**53)
_name = limits.check_name
_ref = _tuple_of(_name, _id)
_successor = _tuple_of(_ref, lambda value, name: value if value is None else _time(value, name))
_BY_KIND: dict[str, Check] = {
    "string": string,
    "number": _time,
    "strings": _list_of(string),
    "flag": _flag,
    "json": limits.check_metadata,
    "attributes": _extra,
}
_VERSION = {name: _BY_KIND[kind] for name, kind in BACKED_UP.items()} | {
    "text": lambda value, _: limits.check_text(value)
}
_MERGING = {"stamps": _map_of(_count), "generation": _count, "continues": _count}
_MERGING |= {"binned_by": string}
_LINEAGE = _MERGING | {
    "wording": _wording,
    **dict.fromkeys(("writer", "changed_by", "device"), string),
    **dict.fromkeys(("replaces", "rivals"), _list_of(_wording)),
    "changed": _list_of(string),
    "edit": _tuple_of(_name, _list_of(_tuple_of(_count, _count, _count)), _count),
}
ENTRY_CLOCK = record(
    _LINEAGE
    | {"home": _name, "homes": _map_of(_name), "successor": _successor, "repeated": _count}
    | dict.fromkeys(("holders", "expunged"), _list_of(_name))
)
_origins = _list_of(_tuple_of(_ref, _count))
_any_revision = record(
    _VERSION
    | {"added": string, "replaced": _time, "merged_from": _id}
    | {"clock": record(_LINEAGE | {"id": _name, "origins": _origins}, "id", "wording")},
    *("updated", "version", "replaced"),
)
_ABOUT = {"space": _name, "id": _id, "revisions": _list_of(_revision)}
_MARK_CLOCK = {
    "force": _one_of(REACHES),
    "generation": _count,
    "continues": _count,
    "holders": _list_of(_name),
    "repeated": _count,
    "reviewed": _list_of(string),
    "forgotten": _flag,
    "seen": _map_of(_count),
    "versions": _list_of(_time),
    "successor": _successor,
    "predecessors": _list_of(_ref),
}

local_fields = record({name: _BY_KIND[STORED[name]] for name in LOCAL})

KINDS: dict[str, Check] = {
    "space": record(
        {"id": _name, "name": _name, "clock": record({"stamp": _count, "generation": _count})}, "id"
    ),
    "entry": record(
        _ABOUT | _VERSION | {"clock": ENTRY_CLOCK},
        *("space", "id", "text", "created", "updated", "version"),
    ),
    "history": record(_ABOUT, "space", "id", "revisions"),
    "relation": record(
        {"space": _name, "source": _id, "target": _id, "type": _name, "created": _time}
        | {"properties": limits.check_metadata, "author": string}
        | {"clock": record(_MERGING | {"homes": _tuple_of(_name, _name)})},
        *("space", "source", "target", "type", "created"),
    ),
    "mark": record(
        {"of": _one_of(("entry", "relation", "space")), "space": _name, "id": string}
        | {"at": _count, "clock": record(_MARK_CLOCK)},
        *("of", "space", "id", "at"),
    ),
}


def checked(given: Any) -> Fields:
    """A record of one of these kinds, with the fields that this release knows."""
    kind = _one_of(list(KINDS))(an_object(given, "A record").get("kind"), '"kind"')
    return {"kind": kind, **KINDS[kind](given, "A record")}
