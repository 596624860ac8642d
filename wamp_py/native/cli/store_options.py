"""The options that say which memory a command works on."""

import argparse
import os
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from wamp_py.errors import NotAvailable, NotFound, WampError
from wamp_py.urls import is_url

if TYPE_CHECKING:
    from wamp_py.memory.core import MemoryCore
    from wamp_py.native.backend.backend import Backend

# Not the working folder: an MCP client starts its servers wherever it likes.
DEFAULT_DB = "~/.wamp-py/memory.db"
# As shells, Windows and editors write one.
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)\}|(?<![^/\\])\$(?:env:)?([A-Za-z_]\w*)|%(\w+)%")
_HOME = ("HOME", "USERPROFILE", "userHome")


def add_store_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "which memory", "Each can also be set in the environment: WAMP_PY_DB and so on."
    )
    for name, metavar, default, summary in (
        ("db", "FILE", DEFAULT_DB, f"a SQLite file or a dynamodb:// URL (default: {DEFAULT_DB})"),
        (
            "model",
            "MODEL",
            None,
            "`multilingual`, an ONNX model's Hugging Face name or folder, or an openai:// URL",
        ),
        ("vectors", "URL", None, "keep the vectors on Qdrant too: qdrant://host:6333/collection"),
        ("graph", "URL", None, "keep the graph on Neo4j too: neo4j://user@host:7687/database"),
    ):
        from_environment = os.environ.get(f"WAMP_PY_{name.upper()}")
        group.add_argument(
            f"--{name}",
            metavar=metavar,
            type=expanded,
            default=from_environment or default,
            help=summary,
        )
    parser.add_argument(
        "--reembed", action="store_true", help="make the vectors again if another model made them"
    )
    parser.add_argument(
        "--no-reranker",
        dest="reranker",
        action="store_false",
        help="recall without the second model: sooner, and less often right",
    )


def expanded(path: str) -> str:
    """Some clients pass a variable on as it is, which would become a folder of that name."""

    def value_of(variable: re.Match[str]) -> str:
        name = variable[variable.lastindex or 0]
        if value := str(Path.home()) if name in _HOME else os.environ.get(name):
            return value
        raise argparse.ArgumentTypeError(f"{variable[0]} is not set. Write the path out in full.")

    return path if is_url(path) or os.path.lexists(path) else _VARIABLE.sub(value_of, path)


async def open_backend(
    args: argparse.Namespace, *, create: bool, needs_model: bool = True
) -> "Backend":
    from wamp_py.native.backend.backend import Backend  # which a hook seldom needs

    if not create and not is_url(args.db):
        if not (file := Path(args.db).expanduser()).exists():
            raise NotFound(f"There is no memory at {args.db}. Name yours with --db.")
        if file.is_file() and not file.stat().st_size:
            raise NotFound(f"There is no memory in {args.db}: it is empty. Name yours with --db.")
    return await Backend.open(
        args.db,
        model=args.model,
        vectors=args.vectors,
        graph=args.graph,
        reembed=args.reembed,
        reranker=args.reranker,
        needs_model=needs_model,
        create=create,
    )


@asynccontextmanager
async def open_from(
    args: argparse.Namespace, *, create: bool = True
) -> AsyncIterator["MemoryCore"]:
    """With `create`, to write in bulk: vectors and outside stores are caught up at the end.

    Without it the memory has to exist, and opens whichever model made it.
    """
    async with await open_backend(args, create=create, needs_model=create) as backend:
        backend.follows_writes = not create
        yield backend.memory
        if create:
            try:
                await make_vectors(backend.memory)
                await backend.catch_up()
            except NotAvailable as error:
                raise NotAvailable(
                    f"Everything is saved in the codex, but an outside store missed it: {error} "
                    "The next command will repair this."
                ) from error


async def wait_for_imports(memory: "MemoryCore") -> None:
    """Half of one must not be built on. Only after some seconds can it be told to have died."""
    say_once = cache(lambda: print("Waiting for an import to end.", file=sys.stderr))
    with suppress(WampError):  # a read-only store keeps a dead one
        await memory.imports.wait(say_once)


async def make_vectors(memory: "MemoryCore") -> None:
    """With a progress bar on a terminal. What the model cannot make now is left for later."""
    from tqdm import tqdm

    total = await memory.vectors.lacking()
    shown = tqdm(
        desc="Making vectors", total=total, unit=" entries", leave=False, disable=None, delay=0.5
    )
    with shown as bar, suppress(WampError):
        async for made in memory.vectors.make():
            bar.update(made)
