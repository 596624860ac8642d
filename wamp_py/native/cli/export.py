"""`wamp-py export [FILE]`: a backup, or the entries as Markdown or CSV."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.native.cli.store_options import add_store_options, open_from, wait_for_imports
from wamp_py.native.cli.terminal import remark
from wamp_py.native.paths import replacing
from wamp_py.transfer.exporting import WRITERS, Export

SQLITE_HEADER = b"SQLite format 3\0"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard output"
    )
    parser.add_argument(
        "--format", choices=WRITERS, help="default: by FILE's extension, or else wamp, the backup"
    )
    parser.add_argument("--space", help="only the space with this name or id")
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    if Path(args.file).resolve() == Path(args.db).expanduser().resolve():
        raise InvalidInput(f"{args.file} is the memory itself. Export to another file.")
    if Path(args.file).is_dir() and args.file != "-":
        raise InvalidInput(f"{args.file} is a folder. Name a file in it, such as backup.json.")
    if args.file != "-" and _is_database(Path(args.file)):
        raise InvalidInput(
            f"{args.file} is a database, and was left as it is. FILE is where the export goes; "
            "name the memory to export with --db."
        )
    by_extension = {f".{writer.EXTENSION}": name for name, writer in WRITERS.items()}
    format_name = args.format or by_extension.get(Path(args.file).suffix.lower(), "wamp")
    async with open_from(args, create=False) as memory:
        await wait_for_imports(memory)
        space = args.space and await memory.spaces.find(args.space)
        export, size = Export(memory, format_name, space), 0
        with _written(args.file) as file:
            async for chunk in export.chunks():
                file.write(chunk)
                size += len(chunk)
            if not export.entries and _has_entries(Path(args.file), format_name, size):
                raise InvalidInput(
                    f"{args.db} holds no entries to export, and {args.file} does, so that file was "
                    "left as it is. Check --db, or export to another file."
                )
        await export.note_saved()
    damaged = f", damaged records left out {export.damaged:,}" if export.damaged else ""
    remark(f"Exported: entries {export.entries:,}{damaged}")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


def _has_entries(path: Path, format_name: str, empty_size: int) -> bool:
    """Whether it is an export with entries, which an empty one must not replace."""
    if not path.is_file():
        return False
    if format_name != "wamp" and path.stat().st_size > empty_size:
        return True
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
        if not path.resolve().parent.is_dir():
            raise InvalidInput(f"There is no folder {path.parent}. Make it first.")
        with replacing(path) as file:
            yield file
