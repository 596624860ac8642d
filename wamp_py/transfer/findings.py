"""What a reader finds in a file. Readers yield these one at a time and touch no store."""

from dataclasses import dataclass, field
from typing import Any

from wamp_py.errors import InvalidInput


@dataclass
class Draft:
    """An entry from another product, not yet stored."""

    text: str
    where: str  # its place in the file, for the report
    tags: list[str] = field(default_factory=list)
    created: int | None = None
    updated: int | None = None
    source: str | None = None
    type: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    pinned: bool = False
    session: str | None = None
    position: int | None = None
    names: tuple[str, ...] = ()  # what links in the same file may call it
    key: str = ""  # the same whenever this entry is read from this file
    number: int = 0  # how many entries come before it


@dataclass(frozen=True)
class Link:
    """A relation between two drafts, by name. `Reading` turns the names into keys."""

    source: str
    target: str
    type: str
    where: str


@dataclass(frozen=True)
class Saved:
    """A record of our own format, checked against its specification."""

    kind: str
    fields: dict[str, Any]
    where: str = ""


@dataclass(frozen=True)
class Skip:
    """Something that is not imported. The report groups these by reason."""

    reason: str
    where: str


@dataclass(frozen=True)
class Notice:
    """A guess or a loss that the person should hear of, though nothing was skipped."""

    message: str
    where: str = ""


@dataclass(frozen=True)
class Format:
    """Names the format of the findings that follow."""

    name: str


class Pause:
    """Nothing was found, but whoever is reading may let other work in."""


Finding = Draft | Link | Saved | Skip | Notice | Format | Pause


class Unrecognised(InvalidInput):
    """The content is of no kind that we read. In a zip, such a file is only skipped."""


class CutShort(InvalidInput):
    """The file ends in the middle of something."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            f"The file is cut short (truncated): {detail}. Download or export it again."
        )
