"""The one kind of thing that memory holds. Lore, WAMP and unified memories are views of it."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wamp_py.memory import limits
from wamp_py.memory.call import Call, now_ms
from wamp_py.ports import Vector

DEFAULT_TYPE = "knowledge"


class Embedding(NamedTuple):
    model: str
    vector: Vector
    passages: bytes = b""  # of a long text: one int8 vector for each passage


@dataclass(frozen=True)
class Entry:
    """Times are epoch milliseconds."""

    id: str
    space: str
    text: str
    created: int
    updated: int
    version: int = 1
    author: str = "person"  # who wrote it; `editor` made this version
    editor: str = "person"
    tags: tuple[str, ...] = ()
    pinned: bool = False
    type: str = DEFAULT_TYPE
    source: str | None = None
    metadata: dict[str, Any] | None = None
    session: str | None = None  # with `position`, a turn of a conversation
    position: int | None = None
    batch: str | None = None  # the import that brought it
    expires: int | None = None
    tab: str | None = None  # only this tab sees it
    origin: str | None = None  # with `agent`, the app that wrote it
    agent: str | None = None
    supersedes: tuple[str, ...] = ()
    superseded_by: str | None = None
    superseded_at: int | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)  # other attributes, as DynamoDB JSON
    embedding: Embedding | None = field(default=None, compare=False, repr=False)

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
        return shown | ({"superseded_by": self.superseded_by} if self.superseded_by else {})

    def revised(self, call: Call, **changes: Any) -> "Entry":
        """The next version."""
        if changes.get("text", self.text) != self.text:
            changes.setdefault("embedding", None)
        following = replace(self, version=self.version + 1, updated=now_ms())
        return replace(following, editor=call.caller.author, **changes)


@dataclass(frozen=True)
class Draft:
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

    def to_entry(self, call: Call) -> Entry:
        """Raises InvalidInput past any limit."""
        created = now_ms() if self.created is None else limits.check_time(self.created, "The date")
        return Entry(
            id=new_id(created),
            space=call.space,
            text=limits.check_text(self.text),
            created=created,
            updated=created,
            author=call.caller.author,
            editor=call.caller.author,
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
            origin=call.caller.origin or None if call.caller.kind == "app" else None,
            agent=limits.check_name(self.agent, "The agent's id") if self.agent else None,
            extra=self.extra,
        )


_last_tick = 0


def new_id(created: int) -> str:
    """Ids sort by date, and those of one date in the order they were made."""
    global _last_tick
    _last_tick = max(_last_tick + 1, time.time_ns() // 100_000)
    return id_on(created, f"{_last_tick:012x}{os.urandom(3).hex()}")


def id_on(created: int, suffix: str) -> str:
    return f"{max(created, 0):013d}-{suffix}"
