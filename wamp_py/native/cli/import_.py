"""`wamp-py import FILE` or `FOLDER`: a backup, another product's export, notes or a table."""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wamp_py.errors import InvalidInput
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.imports.step import Options
from wamp_py.native.cli.import_from import past_readings
from wamp_py.native.cli.space_options import space_to_write
from wamp_py.native.cli.store_options import add_store_options, open_from
from wamp_py.native.cli.terminal import json_line, printable, remark
from wamp_py.native.connect.clients import CLIENTS
from wamp_py.native.connect.past import PASTS
from wamp_py.native.files import source_at
from wamp_py.native.model import OnnxModel
from wamp_py.transfer import importing
from wamp_py.transfer.job import Job
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.report import Report, outline
from wamp_py.transfer.source import Source
from wamp_py.urls import is_url

# The model's threads need the interpreter between two texts, while this one stores entries.
SWITCH_SECONDS = 0.0002
_FLAG_FOR_CHOICE = {
    "textColumn": "--text-column chooses the columns of the text",
    "encoding": "--encoding names another encoding",
    "header": "--header or --no-header says what the first row is",
    "split": "--split says whether an entry is a line or a paragraph",
    "onlyMyMessages": "--only-my-messages leaves out the assistant's",
    "maskSecrets": "--mask-secrets masks keys and passwords",
    "intoThisSpace": "--space puts every entry into one space",
}


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "file", nargs="?", metavar="FILE", help="a file or a folder, or - for standard input"
    )
    what.add_argument("--undo", metavar="BATCH", help="take back an earlier import")
    what.add_argument(
        "--from", dest="client", choices=PASTS, help="a coding agent's sessions and memory files"
    )
    for flag, summary in (
        ("--dry-run", "print the entries as JSON lines, and open no store"),
        ("--preview", "compare with the store and say what would change, but change nothing"),
        ("--bin-gone", "move to the bin what an earlier import of this source had and this lacks"),
        ("--replace", "let the file win, and move what it lacks to the bin"),
        ("--skip-forgotten", "leave out entries that were forgotten here"),
        ("--only-my-messages", "of a chat, leave out what the assistant said"),
        ("--mask-secrets", "replace what looks like a key or password"),
    ):
        parser.add_argument(flag, action="store_true", help=summary)
    parser.add_argument("--space", help="where to, by name or id; a backup names its own")
    parser.add_argument(
        "--source", metavar="NAME", help="its name; by default, told by its content"
    )
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="for dates like 01/02/2024")
    parser.add_argument("--encoding", help="for a file whose encoding is guessed wrongly")
    parser.add_argument(
        "--text-column", action="append", metavar="NAME", help="a column for the text; repeatable"
    )
    parser.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a table has a header row"
    )
    parser.add_argument("--split", choices=["lines", "paragraphs"], help="what an entry of text is")
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    if args.undo and (args.dry_run or args.preview):
        raise InvalidInput(
            "--dry-run and --preview are for a file, and cannot be used with --undo."
        )
    if args.undo:
        return await _undo(args)
    if args.client:
        return await _import_past(args)
    hints = Hints(
        args.date_order,
        args.encoding,
        args.text_column,
        args.header,
        args.split,
        args.only_my_messages,
        args.mask_secrets,
        into_this_space=args.space is not None,
    )
    space = DEFAULT_SPACE if args.space is None else args.space
    try:
        with _opened(args.file) as source:
            reading = Reading(source, hints)
            await (_dry_run(reading) if args.dry_run else _import(args, {space: reading}))
    except InvalidInput as error:
        flag = " Use --date-order dmy or mdy." if error.code == "AMBIGUOUS_DATES" else ""
        raise InvalidInput(printable(f"{error}{flag}")) from error


async def _import_past(args: argparse.Namespace) -> None:
    """Each project is an import of its own. What was forgotten here stays forgotten."""
    if args.replace:
        raise InvalidInput("--replace is for a file, and cannot be used with --from.")
    args.source, args.skip_forgotten = args.source or CLIENTS[args.client].title, True
    readings = past_readings(args)
    if args.dry_run:
        for space, reading in readings.items():
            remark(f"For {printable(space)}:")
            await _dry_run(reading)
    elif readings:
        await _import(args, readings)


