"""Reading a list of numbers as the float32 vector that an index holds."""

import numpy as np

from wamp_py.codex.values import Value, type_of
from wamp_py.ports import Vector


class NotAVector(Exception):
    """The message says what is wrong with it, in DynamoDB's words."""


def read_vector(value: Value, dimensions: int, name: str = "") -> Vector:
    ((kind, content),) = value.items()
    if kind not in ("L", "V"):
        raise NotAVector(
            f"Invalid type for parameter {name}, Expected: 32-bit floating point number list"
        )
    if len(content) != dimensions:
        raise NotAVector(
            f"Invalid size for parameter {name}, Expected: {dimensions}, Actual: {len(content)}"
        )
    if kind == "V":
        packed: Vector = content
        return packed
    for place, element in enumerate(content):
        if "N" not in element:
            raise NotAVector(
                f"Invalid type for parameter {name}[{place}], "
                f"Expected: 32-bit floating point number, Actual: {type_of(element)}."
            )
    with np.errstate(over="ignore"):
        vector = np.array([float(element["N"]) for element in content]).astype(np.float32)
    if len(overflowed := np.flatnonzero(np.isinf(vector))):
        raise NotAVector(
            f"Invalid value for parameter {name}[{overflowed[0]}], "
            "it is outside the range of a 32-bit floating point number."
        )
    return vector
