"""The person's own messages: the turns of stored conversations, and those of the scribe's chat."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wamp_py.language.own_words import is_role_play
from wamp_py.language.patterns import phrases
from wamp_py.learning.review import CHAT_PREFIX
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.space import feeds_default
from wamp_py.memory.values.turns import is_captured

_SPEAKER = phrases(r"(user|human|me|assistant|ai|bot|system): ")


class Message(NamedTuple):
    id: str
    text: str
    created: int
    space: str = DEFAULT_SPACE
    reviewed: tuple[str, ...] = ()
    """Marks of what the person has accepted or dismissed from it, on any device."""
    may_expire: bool = False
    """It was captured, and is kept only as long as the person has chosen."""


@dataclass(frozen=True)
class Sources:
    memory: MemoryCore
    call: Call
    """In the space that keeps the facts."""
    chat: Callable[[], Awaitable[list[Message]]]

    async def calls(self) -> list[Call]:
        """One for each space that is learnt from, which for the default space are several."""
        if self.call.space != DEFAULT_SPACE:
            return [self.call]
        others = filter(feeds_default, await self.memory.spaces.names(self.call))
        return [self.call, *(replace(self.call, space=other) for other in others)]

    async def conversation(self, call: Call, ids: Sequence[str]) -> list[Message]:
        """What the person says as themselves in these turns, which are in order."""
        turns = await self.memory.listing.get_many(call, ids)
        # What a site gave for a tab or until a date is not meant to last.
        lasting = (turn for turn in turns if is_persons(turn) and not (turn.tab or turn.expires))
        return list(as_themselves(map(message_of, lasting)))

    async def get(self, ids: Sequence[str]) -> dict[str, Message]:
        """Those that still exist."""
        found = {}
        if any(id_.startswith(CHAT_PREFIX) for id_ in ids):
            found = {message.id: message for message in await self.chat()}
        wanted = [id_ for id_ in dict.fromkeys(ids) if not id_.startswith(CHAT_PREFIX)]
        turns = await self.memory.listing.get_many(self.call, wanted)
        for call in (await self.calls())[1:] if len(turns) < len(wanted) else ():
            turns += await self.memory.listing.get_many(call, wanted)
        found |= {turn.id: message_of(turn) for turn in turns}
        return {id_: found[id_] for id_ in ids if id_ in found}

    async def expired(self, gone: Collection[str]) -> set[str]:
        """Those of these turns that went without anybody's wish."""
        found = set[str]()
        for call in await self.calls() if gone else ():
            states = await self.memory.replica.states([("entry", Ref(call.space, i)) for i in gone])
            found |= {it.ref.id for it in states if isinstance(it, Mark) and not it.forgotten}
        return found


def role_of(turn: Entry) -> str | None:
    """Who spoke, as its metadata or the start of its text says."""
    labelled = _SPEAKER.match(turn.text)
    role = (turn.metadata or {}).get("role") or (labelled and labelled[1])
    return role.casefold() if isinstance(role, str) else None


def is_persons(turn: Entry) -> bool:
    return role_of(turn) in ("user", "human", "me") and not turn.is_reworded_by_agent


def words_of(turn: Entry) -> str:
    """Its text, without a label for the speaker."""
    labelled = _SPEAKER.match(turn.text)
    return turn.text[labelled.end() :] if labelled else turn.text


def message_of(turn: Entry) -> Message:
    return Message(
        turn.id, words_of(turn), turn.created, turn.space, turn.reviewed, is_captured(turn)
    )


def as_themselves(conversation: Iterable[Message]) -> Iterator[Message]:
    """Without the messages of a role play."""
    playing = False
    for message in conversation:
        was, playing = playing, is_role_play(message.text, was=playing)
        if not (was and playing):
            yield message
