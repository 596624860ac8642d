"""`wamp-py disconnect CLIENT`: takes out what `connect` added."""

import argparse

from wamp_py.native.cli.connect import refuse_while_running
from wamp_py.native.connect import config_file
from wamp_py.native.connect.clients import CLIENTS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", metavar="CLIENT", choices=CLIENTS, help=", ".join(CLIENTS))


def run(args: argparse.Namespace) -> None:
    client = CLIENTS[args.client]
    refuse_while_running(client)
    if not (files := config_file.disconnect(client.settings)):
        print(f"{client.title} was not connected.")
        return
    for file in files:
        print(f"Took wamp-py out of {file}.")
    print(f"Restart {client.title}. What it remembered is still there: `wamp-py hub` shows it.")
