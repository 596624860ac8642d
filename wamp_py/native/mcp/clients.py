"""What is known of a client: the name that it appears under, and the folder that it works in."""

import asyncio
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from wamp_py.native.extras import needs_extra
from wamp_py.native.projects import project_of

with needs_extra("mcp", "Serving MCP"):
    from mcp import MCPError, types
    from mcp.server.context import ServerRequestContext

ROOTS_SECONDS = 5


MAX_CHARACTERS = 60

# These announce themselves by an identifier that the person would not recognise.
KNOWN = {
    "claude-ai": "Claude Desktop",
    "claude-code": "Claude Code",
    "codex-mcp-client": "Codex",
    "cursor-vscode": "Cursor",
    "gemini-cli-mcp-client": "Gemini CLI",
    "windsurf-client": "Windsurf",
}
# These give their model a result's structured form, where other clients give it the text.
SHOW_STRUCTURE = ("Claude Code", "Codex")


def client_name(name: str, title: str | None) -> str | None:
    """A client names itself, so this is a label and proves nothing."""
    given = KNOWN.get(name) or title or name
    printable = "".join(each if each.isprintable() else " " for each in given)
    return " ".join(printable.split())[:MAX_CHARACTERS] or None


class Folder:
    """The one that was named; or else the client's first root, or where it started the server."""

    def __init__(self, named: str) -> None:
        self._path = named or os.environ.get("CLAUDE_PROJECT_DIR") or str(Path.cwd())
        self._asks = not named

    async def project(self, context: ServerRequestContext[Any]) -> str:
        """Worked out for each call, so that a file that keeps it out holds at once."""
        return await asyncio.to_thread(project_of, await self._root(context) or self._path)

    async def _root(self, context: ServerRequestContext[Any]) -> str | None:
        session = context.session
        capabilities = session.client_capabilities
        if not (self._asks and session.can_send_request and capabilities and capabilities.roots):
            return None
        try:
            asking = session.send_request(types.ListRootsRequest(), types.ListRootsResult)
            roots = (await asyncio.wait_for(asking, ROOTS_SECONDS)).roots
        except (MCPError, TimeoutError, ValueError):
            self._asks = False
            return None
        return url2pathname(urlsplit(str(roots[0].uri)).path) if roots else None
