"""The hooks' folder beside the store: when each client last called, and what last went wrong.

A hook may not complain, so this is where `wamp-py doctor` hears of it. It holds no prompt.
"""

from contextlib import suppress
from pathlib import Path

from wamp_py.native.paths import folder_beside

FAULT = "fault.txt"


def folder_of(db: str) -> Path:
    return folder_beside(db, ".hooks")


def made(folder: Path) -> Path:
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def note_run(db: str, client: str) -> None:
    with suppress(OSError):
        (made(folder_of(db)) / f"{client}.ran").touch()


def note_fault(db: str, cause: str) -> None:
    with suppress(OSError, ValueError, RuntimeError):
        (made(folder_of(db)) / FAULT).write_text(cause[:1000], "utf-8", "replace")


def last_runs(db: str) -> dict[str, float]:
    """By client, in seconds since 1970."""
    return {file.stem: file.stat().st_mtime for file in folder_of(db).glob("*.ran")}


def last_fault(db: str) -> tuple[float, str] | None:
    file = folder_of(db) / FAULT
    return (file.stat().st_mtime, file.read_text("utf-8")) if file.is_file() else None
