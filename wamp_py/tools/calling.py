"""Runs a tool. The result says what went wrong: a throw would reach an agent with no message."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from wamp_py.errors import Conflict, InvalidInput, NotAvailable, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry
from wamp_py.tools import lore, unified
from wamp_py.tools.arguments import read_arguments
from wamp_py.tools.definitions import TOOLS, Tool
from wamp_py.tools.lore import Arguments
from wamp_py.tools.results import Result, shown

Handler = Callable[[MemoryCore, Call, Arguments], Awaitable[Result]]


async def call_tool(
    memory: MemoryCore,
    call: Call,
    name: Any,
    arguments: Any,
    others: Mapping[str, Handler] | None = None,
    tools: Mapping[str, Tool] = TOOLS,
) -> Result:
    """`others` runs the tools that need more than memory, where the host has them."""
    try:
        if not isinstance(name, str) or name not in tools:
            raise InvalidInput(
                f"There is no tool {str(name)[:60]!r}. Use one of {', '.join(tools)}."
            )
        args = read_arguments(tools[name].parameters, arguments)
        handler = (others or {}).get(name) or _handler(name)
        result = await handler(memory, replace(call, action=name), args)
        return {"ok": True, "space": call.space, **result}
    except WampError as error:
        failure = {"ok": False, "error": error.to_json()}
        if isinstance(error, Conflict) and isinstance(error.current, Entry):
            failure["current"] = shown(error.current.to_json())
        return failure


def _handler(name: str) -> Handler:
    handler: Handler
    match TOOLS[name].set:
        case "lore":
            handler = getattr(lore, name)
        case "unified":
            handler = getattr(unified, name)
        case "wamp":
            # Imported on need: the protocol's types are not worth a slower start.
            from wamp_py.tools.context import get_user_memory_context as handler
        case _:
            raise NotAvailable("Remote recall is not switched on here.")
    return handler
