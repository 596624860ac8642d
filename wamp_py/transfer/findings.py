"""What a reader finds in a file. Readers yield these one at a time and touch no store."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from wamp_py.errors import InvalidInput


class Place(NamedTuple):
    """Where an entry stands in its source. Unlike its text, that outlasts an edit."""

    # An "id" is the app's own, and unique everywhere. Nothing but its text tells a "line".
    kind: Literal["id", "note", "row", "line", "turn"] = "line"
    file: str = ""  # its path in a zip or folder
    name: str = ""  # what tells it apart there, such as a heading or a row's first cell
    part: int = 0  # of a note that is too long for one entry


class Home(NamedTuple):
    """Where an entry of our own CSV or Markdown export was. Older exports say less."""

    space_name: str
    space: str | None = None
    id: str | None = None
    superseded_by: str | None = None
    is_superseded: bool = False
    is_moved: bool = False  # its space was changed in a spreadsheet
    made_in: str | None = None  # with the id, its identity, which a backup or a sync will know
    columns: tuple[str, ...] = ()  # those that the file has
    # `OwnRows` fills these in, from the whole file.
    makes_space: bool = False  # the file has several spaces, so one that is missing is made
    successor: "Home | None" = None
    predecessors: "tuple[Home, ...]" = ()

    @property
    def place(self) -> str:
        """Its space's id or else its name, which for a space that nobody named is the same."""
        return self.space or self.space_name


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
    place: Place | None = field(default_factory=Place)  # None if its source is not followed
    other_wording: str | None = None  # the text with its secrets masked, or unmasked
    home: Home | None = None
    key: str = ""  # the same whenever this entry is read from this file
    number: int = 0  # how many entries come before it

    @property
    def wordings(self) -> list[str]:
        return [self.text, *filter(None, [self.other_wording])]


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
    file: str = ""  # one that could not be read, and whose entries are therefore not gone


@dataclass(frozen=True)
class Notice:
    """A guess or a loss that the person should hear of, though nothing was skipped."""

    message: str
    where: str = ""


@dataclass(frozen=True)
class Format:
    """Names the format of the findings that follow."""

    name: str


@dataclass(frozen=True)
class Choice:
    """An option that matters for this file, with the value in use. The preview offers it."""

    option: str
    value: Any
    among: tuple[str, ...] = ()


class Pause:
    """Nothing was found, but whoever is reading may let other work in."""


Finding = Draft | Link | Saved | Skip | Notice | Format | Choice | Pause


class Unrecognised(InvalidInput):
    """The content is of no kind that we read. In a zip, such a file is only skipped."""


class CutShort(InvalidInput):
    """The file ends in the middle of something."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            f"The file is cut short (truncated): {detail}. Download or export it again."
        )
        self.detail = detail
