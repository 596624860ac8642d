"""`wamp-py doctor`: checks the store, the models, each connected client and sync."""

import argparse

from wamp_py.native.cli.doctor import clients, store
from wamp_py.native.cli.doctor.finding import Finding
from wamp_py.native.cli.store_options import add_store_options
from wamp_py.native.cli.terminal import printable, remark
from wamp_py.native.paths import in_full


def configure(parser: argparse.ArgumentParser) -> None:
    add_store_options(parser)


async def run(args: argparse.Namespace) -> int:
    problems = 0
    for subject, finding in await _examine(args):
        print(printable(f"{finding.verdict:8}{subject}: {finding.text}"))
        problems += finding.verdict == "problem"
    remark(f"Problems: {problems}" if problems else "Nothing is wrong.")
    return int(problems > 0)


async def _examine(args: argparse.Namespace) -> list[tuple[str, Finding]]:
    """A client may use another store than this command's, and then that one is checked too."""
    connections = clients.connections()
    used = [*(options for each in connections for options in each.stores), args]
    by_file = {in_full(each.db): each for each in reversed(used)}
    findings = [("Models", finding) for finding in store.models(used[0])]
    for file, options in by_file.items():
        spaces = {each.space for each in used[:-1] if in_full(each.db) == file and each.space}
        findings += await store.examine(options, spaces)
    findings += [(each.title, finding) for each in connections for finding in each.findings]
    if not connections:
        findings.append(("Clients", Finding("note", "None is connected. Run `wamp-py connect`.")))
    return [*findings, ("This folder", clients.this_folder())]
