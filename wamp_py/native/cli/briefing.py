"""`wamp-py briefing`: what a model should know at the start of a session."""

import argparse
from pathlib import Path

from wamp_py.app.loop import brief
from wamp_py.errors import PermissionDenied
from wamp_py.loop.briefing import EMPTY
from wamp_py.memory.call import Call, Caller
from wamp_py.native.cli.space_options import add_space_options, chosen_space
from wamp_py.native.cli.store_options import DEFAULT_DB, add_store_options, open_backend
from wamp_py.native.projects import KeptOut


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tokens", type=int, default=600, help="the budget (default: %(default)s)")
    add_space_options(parser)
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    print(await _read(args))


async def _read(args: argparse.Namespace) -> str:
    """A model will read it, so it obeys the person's switch and is listed as an agent's read."""
    if args.db == DEFAULT_DB and not Path(DEFAULT_DB).expanduser().exists():
        return EMPTY  # A hook runs before anything is stored. A path that was typed may be wrong.
    hook = Caller("tool", client="wamp-py briefing")
    async with await open_backend(args, create=False, needs_model=False) as backend:
        try:
            space = await chosen_space(args, backend.memory)
        except KeptOut as reason:
            return str(reason)
        call = Call(hook, space, request="briefing", action="briefing")
        try:
            return await brief(backend.store, call, args.tokens)
        except PermissionDenied as refusal:
            backend.store.activity.note(call, "read", refused=True)
            return str(refusal)  # which is the person's choice, and no fault of the hook
