"""Where each MCP client keeps the servers that it starts for all of a person's projects."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Client(NamedTuple):
    title: str
    file: Callable[[], Path]
    section: str = "mcpServers"
    wants_type: bool = False


def _settings_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return _folder_named_by("APPDATA", Path.home() / "AppData" / "Roaming")
    return _folder_named_by("XDG_CONFIG_HOME", Path.home() / ".config")


def _folder_named_by(variable: str, otherwise: Path) -> Path:
    return Path(os.environ.get(variable) or otherwise)


CLIENTS = {
    "claude-desktop": Client(
        "Claude Desktop", lambda: _settings_folder() / "Claude" / "claude_desktop_config.json"
    ),
    "claude-code": Client(
        "Claude Code",
        lambda: _folder_named_by("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json",
        wants_type=True,
    ),
    "cursor": Client("Cursor", lambda: Path.home() / ".cursor" / "mcp.json"),
    "vscode": Client(
        "VS Code",
        lambda: _settings_folder() / "Code" / "User" / "mcp.json",
        section="servers",
        wants_type=True,
    ),
}
