"""The port through which every request to a table goes."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Tables(Protocol):
    """Answers DynamoDB requests: the engine in this process, or Amazon DynamoDB.

    A vector attribute goes in, and comes out, as `{"V": float32 array}`.
    """

    keeps_site_tables: bool  # False on an outside account, where no other table is ours to make
    most_actions: int | None  # in one transaction, if there is a limit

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

    def erased_at(self) -> int | None:
        """When the whole store was last erased, if it ever was."""
