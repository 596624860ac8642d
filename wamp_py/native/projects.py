"""Finds the project that a folder belongs to, which is the same for every clone and worktree."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

from wamp_py.errors import NotAvailable, PermissionDenied
from wamp_py.memory.limits import MAX_NAME_CHARACTERS
from wamp_py.memory.values.space import PROJECT_PREFIX

IGNORE_FILE = ".wamp-py-ignore"
GIT_SECONDS = 5
MOST_CLONES = 4  # of a clone of a folder, each of which is followed

_URL = re.compile(r"[a-z][a-z\d+.-]*://(?:.*@)?(?P<host>\[[^\]]*\]|[^/:]*)(?::\d*)?(?P<path>.*)")
_SCP = re.compile(r"(?:.*@)?(?P<host>[^/:\\]{2,}):(?P<path>.*)")  # one letter is a drive


class KeptOut(PermissionDenied):
    """The folder's owner wants nothing of it in memory, and nothing of memory in it."""


def project_of(folder: str | os.PathLike[str]) -> str:
    """The id of the project's space. The folder need not exist any more. Raises KeptOut."""
    folder = Path(folder).expanduser().resolve()
    _refuse_if_kept_out(folder)
    space = PROJECT_PREFIX + "".join(filter(str.isprintable, _name(_root(folder), MOST_CLONES)))
    if len(space) <= MAX_NAME_CHARACTERS:
        return space
    return f"{space[: MAX_NAME_CHARACTERS - 17]}…{hashlib.sha256(space.encode()).hexdigest()[:16]}"


def name_of_remote(url: str) -> str | None:
    """Without scheme, credentials, port and `.git`, in lower case. None for a folder."""
    address = re.sub(r"^[\w-]+::", "", url.strip().lower())  # a remote helper's name
    found = _URL.fullmatch(address) or _SCP.fullmatch(address)
    if not found or not found["host"] or address.startswith("file:"):
        return None
    path = re.split(r"[?#]", found["path"])[0].strip("/").removesuffix(".git").rstrip("/")
    return f"{found['host']}/{path}"


def _refuse_if_kept_out(folder: Path) -> None:
    for each in (folder, *folder.parents):
        if os.path.lexists(each / IGNORE_FILE):
            raise KeptOut(f"This folder is kept out of memory by {each / IGNORE_FILE}.")


def _root(folder: Path) -> Path:
    """The top of its repository, or the folder itself. A repository of dotfiles does not count."""
    above = (each for each in folder.parents if each != Path.home().resolve())
    return next((each for each in (folder, *above) if os.path.lexists(each / ".git")), folder)


def _name(root: Path, clones: int) -> str:
    if os.path.isfile(root / ".git"):  # noqa: PTH113  # which never raises. A worktree or submodule
        common = (root / (_git(root, "rev-parse", "--git-common-dir") or root)).resolve()
        root = common.parent if common.name == ".git" else common
        _refuse_if_kept_out(root)
    listed = re.findall(r"^(\S+)\t(.*) \(fetch\)", _git(root, "remote", "-v"), re.MULTILINE)
    if not (remotes := dict(listed)):
        return root.as_posix()
    url = remotes.get("origin") or next(iter(remotes.values()))
    if name := name_of_remote(url):
        return name
    source = (root / url.removeprefix("file://")).resolve()
    source = source.parent if source.name == ".git" else source
    return _name(source, clones - 1) if clones else source.as_posix()


def _git(root: Path, *words: str) -> str:
    """Nothing, if git is missing or `root` is not the top of a repository."""
    directory = root / ".git" if os.path.lexists(root / ".git") else root
    environment = {name: value for name, value in os.environ.items() if name != "GIT_COMMON_DIR"}
    try:
        done = subprocess.run(
            ["git", f"--git-dir={directory}", *words],
            stdin=subprocess.DEVNULL,  # which, in a server, is the client's
            capture_output=True,
            env=environment,
            timeout=GIT_SECONDS,
        )
    except FileNotFoundError:
        return ""
    except subprocess.TimeoutExpired:
        raise NotAvailable(f"git did not answer in {root}, so its project is unknown.") from None
    return os.fsdecode(done.stdout).strip()
