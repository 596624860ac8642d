"""A tool's parameters: each gives its JSON Schema and reads what a model sends.

Models type loosely, so "5" is 5, a JSON string or comma list is an array, and "null" is absent.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.memory.clock import DayEdge
from wamp_py.memory.limits import MAX_RESULTS, check_time
from wamp_py.packing import parsed

MOST_IGNORED = 5
_NOTHING = ("null", "None", "undefined")  # as JSON, Python and JavaScript print it


class Kind(NamedTuple):
    schema: dict[str, Any]
    expected: str  # completes "... must be"
    read: Callable[[Any], Any]  # raises ValueError


class Parameter(NamedTuple):
    kind: Kind
    description: str
    required: bool = False
    default: Any = None

    def schema(self) -> dict[str, Any]:
        default = {} if self.default is None else {"default": self.default}
        return {**self.kind.schema, "description": self.description, **default}


def read_arguments(
    parameters: Mapping[str, Parameter], given: Any, of_any_tool: Collection[str] = ()
) -> tuple[dict[str, Any], list[str]]:
    """Every parameter's value, None where it is absent, and the names that were passed over.

    Raises InvalidInput.
    """
    try:
        given = {} if given in (None, "") else _object(given)
    except ValueError:
        raise InvalidInput("The arguments must be a JSON object.") from None
    unknown = [
        str(name)[:40]
        for name, value in given.items()
        if name not in parameters and value is not None
    ]
    # A client may add arguments of its own, which the model cannot leave out. But passing over
    # one that was meant for us would lose what it held, or widen a search.
    for name in unknown:
        if name in of_any_tool or _is_misspelt(name, parameters.keys() - given.keys()):
            raise InvalidInput(f"There is no argument {name!r}. Use {', '.join(parameters)}.")
    arguments = {}
    for name, parameter in parameters.items():
        value = given.get(name)
        if _is_absent(value, parameter):
            if parameter.required:
                raise InvalidInput(f"`{name}` is missing. It must be {parameter.kind.expected}.")
            arguments[name] = parameter.default
            continue
        try:
            arguments[name] = parameter.kind.read(value)
        except (ValueError, OverflowError):
            raise InvalidInput(f"`{name}` must be {parameter.kind.expected}.") from None
    return arguments, unknown[:MOST_IGNORED]


def _is_misspelt(name: str, names: Collection[str]) -> bool:
    from difflib import get_close_matches  # few calls need it

    by_lower_case = [each.lower() for each in names]
    return bool(get_close_matches(name.lower(), by_lower_case, cutoff=0.75))


def _is_absent(value: Any, parameter: Parameter) -> bool:
    if value is None or (value == "" and parameter.kind is not TEXT):
        return True
    alone = _parsed(value) if parameter.kind.schema["type"] == "array" else value
    alone = alone[0] if isinstance(alone, list) and len(alone) == 1 else alone
    return not parameter.required and (alone is None or alone in _NOTHING)


def _parsed(value: Any) -> Any:
    return parsed(value, value) if isinstance(value, str) else value


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError
    return value


def _number(value: Any) -> float:
    number = _parsed(value)
    if isinstance(number, bool) or not isinstance(number, int | float) or not math.isfinite(number):
        raise ValueError
    return number


def _at_least(least: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if (number := _number(value)) < least or number != int(number):
            raise ValueError
        return int(number)

    return read


def _boolean(value: Any) -> bool:
    truth = _parsed(value.lower() if isinstance(value, str) else value)
    if truth not in (True, False):
        raise ValueError
    return bool(truth)


def _strings(value: Any) -> list[str]:
    members = _parsed(value)
    if isinstance(value, str) and not isinstance(members, list):
        members = value.split(",")
    if not isinstance(members, list) or not all(type(each) in (str, int) for each in members):
        raise ValueError
    return [text for each in members if (text := str(each).strip())]


def _object(value: Any) -> dict[str, Any]:
    members = _parsed(value)
    if not isinstance(members, dict):
        raise ValueError
    return members


def _objects(value: Any) -> list[dict[str, Any]]:
    members = _parsed(value)
    return [_object(each) for each in (members if isinstance(members, list) else [members])]


def _start(value: Any) -> int:
    """A date or time with no zone is in UTC."""
    text = value.strip() if isinstance(value, str) else ""
    if _is_days(value):
        text = f"{text}-01-01"[: len("2026-01-01")]
    elif not text or re.fullmatch(r"-?\d+(\.\d+)?", text):
        return check_time(_number(value), "A date")
    moment = datetime.fromisoformat(text)
    since_epoch = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)
    return check_time(since_epoch // timedelta(milliseconds=1), "A date")


def _is_days(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", value.strip()))


def _in_persons_zone(read: Callable[[Any], int]) -> Callable[[Any], int]:
    return lambda value: DayEdge(read(value)) if _is_days(value) else read(value)


def _end(value: Any) -> int:
    """A bare year, month or day lasts until it is over."""
    if _is_days(value):
        year, *rest = map(int, value.split("-"))
        if len(rest) == 2:
            return _start(value) + 24 * 3600 * 1000 - 1
        _start(value)
        year, month = divmod(12 * year + (rest[0] if rest else 12), 12)
        return _start(f"{year:04d}-{month + 1:02d}") - 1
    return _start(value)


def _time_range(value: Any) -> dict[str, int]:
    given, readers = _object(value), {"start": _start, "end": _end}
    return {
        name: read(given[name]) for name, read in readers.items() if given.get(name) is not None
    }


def one_of(*choices: str) -> Kind:
    def read(value: Any) -> str:
        if (choice := _string(value).strip().lower()) not in choices:
            raise ValueError
        return choice

    return Kind({"type": "string", "enum": list(choices)}, f"one of {', '.join(choices)}", read)


def objects(schema: dict[str, Any]) -> Kind:
    return Kind({"type": "array", "items": schema}, "a list of objects", _objects)


_A_DATE = "an ISO date such as 2026-03-14, or epoch milliseconds"

TEXT = Kind({"type": "string"}, "a string", _string)
NAME = Kind({"type": "string"}, "a string", _string)  # unlike TEXT, an empty one is absent
BOOLEAN = Kind({"type": "boolean"}, "true or false", _boolean)
POSITIVE = Kind({"type": "integer"}, "a whole number, 1 or more", _at_least(1))
NATURAL = Kind({"type": "integer"}, "a whole number, 0 or more", _at_least(0))
LIMIT = POSITIVE._replace(read=lambda value: min(POSITIVE.read(value), MAX_RESULTS))
STRINGS = Kind({"type": "array", "items": {"type": "string"}}, "a list of strings", _strings)
OBJECT = Kind({"type": "object"}, "an object", _object)
DATE = Kind({"type": "string"}, _A_DATE, _start)
START = DATE._replace(read=_in_persons_zone(_start))
END = DATE._replace(read=_in_persons_zone(_end))
TIME_RANGE = Kind(
    {"type": "object", "properties": {"start": {"type": "number"}, "end": {"type": "number"}}},
    f"an object whose start and end are each {_A_DATE}",
    _time_range,
)
