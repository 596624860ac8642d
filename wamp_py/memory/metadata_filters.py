"""Conditions on an entry's metadata, as `{field, operator, value}`."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wamp_py.errors import InvalidInput

Metadata = Mapping[str, Any]

_MISSING = object()


def _kind(value: Any) -> type:
    return float if isinstance(value, int) and not isinstance(value, bool) else type(value)


def _equal(found: Any, wanted: Any) -> bool:
    return _kind(found) is _kind(wanted) and bool(found == wanted)


def _ordered(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda found, wanted: (
        _kind(found) is _kind(wanted) and _kind(found) in (float, str) and compare(found, wanted)
    )


def _contains(found: Any, wanted: Any) -> bool:
    if isinstance(found, str):
        return isinstance(wanted, str) and wanted in found
    return isinstance(found, list) and any(_equal(member, wanted) for member in found)


OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": _equal,
    "ne": lambda found, wanted: not _equal(found, wanted),
    "gt": _ordered(operator.gt),
    "lt": _ordered(operator.lt),
    "gte": _ordered(operator.ge),
    "lte": _ordered(operator.le),
    "contains": _contains,
}


def matcher(
    conditions: Sequence[Any], shown: Callable[[Metadata], Metadata] = lambda metadata: metadata
) -> Callable[[Metadata | None], bool]:
    """True where all hold. A field may be a dotted path; of a missing one only `ne` holds.

    Only equality sees more than is `shown`, or a caller could find a secret letter by letter.
    """
    for each in conditions:
        if not (
            isinstance(each, Mapping) and isinstance(each.get("field"), str) and "value" in each
        ):
            raise InvalidInput(
                "Each filter must be an object with a field, an operator and a value."
            )
        if not isinstance(each.get("operator"), str) or each["operator"] not in OPERATORS:
            raise InvalidInput(f"A filter's operator must be one of {', '.join(OPERATORS)}.")

    def holds(condition: Mapping[str, Any], metadata: Metadata) -> bool:
        name = condition["operator"]
        found = _lookup(metadata if name in ("eq", "ne") else shown(metadata), condition["field"])
        return OPERATORS[name](found, _read_like(found, condition["value"]))

    return lambda metadata: all(holds(each, metadata or {}) for each in conditions)


def _read_like(found: Any, wanted: Any) -> Any:
    """Models write "5" for 5, and "true" for true."""
    if isinstance(wanted, str) and isinstance(found, bool):
        return {"true": True, "false": False}.get(wanted, wanted)
    if isinstance(wanted, str) and _kind(found) is float:
        try:
            return float(wanted)
        except ValueError:
            return wanted
    return wanted


def _lookup(metadata: Metadata, field: str) -> Any:
    if field in metadata:
        return metadata[field]
    value: Any = metadata
    for name in field.split("."):
        value = value.get(name, _MISSING) if isinstance(value, Mapping) else _MISSING
    return value
