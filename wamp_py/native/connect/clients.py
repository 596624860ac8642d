"""Where each client keeps the servers and hooks that it starts for all of a person's projects."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from wamp_py.native.connect.settings import Hooks, JsonServer, Setting, TomlServer


class Client(NamedTuple):
    title: str
    server: Setting
    hooks: Hooks | None = None
    project: Sequence[str] = ()  # what tells the server to work in the client's project
    advice: str = ""  # what is left for the person to do
    is_running: Callable[[], bool] = bool  # for one that would overwrite a change made meanwhile

    @property
    def settings(self) -> list[Setting]:
        return [self.server, *([self.hooks] if self.hooks else [])]


def claude_folder() -> Path:
    return _named_by("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def claude_state() -> Path:
    return _named_by("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"


def codex_folder() -> Path:
    return _named_by("CODEX_HOME", Path.home() / ".codex")


def gemini_folder() -> Path:
    return _named_by("GEMINI_CLI_HOME", Path.home()) / ".gemini"


def _settings_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return _named_by("APPDATA", Path.home() / "AppData" / "Roaming")
    return _named_by("XDG_CONFIG_HOME", Path.home() / ".config")


def _desktop_folder() -> Path:
    """Windows gives a packaged app a private copy of the settings folder, which comes first."""
    if sys.platform == "win32":
        packages = _named_by("LOCALAPPDATA", Path.home() / "AppData" / "Local") / "Packages"
        for package in sorted(packages.glob("Claude_*")):
            return package / "LocalCache" / "Roaming" / "Claude"
    return _settings_folder() / "Claude"


def _desktop_is_running() -> bool:
    """By the lock that an Electron app holds on its folder, where it can be seen."""
    if sys.platform == "win32":
        return (_desktop_folder() / "lockfile").exists()
    try:
        os.kill(int((_desktop_folder() / "SingletonLock").readlink().name.rpartition("-")[2]), 0)
    except (OSError, ValueError):
        return False
    return True


def _named_by(variable: str, otherwise: Path) -> Path:
    return Path(os.environ.get(variable) or otherwise)


_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")

CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        JsonServer(claude_state, wants_type=True),
        Hooks(lambda: claude_folder() / "settings.json", _EVENTS),
        ["--project"],
    ),
    "codex": Client(
        "Codex",
        TomlServer(lambda: codex_folder() / "config.toml"),
        Hooks(lambda: codex_folder() / "hooks.json", _EVENTS),
        ["--project"],
        "Codex runs a hook only once you trust it: start Codex, and review the three in /hooks.",
    ),
    "gemini": Client(
        "Gemini CLI",
        JsonServer(lambda: gemini_folder() / "settings.json"),
        Hooks(
            lambda: gemini_folder() / "settings.json",
            ("SessionStart", "BeforeAgent", "AfterAgent"),
            windows_prefix="& ",  # PowerShell
        ),
        ["--project"],
        "Gemini CLI starts servers only in folders that you have trusted.",
    ),
    "claude-desktop": Client(
        "Claude Desktop",
        JsonServer(lambda: _desktop_folder() / "claude_desktop_config.json"),
        advice="While Claude Desktop runs, it overwrites this file. If it was running, quit it "
        "from its menu or its tray icon, not by closing its window, and run this again.",
        is_running=_desktop_is_running,
    ),
    "cursor": Client(
        "Cursor",
        JsonServer(lambda: Path.home() / ".cursor" / "mcp.json"),
        project=["--project", "${workspaceFolder}"],
    ),
    "vscode": Client(
        "VS Code",
        JsonServer(lambda: _settings_folder() / "Code" / "User" / "mcp.json", "servers", True),
        project=["--project"],  # it refuses ${workspaceFolder} while no folder is open
    ),
}
