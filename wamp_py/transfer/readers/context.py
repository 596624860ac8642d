"""What the readers of one file share: the person's hints and the file's dates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from wamp_py.errors import InvalidInput
from wamp_py.transfer.bundles import Bundle
from wamp_py.transfer.dates import Dates, Order
from wamp_py.transfer.decoding import checked_encoding
from wamp_py.transfer.findings import Draft, Finding, Notice

_NO_DATE = {"", "-", "n/a", "na", "#n/a", "null", "none", "nan", "nat", "unknown", "\\n", "0"}


@dataclass(frozen=True)
class Hints:
    """How the person wants a file to be read, where the file leaves it open."""

    date_order: Order | None = None
    encoding: str | None = None
    text_column: str | int | Sequence[str | int] | None = None
    header: bool | None = None  # whether a table's first row names its columns
    split: Literal["lines", "paragraphs"] | None = None
    only_my_messages: bool | None = None
    mask_secrets: bool | Literal["auto"] | None = None  # "auto" is yes, except in a backup
    into_this_space: bool | None = None  # rows of our own export go here, whatever space they name

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy"):
            raise InvalidInput('The date order is "dmy" (day first) or "mdy" (month first).')
        if not all(isinstance(name, str) for name in (self.encoding or "", *self.text_columns)):
            raise InvalidInput("Give the encoding by name, and text columns by name or number.")
        if self.split not in (None, "lines", "paragraphs"):
            raise InvalidInput('Text is split into "lines" or "paragraphs".')
        masks = self.mask_secrets == "auto" or self.mask_secrets
        switches = (self.header, self.only_my_messages, self.into_this_space, masks)
        if not all(isinstance(switch, bool | None) for switch in switches):
            raise InvalidInput(
                "header, onlyMyMessages, maskSecrets and intoThisSpace are true or false."
            )
        if self.encoding:
            object.__setattr__(self, "encoding", checked_encoding(self.encoding))

    @property
    def text_columns(self) -> list[Any]:
        given = [] if self.text_column in (None, "") else self.text_column
        columns = given if isinstance(given, list | tuple) else [given]
        return [str(column) if type(column) is int else column for column in columns]


@dataclass(frozen=True)
class Context:
    hints: Hints
    dates: Dates
    bundle: Bundle | None = None
    member: str = ""  # the path inside it
    pages: dict[str, list[set[str]]] = field(default_factory=dict)  # Notion's: words, by title

    @property
    def path(self) -> str:
        """`member`, without the folder around all files, which each export may name anew."""
        return self.member.removeprefix(self.bundle.top if self.bundle else "")

    def where(self, detail: str) -> str:
        return ", ".join(part for part in (self.member, detail) if part)

    def dated(self, draft: Draft, created: object, updated: object = None) -> Iterator[Finding]:
        """Yield `draft` with its dates as written, and a notice for one that cannot be read."""
        moments = []
        for value in (created, updated):
            given = value is not None and str(value).strip().lower() not in _NO_DATE
            moments.append(self.dates.read(value, draft.where) if given else None)
            if given and moments[-1] is None:
                draft.metadata.setdefault("updated" if moments[1:] else "date", value)
                unread = "A date could not be read, and is kept among the entry's details"
                yield Notice(unread, f"{draft.where}: {str(value)[:40]}")
        draft.created = moments[1] if moments[0] is None else moments[0]
        draft.updated = moments[1]
        yield draft
