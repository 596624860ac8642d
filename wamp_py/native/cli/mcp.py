"""`wamp-py mcp`: the tool table over stdio."""

import argparse
import asyncio

from wamp_py.errors import InvalidInput
from wamp_py.learning.tools import LEARNING_TOOLS
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.api.unified import CodexStore
from wamp_py.native.cli.store_options import add_store_options, open_backend
from wamp_py.tools import TOOLS, Tool

# Remote recall signs in through a page.
SERVED = [tool for tool in (TOOLS | LEARNING_TOOLS).values() if tool.set != "remote"]
SETS = list(dict.fromkeys(tool.set for tool in SERVED))


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tools",
        default=",".join(SETS),
        help="sets or single tools, comma-separated (default: %(default)s)",
    )
    parser.add_argument("--space", default=DEFAULT_SPACE, help="the space's id")
    add_store_options(parser)


def run(args: argparse.Namespace) -> None:
    asyncio.run(_serve(args, _chosen(args.tools)))


async def _serve(args: argparse.Namespace, tools: list[Tool]) -> None:
    from wamp_py.native.mcp_server import serve  # --help works without the extra

    async with await open_backend(args, create=True) as backend:
        backend.store.start_upkeep()
        await serve(CodexStore(backend, args.space), tools)


def _chosen(listed: str) -> list[Tool]:
    names = {name.strip() for name in listed.split(",")}
    if unknown := sorted(names - {*SETS, *(tool.name for tool in SERVED)}):
        raise InvalidInput(f'"{unknown[0]}" is no tool or set. The sets are {", ".join(SETS)}.')
    return [tool for tool in SERVED if names & {tool.name, tool.set}]
