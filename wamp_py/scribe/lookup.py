"""What the scribe reads from memory by itself, rather than through the model's tool calls."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Literal

from wamp_py.errors import PermissionDenied
from wamp_py.loop.fitting import Context
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.ranking.question import asks_for_profile
from wamp_py.scribe.turns import Entry, Result
from wamp_py.tools import call_tool
from wamp_py.tools.view import ToolView

PROFILE_FACTS = 30


@dataclass(frozen=True)
class Lookup:
    memory: MemoryCore
    call: Call
    """The person's, in the conversation's space."""
    on_refused: Callable[[str], None] = lambda tool: None
    """Hears of a tool call that the switch bars before it is run."""
    choose: Callable[[str], Awaitable[Context]] | None = None
    """The verb `context`, as the scribe calls it."""

    async def context(self, question: str) -> list[Entry]:
        if not self.choose or await self.refusal("read"):
            return []
        return [asdict(entry) for entry in (await self.choose(question)).entries]

    async def search(self, query: str) -> Result:
        limit = PROFILE_FACTS if asks_for_profile(query) else None
        arguments = {"query": query, "limit": limit}
        return await call_tool(self.memory, self.call, "recall_lore", arguments)

    async def texts(self, ids: Iterable[str]) -> dict[str, str]:
        """The present text of each of these that is still in the space, as a tool gives it."""
        found = await ToolView(self.memory, self.call, masks=True).get_many(list(ids))
        return {entry.id: entry.text for entry in found}

    async def with_earlier(self, entry_id: str) -> tuple[Entry, list[Entry]]:
        """An entry, and those that it superseded. Raises NotFound."""
        entry = await self.memory.listing.get(self.call, entry_id)
        earlier = await self.memory.history.replaced_by(self.call, entry_id)
        return entry.to_json(), [each.to_json() for each in earlier]

    async def refusal(self, access: Literal["read", "write"]) -> PermissionDenied | None:
        """Why the switch for what agents may do bars the scribe from this, if it does."""
        allowed = await self.memory.settings.get(self.call, "agents")
        if allowed == "none" or (allowed == "read" and access == "write"):
            what = "change" if allowed == "read" else "read or change"
            return PermissionDenied(
                f"Assistants, this chat among them, may not {what} this memory. "
                "That can be allowed under Privacy."
            )
        return None
