"""What a reader finds in a file. Readers yield these one at a time and touch no store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from wamp_py.errors import InvalidInput


class Earlier(NamedTuple):
    """The entry that release 0.1 made of the same part of a file, so that it is known again."""

    text: str
    created: int | Literal["same"] | None = "same"
    # Values that it kept as metadata. They tell Ann's "Vegetarian" from Bob's.
    beside: tuple[str, ...] = ()
    in_a_chat: bool = True  # False if it did not know the draft's session
    is_part: bool = False  # it made several, and the draft is known only by all of them
    key: str = ""  # what its id ends in; `Reading` fills this in


class Home(NamedTuple):
    """Where an entry of our own CSV or Markdown export was. Older exports say less."""

    space_name: str
    space: str | None = None
    id: str | None = None
    superseded_by: str | None = None
    is_superseded: bool = False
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
    identity: str = ""  # what outlasts an edit of its text, such as a note's path
    earlier: list[Earlier] = field(default_factory=list)
    earlier_file: str = ""  # a note's path, which release 0.1 kept as the metadata "file"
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


def known_earlier_as(earlier: Iterable[Earlier], findings: Iterable[Finding]) -> Iterator[Finding]:
    """Pass `findings` on, adding `earlier` to each draft."""
    for finding in findings:
        if isinstance(finding, Draft):
            finding.earlier += earlier
        yield finding


class Unrecognised(InvalidInput):
    """The content is of no kind that we read. In a zip, such a file is only skipped."""


class CutShort(InvalidInput):
    """The file ends in the middle of something."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            f"The file is cut short (truncated): {detail}. Download or export it again."
        )
        self.detail = detail
