"""The tool table as an MCP server, on the official SDK."""

import json
from collections.abc import Sequence
from typing import Any

from wamp_py._version import __version__
from wamp_py.errors import InvalidInput
from wamp_py.learning import by_agent
from wamp_py.learning.tools import LEARNING_TOOLS
from wamp_py.native.api.protocols import UnifiedStore
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.tools import Tool

with needs_extra("mcp", "Serving MCP"):
    from mcp import MCPError, types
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

    learning = types.Prompt(
        name=by_agent.PROMPT_NAME,
        title="Learn about me",
        description="Find facts about you in your stored conversations, for you to review.",
    )
    prompts = [learning] if LEARNING_TOOLS.keys() <= set(names) else []

    async def list_prompts(_context: object, _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=prompts)

    async def get_prompt(
        _context: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if params.name not in [prompt.name for prompt in prompts]:
            raise MCPError(types.INVALID_PARAMS, "There is no such prompt here.")
        message = types.PromptMessage(role="user", content=types.TextContent(text=by_agent.PROMPT))
        return types.GetPromptResult(messages=[message])

    server = Server(
        "wamp-py",
        version=__version__,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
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
