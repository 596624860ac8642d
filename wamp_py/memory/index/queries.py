"""What a caller may say about the index that it needs."""

from typing import Literal, NamedTuple

from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.ports import Vector

# Upkeep in a space: make vectors, or erase expired entries, old turns or its bin.
Work = Literal["vectors", "expiry", "turns", "bin"]


class VectorQuery(NamedTuple):
    """A search for the `wanted` entries nearest to a vector, of those that meet the criteria."""

    vector: Vector
    wanted: int = 1
    where: Criteria = CURRENT
