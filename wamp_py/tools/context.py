"""WAMP's context as a tool."""

from wamp_py.provider.context import read_context
from wamp_py.tools.lore import Arguments
from wamp_py.tools.results import Result, fitted, present, shown
from wamp_py.tools.view import ToolView


async def get_user_memory_context(view: ToolView, args: Arguments) -> Result:
    options = {name: value for name, value in args.items() if value is not None}
    context: Result = dict(await read_context(view.memory, view.call, options, view.spaces))
    memories = [shown(each) for each in context.pop("memories")]
    degraded = context.pop("degraded", None)
    context = fitted("memories", memories, context)
    more = context.pop("more", False)
    return {"context": context, **present(more=more, degraded=degraded)}
