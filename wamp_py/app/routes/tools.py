"""Tool calls, from WebMCP, `wampPy.callTool` and the scribe."""

from dataclasses import replace

from wamp_py.app.activity import SITE_TOOL
from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.errors import PermissionDenied
from wamp_py.memory.call import Access, Call, Caller
from wamp_py.memory.core import MemoryCore
from wamp_py.tools import TOOLS, call_tool
from wamp_py.tools.lore import Arguments
from wamp_py.tools.results import Result

CALLERS = {"scribe": Caller("scribe"), "site": SITE_TOOL}


@route
async def call(app: App, request: Request) -> Result:
    async def recall_memcode(memory: MemoryCore, call: Call, args: Arguments) -> Result:
        from wamp_py.app.routes.remote import search

        await memory.admit(call)  # the person's switch holds for this tool too
        return {"results": await search(app, args["query"])}

    params, name = request.params, request.params.get("name")
    as_agent = replace(request.call, caller=CALLERS.get(str(params.get("caller")), Caller("tool")))
    result = await call_tool(
        app.memory, as_agent, name, params.get("arguments"), {"recall_memcode": recall_memcode}
    )
    if not result["ok"] and result["error"]["code"] == PermissionDenied.code:
        tool = TOOLS[str(name)]
        access: Access = "read" if tool.effect == "reads" else "write"
        app.note_access(replace(as_agent, action=tool.name), access, refused=True)
    return result
