"""How much goes into one transaction."""

from collections.abc import Awaitable, Callable

import numpy as np

from wamp_py.errors import InvalidInput
from wamp_py.memory.filters import Filter
from wamp_py.memory.view import View
from wamp_py.transfer.batches import ROWS
from wamp_py.transfer.findings import Draft, Finding, Link, Saved

CHARACTERS = 16_000  # indexing their words holds the thread, and any recall that waits for it


class Chunk:
    """Findings of one kind, for one space or table."""

    def __init__(self, kind: str = "", place: str = "") -> None:
        self.kind, self.place = kind, place
        self.findings: list[Finding] = []
        self._rows = self._characters = 0

    @classmethod
    def of(cls, finding: Finding, space: str) -> "Chunk | None":
        """None for a finding that stores nothing. `space` is for those that name none."""
        match finding:
            case Draft():
                chunk, rows, characters = cls("draft", space), 1, len(finding.text)
            case Link():
                chunk, rows, characters = cls("link", space), 2, 0
            case Saved(kind, fields):
                place = {"space": "id", "table": "name", "item": "table"}.get(kind, "space")
                chunk = cls(kind, fields[place])
                rows, characters = 2 + len(fields.get("revisions", ())), len(repr(fields))
            case _:
                return None
        chunk.findings, chunk._rows, chunk._characters = [finding], rows, characters
        return chunk

    def absorb(self, other: "Chunk") -> bool:
        """Add the other's findings, if they belong here and there is room."""
        rows, characters = self._rows + other._rows, self._characters + other._characters
        if (
            (self.kind, self.place) != (other.kind, other.place)
            or rows > ROWS
            or characters > CHARACTERS
        ):
            return False
        self.findings += other.findings
        self._rows, self._characters = rows, characters
        return True


async def ids_to_remove(view: View, where: Filter) -> list[str]:
    """Superseded entries first, so that none is revised because its successor went before it."""
    index = await view.index()
    rows = np.flatnonzero(index.admitted(view.call, where))
    return index.ids_of(rows[index.columns["superseded_at"][rows].argsort(kind="stable")])


async def in_portions(ids: list[str], remove: Callable[[list[str]], Awaitable[None]]) -> None:
    """Entries take their history and relations along, so only a refusal tells what is too many."""
    start, size = 0, ROWS
    while start < len(ids):
        try:
            await remove(ids[start : start + size])
        except InvalidInput:
            if size == 1:
                raise
            size //= 2
        else:
            start += size
