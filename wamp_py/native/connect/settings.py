"""The kinds of setting that start this program, each read from and written into a file's text."""

import json
import re
import shlex
import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from wamp_py.native.connect.json_text import Place, value_at, with_value, without_value

NAME = "wamp-py"
Command = list[str]

_PLAIN = re.compile(r"[\w:/.-]+")  # a word that no shell of Windows needs in quotes
_OUR_HOOK = re.compile(r"""wamp[-_]py(?:\.exe)?["']? hook\b""", re.IGNORECASE)


class Setting(Protocol):
    """Its methods raise ValueError for a text that is no configuration."""

    @property
    def file(self) -> Callable[[], Path]: ...

    def command(self, text: str) -> Command | None:
        """What it starts, or None if it is not there."""

    def added(self, text: str, command: Command) -> str: ...

    def removed(self, text: str) -> str: ...


class JsonServer(NamedTuple):
    file: Callable[[], Path]
    section: str = "mcpServers"
    wants_type: bool = False

    def command(self, text: str) -> Command | None:
        return _command_of(value_at(text, [self.section, NAME]))

    def added(self, text: str, command: Command) -> str:
        """Whatever else the person gave a command of this name, such as `env`, stays."""
        kind = {"type": "stdio"} if self.wants_type else {}
        server = {**kind, "command": command[0], "args": command[1:]}
        if value_at(text, [self.section, NAME, "url"]):  # a server has that or a command, not both
            text = with_value(text, [self.section, NAME], server)
        for key, value in reversed(server.items()):
            text = with_value(text, [self.section, NAME, key], value)
        return text

    def removed(self, text: str) -> str:
        return without_value(text, [self.section, NAME]) if self.command(text) else text


class TomlServer(NamedTuple):
    file: Callable[[], Path]

    def command(self, text: str) -> Command | None:
        servers = tomllib.loads(text.removeprefix("\ufeff")).get("mcp_servers", {})
        if not isinstance(servers, dict):
            raise ValueError('"mcp_servers" is not a table')
        return _command_of(servers.get(NAME))

    def added(self, text: str, command: Command) -> str:
        def add(servers: dict[str, Any]) -> None:
            if not self.command(text):
                servers[NAME] = {}
            servers[NAME].update(command=command[0], args=command[1:])

        return text if self.command(text) == command else _edited(text, add)

    def removed(self, text: str) -> str:
        return _edited(text, lambda servers: servers.pop(NAME)) if self.command(text) else text


class Hooks(NamedTuple):
    file: Callable[[], Path]
    events: Sequence[str]
    windows_prefix: str = ""

    def command(self, text: str) -> Command | None:
        line = next((line for _, line in _ours(text)), None)
        # Backslashes are not written on Windows, so the same rules read its lines.
        return shlex.split(line.removeprefix("& ")) if line else None

    def lacking(self, text: str) -> list[str]:
        return [event for event in self.events if all(at[1] != event for at, _ in _ours(text))]

    def added(self, text: str, command: Command) -> str:
        """Each goes last, since Codex knows the hooks that the person trusts by their places."""
        line = shlex.join(command)
        if sys.platform == "win32":
            words = [word.replace("\\", "/") for word in command]  # which Git Bash would drop
            quoted = (
                word if _PLAIN.fullmatch(word) else json.dumps(word, ensure_ascii=False)
                for word in words
            )
            line = self.windows_prefix + " ".join(quoted)
        for place, _ in list(_ours(text)):
            text = with_value(text, [*place, "command"], line)
        for event in self.lacking(text)[::-1]:
            group = {"hooks": [{"type": "command", "command": line}]}
            text = with_value(text, ["hooks", event, sys.maxsize], group)
        return text

    def removed(self, text: str) -> str:
        for place, _ in list(_ours(text))[::-1]:
            text = without_value(text, place)
        return text


def places_of_hooks(text: str) -> list[Place]:
    """For each of ours: "hooks", its event, its group's position, "hooks" and its own."""
    return [place for place, _ in _ours(text)]


def _ours(text: str) -> Iterator[tuple[Place, str]]:
    events = value_at(text, ["hooks"])
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group_at, group in enumerate(groups if isinstance(groups, list) else ()):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for at, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                if isinstance(hook, dict) and _OUR_HOOK.search(line := str(hook.get("command"))):
                    yield ["hooks", event, group_at, "hooks", at], line


def _command_of(server: Any) -> Command | None:
    if not isinstance(server, dict) or "command" not in server:
        return None
    return [str(word) for word in (server["command"], *(server.get("args") or ()))]


def _edited(text: str, change: Callable[[dict[str, Any]], object]) -> str:
    import tomlkit  # which keeps comments and spacing

    document = tomlkit.parse(text.removeprefix("\ufeff"))
    change(document.setdefault("mcp_servers", tomlkit.table(is_super_table=True)))
    edited = "\ufeff" * text.startswith("\ufeff") + tomlkit.dumps(document)
    tomllib.loads(edited.removeprefix("\ufeff"))  # so that the client is never left unable to start
    return edited
