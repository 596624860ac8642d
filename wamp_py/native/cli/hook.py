"""`wamp-py hook`: one event of a coding agent on standard input, and what to add on the output.

Whatever goes wrong, it ends soon and with status 0: another would stop the person's prompt.
"""

import argparse
import os
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from wamp_py.errors import InvalidInput, WampError
from wamp_py.native.cli.store_options import DEFAULT_DB, add_store_options, open_backend
from wamp_py.native.hooks.asking import ask_a_server
from wamp_py.native.hooks.events import MAX_EVENT_BYTES, Answer, Event, printed, read_event
from wamp_py.native.hooks.folder import note_fault, note_run

DEADLINE_SECONDS = 10.0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InvalidInput(f"Its command line is wrong: {message}.")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--space", help="the id of a space to use in place of the project")
    add_store_options(parser)


def main(words: Sequence[str]) -> int:
    """It reads its own options, since argparse would exit with 2 on a wrong one."""
    args = argparse.Namespace()

    def complain(cause: str) -> None:
        note_fault(getattr(args, "db", None) or DEFAULT_DB, cause)
        print(f"wamp-py hook: {cause}", file=sys.stderr, flush=True)

    def give_up() -> None:
        try:
            complain(f"It gave up after {DEADLINE_SECONDS:g} seconds.")
        finally:
            os._exit(0)

    deadline = threading.Timer(DEADLINE_SECONDS, give_up)
    deadline.start()
    try:
        parser = _Parser(prog="wamp-py hook", description=__doc__)
        configure(parser)
        parser.parse_args(words, args)
        event = read_event(sys.stdin.buffer.read(MAX_EVENT_BYTES + 1))
        if event and (fault := _handle(args, event)):
            complain(fault)
    except Exception as error:
        complain(str(error) if isinstance(error, WampError | OSError) else repr(error))
    finally:
        deadline.cancel()
    return 0


def _handle(args: argparse.Namespace, event: Event) -> str | None:
    """Prints the answer, and returns its fault."""
    event = event._replace(folder=str(Path(event.folder).absolute()))
    answer = ask_a_server(args.db, event, args.space)
    if answer is None:
        import asyncio  # which takes longer than a server's answer

        if (answer := asyncio.run(_answer_here(args, event))) is None:
            return None
    if answer.text:
        os.write(sys.stdout.fileno(), f"{printed(event, answer.text)}\n".encode())
    if not answer.fault:
        note_run(args.db, event.client)
    return answer.fault


async def _answer_here(args: argparse.Namespace, event: Event) -> Answer | None:
    """None in a folder that is kept out of memory, of which not even the time is noted."""
    os.environ["HF_HUB_OFFLINE"] = "1"  # without the models, it goes by keywords
    from wamp_py.native.hooks.answering import answer
    from wamp_py.native.projects import KeptOut, project_of

    try:
        project = project_of(event.folder)
    except KeptOut:
        return None
    needs_model = event.moment == "prompt"
    async with await open_backend(args, create=True, needs_model=needs_model) as backend:
        return await answer(backend.store, event, args.space or project)
