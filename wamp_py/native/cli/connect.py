"""`wamp-py connect CLIENT`: adds `wamp-py mcp` to that client's configuration."""

import argparse
import asyncio
import json
import shutil
import sys
import sysconfig
from pathlib import Path

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.cli.store_options import add_store_options
from wamp_py.native.cli.tool_options import add_tool_options, chosen_tools
from wamp_py.native.connect.clients import CLIENTS
from wamp_py.native.connect.config_file import add_server
from wamp_py.native.extras import needs_extra
from wamp_py.urls import is_url

SERVER_NAME = "wamp-py"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", metavar="CLIENT", choices=CLIENTS, help=", ".join(CLIENTS))
    parser.add_argument("--print", action="store_true", help="only print the JSON")
    add_tool_options(parser, default="lore")
    add_store_options(parser)


def run(args: argparse.Namespace) -> None:
    # A client would report these as no more than "server disconnected".
    chosen_tools(args.tools)
    with needs_extra("mcp", "Serving MCP"):
        import mcp  # noqa: F401

    client = CLIENTS[args.client]
    words = [*_program(), "mcp", "--tools", args.tools, *_store_options(args)]
    kind = {"type": "stdio"} if client.wants_type else {}
    server = {**kind, "command": words[0], "args": words[1:]}
    if args.print:
        print(json.dumps({client.section: {SERVER_NAME: server}}, indent=2))
        return
    asyncio.run(_try_store(args))
    file = client.file()
    changed, backup = add_server(file, client.section, SERVER_NAME, server)
    if not changed:
        print(f"{client.title} is connected already, in {file}.")
        return
    print(f"Added {SERVER_NAME} to {file}.")
    print(f"It uses the memory in {_db(args)}.")
    if backup:
        print(f"The file as it was is now {backup.name}, beside it.")
    print(f"Restart {client.title} to use it. `wamp-py hub` shows what it remembers.")


async def _try_store(args: argparse.Namespace) -> None:
    """Open it as the server will. Outside services are left out: their keys may be elsewhere."""
    from wamp_py.native.backend.backend import Backend  # --help need not wait for numpy

    if Path(args.db).expanduser().exists() and not is_url(args.model or ""):
        await (await Backend.open(args.db, model=args.model, reembed=args.reembed)).close()


def _program() -> list[str]:
    """By its absolute path, since desktop clients lack the shell's PATH."""
    script = shutil.which("wamp-py", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-m", "wamp_py"]


def _store_options(args: argparse.Namespace) -> list[str]:
    """Spelt out, since the client has neither this shell's variables nor its working folder."""
    is_folder = args.model and not is_url(args.model) and Path(args.model).expanduser().is_dir()
    options = {
        "--db": _db(args),
        "--model": _absolute(args.model) if is_folder else args.model,
        "--vectors": args.vectors,
        "--graph": args.graph,
        "--space": args.space != DEFAULT_SPACE and args.space,
    }
    return [word for name, value in options.items() if value for word in (name, value)]


def _db(args: argparse.Namespace) -> str:
    return str(args.db) if is_url(args.db) or args.db == ":memory:" else _absolute(args.db)


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())
