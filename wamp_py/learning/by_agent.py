"""Learning with an MCP client's own model: the handlers of the two learning tools."""

import secrets
from collections.abc import Callable
from typing import Any

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.learning import by_model, rewriting
from wamp_py.learning.reading import Reading
from wamp_py.learning.rewriting import Batch
from wamp_py.learning.tools import LEARNING_TOOLS, READ_CONVERSATIONS, SUGGEST_FACTS
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.tools import call_tool
from wamp_py.tools.lore import Arguments
from wamp_py.tools.results import Result
from wamp_py.tools.view import ToolView

BATCH_CHARACTERS = 4000
OPEN_BATCHES = 8

PROMPT_NAME = "learn_about_me"
PROMPT = f"""\
Learn about me from my stored conversations. Call read_conversations, then suggest_facts with what \
you found in that batch, even if it is nothing. Repeat until no messages remain, then tell me how \
many suggestions wait for my review.

{rewriting.GUIDANCE}"""


class AgentTools:
    def __init__(self, reading_for: Callable[[Call], Reading]) -> None:
        self._reading_for = reading_for
        self._batches: dict[str, Batch] = {}
        self._run_id = secrets.token_hex(8)

    async def call(self, memory: MemoryCore, call: Call, name: str, arguments: Any) -> Result:
        handlers = {READ_CONVERSATIONS.name: self._read, SUGGEST_FACTS.name: self._suggest}
        return await call_tool(memory, call, name, arguments, handlers, LEARNING_TOOLS)

    async def _read(self, view: ToolView, args: Arguments) -> Result:
        memory, call = view.memory, view.call
        await memory.admit(call)
        reading = self._reading_for(call)
        while unread := await by_model.unread(reading):
            first = next(rewriting.in_batches(unread, BATCH_CHARACTERS))
            if messages := await reading.as_they_stand(first):
                name, batch = (
                    secrets.token_hex(4),
                    await reading.batch(messages, with_suggestions=False),
                )
                self._batches = dict([*self._batches.items(), (name, batch)][-OPEN_BATCHES:])
                return {"batch": name, **batch.shown(), "remaining": len(unread) - len(first)}
        return {"messages": [], "remaining": 0}

    async def _suggest(self, view: ToolView, args: Arguments) -> Result:
        memory, call = view.memory, view.call
        await memory.entries.add_decisions(call, {})  # The person's switch holds for this too.
        if not (batch := self._batches.get(args["batch"])):
            raise NotFound("That batch is unknown or already answered. Call read_conversations.")
        reading, facts = self._reading_for(call), args["facts"] or []
        findings = batch.findings(facts)
        if facts and not findings:
            raise InvalidInput(
                "None of these facts can be used. Each needs a short `text` with no secret, and "
                "`sources` that are ids of this batch's messages. Send them again, or send none."
            )
        del self._batches[args["batch"]]
        await reading.take(findings, "agent", by_model.READER, batch.messages)
        await reading.accept_if_automatic(self._run_id)
        remaining = len(await by_model.unread(reading))
        return {
            "suggested": len(findings),
            "dropped": len(facts) - len(findings),
            "remaining": remaining,
        }
