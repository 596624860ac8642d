"""`wamp-py hub`: the codex page and MCP over HTTP, for the native store."""

import argparse
import os
import sys
import threading
import webbrowser

from wamp_py.errors import NotAvailable
from wamp_py.native.cli.space_options import space_to_write
from wamp_py.native.cli.store_options import add_store_options, open_backend
from wamp_py.native.cli.tool_options import add_tool_options, chosen_tools
from wamp_py.native.extras import needs_extra
from wamp_py.native.hub.home import HOLDERS, Tokens, home_of
from wamp_py.native.paths import in_full
from wamp_py.urls import is_url

DEFAULT_PORT = 9267  # web/ui/sync/hub.js knows it too


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="0 picks a free one (default: %(default)s)"
    )
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--renew-tokens", action="store_true", help="make new tokens; the old ones stop working"
    )
    add_tool_options(parser)
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    with needs_extra("mcp", "The hub"):  # --help works without it
        from wamp_py.builder.hub import hub_files
        from wamp_py.native.hooks.serving import answering_hooks
        from wamp_py.native.hub.app import HubApp
        from wamp_py.native.hub.server import Hub, listen
        from wamp_py.native.mcp.server import MemoryServer

    tools, home = chosen_tools(args.tools), home_of(args.db)
    tokens = Tokens(home)
    for holder in HOLDERS if args.renew_tokens else ():
        tokens.renew(holder)
    try:
        listener = listen(args.port)
    except NotAvailable as error:
        if not home.exists():
            raise
        running = f"http://127.0.0.1:{args.port}/#token={tokens.of('person')}"
        raise NotAvailable(f"{error} If the hub is running already, open {running}") from error

    with listener:
        files = hub_files()
        place = "Amazon DynamoDB" if is_url(args.db) else in_full(args.db)
        async with await open_backend(args, create=True) as backend, HubApp(backend, home) as app:
            mcp = MemoryServer(app, await space_to_write(args.space, app.memory), tools)
            hub = Hub(app, mcp, listener=listener, files=files, home=home, place=place)
            print(f"Your memory is at {hub.address}/#token={hub.tokens.of('person')}")
            print(f"MCP is at {hub.address}/mcp, with the token {hub.tokens.of('agents')}")
            print("Ctrl+C stops the hub.", flush=True)
            if not args.no_open and _has_a_person():
                url = f"{hub.address}/#ticket={hub.tokens.new_ticket()}"
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            async with answering_hooks(backend, args.db):
                await hub.serve()


def _has_a_person() -> bool:
    """With no display, `webbrowser` would start a text browser in the hub's own terminal."""
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return sys.stdout.isatty() and (has_display or sys.platform in ("darwin", "win32"))
