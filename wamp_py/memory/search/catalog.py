"""Where the entries that ranking and criteria work on come from."""

from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.ports import Vector

if TYPE_CHECKING:
    from wamp_py.memory.search.index import SpaceIndex
    from wamp_py.memory.store.view import View

# Upkeep in a space: make vectors, or erase expired entries, old turns or its bin.
Work = Literal["vectors", "expiry", "turns", "bin"]


class VectorQuery(NamedTuple):
    """A search for the `wanted` entries nearest to a vector, of those that meet the criteria."""

    vector: Vector
    wanted: int = 1
    where: Criteria = CURRENT


class Catalog(Protocol):
    is_in_memory: bool  # so that looking through a whole space costs next to nothing

    async def index(self, view: "View", space: str, query: VectorQuery | None) -> "SpaceIndex":
        """The whole space; or, given a query, at least the entries which it could find."""

    def known_spaces(self) -> list[str]:
        """Spaces seen to hold entries, which covers those that only a raw write has made."""

    def spaces_with(self, work: Work, by: int) -> list[str] | None:
        """Those that have such work by that time, without reading them. None if it cannot tell."""

    def report_search(
        self, space: str, index: "SpaceIndex", vector: Vector, cosines: Vector, seconds: float
    ) -> None:
        """Told of each vector search made on an index, for the wire view."""
