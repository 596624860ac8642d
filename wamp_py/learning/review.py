"""A space's review: the suggestions that wait for the person, and what has been read and decided.

It is kept in the vault, so no agent, export or other device sees a suggestion.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict
from weakref import WeakKeyDictionary

from wamp_py.errors import NotAvailable
from wamp_py.learning import matching
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.values.space import feeds_default
from wamp_py.ports import Vault

PREFIX = "learning/"
CHAT_PREFIX = "chat:"
"""Begins the id of a message in the scribe's chat, which is no entry."""
FORMAT = 2
DISMISSED = "dismissed"

Method = Literal["rules", "model", "agent"]

_locks: WeakKeyDictionary[Vault, asyncio.Lock] = WeakKeyDictionary()


@dataclass
class Suggestion:
    id: str
    """The digest of its text, so that one fact is suggested once."""
    text: str
    gist: str
    topic: str | None
    sources: list[str]
    """The ids of the messages that it was learnt from."""
    created: int
    """When the person last said it."""
    method: Method
    replaces: str | None = None
    """The entry or suggestion that a model says it replaces."""
    from_project: bool = False
    """Or from a chat site. Either way, accepting it takes it to a space that more can read."""
    reopened: bool = False
    """The person took a decision on it back."""

    @property
    def needs_person(self) -> bool:
        """Whether it is never accepted automatically."""
        return self.reopened or self.from_project


class Run(TypedDict):
    """Facts that were accepted together, and can be taken back together."""

    id: str
    at: int
    facts: dict[str, str]
    """By entry id, the digest of the text as it was accepted."""


class Job(TypedDict):
    """A reading by the chat model that the person has agreed to."""

    id: str
    reader: str
    total: int
    done: int
    unusable: int
    """How many answers in a row could not be read."""
    problem: str
    """Why it has paused, if it has."""


@dataclass
class Review:
    suggestions: dict[str, Suggestion] = field(default_factory=dict)
    decided: dict[str, str] = field(default_factory=dict)
    """By suggestion, the id of the entry that it became, or DISMISSED."""
    dismissed: list[Suggestion] = field(default_factory=list)
    """Kept for as long as their sources are, so that they are known again in other words."""
    forgotten: dict[str, int] = field(default_factory=dict)
    """When each fact was forgotten, by its `matching.trace`."""
    read: dict[str, str] = field(default_factory=dict)
    """By reader, the keys of the messages that it need not see again, between spaces."""
    runs: list[Run] = field(default_factory=list)
    job: Job | None = None
    automatic: bool = False

    def keys_read(self, readers: Iterable[str]) -> set[str]:
        return {key for reader in readers for key in self.read.get(reader, "").split()}

    def note_read(self, reader: str, message_ids: Iterable[str]) -> None:
        self.read[reader] = " ".join([self.read.get(reader, ""), *map(key_of, message_ids)])

    def withdraw(self, gone: Collection[str]) -> None:
        """Removes each suggestion that rests on one of these entries or messages."""
        self.dismissed = [
            each for each in self.dismissed if not any(id_ in gone for id_ in each.sources)
        ]
        others: list[str] = []
        for each in list(self.suggestions.values()):
            if any(id_ in gone for id_ in each.sources):
                others += self.suggestions.pop(each.id).sources
        for reader, keys in self.read.items() if gone else ():
            # The rules may find it again in its other sources. Those are not sent to a model again.
            unread = set(map(key_of, [*gone, *others] if reader.startswith("rules") else gone))
            self.read[reader] = " ".join(key for key in keys.split() if key not in unread)


def home_of(space: str) -> str:
    """Where what is learnt in a space is reviewed and kept. A fact is not a project's own."""
    return DEFAULT_SPACE if feeds_default(space) else space


async def load(vault: Vault, space: str) -> Review:
    stored = await vault.get(PREFIX + home_of(space))
    if stored is None:
        return Review()
    if (written := stored.pop("format")) > FORMAT:
        raise NotAvailable("A newer version of wamp-py saved these suggestions. Use that version.")
    if written == 1:
        _migrate_1(stored)
    stored["suggestions"] = {each["id"]: Suggestion(**each) for each in stored["suggestions"]}
    stored["dismissed"] = [Suggestion(**each) for each in stored["dismissed"]]
    return Review(**stored)


@asynccontextmanager
async def editing(vault: Vault, space: str) -> AsyncIterator[Review]:
    """To be changed in place. Memory may not be awaited meanwhile, as an erase waits for this."""
    async with _locks.setdefault(vault, asyncio.Lock()):
        review = await load(vault, space)
        before = _stored(review)
        yield review
        if (after := _stored(review)) != before:
            await vault.set(PREFIX + home_of(space), after)


async def scrub(vault: Vault, space: str, ids: Collection[str]) -> None:
    """Erases the suggestions that quote these entries or messages."""
    try:
        async with editing(vault, space) as review:
            review.withdraw(ids)
    except NotAvailable:  # It cannot be read, so it cannot be shown to be clean.
        await vault.delete(PREFIX + home_of(space))


async def discard(vault: Vault, space: str) -> None:
    async with _locks.setdefault(vault, asyncio.Lock()):
        await vault.delete(PREFIX + space)


def key_of(message_id: str) -> str:
    """Shorter than the id, as there may be very many."""
    return hashlib.blake2b(message_id.encode(errors="replace"), digest_size=5).hexdigest()


def _stored(review: Review) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "suggestions": [dict(vars(each)) for each in review.suggestions.values()],
        "decided": dict(review.decided),
        "dismissed": [dict(vars(each)) for each in review.dismissed],
        "forgotten": dict(review.forgotten),
        "read": dict(review.read),
        "runs": [run | {"facts": dict(run["facts"])} for run in review.runs],
        "job": review.job and dict(review.job),
        "automatic": review.automatic,
    }


def _migrate_1(stored: dict[str, Any]) -> None:
    """It stored what each suggestion repeats or rivals, which is now worked out when needed."""
    for each in (*stored["suggestions"], *stored.setdefault("dismissed", [])):
        del each["repeats"], each["rivals"]
        each["gist"] = matching.gist(each["text"])
