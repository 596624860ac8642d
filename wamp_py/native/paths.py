"""Where a store's own files lie, and how a file is written whole."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from wamp_py.urls import is_url

IN_MEMORY = ":memory:"


def is_a_file(db: str) -> bool:
    return not is_url(db) and db != IN_MEMORY


def in_full(db: str) -> str:
    """As a program in any other folder would have to name it."""
    return str(Path(db).expanduser().absolute()) if is_a_file(db) else db


def folder_beside(db: str, suffix: str) -> Path:
    """For what belongs to a store and is kept outside it."""
    if not is_a_file(db):
        return Path.home() / ".wamp-py" / f"{hashlib.sha256(db.encode()).hexdigest()[:16]}{suffix}"
    file = Path(db).expanduser().resolve()
    return file.with_name(file.name + suffix)


def check_writable(path: Path) -> None:
    """Renaming over a file would not ask whether that is write-protected."""
    for each in (target := path.resolve(), target.parent):
        if each.exists() and not os.access(each, os.W_OK):
            raise PermissionError(errno.EACCES, "It is write-protected", str(each))


@contextmanager
def replacing(path: Path, *, keeps_mode: bool = False) -> Iterator[IO[bytes]]:
    """A private file that takes the place of `path` once it is whole. A link stays a link."""
    check_writable(path)
    target = path.resolve()
    with TemporaryDirectory(dir=target.parent, prefix=".wamp-py-") as folder:
        partial = Path(folder, target.name)
        partial.touch(0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if keeps_mode and target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
