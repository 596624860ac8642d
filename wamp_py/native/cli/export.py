"""`wamp-py export [FILE]`: a backup, or the entries as Markdown or CSV."""

import argparse
import asyncio
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.native.cli.store_options import add_store_options, open_from
from wamp_py.transfer.exporting import WRITERS, Export


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard output"
    )
    parser.add_argument(
        "--format", choices=WRITERS, help="default: by FILE's extension, or else wamp, the backup"
    )
    parser.add_argument("--space", help="only the space with this id")
    add_store_options(parser)


def run(args: argparse.Namespace) -> None:
    if Path(args.file).resolve() == Path(args.db).expanduser().resolve():
        raise InvalidInput(f"{args.file} is the memory itself. Export to another file.")
    asyncio.run(_export(args))


async def _export(args: argparse.Namespace) -> None:
    by_extension = {f".{writer.EXTENSION}": name for name, writer in WRITERS.items()}
    format_name = args.format or by_extension.get(Path(args.file).suffix.lower(), "wamp")
    async with open_from(args, create=False) as memory:
        export = Export(memory, format_name, args.space)
        with _written(args.file) as file:
            async for chunk in export.chunks():
                file.write(chunk)
            if not export.entries and _has_entries(Path(args.file)):
                raise InvalidInput(
                    f"{args.db} holds no entries to export, and {args.file} does, so that file was "
                    "left as it is. Check --db, or export to another file."
                )
        await export.note_saved()
    damaged = f", damaged records left out {export.damaged:,}" if export.damaged else ""
    print(f"Exported: entries {export.entries:,}{damaged}", file=sys.stderr)


def _has_entries(path: Path) -> bool:
    """Whether it is a backup with entries, which an empty one must not replace."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return any(line.startswith(b'{"kind":"entry"') for line in file)


@contextmanager
def _written(name: str) -> Iterator[IO[bytes]]:
    """An earlier backup of the same name is replaced only by a whole one."""
    path = Path(name)
    if name == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
    else:
        target = path.resolve()
        if not target.parent.is_dir():
            raise InvalidInput(f"There is no folder {path.parent}. Make it first.")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".wamp-py-") as folder:
            partial = Path(folder, target.name)
            partial.touch(0o600)
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
