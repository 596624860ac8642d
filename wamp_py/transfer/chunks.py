"""How much goes into one transaction."""

from wamp_py.memory.imports.step import ROWS
from wamp_py.memory.values.records import Fields
from wamp_py.transfer.findings import Draft, Finding, Link, Saved

CHARACTERS = 48_000  # indexing their words holds the thread, and any recall that waits for it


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
                revisions = fields.get("revisions", ())
                rows = 2 + len(revisions)
                characters = _characters(fields) if len(revisions) < ROWS else CHARACTERS
            case _:
                return None
        chunk.findings, chunk._rows, chunk._characters = [finding], rows, characters
        return chunk

    @property
    def texts(self) -> list[str]:
        """Of its entries."""
        saved = (each.fields for each in self.findings if isinstance(each, Saved))
        drafts = [each.text for each in self.findings if isinstance(each, Draft)]
        return [fields["text"] for fields in saved] if self.kind == "entry" else drafts

    def absorb(self, other: "Chunk", most_rows: int) -> bool:
        """Add the other's findings, if they belong here and there is room."""
        rows, characters = self._rows + other._rows, self._characters + other._characters
        if (
            (self.kind, self.place) != (other.kind, other.place)
            or rows > most_rows
            or characters > CHARACTERS
        ):
            return False
        self.findings += other.findings
        self._rows, self._characters = rows, characters
        return True


def _characters(fields: Fields) -> int:
    texts = (value for value in fields.values() if not isinstance(value, int))
    return sum(len(each if isinstance(each, str) else repr(each)) for each in texts)
