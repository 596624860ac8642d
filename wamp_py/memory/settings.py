"""The store's settings: JSON values in `app_meta`."""

from typing import Any

from wamp_py.errors import InvalidInput, PermissionDenied
from wamp_py.memory import schema
from wamp_py.memory.call import Call
from wamp_py.memory.items import json_value
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.view import SETTINGS, Plan

# What the setting `agents` may be. Unset, it is the first.
AGENT_ACCESS = ("write", "read", "none")


def put_setting(plan: Plan, name: str, value: Any) -> None:
    plan.put(schema.META, schema.key(SETTINGS, name) | {"value": json_value(value)})


class Settings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def get(self, call: Call, name: str) -> Any:
        """None if it was never set."""
        return await self._ledger.read(call, lambda view: view.setting(name))

    async def set(self, call: Call, name: str, value: Any) -> None:
        if call.caller.is_agent:
            raise PermissionDenied("Only the person can change settings, in the memory panel.")
        if name == "agents" and value not in AGENT_ACCESS:
            raise InvalidInput(f"What agents may do is one of {', '.join(AGENT_ACCESS)}.")

        async def write(plan: Plan) -> None:
            put_setting(plan, name, value)

        await self._ledger.write(call, write)
