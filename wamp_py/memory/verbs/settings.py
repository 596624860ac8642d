"""The store's settings: JSON values in `app_meta`, which stay on this device."""

from collections.abc import Callable
from typing import Any

from wamp_py.errors import InvalidInput, PermissionDenied
from wamp_py.memory.call import Call
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan

# What the setting `agents` may be. Unset, it is the first.
AGENT_ACCESS = ("write", "read", "none")


class Settings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def get(self, call: Call, name: str) -> Any:
        """None if it was never set."""
        return await self._ledger.read(call, lambda view: view.setting(name))

    async def set(self, call: Call, name: str, value: Any) -> None:
        if name == "agents" and value not in AGENT_ACCESS:
            raise InvalidInput(f"What agents may do is one of {', '.join(AGENT_ACCESS)}.")
        await self.update(call, name, lambda _: value)

    async def update(self, call: Call, name: str, change: Callable[[Any], Any]) -> None:
        """Set it to what `change` makes of its value, whatever other tabs are writing."""
        if call.caller.is_agent:
            raise PermissionDenied("Only the person can change settings, in the memory panel.")

        async def write(plan: Plan) -> None:
            plan.put_setting(name, change(await plan.setting(name)))

        await self._ledger.write(call, write, any_format=True)
