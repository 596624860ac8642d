"""Tool calls, from WebMCP, `wampPy.callTool` and the scribe."""

from dataclasses import replace
from typing import Any

from wamp_py.app.activity import SITE_TOOL
from wamp_py.app.routes import App, Call, route
from wamp_py.errors import PermissionDenied
from wamp_py.language.secrets import mask_json
from wamp_py.memory.call import Access, Caller
from wamp_py.tools import TOOLS, Tool, call_tool
from wamp_py.tools.lore import Arguments
from wamp_py.tools.results import Result
from wamp_py.tools.view import ToolView

CALLERS = {"scribe": Caller("scribe"), "site": SITE_TOOL}


@route
async def call(app: App, call: Call, *, name: Any, arguments: Any, caller: Any) -> Result:
    as_agent = replace(call, caller=CALLERS.get(str(caller), Caller("tool")))
    return await run_tool(app, as_agent, name, arguments)


async def run_tool(app: App, as_agent: Call, name: Any, arguments: Any) -> Result:
    """As `call_tool`, with the tools that need the app, and with a refusal listed in Privacy."""

    async def recall_memcode(view: ToolView, args: Arguments) -> Result:
        await app.memory.admit(view.call)  # the person's switch holds for this tool too
        return {"results": mask_json(await app.remote.search(args["query"]))}

    others = {"recall_memcode": recall_memcode}
    result = await call_tool(app.memory, as_agent, name, arguments, others)
    note_if_refused(app, as_agent, TOOLS.get(str(name)), result)
    return result


def note_if_refused(app: App, call: Call, tool: Tool | None, result: Result) -> None:
    if tool and not result["ok"] and result["error"]["code"] == PermissionDenied.code:
        access: Access = "read" if tool.effect == "reads" else "write"
        app.note_access(replace(call, action=tool.name), access, refused=True)
