"""The MCP server, on the official SDK. Its low-level class leaves arguments to our own checks."""

import secrets
from collections.abc import Sequence
from typing import Any

from wamp_py._version import __version__
from wamp_py.app import projects
from wamp_py.app.routes.tools import note_if_refused
from wamp_py.errors import InvalidInput, NotFound, PermissionDenied, WampError
from wamp_py.memory.call import Call, Caller
from wamp_py.native.app import NativeApp
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.native.mcp.clients import SHOW_STRUCTURE, Folder, client_name
from wamp_py.native.mcp.texts import PROMPTS, RESOURCES, Text, instructions
from wamp_py.native.model import OnnxModel
from wamp_py.native.projects import KeptOut
from wamp_py.packing import to_json
from wamp_py.tools import Tool, call_tool
from wamp_py.tools.lean import lean
from wamp_py.tools.results import Result

with needs_extra("mcp", "Serving MCP"):
    from mcp import MCPError, types
    from mcp.server.context import ServerRequestContext
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

SCHEME = "memory://"
NEW_SPACE = (
    'The space "{}" does not exist yet. If the person expects memories here, its name may be '
    "mistyped in this server's --space, which `wamp-py doctor` checks."
)
MEDIA_TYPE = "text/markdown"

Context = ServerRequestContext[Any]


class MemoryServer:
    """One space, for any number of clients. `server` is the SDK's, for a transport to run."""

    def __init__(
        self, app: NativeApp, space: str, tools: Sequence[Tool], project: str | None = None
    ) -> None:
        """With `project`, it works in that folder's project instead; if empty, in the client's."""
        self._folder = None if project is None else Folder(project)
        self._app = app
        if isinstance(app.memory.model, OnnxModel):
            app.memory.model.waits_for_download = False  # a client gives up on a slow call
        self._space = Call(space=space).space  # which checks it
        self._tools = {tool.name: tool for tool in tools}
        served = self._tools.keys()
        self._resources = {SCHEME + each.name: each for each in RESOURCES if each.needs <= served}
        self._prompts = {each.name: each for each in PROMPTS if each.needs <= served}
        self.server: Server[Any] = Server(
            "wamp-py",
            version=__version__,
            instructions=instructions(served, in_project=project is not None),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )

    async def serve_stdio(self) -> None:
        """Until stdin closes."""
        async with stdio_server() as (incoming, outgoing):
            await self.server.run(incoming, outgoing, self.server.create_initialization_options())

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in self._tools.values()])

    async def _call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        app, tool, arguments = self._app, self._tools.get(params.name), params.arguments or {}
        try:
            if not tool:
                names = ", ".join(self._tools)
                raise InvalidInput(f"There is no such tool here. Use one of {names}.")
            call = await self._call(context, params.name)
            with app.traffic.request():
                await app.backend.repair(searching=True)
                result = await self._run(call, tool, arguments)
        except WampError as error:
            refusal = {"ok": False, "error": error.to_json()}
            return _reply(refusal, refusal)
        note_if_refused(app, call, tool, result)
        for_model = lean(result, keeps_weak=arguments.get("limit") is not None)
        is_for_model = tool.effect == "reads" and call.caller.client in SHOW_STRUCTURE
        return _reply(for_model, for_model if is_for_model else result)

    async def _run(self, call: Call, tool: Tool, arguments: dict[str, Any]) -> Result:
        memory = self._app.memory
        if tool.set == "learning":
            return await self._app.store.learning.agent_tools.call(
                memory, call, tool.name, arguments
            )
        beside = await projects.beside(memory, call.space)
        result = await call_tool(memory, call, tool.name, arguments, beside=beside)
        if not beside and [] in (result.get("entries"), result.get("memories")):
            try:
                await memory.spaces.find(call.space)
            except NotFound:
                result["notice"] = NEW_SPACE.format(call.space)
        return result

    async def _list_resources(self, *_: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(
            resources=[
                types.Resource(uri=uri, mime_type=MEDIA_TYPE, **_about(each))
                for uri, each in self._resources.items()
            ]
        )

    async def _list_templates(self, *_: object) -> types.ListResourceTemplatesResult:
        """Clients ask any server that has resources, and show a refusal as a fault."""
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        text = await self._make(context, self._resources, params.uri)
        contents = types.TextResourceContents(uri=params.uri, mime_type=MEDIA_TYPE, text=text)
        return types.ReadResourceResult(contents=[contents])

    async def _list_prompts(self, *_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[types.Prompt(**_about(each)) for each in self._prompts.values()]
        )

    async def _get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        content = types.TextContent(text=await self._make(context, self._prompts, params.name))
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    async def _make(self, context: Context, offered: dict[str, Text], name: str) -> str:
        if name not in offered:
            raise MCPError(
                types.INVALID_PARAMS,
                f"That is not here. There are: {', '.join(offered) or 'none'}.",
            )
        try:
            call = await self._call(context, offered[name].name)
        except KeptOut as reason:
            return str(reason)
        try:
            return str(encodable(await offered[name].make(self._app.store, call)))
        except WampError as error:
            if isinstance(error, PermissionDenied):
                self._app.note_access(call, "read", refused=True)
            raise MCPError(types.INTERNAL_ERROR, str(error), error.to_json()) from None

    async def _call(self, context: Context, action: str) -> Call:
        params = context.session.client_params
        client = params and client_name(params.client_info.name, params.client_info.title)
        return Call(
            Caller("tool", client=client or None),
            await self._folder.project(context) if self._folder else self._space,
            request=secrets.token_hex(16),
            action=action,
            began=self._app.memory.clock(),
        )


def _about(text: Text) -> dict[str, Any]:
    return {"name": text.name, "title": text.title, "description": text.description}


def _described(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations.model_validate(tool.annotations()),
    )


def _reply(for_model: Result, structured: Result) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=to_json(encodable(for_model)).decode())],
        structured_content=encodable(structured),
        is_error=not structured["ok"],
    )
