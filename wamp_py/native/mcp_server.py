"""The tool table as an MCP server, on the official SDK."""

import json
from collections.abc import Sequence
from typing import Any

from wamp_py._version import __version__
from wamp_py.errors import InvalidInput
from wamp_py.native.api.protocols import UnifiedStore
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.tools import Tool

with needs_extra("mcp", "Serving MCP"):
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server


async def serve(store: UnifiedStore, tools: Sequence[Tool]) -> None:
    """Until stdin closes. The low-level server leaves arguments to our own lenient checks."""
    names = [tool.name for tool in tools]

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools])

    async def call_tool(
        _context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name in names:
            return _reply(await store.call_tool(params.name, params.arguments or {}))
        refusal = InvalidInput(f"There is no such tool here. Use one of {', '.join(names)}.")
        return _reply({"ok": False, "error": refusal.to_json()})

    server = Server(
        "wamp-py", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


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
