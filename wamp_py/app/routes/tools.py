"""Tool calls, from WebMCP, `wampPy.callTool` and the scribe."""

from dataclasses import replace

from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.memory import Memory
from wamp_py.memory.view import View
from wamp_py.tools import call_tool
from wamp_py.tools.lore import Arguments
from wamp_py.tools.results import Result


@route
async def call(app: App, request: Request) -> Result:
    async def recall_memcode(memory: Memory, call: Call, args: Arguments) -> Result:
        from wamp_py.app.routes.remote import search

        await memory.ledger.read(call, _nothing)  # the person's switch holds for this tool too
        return {"results": await search(app, args["query"])}

    params = request.params
    caller = Caller("scribe" if params.get("caller") == "scribe" else "tool")
    return await call_tool(
        app.memory,
        replace(request.call, caller=caller),
        params.get("name"),
        params.get("arguments"),
        {"recall_memcode": recall_memcode},
    )


async def _nothing(view: View) -> None:
    pass
