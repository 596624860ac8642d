"""The MCP server, on the official SDK. Its low-level class leaves arguments to our own checks."""

import json
import secrets
from collections.abc import Sequence
from typing import Any

from wamp_py._version import __version__
from wamp_py.app.routes.tools import note_if_refused
from wamp_py.errors import InvalidInput, PermissionDenied, WampError
from wamp_py.memory.call import Call, Caller
from wamp_py.native.app import NativeApp
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.native.mcp.clients import client_name
from wamp_py.native.mcp.texts import PROMPTS, RESOURCES, Text, instructions
from wamp_py.tools import Tool, call_tool

with needs_extra("mcp", "Serving MCP"):
    from mcp import MCPError, types
    from mcp.server.context import ServerRequestContext
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

SCHEME = "memory://"
MEDIA_TYPE = "text/markdown"

Context = ServerRequestContext[Any]


class MemoryServer:
    """One space, for any number of clients. `server` is the SDK's, for a transport to run."""

    def __init__(self, app: NativeApp, space: str, tools: Sequence[Tool]) -> None:
        self._app = app
        self._space = Call(space=space).space  # which checks it
        self._tools = {tool.name: tool for tool in tools}
        served = self._tools.keys()
        self._resources = {SCHEME + each.name: each for each in RESOURCES if each.needs <= served}
        self._prompts = {each.name: each for each in PROMPTS if each.needs <= served}
        self.server: Server[Any] = Server(
            "wamp-py",
            version=__version__,
            instructions=instructions(served),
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
        if params.name not in self._tools:
            names = ", ".join(self._tools)
            refusal = InvalidInput(f"There is no such tool here. Use one of {names}.")
            return _reply({"ok": False, "error": refusal.to_json()})
        app, tool, call = self._app, self._tools[params.name], self._call(context, params.name)
        run = app.store.learning.agent_tools.call if tool.set == "learning" else call_tool
        with app.traffic.request():
            await app.backend.repair(searching=True)
            result = await run(app.memory, call, tool.name, params.arguments or {})
        note_if_refused(app, call, tool, result)
        return _reply(result)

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
        call = self._call(context, offered[name].name)
        try:
            return str(encodable(await offered[name].make(self._app.memory, call)))
        except WampError as error:
            if isinstance(error, PermissionDenied):
                self._app.note_access(call, "read", refused=True)
            raise MCPError(types.INTERNAL_ERROR, str(error), error.to_json()) from None

    def _call(self, context: Context, action: str) -> Call:
        params = context.session.client_params
        client = params and client_name(params.client_info.name, params.client_info.title)
        return Call(
            Caller("tool", client=client or None),
            self._space,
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


def _reply(result: dict[str, Any]) -> types.CallToolResult:
    result = encodable(result)
    return types.CallToolResult(
        content=[types.TextContent(text=json.dumps(result, ensure_ascii=False))],
        structured_content=result,
        is_error=not result["ok"],
    )
