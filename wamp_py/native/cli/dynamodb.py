"""`wamp-py dynamodb --port N [--db FILE] [--lag SECONDS]`"""

from argparse import ArgumentParser, Namespace
from contextlib import closing, nullcontext
from pathlib import Path

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.native.dynamodb_lag import Lag
from wamp_py.native.dynamodb_server import DynamoServer
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.testing import MemoryStorage


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)"
    )
    parser.add_argument(
        "--db", metavar="FILE", type=Path, help="an SQLite file (default: keep nothing on exit)"
    )
    parser.add_argument(
        "--lag",
        metavar="SECONDS",
        type=float,
        help="as on AWS, make new tables and vector indexes wait, and throttle large batches",
    )


def run(args: Namespace) -> None:
    if not 0 <= args.port <= 65535:
        raise InvalidInput(f"{args.port} is not a port. Give one from 0 to 65535.")
    opened = closing(SqliteStorage(args.db)) if args.db else nullcontext(MemoryStorage())
    with opened as storage:
        try:
            server = DynamoServer(storage, args.port, Lag(args.lag, args.lag) if args.lag else None)
        except OSError as error:
            raise NotAvailable(
                f"Cannot listen on port {args.port}: {error.strerror}. Give another --port."
            ) from error
        with server:
            server.dispatch("ListTables", {})  # a file that cannot be read fails now, not later
            kept = f"in {args.db}" if args.db else "in memory"
            print(f"DynamoDB endpoint at {server.url} with its tables {kept}", flush=True)
            server.serve_forever()
