"""What memory needs of a codex, whether the engine in this process or DynamoDB itself."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from wamp_py.memory.filters import EVERYTHING, Filter
from wamp_py.ports import Vector

if TYPE_CHECKING:
    from wamp_py.memory.index import SpaceIndex
    from wamp_py.memory.view import View

T = TypeVar("T")


class Tables(Protocol):
    """DynamoDB requests. A vector attribute goes in, and comes out, as `{"V": float32 array}`."""

    keeps_site_tables: bool  # False on an outside account, where no other table is ours to make

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        """Run `work`, which makes the requests; it may be run again from its start."""

    async def call(
        self, target: str, body: dict[str, Any], receipt: tuple[str, Any] | None = None
    ) -> dict[str, Any]:
        """Raises DynamoError. A write commits the receipt, a request id and a note, with it."""

    def receipt(self, request: str) -> Any:
        """The note committed under a request id, or None."""

    def site_tables(self) -> list[str]:
        """The tables that a site keeps beside memory's; never those of an outside account."""

    def damaged(self) -> int:
        """How many stored records cannot be read."""


class Near(NamedTuple):
    """A search for the `wanted` entries nearest to a vector, of those that a filter admits."""

    vector: Vector
    wanted: int = 1
    where: Filter = EVERYTHING


class Catalog(Protocol):
    """Finds the entries that ranking and filters work on."""

    async def index(self, view: "View", space: str, near: Near | None = None) -> "SpaceIndex":
        """The whole space; or, given `near`, at least the entries which that search could find."""

    def known_spaces(self) -> list[str]:
        """Spaces seen to hold entries, which covers those that only a raw write has made."""

    def report_search(
        self, space: str, index: "SpaceIndex", vector: Vector, cosines: Vector, seconds: float
    ) -> None:
        """Told of each vector search made on an index, for the wire view."""
