"""What a commit changed. Events, upkeep and outside stores follow these, never the tables."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeVar

from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.relation import RelationState

EntryEvent = Literal[
    "added",
    "reworded",
    "changed",  # in anything but its text
    "embedded",  # it gained a vector, and looks the same as before
    "moved_out",
    "moved_in",
    "binned",
    "restored",  # from the bin
    "put_back",  # after it was erased
    "erased",
    "reverted",  # an import's changes to it were taken back, with their text
]


class EntryChange(NamedTuple):
    event: EntryEvent
    ref: Ref
    space: str
    entry: Entry  # as it is now; as it last was, if it has been erased or has moved out

    @property
    def is_present(self) -> bool:
        """Whether the entry can now be found in `space`."""
        return self.event not in ("erased", "moved_out") and not self.entry.binned_by

    @property
    def needs_vector(self) -> bool:
        return self.is_present and not self.entry.embedding


class RelationChange(NamedTuple):
    event: Literal["changed", "binned", "erased"]
    space: str
    relation: RelationState


class SpaceChange(NamedTuple):
    event: Literal["changed", "deleted"]
    space: str


class MarkChange(NamedTuple):
    mark: Mark


class SettingChange(NamedTuple):
    name: str


class TableChange(NamedTuple):
    """A raw request has written to this table."""

    table: str


class ImportChange(NamedTuple):
    """An import is no longer listed, or the name of its file has been erased."""

    batch: str


Change = (
    EntryChange
    | RelationChange
    | SpaceChange
    | MarkChange
    | SettingChange
    | TableChange
    | ImportChange
)
C = TypeVar("C", bound=Change)


class ChangeSet(NamedTuple):
    call: Call
    changes: list[Change]

    def of(self, kind: type[C]) -> Iterator[C]:
        return (change for change in self.changes if isinstance(change, kind))

    @property
    def erased(self) -> dict[str, str]:
        """The entries with a text that must be kept nowhere: their ids and last texts."""
        gone = (each for each in self.of(EntryChange) if each.event in ("erased", "reverted"))
        return {each.entry.id: each.entry.text for each in gone}

    @property
    def spaces(self) -> set[str]:
        """Those in which the person could see a difference."""
        return {
            each.space
            for each in self.changes
            if isinstance(each, EntryChange | RelationChange | SpaceChange)
            and each.event != "embedded"
        }
