"""The options that say what an MCP client is offered."""

import argparse

from wamp_py.errors import InvalidInput
from wamp_py.learning.tools import LEARNING_TOOLS
from wamp_py.native.cli.space_options import add_space_options
from wamp_py.tools import TOOLS, Tool

# Remote recall signs in through a page.
SERVED = [tool for tool in (TOOLS | LEARNING_TOOLS).values() if tool.set != "remote"]
SETS = list(dict.fromkeys(tool.set for tool in SERVED))


def add_tool_options(
    parser: argparse.ArgumentParser, default: str = ",".join(SETS), *, projects: bool = False
) -> None:
    parser.add_argument(
        "--tools",
        default=default,
        help="sets or single tools, comma-separated (default: %(default)s)",
    )
    add_space_options(parser, projects=projects)


def chosen_tools(listed: str) -> list[Tool]:
    names = {name.strip() for name in listed.split(",")}
    if unknown := sorted(names - {*SETS, *(tool.name for tool in SERVED)}):
        raise InvalidInput(f'"{unknown[0]}" is no tool or set. The sets are {", ".join(SETS)}.')
    return [tool for tool in SERVED if names & {tool.name, tool.set}]
