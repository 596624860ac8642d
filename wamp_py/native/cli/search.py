"""`wamp-py search`: recall from a shell."""

import argparse
import asyncio
import json
import sys
from contextlib import suppress
from typing import Any

from wamp_py.app import projects
from wamp_py.errors import WampError
from wamp_py.memory.call import Call
from wamp_py.native.cli.space_options import add_space_options, chosen_space
from wamp_py.native.cli.store_options import add_store_options, make_vectors, open_backend
from wamp_py.native.cli.terminal import line, remark
from wamp_py.tools import call_tool

LONGEST_WAIT_SECONDS = 1.0  # for missing vectors, before answering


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


async def run(args: argparse.Namespace) -> int:
    async with await open_backend(args, create=False) as backend:
        memory = backend.memory
        call = Call(space=await chosen_space(args, memory))
        beside = await projects.beside(memory, call.space)
        with suppress(WampError, TimeoutError):  # what is still missing then goes by keywords
            await asyncio.wait_for(memory.vectors.make_all(), LONGEST_WAIT_SECONDS)
        asked = {name: getattr(args, name) for name in ("limit", "since", "until", "as_of")}
        asked |= {"query": " ".join(args.query), "tags": args.tag}
        result = await call_tool(memory, call, "recall_lore", asked, beside=beside)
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
        text = entry["text"] + " …" * entry.get("excerpt", False)
        print(f"{entry['relevance']:4.0%}  {line(text, entry['created'], entry['tags'])}{doubt}")
    if not result["entries"]:
        remark(f'Nothing in the space "{result["space"]}" matches.')
    if result.get("more"):
        remark("More entries match than fit in one result.")
    if result.get("degraded"):
        remark(result["degraded"])
    return 0
