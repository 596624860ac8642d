"""The options that say which space, or which project, a command works in."""

import argparse
from pathlib import Path

from wamp_py.errors import NotFound
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.core import MemoryCore
from wamp_py.native.cli.store_options import expanded
from wamp_py.native.projects import project_of


def add_space_options(parser: argparse.ArgumentParser, *, projects: bool = True) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--space", default=DEFAULT_SPACE, help="the space's name or id")
    if projects:
        where.add_argument(
            "--project",
            nargs="?",
            const="",
            type=_folder,
            metavar="PATH",
            help="work in the project of this folder, by default the current one or the client's",
        )


async def chosen_space(args: argparse.Namespace, memory: MemoryCore) -> str:
    """The id of the project, or of a space that exists."""
    if getattr(args, "project", None) is None:
        return await memory.spaces.find(args.space)
    return project_of(args.project)


async def space_to_write(named: str, memory: MemoryCore) -> str:
    """It may be new: its first entry makes it."""
    try:
        return await memory.spaces.find(named)
    except NotFound:
        return named


def _folder(path: str) -> str:
    if not path or "${workspaceFolder}" in path:  # as an editor leaves it, with no folder open
        return ""
    if not Path(folder := expanded(path)).expanduser().is_dir():
        raise argparse.ArgumentTypeError(
            f"{folder} is not a folder. For the current one, put --project last."
        )
    return folder
