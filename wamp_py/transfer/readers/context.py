"""What the readers of one file share: the person's hints and the file's dates."""

from collections.abc import Iterator
from dataclasses import dataclass

from wamp_py.errors import InvalidInput
from wamp_py.transfer.dates import Dates, Order
from wamp_py.transfer.decoding import checked_encoding
from wamp_py.transfer.findings import Draft, Finding, Notice

_NO_DATE = {"", "-", "n/a", "na", "#n/a", "null", "none", "nan", "nat", "unknown", "\\n", "0"}


@dataclass(frozen=True)
class Hints:
    """What a file may leave open, and the person can tell."""

    date_order: Order | None = None
    encoding: str | None = None
    text_column: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy"):
            raise InvalidInput('The date order is "dmy" (day first) or "mdy" (month first).')
        if not isinstance(self.encoding or "", str) or not isinstance(self.text_column or "", str):
            raise InvalidInput("Give the encoding and the text column by name.")
        if self.encoding:
            object.__setattr__(self, "encoding", checked_encoding(self.encoding))


@dataclass(frozen=True)
class Context:
    hints: Hints
    dates: Dates
    member: str = ""  # the path inside a zip

    def place(self, detail: str) -> str:
        return ", ".join(part for part in (self.member, detail) if part)

    def dated(self, draft: Draft, created: object, updated: object = None) -> Iterator[Finding]:
        """Yield `draft` with its dates as written, and a notice for one that cannot be read."""
        moments = []
        for value in (created, updated):
            given = value is not None and str(value).strip().lower() not in _NO_DATE
            moments.append(self.dates.read(value, draft.where) if given else None)
            if given and moments[-1] is None:
                yield Notice(
                    "A date could not be read, so the entry is imported without it",
                    f"{draft.where}: {str(value)[:40]}",
                )
        draft.created = moments[1] if moments[0] is None else moments[0]
        draft.updated = moments[1]
        yield draft
