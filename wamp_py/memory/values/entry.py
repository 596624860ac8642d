"""The one kind of thing that memory holds. Lore, WAMP and unified memories are views of it."""

import json
import os
import time
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from wamp_py.codex.values.validation import clean_item
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.values.edits import Edit
from wamp_py.memory.values.holders import Holders, held_by
from wamp_py.ports import Vector

DEFAULT_TYPE = "knowledge"
PASSAGE_SCALE = 254  # int8 steps; no part of a unit vector from a sentence model nears 0.5

Kind = Literal["string", "number", "strings", "flag", "json", "attributes"]


class Ref(NamedTuple):
    """Names an entry wherever it is. An id alone does not, since two spaces may use the same."""

    home: str  # the space in which it was made
    id: str


class Successor(NamedTuple):
    ref: Ref
    at: int | None


class Embedding(NamedTuple):
    model: str
    vector: Vector
    passages: bytes = b""  # of a long text: one int8 vector for each passage
    lengths: tuple[int, ...] = ()  # of the passages, unless they are cut as a new text's would be


class Lineage(NamedTuple):
    """What merging and history need to know about a version of an entry."""

    wording: str = ""  # names the text: its stamp, a hyphen and its checksum
    writer: str = ""  # who wrote that wording
    replaces: tuple[str, ...] = ()  # the wordings that it was written over
    rivals: tuple[str, ...] = ()  # wordings that it did not see, and that nothing has replaced
    stamps: Mapping[str, int] = {}  # by register; 0 for one that has never changed
    changed: tuple[str, ...] = ()  # the registers that this version changed
    changed_by: str = ""
    generation: int = 1  # rises when an erased entry is brought back
    device: str = ""  # where the wording was written over an earlier one, if the store is synced
    continues: int = 0  # how many earlier generations it carries on, their erasure being withdrawn


