"""Where each coding agent keeps its past sessions and its memory files, and whose they are."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.native.connect.clients import claude_folder, claude_state, codex_folder, gemini_folder
from wamp_py.native.files import source_at
from wamp_py.transfer.readers.transcripts import session_in

EVERYWHERE = ""  # in place of a folder, for what the client itself gives to every project

_CWD = re.compile(r"\bcwd(?:: *|=)([^\n;,)]+)")


class Kept(NamedTuple):
    file: Path
    name: str  # by which a later import knows it again
    folder: str | None  # the one that it is about, or None if that cannot be told


class Past(NamedTuple):
    sessions: Callable[[], list[Path]]
    everything: Callable[[], Iterator[Kept]]


def _claude_sessions() -> list[Path]:
    return sorted(claude_folder().glob("projects/*/*.jsonl"))


def _claude_code() -> Iterator[Kept]:
    folders = list(_json_in(claude_state()).get("projects") or ())
    for kept in _sessions(_claude_sessions(), lambda file: None):
        folders += [kept.folder] if kept.folder else []
        yield kept
    # Its name for a folder cannot be read backwards. That of its memories may be a repository's.
    paths = {path for folder in folders for path in (Path(folder), *Path(folder).parents)}
    for memory in sorted(claude_folder().glob("projects/*/memory")):
        slug = memory.parent.name
        fitting = [str(each) for each in paths if re.sub("[^A-Za-z0-9]", "-", str(each)) == slug]
        yield from _notes(memory, slug, fitting[0] if len(fitting) == 1 else None)


def _codex_sessions() -> list[Path]:
    kept = ("sessions", "archived_sessions")
    return sorted(
        file for each in kept for file in codex_folder().glob(f"{each}/**/rollout-*.jsonl")
    )


def _codex() -> Iterator[Kept]:
    """Its memories lie together, and name the folders that they come from."""
    yield from _sessions(_codex_sessions(), lambda file: None)
    for kept in _notes(codex_folder() / "memories", "memories", EVERYWHERE):
        named = {
            each.strip(" \r`\"'") for each in _CWD.findall(kept.file.read_text("utf-8", "replace"))
        }
        yield kept._replace(folder=next(iter(named), EVERYWHERE) if len(named) < 2 else None)


def _gemini_sessions() -> list[Path]:
    return sorted(gemini_folder().glob("tmp/*/chats/session-*.json*"))


def _gemini() -> Iterator[Kept]:
    home = gemini_folder()
    known = _json_in(home / "projects.json").get("projects") or {}
    folders = {slug: folder for folder, slug in known.items()}
    for marker in home.glob("tmp/*/.project_root"):
        folders.setdefault(marker.parent.name, marker.read_text("utf-8", "replace").strip())
    yield from _sessions(_gemini_sessions(), lambda file: folders.get(file.parent.parent.name))
    for memory in sorted(home.glob("tmp/*/memory")):
        yield from _notes(memory, memory.parent.name, folders.get(memory.parent.name))
    own = [
        Kept(Path(each, "GEMINI.md"), f"{slug}/GEMINI.md", each) for slug, each in folders.items()
    ]
    for kept in (Kept(home / "GEMINI.md", "GEMINI.md", EVERYWHERE), *own):
        if kept.file.is_file():
            yield kept


def _sessions(files: list[Path], folder_of: Callable[[Path], str | None]) -> Iterator[Kept]:
    """Those in which something was said. One that cannot be read has no folder."""
    for file in files:
        try:
            session = session_in(source_at(file))
        except (InvalidInput, OSError):
            yield Kept(file, file.name, None)
            continue
        if not session and file.stat().st_size:
            yield Kept(file, file.name, None)
        elif session and session.turns:
            yield Kept(file, file.name, session.cwd or folder_of(file))


def _notes(memory: Path, name: str, folder: str | None) -> Iterator[Kept]:
    for file in filter(Path.is_file, sorted(memory.glob("**/*.md"))):
        yield Kept(file, f"{name}/{file.relative_to(memory).as_posix()}", folder)


def _json_in(file: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(members := json.loads(file.read_bytes()), dict):
            return members
    return {}


PASTS = {
    "claude-code": Past(_claude_sessions, _claude_code),
    "codex": Past(_codex_sessions, _codex),
    "gemini": Past(_gemini_sessions, _gemini),
}
