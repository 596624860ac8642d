"""Downloads and slow steps, kept between builds and shared safely by builds that run at once."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def cache_folder() -> Path:
    if chosen := os.environ.get("WAMP_PY_CACHE"):
        return Path(chosen)
    system = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(system or Path.home() / ".cache") / "wamp-py"


def digest(*contents: bytes) -> str:
    """A short name for these contents, in this order."""
    hashes = b"".join(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(hashes).hexdigest()[:16]


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The file or folder that `make` writes, made once. `name` must change when it would."""
    path = cache_folder() / name
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            partial = Path(f"{path}.partial")
            shutil.rmtree(partial, ignore_errors=True)  # An interrupted build may have left it.
            make(partial)
            partial.replace(path)
    return path
