"""The `wamp-py` command.

Each verb is a module with `configure(parser)` and `run(args)`, which may be a coroutine function.
"""

import argparse
import io
import os
import sys
from collections.abc import Coroutine, Sequence
from importlib import import_module
from keyword import iskeyword

from wamp_py._version import __version__
from wamp_py.errors import WampError

VERBS = {
    "build": "write the drop-in folder, or the browser extension",
    "serve": "serve a built folder on loopback",
    "dynamodb": "serve the engine as a DynamoDB endpoint on loopback",
    "import": "read memories from a file",
    "export": "write the memory to a file",
    "search": "recall from a shell",
    "mcp": "serve the memory tools over stdio",
    "learn": "find facts about you in stored conversations, and review them",
    "hub": "show the memory in a browser, and serve it over HTTP",
    "connect": "give an assistant or a coding agent this memory",
    "disconnect": "take out what connect added",
    "doctor": "check the store, the models, the clients and sync",
    "hook": "answer one event of a coding agent, read from standard input",
    "briefing": "print what a model should know at the start of a session",
    "sync": "keep this memory the same on your other devices",
    "bin": "list, restore or erase what agents forgot",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):  # A Windows code page lacks most letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if words[:1] == ["hook"]:
        return int(import_module(f"{__name__}.hook").main(words[1:]))
    parser = argparse.ArgumentParser(prog="wamp-py", description="Memory for AI agents.")
    parser.add_argument("--version", action="version", version=__version__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    for verb, summary in VERBS.items():
        verb_parser = verbs.add_parser(verb, help=summary, description=summary)
        # Only the chosen verb is imported, since others may need extras that are not installed.
        if words[:1] == [verb]:
            module = import_module(f"{__name__}.{verb}" + "_" * iskeyword(verb))
            module.configure(verb_parser)
            verb_parser.set_defaults(run=module.run)
    if words[:1] == ["sync"]:  # `parse_args` refuses an option between `join` and its link
        named = argparse.Namespace(verb="sync")
        args = verbs.choices["sync"].parse_intermixed_args(words[1:], named)
    else:
        args = parser.parse_args(words)
    try:
        status = args.run(args)
        if isinstance(status, Coroutine):
            import asyncio  # which a hook must not wait for

            status = asyncio.run(status)
        sys.stdout.flush()
        return int(status or 0)
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (WampError, OSError) as error:
        print(f"wamp-py {args.verb}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
