"""A file or a folder on disk, as something to import."""

import os
from collections.abc import Mapping
from pathlib import Path

from wamp_py.errors import InvalidInput
from wamp_py.transfer.bundles import HIDDEN
from wamp_py.transfer.source import Folder, Source


def source_at(path: Path) -> Source:
    if not path.is_dir():
        return _file(path)
    files: dict[str, Path] = {}
    for folder, inner, names in os.walk(path, onerror=_refuse, followlinks=True):
        inner[:] = [
            name
            for name in inner
            if not HIDDEN.search(f"{name}/") and _leads_on(Path(folder, name), path)
        ]
        found = (Path(folder, name) for name in names)
        files |= {file.relative_to(path).as_posix(): file for file in found if file.is_file()}
    return folder_of(path.resolve().name, files)


def folder_of(name: str, files: Mapping[str, Path]) -> Folder:
    """Any files as one folder, each under the path that it is to have there."""
    return Folder(name, {_as_text(inner): _file(file) for inner, file in files.items()})


def _leads_on(folder: Path, top: Path) -> bool:
    """False for a link back into what is being read, or to a folder around that."""
    if not folder.is_symlink():
        return True
    target = folder.resolve()
    passed = ((top / each).resolve() for each in folder.relative_to(top).parents)
    return not any(target.is_relative_to(each) or each.is_relative_to(target) for each in passed)


def _file(path: Path) -> Source:
    def read(offset: int, length: int) -> bytes:
        try:
            with path.open("rb") as file:  # each time: a folder may have too many to hold open
                file.seek(offset)
                return file.read(length)
        except OSError as error:
            raise InvalidInput(f"{error.strerror}.") from error

    return Source(_as_text(path.name), path.stat().st_size, read)


def _as_text(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def _refuse(error: OSError) -> None:
    """Passing over a folder would make its notes look gone."""
    raise error
