"""Check values from a request, and make canonical copies that the caller cannot alter."""

import binascii
from collections.abc import Callable
from typing import Any

from wamp_py.codex.errors import invalid, invalid_parameter, malformed, wrong_type
from wamp_py.codex.values import TYPES, Item, Value, numbers

MAX_DEPTH = 32
MAX_NAME_BYTES = 65_535

_SHORT_NAME = MAX_NAME_BYTES // 4  # characters that fit however they are encoded
_ONE_TYPE = "must contain exactly one of the supported datatypes"
_EMPTY_SET = {
    "SS": "An string set  may not be empty",
    "NS": "An number set  may not be empty",
    "BS": "Binary sets should not be empty",
}


def clean_item(item: object, *, packed: bool = False, depth: int = 1) -> Item:
    """`packed` admits the in-process vector type."""
    if not isinstance(item, dict):
        raise wrong_type(item, "Map")
    cleaned = {}
    for name, value in item.items():
        if not 0 < len(name) <= _SHORT_NAME:
            check_name(name)
        # Most values are strings, and an import writes them by the million.
        is_single = depth == 1 and type(value) is dict and len(value) == 1
        if is_single and type(text := value.get("S")) is str:
            cleaned[name] = {"S": text}
        else:
            cleaned[name] = clean_value(value, packed=packed, depth=depth)
    return cleaned


def check_name(name: str) -> None:
    if not name:
        raise invalid_parameter("Empty attribute name")
    if len(name.encode("utf-8", "surrogatepass")) > MAX_NAME_BYTES:
        raise invalid_parameter("Attribute name is too large, must be less than 65536 bytes")


def clean_value(value: object, *, packed: bool = False, depth: int = 1) -> Value:
    if depth > MAX_DEPTH:
        raise invalid(
            "Nesting Levels have exceeded supported limits: "
            "Attributes in the item have nested levels beyond supported limit"
        )
    # A vector is hundreds of numbers.
    if type(value) is dict and len(value) == 1 and type(number := value.get("N")) is str:
        return {"N": numbers.canonical(number)}
    kind, content = _only_member(value, packed, depth)
    if kind in _SCALARS:
        return {kind: _SCALARS[kind](content)}
    if kind == "M":
        return {"M": clean_item(content, depth=depth + 1)}
    if kind == "L":
        return {"L": [clean_value(element, depth=depth + 1) for element in _list(content)]}
    if kind == "V":
        return {"V": content}
    return {kind: _set(kind, _list(content))}


def _only_member(value: object, packed: bool, depth: int) -> tuple[str, Any]:
    if isinstance(value, dict) and len(value) == 1:
        ((kind, content),) = value.items()
        # An imported file's items also arrive in process, and must not pass for packed vectors.
        is_packed = packed and kind == "V" and hasattr(content, "dtype")
        if is_packed or (kind in TYPES and content is not None):
            return kind, content
    if not isinstance(value, dict | None):
        raise wrong_type(value, "AttributeValue")
    # As everywhere in a request, null and unknown members count as absent.
    present = [(kind, value[kind]) for kind in TYPES if value and value.get(kind) is not None]
    if not present:
        raise invalid(f"Supplied AttributeValue is empty, {_ONE_TYPE}")
    if len(present) > 1:
        for kind, content in present:  # a fault in one of them is reported first
            clean_value({kind: content}, depth=depth)
        raise invalid(f"Supplied AttributeValue has more than one datatypes set, {_ONE_TYPE}")
    return present[0]


def _string(content: object) -> str:
    if not isinstance(content, str):
        raise wrong_type(content, "String")
    return content


def _number(content: object) -> str:
    return numbers.canonical(_string(content))


def _binary(content: object) -> str:
    if not isinstance(content, str):
        raise malformed("only base-64-encoded strings are convertible to bytes")
    if len(content) % 4:
        raise malformed(
            f"Base64 encoded length is expected a multiple of 4 bytes but found: {len(content)}"
        )
    try:
        data = binascii.a2b_base64(content, strict_mode=True)
    except ValueError as error:
        raise malformed(f"Invalid Base64: {error}") from None
    return binascii.b2a_base64(data, newline=False).decode()


def _boolean(content: object) -> bool:
    if not isinstance(content, bool):
        raise wrong_type(content, "Boolean")
    return content


def _null(content: object) -> bool:
    if not _boolean(content):
        raise invalid_parameter("Null attribute value types must have the value of true")
    return True


def _list(content: object) -> list[object]:
    if not isinstance(content, list):
        raise wrong_type(content, "List")
    return content


def _set(kind: str, content: list[object]) -> list[Any]:
    if not content:
        raise invalid_parameter(_EMPTY_SET[kind])
    members = [_SCALARS[kind[0]](member) for member in content]
    if len(set(members)) < len(members):
        if kind == "NS":
            raise invalid("Input collection contains duplicates")
        of_type = "of type BS" if kind == "BS" else ""
        raise invalid_parameter(
            f"Input collection [{', '.join(members)}]{of_type} contains duplicates."
        )
    return members


_SCALARS: dict[str, Callable[[object], Any]] = {
    "S": _string,
    "N": _number,
    "B": _binary,
    "BOOL": _boolean,
    "NULL": _null,
}
