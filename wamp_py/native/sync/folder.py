"""A folder on this machine, which a program such as Dropbox or Syncthing may carry to others."""

import asyncio
import errno
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from wamp_py.errors import InvalidInput, NotAvailable, NotFound, PermissionDenied, StorageFull

T = TypeVar("T")

UNFINISHED = ".unfinished"
# By then a file that is still unfinished was left by a kill. Nothing else would ever delete it.
ABANDONED_SECONDS = 60


class FolderDriver:
    def __init__(self, path: Path) -> None:
        self._path = path

    async def list(self) -> dict[str, int | None]:
        return await self._run(self._list)

    async def get(self, name: str) -> bytes | None:
        return await self._run(lambda: self._get(name))

    async def put(self, name: str, content: bytes) -> None:
        await self._run(lambda: self._put(name, content))

    async def delete(self, name: str) -> None:
        await self._run(lambda: (self._path / name).unlink(missing_ok=True))

    def is_gone(self) -> bool:
        return not self._path.parent.exists()

    def _list(self) -> dict[str, int | None]:
        self._require_surroundings()
        sizes: dict[str, int | None] = {}
        for file in self._path.iterdir() if self._path.exists() else ():
            if file.name.endswith(".wamp.icloud"):  # it would look lost, and be sent for ever
                raise _not_downloaded(self._path.parent)
            with suppress(FileNotFoundError):
                about = _about(file)
                if not file.name.endswith(UNFINISHED):
                    sizes[file.name] = about.st_size
                elif abs(time.time() - about.st_mtime) > ABANDONED_SECONDS:
                    with suppress(OSError):
                        file.unlink()
        return sizes

    def _get(self, name: str) -> bytes | None:
        try:
            return (self._path / name).read_bytes()
        except FileNotFoundError:
            return None

    def _put(self, name: str, content: bytes) -> None:
        self._require_surroundings()
        self._path.mkdir(parents=True, exist_ok=True)
        partial = self._path / f".{name}{UNFINISHED}"
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.rename(self._path / name)
        finally:
            partial.unlink(missing_ok=True)
        if os.name == "posix":  # the files that it replaces are deleted next
            folder = os.open(self._path, os.O_RDONLY)
            with suppress(OSError):  # not every file system can
                os.fsync(folder)
            os.close(folder)

    def _require_surroundings(self) -> None:
        """A missing target is made, but not what it lies in: no program would carry that."""
        target = self._path.parent
        try:
            target.parent.stat()
        except FileNotFoundError:
            raise NotFound(
                f"There is no folder {target.parent}, so nothing would carry {target.name} to your "
                "other devices. Check the path, and that its drive or sync program is there."
            ) from None

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.to_thread(work)
        except OSError as error:
            raise _explained(error, self._path.parent) from error


def _about(file: Path) -> os.stat_result:
    """A link that leads nowhere is listed as itself, and so is reported like any foreign file."""
    try:
        return file.stat()
    except OSError:
        return file.lstat()


def _not_downloaded(target: Path) -> NotAvailable:
    return NotAvailable(
        f"iCloud has not downloaded all of {target}. "
        "Choose Keep Downloaded for that folder in the Finder."
    )


def _explained(error: OSError, target: Path) -> Exception:
    if error.errno == errno.EDEADLK:  # Since macOS 14, reading an evicted file may fail so.
        return _not_downloaded(target)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return StorageFull(
            f"The disk that holds {target} is full. Make room; the changes wait until then."
        )
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return PermissionDenied(
            f"The folder {target} is read-only, or not yours to use ({error.strerror}). "
            "The changes wait until it can be written."
        )
    if error.errno in (errno.ENOTDIR, errno.EEXIST):
        return InvalidInput(f"{target} is a file, or lies within one. Name a folder.")
    return NotAvailable(f"Cannot use the folder {target}: {error.strerror}.")
