"""Changes a client's configuration file: whole or not at all, and after making a backup."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from wamp_py.errors import InvalidInput
from wamp_py.native.connect.settings import Command, Setting
from wamp_py.native.paths import check_writable, replacing

_BACKUP = ".wamp-py.bak"  # a name of our own, since disconnecting removes them


def connect(wanted: Sequence[tuple[Setting, Command | None]]) -> dict[Path, Path | None]:
    """Give each setting its command, or with None take it out. One bad file changes none.

    Returns the files that changed, each with its backup.
    """
    texts: dict[Path, str] = {}
    for setting, command in wanted:
        with reading(file := setting.file()) as stored:
            text = texts.get(file, stored)
            texts[file] = setting.added(text, command) if command else setting.removed(text)
    changed = [file for file, text in texts.items() if text != _text_of(file)]
    for file in changed:
        check_writable(file)
    backups = {file: _back_up(file) if file.exists() else None for file in changed}
    for file in changed:
        _replace(file, texts[file].encode())
    return backups


def disconnect(settings: Sequence[Setting]) -> list[Path]:
    """A file that nothing else has changed is as it was before, to the byte, or is gone again."""
    found: dict[Path, dict[Setting, Command]] = {}
    for setting in settings:
        with reading(file := setting.file()) as text:
            if command := setting.command(text):
                found.setdefault(file, {})[setting] = command
    for file, ours in found.items():
        text, backups = _text_of(file), _backups(file)
        origins = [each for each in backups if _leads_to(each, ours, text)]
        if origins:
            _replace(file, origins[-1].read_bytes())
        elif _leads_to(None, ours, text) and not file.is_symlink():
            file.unlink()
        else:
            for setting in ours:
                text = setting.removed(text)
            _replace(file, text.encode())
            continue
        for backup in backups:
            if backup in origins[-1:] or _is_ours(backup, ours):
                backup.unlink()
    return list(found)


@contextmanager
def reading(file: Path) -> Iterator[str]:
    """The file's text, which is empty if there is no file. Raises InvalidInput."""
    try:
        yield _text_of(file)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(
            f"{file} cannot be read as a configuration ({error}), and was left as it is. "
            "Correct it, or add what `connect --print` shows by hand."
        ) from None


def _text_of(file: Path) -> str:
    return file.read_bytes().decode() if file.exists() else ""


def _leads_to(earlier: Path | None, ours: Mapping[Setting, Command], text: str) -> bool:
    """Whether `text` is what connecting makes of that file, or of none."""
    with suppress(ValueError, RecursionError):
        made = _text_of(earlier) if earlier else ""
        if not any(setting.command(made) for setting in ours):
            for setting, command in ours.items():
                made = setting.added(made, command)
            return made == text
    return False


def _is_ours(backup: Path, ours: Mapping[Setting, Command]) -> bool:
    """Whether connecting a second time made it."""
    with suppress(ValueError, RecursionError):
        return any(setting.command(_text_of(backup)) for setting in ours)
    return False


def _backups(file: Path) -> list[Path]:
    """Oldest first."""
    return sorted(
        file.parent.glob(f"{file.name}{_BACKUP}*"), key=lambda each: (len(each.name), each)
    )


def _back_up(file: Path) -> Path:
    """An earlier backup is never overwritten."""
    names = (file.with_name(f"{file.name}{_BACKUP}{number or ''}") for number in count())
    backup = next(name for name in names if not name.exists())
    backup.touch(mode=0o600)  # it may hold other servers' keys
    shutil.copyfile(file, backup)
    return backup


def _replace(file: Path, content: bytes) -> None:
    file.resolve().parent.mkdir(parents=True, exist_ok=True)
    with replacing(file, keeps_mode=True) as written:
        written.write(content)
