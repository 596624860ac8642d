"""Learning as one open store runs it: one step at a time in each space."""

import asyncio
import secrets
from collections import defaultdict
from dataclasses import replace

from wamp_py.learning import by_rules, review
from wamp_py.learning.by_agent import AgentTools
from wamp_py.learning.judging import Judge
from wamp_py.learning.reading import Reading, Shelf
from wamp_py.learning.sources import Message, Sources
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.ports import Vault
from wamp_py.scribe import saved
from wamp_py.scribe.turns import calls_of


class Learning:
    def __init__(self, memory: MemoryCore, vault: Vault) -> None:
        self._memory = memory
        self._vault = vault
        self._judge = Judge(memory.model)
        self.agent_tools = AgentTools(self.reading)
        self._shelves: defaultdict[str, Shelf] = defaultdict(Shelf)
        self.deciding: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By space. Held while suggestions are made by rules, or decided on."""
        self.sending: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By space. Held while a batch is with the chat model, so that two tabs send it once."""

    def reading(self, call: Call) -> Reading:
        async def chat() -> list[Message]:
            # What a turn has already stored need not be learnt from it.
            return [
                Message(saved.message_id(turn), turn["question"], turn["at"])
                for turn in await saved.load(self._vault, call.space)
                if turn["question"] and "at" in turn and turn["state"] != "working"
                if all(call["name"] in ("recall_lore", "list_lore") for call in calls_of(turn))
            ]

        # One request makes many writes here. Each is safe to repeat.
        sources = Sources(self._memory, replace(call, request=None), chat)
        return Reading(self._vault, sources, self._shelves[call.space])

    async def step_by_rules(self, call: Call) -> int:
        """Returns how many messages are left."""
        async with self.deciding[call.space]:
            return await by_rules.step(self.reading(call), self._judge)

    async def accept_if_automatic(self, call: Call, run_id: str) -> int:
        async with self.deciding[call.space]:
            return await self.reading(call).accept_if_automatic(run_id)

    async def keep_up(self) -> None:
        """Reads and accepts what is new, in each space where the person has asked for that."""
        for key in await self._vault.items(review.PREFIX):
            call = Call(space=key.removeprefix(review.PREFIX), action="learning")
            if (await review.load(self._vault, call.space)).automatic:
                while await self.step_by_rules(call):
                    await asyncio.sleep(0)
                await self.accept_if_automatic(call, secrets.token_hex(8))
