"""Attribute values, kept in their wire form with numbers and binaries spelled canonically.

Values are shared between requests, stored items and replies, so nothing here changes one in place.
In process there is an eleventh type, `{"V": float32 array}`: a list of numbers, packed.
"""

from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
Value: TypeAlias = dict[str, Any]
Item: TypeAlias = dict[str, Value]

SCALAR_TYPES = ("S", "N", "B")
SET_TYPES = ("SS", "NS", "BS")
TYPES = (*SCALAR_TYPES, *SET_TYPES, "M", "L", "NULL", "BOOL")


def type_of(value: Value) -> str:
    return next(iter(value))
