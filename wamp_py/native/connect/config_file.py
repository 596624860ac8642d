"""Changes a client's configuration file: whole or not at all, and after making a backup."""

import os
import shutil
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.native.connect.json_text import value_at, with_value


class Outcome(NamedTuple):
    changed: bool
    backup: Path | None = None


def add_server(file: Path, section: str, name: str, server: dict[str, Any]) -> Outcome:
    """Whatever else the person gave a command of this name, such as `env`, stays."""
    target = file.resolve()  # a link into a folder of dotfiles stays a link
    try:
        text = before = target.read_bytes().decode() if target.exists() else ""
        if value_at(text, [section, name, "url"]):  # a server has that or a command, not both
            text = with_value(text, [section, name], server)
        for key, value in reversed(server.items()):
            text = with_value(text, [section, name, key], value)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(
            f"{file} cannot be read as a configuration ({error}), and was left as it is. "
            "Correct it, or add what --print shows by hand."
        ) from None
    if text == before:
        return Outcome(False)
    backup = _back_up(file) if target.exists() else None
    _replace(target, text.encode())
    return Outcome(True, backup)


def _back_up(file: Path) -> Path:
    """An earlier backup is never overwritten."""
    names = (file.with_name(f"{file.name}.bak{number or ''}") for number in count())
    backup = next(name for name in names if not name.exists())
    backup.touch(mode=0o600)  # it may hold other servers' keys
    shutil.copyfile(file, backup)
    return backup


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=file.parent, prefix=file.name, delete=False) as temporary:
        written = Path(temporary.name)
    try:
        with written.open("wb") as out:
            out.write(content)
            out.flush()
            os.fsync(out.fileno())
        if file.exists():
            shutil.copymode(file, written)
        written.replace(file)
    finally:
        written.unlink(missing_ok=True)
