"""`wamp-py doctor`: checks the store, the models, each connected client and sync."""

import argparse
import asyncio
import sys

from wamp_py.native.cli.store_options import add_store_options
from wamp_py.native.doctor import Finding, clients, store


def configure(parser: argparse.ArgumentParser) -> None:
    add_store_options(parser)


def run(args: argparse.Namespace) -> int:
    problems = 0
    for subject, finding in asyncio.run(_examine(args)):
        line = f"{finding.verdict:8}{subject}: {finding.text}"
        print("".join(each if each.isprintable() else " " for each in line))
        problems += finding.verdict == "problem"
    print(f"Problems: {problems}" if problems else "Nothing is wrong.", file=sys.stderr)
    return int(problems > 0)


async def _examine(args: argparse.Namespace) -> list[tuple[str, Finding]]:
    """A client may use another store than this command's, and then that one is checked too."""
    connections = clients.connections()
    used = [*(options for each in connections for options in each.stores), args]
    by_file = {store.name_of(each.db): each for each in reversed(used)}
    findings = [("Models", finding) for finding in store.models(used[0])]
    for options in by_file.values():
        spaces = {each.space for each in used[:-1] if each.db == options.db and each.space}
        findings += await store.examine(options, spaces)
    findings += [(each.title, finding) for each in connections for finding in each.findings]
    if not connections:
        findings.append(("Clients", Finding("note", "None is connected. Run `wamp-py connect`.")))
    return [*findings, ("This folder", clients.this_folder())]
