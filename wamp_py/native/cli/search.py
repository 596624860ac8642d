"""`wamp-py search`: recall from a shell."""

import argparse
import asyncio
import json
import re
import sys
from contextlib import suppress
from typing import Any

from wamp_py.app import projects
from wamp_py.errors import WampError
from wamp_py.memory.call import Call
from wamp_py.memory.clock import day_of
from wamp_py.native.cli.space_options import add_space_options, chosen_space
from wamp_py.native.cli.store_options import add_store_options, make_vectors, open_backend
from wamp_py.tools import call_tool

LONGEST_WAIT_SECONDS = 1.0  # for missing vectors, before answering
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", help="a question or topic, in plain words")
    parser.add_argument("--limit", type=int, default=5, help="how many entries (default: 5)")
    parser.add_argument("--tag", action="append", help="only entries with this tag; repeatable")
    parser.add_argument("--since", metavar="DATE", help="only entries from this date on")
    parser.add_argument("--until", metavar="DATE", help="only entries up to this date")
    parser.add_argument("--as-of", metavar="DATE", help="what was current on this date")
    add_space_options(parser)
    parser.add_argument("--json", action="store_true", help="print recall_lore's result object")
    add_store_options(parser)


def run(args: argparse.Namespace) -> int:
    return asyncio.run(_search(args))


async def _search(args: argparse.Namespace) -> int:
    async with await open_backend(args, create=False) as backend:
        memory = backend.memory
        call = Call(space=await chosen_space(args, memory))
        beside = await projects.beside(memory, call.space)
        with suppress(WampError, TimeoutError):  # what is still missing then goes by keywords
            await asyncio.wait_for(memory.vectors.make_all(), LONGEST_WAIT_SECONDS)
        result = await call_tool(memory, call, "recall_lore", _arguments(args), beside=beside)
        status = _print(args, result)
        # The answer is out. A person can watch the rest or press Ctrl+C; a script must not wait.
        if sys.stdout.isatty() and sys.stderr.isatty():
            await make_vectors(memory)
        return status


def _print(args: argparse.Namespace, result: dict[str, Any]) -> int:
    if args.json:
        print(json.dumps(result))
        return 0 if result["ok"] else 1
    if not result["ok"]:
        raise WampError(result["error"]["message"])
    for entry in result["entries"]:
        doubt = "  (possibly out of date)" if "possibly_outdated_by" in entry else ""
        if names := entry.get("missing_names"):
            doubt += f"  (does not name {', '.join(names)})"
        print(f"{entry['relevance']:4.0%}  {line(entry)}{doubt}")
    for shown, remark in (
        (not result["entries"], f'Nothing in the space "{result["space"]}" matches.'),
        (result.get("more"), "More entries match than fit in one result."),
        (result.get("degraded"), result.get("degraded")),
    ):
        if shown:
            print(remark, file=sys.stderr)
    return 0


def _arguments(args: argparse.Namespace) -> dict[str, Any]:
    return {
        "query": " ".join(args.query),
        "limit": args.limit,
        "tags": args.tag,
        "since": args.since,
        "until": args.until,
        "as_of": args.as_of,
    }


def line(entry: dict[str, Any]) -> str:
    """An entry on one line. Stored text never reaches the terminal as control codes."""
    words = [*entry["text"].split(), *(["…"] if entry.get("excerpt") else [])]
    text = " ".join([*words, *(f"#{tag}" for tag in entry["tags"])])
    return f"{day_of(entry['created'])}  {_CONTROL.sub('�', text)}"
