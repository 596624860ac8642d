"""`wamp-py briefing`: what a model should know at the start of a session."""

import argparse
import asyncio
import sys
from pathlib import Path

from wamp_py.errors import PermissionDenied
from wamp_py.loop.briefing import EMPTY, briefing
from wamp_py.memory.call import DEFAULT_SPACE, Call, Caller
from wamp_py.native.cli.store_options import DEFAULT_DB, add_store_options, open_backend


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tokens", type=int, default=600, help="the budget (default: %(default)s)")
    parser.add_argument("--space", default=DEFAULT_SPACE, help="the space's id")
    add_store_options(parser)


def run(args: argparse.Namespace) -> None:
    # A hook reads UTF-8 from a pipe, whatever Windows' code page is.
    sys.stdout.buffer.write(f"{asyncio.run(_read(args))}\n".encode())


async def _read(args: argparse.Namespace) -> str:
    """A model will read it, so it obeys the person's switch and is listed as an agent's read."""
    if args.db == DEFAULT_DB and not Path(DEFAULT_DB).expanduser().exists():
        return EMPTY  # A hook runs before anything is stored. A path that was typed may be wrong.
    hook = Caller("tool", client="wamp-py briefing")
    call = Call(hook, args.space, request="briefing", action="briefing")
    async with await open_backend(args, create=False, needs_model=False) as backend:
        try:
            return await briefing(backend.memory, call, args.tokens)
        except PermissionDenied as refusal:
            backend.store.activity.note(call, "read", refused=True)
            return str(refusal)  # which is the person's choice, and no fault of the hook
