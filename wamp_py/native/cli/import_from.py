"""`wamp-py import --from CLIENT`: a coding agent's past sessions and memories, by project."""

import argparse
from collections import defaultdict
from functools import cache
from pathlib import Path

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.cli.terminal import remark
from wamp_py.native.connect.clients import CLIENTS
from wamp_py.native.connect.past import EVERYWHERE, PASTS
from wamp_py.native.files import folder_of
from wamp_py.native.projects import KeptOut, project_of
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.reading import Reading


def past_readings(args: argparse.Namespace) -> dict[str, Reading]:
    """By space. What is left out is said on standard error."""
    title, project = CLIENTS[args.client].title, cache(project_of)
    files: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    kept_out = 0
    for file, name, folder in PASTS[args.client].everything():
        if folder is None:
            advice = "Import it by its path, with --space."
            remark(f"Skipped: {file}, whose project cannot be told. {advice}")
            continue
        try:
            space = DEFAULT_SPACE if folder == EVERYWHERE else project(folder)
        except KeptOut:
            kept_out += 1
            continue
        files[args.space or space][name] = file
    if kept_out:
        remark(f"Files of folders that are kept out of memory: {kept_out:,}.")
    if not files:
        print(f"{title} has no sessions or memory files to import.")
    hints = Hints(only_my_messages=args.only_my_messages, mask_secrets=True, into_this_space=True)
    return {space: Reading(folder_of(title, some), hints) for space, some in sorted(files.items())}