async def _dry_run(reading: Reading) -> None:
    await importing.check(reading, Job())  # so that a bad file prints no entry
    report = Report()
    for finding in reading:
        report.note(finding)
        if entry := outline(finding):
            print(json_line(entry))
    _print_remarks(report.to_json())


async def _import(args: argparse.Namespace, by_space: Mapping[str, Reading]) -> None:
    options = Options(args.replace, args.skip_forgotten, args.source, args.bin_gone)
    work = importing.preview if args.preview else importing.import_file
    async with open_from(args) as memory:
        # With a wait for the network between two commits, the import could be taken for dead.
        model = memory.model
        if isinstance(model, OnnxModel) and model.is_downloaded() and not is_url(args.db):
            options = options._replace(with_vectors=True)
            sys.setswitchinterval(SWITCH_SECONDS)
        for named, reading in by_space.items():
            space = await space_to_write(named, memory) if args.space else named
            with tqdm(total=1, bar_format="{l_bar}{bar}|", leave=False, disable=None) as bar:
                job = Job(partial(_show_progress, bar))
                result = await work(memory, Call(space=space), reading, options, job)
            _print_remarks(result)
            print(*map(printable, _summary(result, space, args)), sep="\n", flush=True)


def _show_progress(bar: "tqdm[Any]", progress: dict[str, Any]) -> None:
    bar.n = progress.get("done", 0)
    bar.set_description(progress["phase"])


def _summary(result: dict[str, Any], space: str, args: argparse.Namespace) -> Iterator[str]:
    names = ("imported", "skipped", "updated", "removed", "forgotten", "relations", "items")
    shown = [name for name in names if result[name] or name in names[:2]]
    yield f"{result['format']}: " + ", ".join(f"{name} {result[name]:,}" for name in shown)
    if spaces := [(s["name"] or s["id"]) + " (new)" * s["isNew"] for s in result["into"]]:
        yield f"Into: {', '.join(spaces)}"
    if result["source"] and result["isNewSource"]:
        yield f"Source: {result['source']} (new)"
    elif result["source"]:
        counts = (f"{name} {result[name]:,}" for name in ("added", "changed", "renamed", "gone"))
        yield f"Source: {result['source']}: {', '.join(counts)}"
    yield from (f"Gone: {entry['text']:.100}" for entry in result["goneSample"])
    if more := result["gone"] - len(result["goneSample"]):
        yield f"Gone: {more:,} more"
    if result["gone"] and not (args.bin_gone or args.replace):
        yield "What is gone from the source stays here. --bin-gone moves it to the bin."
    if args.preview:
        yield "This was a preview, and nothing has changed."
    elif result["batch"]:
        if result["turns"]:
            options = "" if space == DEFAULT_SPACE else f" --space {shlex.quote(space)}"
            yield f"To review what these chats say about you, run wamp-py learn{options}"
        yield f"To take it back, run wamp-py import with --undo {result['batch']}"


async def _undo(args: argparse.Namespace) -> None:
    async with open_from(args, create=False) as memory:
        counts = await memory.imports.undo(args.undo)
    print("Undone:", ", ".join(f"{name} {count:,}" for name, count in counts.items()))


def _print_remarks(report: dict[str, Any]) -> None:
    for label, key in (("Note", "notices"), ("Skipped", "reasons")):
        for sentence in report[key]:
            remark(f"{label}: {printable(sentence)}")
    offers = [
        _FLAG_FOR_CHOICE[each["option"]] for each in report["choices"] if each["value"] is not True
    ]
    if offers:
        remark(f"For this file, {'; '.join(offers)}.")


@contextmanager
def _opened(name: str) -> Iterator[Source]:
    if name != "-" and (Path(name).is_dir() or Path(name).is_file()):
        yield source_at(Path(name))
        return
    with ExitStack() as stack:  # a pipe, which cannot be read twice
        pipe = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
        file = stack.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(pipe, file)

        def read(offset: int, length: int) -> bytes:
            file.seek(offset)
            return file.read(length)

        yield Source("Standard input", file.seek(0, os.SEEK_END), read)
