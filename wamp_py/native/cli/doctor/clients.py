"""Checks what each client's configuration starts, as the client would start it."""

import argparse
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wamp_py._version import __version__
from wamp_py.errors import InvalidInput
from wamp_py.memory.values.space import PROJECT_PREFIX
from wamp_py.native.cli.doctor.finding import Finding, when
from wamp_py.native.cli.store_options import add_store_options
from wamp_py.native.connect.clients import CLIENTS, Client
from wamp_py.native.connect.config_file import reading
from wamp_py.native.connect.json_text import value_at
from wamp_py.native.connect.settings import NAME, Command, Hooks, places_of_hooks
from wamp_py.native.hooks.events import TITLES
from wamp_py.native.hooks.folder import last_runs
from wamp_py.native.paths import in_full
from wamp_py.native.projects import KeptOut, project_of

START_SECONDS = 30


@dataclass
class Connection:
    title: str
    stores: list[argparse.Namespace] = field(default_factory=list)  # the server's, and the hooks'
    findings: list[Finding] = field(default_factory=list)


def connections() -> list[Connection]:
    """Of the clients whose files name this program, or cannot be read."""
    found = []
    for name, client in CLIENTS.items():
        connection = Connection(client.title)
        try:
            for finding in _examine(name, client, connection.stores):
                connection.findings.append(finding)
        except (InvalidInput, OSError) as error:
            connection.findings.append(Finding("problem", str(error)))
        found += [connection] if connection.findings else []
    return found


def this_folder() -> Finding:
    try:
        name = project_of(Path.cwd()).removeprefix(PROJECT_PREFIX)
    except KeptOut as reason:
        return Finding("note", str(reason))
    if not shutil.which("git"):
        return Finding("note", f"git is missing, so its project is named by its path, {name}.")
    return Finding("ok", f"Its project is {name}.")


def _examine(name: str, client: Client, stores: list[argparse.Namespace]) -> Iterator[Finding]:
    again = f"Run `wamp-py connect {name}`."
    commands = []
    for setting in client.settings:
        with reading(setting.file()) as text:
            commands.append(setting.command(text))
    if not any(commands):
        return
    server, *hooks = commands
    for command in filter(None, commands):
        stores.append(_options_of(command))
        if fault := _why_it_fails(command):
            yield Finding("problem", f"{fault} {again}")
            return
    if not server:
        yield Finding("problem", f"{client.server.file()} has no server named {NAME}. {again}")
    else:
        yield Finding("ok", f"Connected, in {client.server.file()}.")
    if len({in_full(each.db) for each in stores}) > 1:
        yield Finding("problem", f"Its server and its hooks use different stores. {again}")
    if client.hooks and not any(hooks):
        yield Finding("note", f"It has no hooks, so it keeps only what it records. {again}")
    elif client.hooks:
        yield _hooks(client, client.hooks, stores[-1].db, again)


def _options_of(command: Command) -> argparse.Namespace:
    parser = argparse.ArgumentParser(exit_on_error=False, add_help=False, allow_abbrev=False)
    parser.add_argument("--space")
    add_store_options(parser)
    try:
        return parser.parse_known_args(command[1:])[0]
    except argparse.ArgumentError as error:
        raise InvalidInput(f"Its command line is wrong: {error}") from None


def _why_it_fails(command: Command) -> str | None:
    """Only a command that `connect` could have written is tried: another might download."""
    if not shutil.which(command[0]):
        return f"It starts {command[0]}, which is not there."
    is_module = command[1:3] == ["-m", "wamp_py"]
    if not (is_module or Path(command[0]).stem == NAME):
        return None
    asking = [*command[: 3 if is_module else 1], "--version"]
    try:
        done = subprocess.run(asking, capture_output=True, text=True, timeout=START_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{command[0]} does not start: {error}."
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        return f"{command[0]} does not start: {cause}."
    version = done.stdout.strip()
    return None if version == __version__ else f"It starts version {version}, not {__version__}."


def _hooks(client: Client, hooks: Hooks, db: str, again: str) -> Finding:
    with reading(file := hooks.file()) as text:
        if lacking := hooks.lacking(text):
            return Finding("problem", f"{file} has no hook for {', '.join(lacking)}. {again}")
        if (
            value_at(text, ["disableAllHooks"])
            or value_at(text, ["hooksConfig", "enabled"]) is False
        ):
            return Finding("problem", f"{file} turns all hooks off.")
        if client is CLIENTS["codex"] and not _are_trusted(client, text):
            return Finding("problem", client.advice)
    runs = {TITLES.get(name): at for name, at in last_runs(db).items()}
    if client.title in runs:
        return Finding("ok", f"Its hooks last ran at {when(runs[client.title])}.")
    return Finding(
        "note", f"Its hooks have not run yet. Restart {client.title}, and send a prompt."
    )


def _are_trusted(codex: Client, hooks: str) -> bool:
    """Whether the person has decided on each. Only Codex can tell if that was for this command."""
    with reading(codex.server.file()) as text:
        states = tomllib.loads(text.removeprefix("\ufeff")).get("hooks", {}).get("state", {})
    trusted = [
        key.replace("_", "").lower()
        for key, state in states.items()
        if state.get("trusted_hash") and state.get("enabled", True)
    ]
    return all(
        any(key.endswith(f"hooks.json:{event}:{group}:{at}".lower()) for key in trusted)
        for _, event, group, _, at in places_of_hooks(hooks)
    )
