"""Learning as one open store runs it: one step at a time in each review."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Literal
from weakref import WeakValueDictionary

from wamp_py.learning import by_rules, forgetting, review
from wamp_py.learning.by_agent import AgentTools
from wamp_py.learning.deciding import Decisions
from wamp_py.learning.reading import TURNS, Reading, Shelf
from wamp_py.learning.review import Suggestion, home_of
from wamp_py.learning.sources import Message, Sources
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Vault
from wamp_py.scribe import saved
from wamp_py.scribe.turns import calls_of

SHELVES_KEPT = 4

Work = Literal["reading", "deciding", "sending"]


class Learning:
    def __init__(self, memory: MemoryCore, vault: Vault) -> None:
        self._memory = memory
        self._vault = vault
        self.agent_tools = AgentTools(self.reading)
        self._shelves: dict[str, Shelf] = {}
        self._locks = WeakValueDictionary[tuple[Work, str], asyncio.Lock]()

    def reading(self, call: Call) -> Reading:
        home = home_of(call.space)

        async def chat() -> list[Message]:
            # What a turn has already stored need not be learnt from it.
            return [
                Message(saved.message_id(turn), turn["question"], turn["at"], home)
                for turn in await saved.load(self._vault, home)
                if turn["question"] and "at" in turn and turn["state"] != "working"
                if all(call["name"] in ("recall_lore", "list_lore") for call in calls_of(turn))
            ]

        shelf = self._shelves.pop(home, Shelf())
        self._shelves = dict([*self._shelves.items(), (home, shelf)][-SHELVES_KEPT:])
        # One request makes many writes here. Each is safe to repeat.
        sources = Sources(self._memory, replace(call, space=home, request=None), chat)
        return Reading(self._vault, sources, shelf, call.space)

    def lock(self, work: Work, call: Call) -> asyncio.Lock:
        """So that two tabs do not read, store or send the same thing."""
        return self._locks.setdefault((work, home_of(call.space)), asyncio.Lock())

    @asynccontextmanager
    async def deciding(self, call: Call) -> AsyncIterator[Decisions]:
        async with self.lock("deciding", call):
            yield self.reading(call).decisions

    async def suggest(self, call: Call, turns: Sequence[Entry]) -> list[Suggestion]:
        """What waits for the person, from these new turns of one conversation."""
        return await by_rules.read_new(self.reading(call), turns)

    async def step_by_rules(self, call: Call) -> int:
        """Returns how many messages are left."""
        async with self.lock("reading", call):
            return await by_rules.step(self.reading(call))

    async def accept_if_automatic(self, call: Call, run_id: str) -> int:
        async with self.lock("deciding", call):
            return await self.reading(call).accept_if_automatic(run_id)

    async def keep_up(self, space: str) -> None:
        """Reads and accepts what is new."""
        call = Call(space=space, action="learning")
        while await self.step_by_rules(call):
            await asyncio.sleep(0)
        await self.accept_if_automatic(call, secrets.token_hex(8))

    async def note_forgotten(self, space: str, texts: Iterable[str]) -> None:
        """Where no message could have said them, not even a digest is kept."""
        sources = self.reading(Call(space=space)).sources
        turns = [await self._memory.listing.counts(call, TURNS) for call in await sources.calls()]
        if any(count for (count,) in turns) or await sources.chat():
            async with review.editing(self._vault, space) as current:
                forgetting.note(current, texts, self._memory.clock())
