"""Checks JSON from a page against the protocol's types.

Written out because no validation library has a wheel for Pyodide that starts quickly.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from wamp_py.errors import InvalidInput
from wamp_py.protocol.types import Bounds

T = TypeVar("T")

_KINDS: dict[type, str] = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "an object",
}


@dataclass(frozen=True)
class Shape:
    """A type hint with its annotations taken apart."""

    hint: Any
    bounds: Bounds
    note: str


def shape_of(hint: Any) -> Shape:
    extras: list[object] = []
    while get_origin(hint) in (Annotated, Required, NotRequired):
        hint, *more = get_args(hint)
        extras += more
    return Shape(
        hint,
        bounds=next((extra for extra in extras if isinstance(extra, Bounds)), Bounds()),
        note=" ".join(extra for extra in extras if isinstance(extra, str)),
    )


@cache
def members_of(record: type) -> Mapping[str, Shape]:
    hints = get_type_hints(record, include_extras=True)
    return {name: shape_of(hint) for name, hint in hints.items()}


def validate(value: object, expected: type[T], name: str) -> T:
    """A copy of `value` without null or unknown members. Raises InvalidInput, naming the path."""
    return cast(T, _check(value, shape_of(expected), name))


def _check(value: Any, shape: Shape, path: str) -> Any:
    hint = shape.hint
    if get_origin(hint) is Literal:
        if not isinstance(value, str) or value not in get_args(hint):
            raise InvalidInput(f"{path} must be one of: {', '.join(get_args(hint))}.")
        return value

    kind = dict if is_typeddict(hint) else get_origin(hint) or hint
    if not _is_a(value, kind):
        raise InvalidInput(f"{path} must be {_KINDS[kind]}.")
    _check_bounds(value, shape.bounds, path)

    if is_typeddict(hint):
        return _check_record(value, hint, path)
    if kind is list:
        item = shape_of(get_args(hint)[0])
        return [_check(each, item, f"{path}[{index}]") for index, each in enumerate(value)]
    return int(value) if kind is int else value


def _is_a(value: object, kind: type) -> bool:
    if kind not in (int, float):
        return isinstance(value, kind)
    if isinstance(value, float):
        return math.isfinite(value) and (kind is float or value.is_integer())
    return isinstance(value, int) and not isinstance(value, bool)


def _check_bounds(value: Any, bounds: Bounds, path: str) -> None:
    size, unit = value, ""
    if isinstance(value, str | list):
        size, unit = len(value), " characters" if isinstance(value, str) else " items"
    if bounds.least is not None and size < bounds.least:
        fault = "must not be empty" if unit else f"must be at least {bounds.least:,}"
        raise InvalidInput(f"{path} {fault}.")
    if bounds.most is not None and size > bounds.most:
        raise InvalidInput(f"{path} is past the limit of {bounds.most:,}{unit}.")


def _check_record(value: dict[str, Any], record: Any, path: str) -> dict[str, Any]:
    checked = {}
    for name, shape in members_of(record).items():
        if value.get(name) is not None:
            checked[name] = _check(value[name], shape, f"{path}.{name}")
        elif name in record.__required_keys__:
            raise InvalidInput(f"{path}.{name} is required.")
    return checked
