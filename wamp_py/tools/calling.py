"""Runs a tool. The result says what went wrong: a throw would reach an agent with no message."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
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
from wamp_py.tools.results import Result, present
from wamp_py.tools.view import ToolView

Handler = Callable[[ToolView, Arguments], Awaitable[Result]]

_PARAMETERS = {name for tool in TOOLS.values() for name in tool.parameters}
_HANDLERS: dict[str, Handler] = {
    name: getattr(lore if tool.set == "lore" else unified, name)
    for name, tool in TOOLS.items()
    if tool.set != "remote"
}


async def call_tool(
    memory: MemoryCore,
    call: Call,
    name: Any,
    arguments: Any,
    others: Mapping[str, Handler] | None = None,
    tools: Mapping[str, Tool] = TOOLS,
    *,
    beside: Sequence[str] = (),
    shows_all: bool = False,
) -> Result:
    """`others` runs the tools that need more than memory. `beside` names more spaces to read."""
    view = ToolView(memory, replace(call, action=str(name)), beside, shows_all=shows_all)
    try:
        if not isinstance(name, str) or name not in tools:
            names = ", ".join(tools)
            raise InvalidInput(f"There is no tool {str(name)[:60]!r}. Use one of {names}.")
        args, ignored = read_arguments(tools[name].parameters, arguments, _PARAMETERS)
        if not (handler := (others or {}).get(name) or _HANDLERS.get(name)):
            raise NotAvailable("Remote recall is not switched on here.")
        result = await handler(view, args)
        # A result has room for only some of them, and `entry` is the caller's own.
        told = str({name: value for name, value in result.items() if name != "entry"})
        memory.gave(view.call, [entry for entry in view.met.values() if repr(entry.id) in told])
        return {"ok": True, "space": call.space, **result, **present(ignored=ignored)}
    except WampError as error:
        failure = {"ok": False, "error": error.to_json()}
        if isinstance(error, Conflict) and isinstance(error.current, Entry):
            failure["current"] = view.excerpt(await view.shown(error.current))
        return failure
