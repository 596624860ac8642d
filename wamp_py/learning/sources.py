"""The person's own messages: the turns of stored conversations, and those of the scribe's chat."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from wamp_py.language.patterns import phrases
from wamp_py.learning.own_words import is_dictation, is_for_another, is_role_play
from wamp_py.learning.review import CHAT_PREFIX
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry

PAGE = 500
TURNS = Criteria(turns=True)

_SPEAKER = phrases(r"(user|human|me|assistant|ai|bot|system): ")


class Message(NamedTuple):
    id: str
    text: str
    created: int
    reviewed: tuple[str, ...] = ()
    """Marks of what the person has accepted or dismissed from it, on any device."""


async def _no_chat() -> list[Message]:
    return []


@dataclass(frozen=True)
class Sources:
    memory: MemoryCore
    call: Call
    chat: Callable[[], Awaitable[list[Message]]] = _no_chat

    async def all(self) -> list[Message]:
        """Oldest first, without those in which they speak as someone else."""
        turns: list[Entry] = []
        cursor = None
        while True:
            page, cursor = await self.memory.listing.page(self.call, PAGE, cursor, TURNS)
            # What a site gave for a tab or until a date is not meant to last.
            turns += (turn for turn in page if is_persons(turn) and not (turn.tab or turn.expires))
            if not cursor:
                break
        turns.sort(key=lambda turn: (turn.session, turn.position or 0))
        conversations = [
            [_message(turn) for turn in conversation]
            for _, conversation in groupby(turns, key=lambda turn: turn.session)
        ]
        conversations.append(await self.chat())
        sincere = (message for each in conversations for message in as_themselves(each))
        return sorted(sincere, key=lambda message: message.created)

    async def fingerprint(self) -> tuple[object, ...]:
        """Differs when messages have come or gone. It is much cheaper than reading them."""
        [turns] = await self.memory.listing.counts(self.call, TURNS)
        return turns, *(message.id for message in await self.chat())

    async def get(self, ids: Sequence[str]) -> dict[str, Message]:
        """Those that still exist."""
        stored = [id_ for id_ in dict.fromkeys(ids) if not id_.startswith(CHAT_PREFIX)]
        found = [_message(turn) for turn in await self.memory.listing.get_many(self.call, stored)]
        by_id = {message.id: message for message in (*found, *await self.chat())}
        return {id_: by_id[id_] for id_ in ids if id_ in by_id}


def role_of(turn: Entry) -> str | None:
    """Who spoke, as its metadata or the start of its text says."""
    labelled = _SPEAKER.match(turn.text)
    role = (turn.metadata or {}).get("role") or (labelled and labelled[1])
    return role.casefold() if isinstance(role, str) else None


def is_persons(turn: Entry) -> bool:
    return role_of(turn) in ("user", "human", "me")


def words_of(turn: Entry) -> str:
    """Its text, without a label for the speaker."""
    labelled = _SPEAKER.match(turn.text)
    return turn.text[labelled.end() :] if labelled else turn.text


def _message(turn: Entry) -> Message:
    return Message(turn.id, words_of(turn), turn.created, turn.reviewed)


def as_themselves(conversation: Iterable[Message]) -> Iterator[Message]:
    """Without the messages of a role play, and those that dictate a text for someone else."""
    playing = ghostwriting = False
    for message in conversation:
        was, playing = playing, is_role_play(message.text, was=playing)
        if not (was and playing) and not (ghostwriting and is_dictation(message.text)):
            yield message
        ghostwriting = ghostwriting or is_for_another(message.text)
