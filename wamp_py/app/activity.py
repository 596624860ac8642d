"""Who read and wrote lately, for the privacy view. It holds no text, queries included."""

from typing import Any

from wamp_py.memory.call import Access, Call, Caller
from wamp_py.memory.clock import Clock
from wamp_py.ports import Vault

KEY = "activity"
KEPT = 200

# The site's own code, through `window.wampPy`. Its tool calls obey the agents' switch. The rest
# cannot be refused, since any script of the origin can open the database itself.
SITE = "site"
SITE_TOOL = Caller("tool", SITE)
SITE_CODE = Caller("person", SITE)


class Activity:
    def __init__(self, vault: Vault, clock: Clock) -> None:
        self._clock = clock
        self._vault = vault
        self._unsaved: dict[str, dict[str, Any]] = {}

    def note(self, call: Call, access: Access, *, refused: bool = False) -> bool:
        """Whether it was worth noting: the person's own reading is not, nor is upkeep."""
        by_site = call.caller in (SITE_TOOL, SITE_CODE)
        if not call.request or (access == "read" and not (call.caller.is_agent or by_site)):
            return False
        # One request may read several times and then write; it counts once, as the last.
        request = call.request.partition("/")[0]
        self._unsaved[request] = {
            "at": self._clock(),
            "caller": SITE if by_site else call.caller.author,
            "origin": call.caller.origin,
            "access": access,
            "action": call.action,
            "space": call.space,
            "refused": refused,
        }
        return True

    async def recent(self) -> list[dict[str, Any]]:
        """The latest first."""
        saved = await self._vault.get(KEY) or []
        return [*reversed(self._unsaved.values()), *saved][:KEPT]

    async def save(self) -> None:
        if self._unsaved:
            saved = await self._vault.get(KEY) or []
            unsaved, self._unsaved = self._unsaved, {}
            await self._vault.set(KEY, [*reversed(unsaved.values()), *saved][:KEPT])

    def clear(self) -> None:
        self._unsaved.clear()
