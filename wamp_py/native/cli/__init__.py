"""The `wamp-py` command. Each verb is a module with `configure(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from wamp_py._version import __version__
from wamp_py.errors import WampError

VERBS = {
    "build": ("build", "write the drop-in folder, or the browser extension"),
    "serve": ("serve", "serve a built folder on loopback"),
    "dynamodb": ("dynamodb", "serve the engine as a DynamoDB endpoint on loopback"),
    "import": ("import_", "read memories from a file"),
    "export": ("export", "write the memory to a file"),
    "search": ("search", "recall from a shell"),
    "mcp": ("mcp", "serve the memory tools over stdio"),
    "learn": ("learn", "find facts about you in stored conversations, and review them"),
    "hub": ("hub", "show the memory in a browser, and serve it over HTTP"),
    "connect": ("connect", "give an assistant or a coding agent this memory"),
    "disconnect": ("disconnect", "take out what connect added"),
    "doctor": ("doctor", "check the store, the models, the clients and sync"),
    "hook": ("hook", "answer one event of a coding agent, read from standard input"),
    "briefing": ("briefing", "print what a model should know at the start of a session"),
    "sync": ("sync", "keep this memory the same on your other devices"),
    "bin": ("bin", "list, restore or erase what agents forgot"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["hook"]:
        return int(import_module(f"{__name__}.hook").main(words[1:]))
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page lacks most letters.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    parser = argparse.ArgumentParser(prog="wamp-py", description="Memory for AI agents.")
    parser.add_argument("--version", action="version", version=__version__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    for verb, (module_name, summary) in VERBS.items():
        verb_parser = verbs.add_parser(verb, help=summary, description=summary)
        # Only the chosen verb is imported, since others may need extras that are not installed.
        if words[:1] == [verb]:
            module = import_module(f"{__name__}.{module_name}")
            module.configure(verb_parser)
            verb_parser.set_defaults(run=module.run)
    if words[:1] == ["sync"]:  # `parse_args` refuses an option between `join` and its link
        named = argparse.Namespace(verb="sync")
        args = verbs.choices["sync"].parse_intermixed_args(words[1:], named)
    else:
        args = parser.parse_args(words)
    try:
        status = int(args.run(args) or 0)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (WampError, OSError) as error:
        print(f"wamp-py {args.verb}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
