"""`wamp-py mcp`: the MCP server over stdio."""

import argparse

from wamp_py.native.cli.space_options import space_to_write
from wamp_py.native.cli.store_options import add_store_options, open_backend
from wamp_py.native.cli.tool_options import add_tool_options, chosen_tools


def configure(parser: argparse.ArgumentParser) -> None:
    add_tool_options(parser, projects=True)
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    from wamp_py.native.app import NativeApp  # --help works without the extra
    from wamp_py.native.hooks.serving import answering_hooks
    from wamp_py.native.mcp.server import MemoryServer

    tools = chosen_tools(args.tools)
    async with await open_backend(args, create=True) as backend, NativeApp(backend) as app:
        space = await space_to_write(args.space, app.memory)
        async with answering_hooks(backend, args.db):
            await MemoryServer(app, space, tools, args.project).serve_stdio()