def stored(kind: Kind, default: Any = MISSING, *, stamped: bool = True, local: bool = False) -> Any:
    """Declares a field that is an attribute of the entry's item.

    This one line is all that items, backups, sync, the merge and Undo need to carry a new field.
    A `local` one never leaves this device. A `stamped` one merges by a stamp of its own.
    """
    about = {"kind": kind, "stamped": stamped and not local, "local": local}
    if kind == "attributes":
        return field(default_factory=dict, metadata=about)
    return field(default=default, metadata=about)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Times are epoch milliseconds. Backups list the stored fields in this order."""

    id: str
    space: str
    text: str = stored("string", stamped=False)
    tags: tuple[str, ...] = stored("strings", (), stamped=False)  # each has its own stamp
    created: int = stored("number")
    updated: int = stored("number", stamped=False)
    version: int = stored("number", 1, stamped=False)  # counts changes in this copy of the store
    author: str = stored("string", "person")  # who made the entry
    editor: str = stored("string", "person", stamped=False)  # `writer`, for readers of items
    type: str = stored("string", DEFAULT_TYPE)
    source: str | None = stored("string", None)
    origin: str | None = stored("string", None)  # of the app that wrote it, or the site it is from
    agent: str | None = stored("string", None)
    client: str | None = stored("string", None)  # the MCP client that wrote its text
    session: str | None = stored("string", None)  # with `position`, a turn of a conversation
    pinned: bool = stored("flag", False)
    metadata: dict[str, Any] | None = stored("json", None)
    # The `source` that it was imported from, and its place there. See transfer/comparison.py.
    provenance: dict[str, Any] | None = stored("json", None)
    position: int | None = stored("number", None)
    expires: int | None = stored("number", None)
    # `superseded_by` follows from `successor`: it passes over entries that have been forgotten.
    superseded_at: int | None = stored("number", None, stamped=False)
    supersedes: tuple[str, ...] = stored("strings", (), stamped=False)
    superseded_by: str | None = stored("string", None, stamped=False)
    # The person's decisions on the facts that were learnt from it. They grow, and make no version.
    reviewed: tuple[str, ...] = stored("strings", (), stamped=False)
    extra: Mapping[str, Any] = stored("attributes")  # others, as DynamoDB JSON
    batch: str | None = stored("string", None, local=True)  # the import that may take it back
    tab: str | None = stored("string", None, local=True)  # only this tab sees it
    repeated_here: str | None = stored("string", None, local=True)  # see store/repeating.py

    home: str = ""  # the space that it was made in; with the id, its identity
    homes: Mapping[str, str] = field(default_factory=dict)  # of `supersedes`, where not `home`
    successor: Successor | None = None  # the entry that was said to replace this one
    binned_by: str | None = None
    lineage: Lineage = Lineage()
    holders: Holders = ()
    repeated: int = 0  # a stamp that rises when a synced device records its text again
    expunged: tuple[str, ...] = ()  # the ids of revisions that no copy of its history may keep

    binned_at: int | None = field(default=None, compare=False)  # by this device's clock
    highest_version: int = field(default=0, compare=False)  # if an undo has lowered `version`
    edit: Edit | None = field(default=None, compare=False)  # how history can keep `text`
    embedding: Embedding | None = field(default=None, compare=False, repr=False)

    if not TYPE_CHECKING:
        # The generated one sets every field in turn, which took a tenth of an import or a search.
        # Here a field that is not given reads as the class's default.
        def __init__(self, **given: Any) -> None:
            object.__setattr__(self, "__dict__", own := {"extra": {}, "homes": {}, **given})
            if not self.home:
                own["home"] = self.space
            if self.superseded_by and not self.successor:
                own["successor"] = Successor(Ref(self.home, self.superseded_by), self.superseded_at)
            if not self.lineage.wording:
                own["lineage"] = self.first_lineage()

    def but(self, **changes: Any) -> "Entry":
        """As `dataclasses.replace`, for code that runs for each of 100,000 entries."""
        return Entry(**vars(self) | changes)

    def first_lineage(self) -> Lineage:
        """The lineage of an entry of which no earlier version is known, from its content alone."""
        stamp = self.updated - self.created if self.version == 1 else self.updated
        return Lineage(wording_of(self.text, stamp), self.editor, changed_by=self.editor)

    @property
    def ref(self) -> Ref:
        return Ref(self.home, self.id)

    @property
    def predecessors(self) -> list[Ref]:
        return [Ref(self.homes.get(id_, self.home), id_) for id_ in self.supersedes]

    def superseding(self, refs: Iterable[Ref]) -> "Entry":
        """With these among its predecessors. The list only grows, and makes no new version."""
        new = [ref for ref in dict.fromkeys(refs) if ref.id not in self.supersedes]
        if not new:
            return self
        homes = {**self.homes, **{ref.id: ref.home for ref in new if ref.home != self.home}}
        return replace(self, supersedes=(*self.supersedes, *(ref.id for ref in new)), homes=homes)

    @property
    def imported_from(self) -> str | None:
        return str(self.provenance.get("source")) if self.provenance else None

    @property
    def details(self) -> dict[str, str]:
        """In words, what its metadata says and its text does not."""
        told = {name: as_words(value) for name, value in (self.metadata or {}).items()}
        return {
            name: words
            for name, words in told.items()
            if words and f"{name}: {words}" not in self.text and words not in self.text.split("\n")
        }

    @property
    def writer(self) -> str:
        """Who wrote the text as it now stands."""
        return self.lineage.writer

    @property
    def is_reworded_by_agent(self) -> bool:
        return bool(self.lineage.replaces) and self.writer in ("tool", "scribe")

    @property
    def conflicts(self) -> tuple[str, ...]:
        """The wordings in its history that the person should weigh against the current one."""
        own = checksum_in(self.lineage.wording)
        return tuple(rival for rival in self.lineage.rivals if checksum_in(rival) != own)

    @property
    def local(self) -> dict[str, Any]:
        """The fields that never leave this device."""
        return {name: getattr(self, name) for name in LOCAL}

    @property
    def next_version(self) -> int:
        return max(self.version, self.highest_version) + 1

    def is_visible(self, tab: str | None, now: int) -> bool:
        """False once it has expired, and if it is meant for another tab."""
        return (self.expires is None or self.expires > now) and self.tab in (None, tab)

    def to_json(self) -> dict[str, Any]:
        """As tools show it."""
        shown = {
            "id": self.id,
            "text": self.text,
            "tags": list(self.tags),
            "created": self.created,
            "updated": self.updated,
            "version": self.version,
            "author": self.author,
            "pinned": self.pinned,
        }
        optional = {"superseded_by": self.superseded_by, "client": self.client}
        return shown | {name: value for name, value in optional.items() if value}


STORED: dict[str, Kind] = {
    each.name: each.metadata["kind"] for each in fields(Entry) if each.metadata
}
STAMPED = tuple(each.name for each in fields(Entry) if each.metadata.get("stamped"))
LOCAL = tuple(each.name for each in fields(Entry) if each.metadata.get("local"))
BACKED_UP = {name: kind for name, kind in STORED.items() if name not in LOCAL}


def as_words(value: object) -> str:
    """Any JSON value as a person would write it."""
    if isinstance(value, dict):
        told = ((name, as_words(member)) for name, member in value.items())
        return ", ".join(f"{name}: {words}" for name, words in told if words)
    if isinstance(value, list):
        return ", ".join(map(as_words, value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def checksum(text: str) -> str:
    return zlib.crc32(text.encode("utf-8", "surrogatepass")).to_bytes(4).hex()


def wording_of(text: str, stamp: int) -> str:
    """Wordings sort by their stamps."""
    return f"{max(stamp, 0):013d}-{checksum(text)}"


def stamp_in(wording: str) -> int:
    return int(wording.partition("-")[0])


def checksum_in(wording: str) -> str:
    return wording[-8:]


@dataclass(frozen=True)
class NewEntry:
    """What a caller gives for a new entry."""

    text: str
    tags: tuple[str, ...] | list[str] = ()
    created: int | None = None
    pinned: bool = False
    type: str = DEFAULT_TYPE
    source: str | None = None
    metadata: dict[str, Any] | None = None
    session: str | None = None  # its position follows the session's last, unless one is given
    position: int | None = None
    batch: str | None = None
    expires: int | None = None
    tab: str | None = None
    agent: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    author: str | None = None  # who wrote the text, if the caller only passes it on
    run: str | None = None  # the id of a run that may take it back, with `forget.take_back`

    def stated(self) -> dict[str, Any]:
        """The fields in which a stored entry with the same text must agree, to be its twin."""
        fields = {"created": self.created, "source": self.source, "metadata": self.metadata or None}
        fields["type"] = None if self.type == DEFAULT_TYPE else self.type
        return {name: value for name, value in fields.items() if value is not None}

    def to_entry(self, call: Call, now: int) -> Entry:
        """Raises InvalidInput past any limit."""
        created = now if self.created is None else limits.check_time(self.created, "The date")
        return Entry(
            id=new_id(created),
            space=call.space,
            text=limits.check_text(self.text),
            created=created,
            updated=created,
            author=self.author or call.caller.author,
            editor=self.author or call.caller.author,
            client=call.caller.client,
            tags=limits.check_tags(self.tags),
            pinned=bool(self.pinned),
            type=limits.check_name(self.type, "The type"),
            source=limits.check_source(self.source) if self.source else self.source,
            metadata=None if self.metadata is None else limits.check_metadata(self.metadata),
            session=limits.check_name(self.session, "The session") if self.session else None,
            position=self.position,
            batch=self.batch,
            expires=None if self.expires is None else limits.check_time(self.expires, "The expiry"),
            tab=self.tab,
            origin=call.caller.origin or None if call.caller.kind in ("app", "page") else None,
            agent=limits.check_name(self.agent, "The agent's id") if self.agent else None,
            extra=clean_item(dict(self.extra)),  # spelt as the codex will give it back
            holders=held_by(self.run) if self.run else (),
        )


_last_tick = 0


def new_id(created: int) -> str:
    """Ids sort by date, and those of one date in the order they were made."""
    global _last_tick
    _last_tick = max(_last_tick + 1, time.time_ns() // 100_000)
    return id_on(created, f"{_last_tick:012x}{os.urandom(3).hex()}")


def id_on(created: int, suffix: str) -> str:
    return f"{max(created, 0):013d}-{suffix}"
