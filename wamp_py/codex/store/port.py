"""The storage port: numbered records, disposable segments, and one conditional commit."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol


class Head(NamedTuple):
    """Where a store stands."""

    format: int
    id: str  # made anew when the store is wiped, so that engines know to start over
    sequence: int  # the number of the newest record


@dataclass
class Commit:
    """Applied whole or not at all, and only while the stored head equals `expected`."""

    expected: Head | None
    head: Head
    put: dict[int, bytes] = field(default_factory=dict)
    delete: list[int] = field(default_factory=list)
    put_segments: dict[int, bytes] = field(default_factory=dict)
    drop_segments: list[int] = field(default_factory=list)
    wipe: bool = False  # first remove every record and segment
    frees_space: bool = False  # a removal, which has to go through even at the quota


class Storage(Protocol):
    """Opaque bytes under integer keys. Raises StorageFull or NotAvailable."""

    async def read(self, first: int, last: int) -> tuple[Head | None, list[tuple[int, bytes]]]:
        """The head and the records numbered `first` to `last`, in order, in one transaction.

        A stored value that is not bytes comes back empty, so that it counts as damaged.
        """

    async def segment(self, number: int) -> bytes | bytearray | None: ...

    async def commit(self, commit: Commit) -> bool:
        """True once it is durable; False, with nothing written, if the head has moved."""
