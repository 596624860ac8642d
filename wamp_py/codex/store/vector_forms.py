"""A vector attribute's three forms.

On the wire it is a list of numbers. In process it is `{"V": float32 array}`. In a row's JSON it is
`{"V": [dimensions, spelling]}`, and the numbers sit packed in a column.
"""

from collections.abc import Collection
from decimal import Decimal
from typing import Any

import numpy as np

from wamp_py.codex.store.records import Item
from wamp_py.ports import Vector

# The two ways in which programs print a float32: as itself, or after widening it to a double.
SINGLE, DOUBLE = "single", "double"


def spell(vector: Vector, spelling: str = SINGLE) -> list[str]:
    """The numbers as DynamoDB returns them: no exponent, no trailing zero."""
    texts = vector.astype(str).tolist() if spelling == SINGLE else map(repr, vector.tolist())
    return [_plain(text) for text in texts]


def to_wire(vector: Vector, spelling: str = SINGLE) -> dict[str, Any]:
    return {"L": [{"N": number} for number in spell(vector, spelling)]}


def split(item: Item, attributes: Collection[str]) -> tuple[Item, dict[str, Vector]]:
    """Take the vectors out of an item. Numbers that float32 cannot give back also stay in it."""
    rest, vectors = dict(item), {}
    for name, value in item.items():
        if "V" in value:
            vectors[name] = value["V"]
            rest[name] = {"V": [len(value["V"]), SINGLE]}
        elif name in attributes and value.get("L") and all("N" in part for part in value["L"]):
            written = [part["N"] for part in value["L"]]
            exact = np.array(list(map(float, written)))
            with np.errstate(over="ignore"):
                vectors[name] = vector = exact.astype(np.float32)
            for spelling in (DOUBLE, SINGLE) if (vector == exact).all() else (SINGLE,):
                if spell(vector, spelling) == written:
                    rest[name] = {"V": [len(vector), spelling]}
                    break
    return rest, vectors


def _plain(text: str) -> str:
    if "e" in text:
        return format(Decimal(text), "f")
    return "0" if text == "-0.0" else text.removesuffix(".0")
