"""Equality of any two values, and the order of scalars."""

import binascii

from wamp_py.codex.values import SET_TYPES, Item, Value, numbers


def sort_key(value: Value) -> str:
    """A string that orders as a scalar does among its type. It is stored, so may never change.

    Python compares strings by code point, which is the order of their UTF-8 bytes.
    """
    if "S" in value:
        text: str = value["S"]
        return text
    if "N" in value:
        return numbers.sort_key(value["N"])
    return binascii.a2b_base64(value["B"]).hex()


def equal(left: Value, right: Value) -> bool:
    ((kind, content),) = left.items()
    if kind not in right:
        return False
    other = right[kind]
    if kind in SET_TYPES:
        return set(content) == set(other)
    if kind == "L":
        return len(content) == len(other) and all(map(equal, content, other))
    if kind == "M":
        return equal_items(content, other)
    if kind == "V":
        return bool(content.tobytes() == other.tobytes())
    return bool(content == other)


def equal_items(left: Item, right: Item) -> bool:
    return left.keys() == right.keys() and all(equal(left[name], right[name]) for name in left)
