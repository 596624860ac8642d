"""The scribe's endpoint as the model that learning asks."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from wamp_py.learning.by_model import TooLarge
from wamp_py.learning.rewriting import Prompt
from wamp_py.learning.tools import SUGGEST_FACTS
from wamp_py.scribe.completions import Client, Descriptor
from wamp_py.scribe.faults import Fault
from wamp_py.scribe.replies import Reply, parsed, prose
from wamp_py.scribe.retrying import with_retries

MAX_CHARACTERS = 12_000
_JSON = re.compile(r"[\[{].*[\]}]", re.DOTALL)


def suggest_facts() -> Descriptor:
    """The tool as MCP clients have it, less the batch's name."""
    tool = SUGGEST_FACTS
    facts = tool.parameters["facts"]._replace(required=True)
    return tool._replace(description="Suggest the facts.", parameters={"facts": facts}).descriptor()


@dataclass(frozen=True)
class ChatRewriter:
    client: Client
    """With `suggest_facts()` as its tool."""
    on_wait: Callable[[float], Awaitable[None]]

    @property
    def id(self) -> str:
        return self.client.endpoint.speaker

    @property
    def characters(self) -> int:
        """At about four characters a token, the messages take a quarter of the context."""
        return min(self.client.endpoint.context_limit or MAX_CHARACTERS, MAX_CHARACTERS)

    async def facts(self, prompt: Callable[[], Awaitable[Prompt]]) -> list[Any] | None:
        async def attempt() -> Reply:
            return await self.client.complete(await prompt())

        try:
            reply = await with_retries(attempt, self.on_wait)
        except Fault as fault:
            if fault.kind == "too_long":
                raise TooLarge(str(fault)) from fault
            raise
        written = _JSON.search(prose(reply.message))  # Some models write it out instead of calling.
        answers = [call.arguments for call in reply.calls] or [written and parsed(written[0])]
        lists = [each for each in map(_facts_in, answers) if each is not None]
        return [fact for each in lists for fact in each] if lists else None


def _facts_in(answer: Any) -> list[Any] | None:
    facts = answer.get("facts") if isinstance(answer, dict) else answer
    facts = parsed(facts) if isinstance(facts, str) else facts
    return facts if isinstance(facts, list) else None
