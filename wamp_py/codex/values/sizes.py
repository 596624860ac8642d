"""Sizes in bytes as DynamoDB counts them, for its limits, pages and capacity."""

from wamp_py.codex.values import Item, Value, numbers

MAX_ITEM_BYTES = 400 * 1024
_CONTAINER_BYTES = 3


def text_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


def binary_size(encoded: str) -> int:
    return len(encoded) // 4 * 3 - encoded[-2:].count("=")


def item_size(item: Item | None) -> int:
    if not item:
        return 0
    # Names and strings are measured in one go, since a call for each is most of the cost.
    texts, total = list(item), 0
    for value in item.values():
        if "S" in value:
            texts.append(value["S"])
        else:
            total += value_size(value)
    return total + text_size("".join(texts))


def value_size(value: Value) -> int:
    ((kind, content),) = value.items()
    if kind in _SCALAR_SIZES:
        return _SCALAR_SIZES[kind](content)
    if kind in ("BOOL", "NULL"):
        return 1
    if kind == "L":
        return _CONTAINER_BYTES + len(content) + sum(map(value_size, content))
    if kind == "M":
        return _CONTAINER_BYTES + len(content) + item_size(content)
    if kind == "V":
        return 4 * len(content)
    return sum(map(_SCALAR_SIZES[kind[0]], content))


_SCALAR_SIZES = {"S": text_size, "N": numbers.size, "B": binary_size}
