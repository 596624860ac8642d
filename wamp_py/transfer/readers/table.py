"""CSV, TSV and tables copied from a spreadsheet or a Markdown page."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort, Finding, Format, Notice, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields
from wamp_py.transfer.readers.table_layout import Layout, cells_of
from wamp_py.transfer.spreadsheet import unguard

SUFFIXES = (".csv", ".tsv", ".tab")

_END = "\uffff"  # a last line of our own, which a quote left open swallows
_DECORATION = re.compile(r":?-{2,}:?|```\w*|")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?(\s*[ap]m)?", re.IGNORECASE)


def read(lines: Iterable[str], layout: Layout, context: Context) -> Iterator[Finding]:
    yield Format("TSV" if layout.delimiter == "\t" else "CSV")
    if layout.guess:
        yield Notice(layout.guess, context.member)
    header: list[str] | None = None
    for index, (number, cells) in enumerate(_rows(lines, layout)):
        where = context.place(f"line {number}")
        if layout.header is not None and index <= layout.header:
            header = cells
        elif cells != header and not all(map(_DECORATION.fullmatch, cells)):
            yield from _read_row(cells, where, layout, context)


def _read_row(cells: list[str], where: str, layout: Layout, context: Context) -> Iterator[Finding]:
    if len(cells) > len(layout.columns):
        yield Skip(
            f'A row has more cells than the header. Put text with "{layout.delimiter}" in quotes',
            where,
        )
        return
    record = dict(zip(layout.columns, map(unguard, cells), strict=False))
    dates = [name for name in layout.roles.get("created", ()) if record.get(name)]
    if len(dates) > 1 and _TIME_OF_DAY.fullmatch(record[dates[1]]):
        record[dates[0]] += f" {record.pop(dates[1])}"
    yield from read_fields(record, where, context, layout.roles)


def _rows(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the number of its first line."""
    last_line = ""

    def remembered() -> Iterator[str]:
        nonlocal last_line
        for line in lines:
            last_line = line
            yield line

    width = len(layout.columns)
    text_is_last = layout.columns[-1] == layout.roles["text"][0]
    reader = csv.reader(
        chain(remembered(), [_END]), delimiter=layout.delimiter, skipinitialspace=True
    )
    number, full_rows, short_rows = 1, 0, 0
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise CutShort(f"the quote that opens in line {number} is never closed")
            cells = cells_of(row)
            if len(cells) > width and text_is_last and _is_unquoted(last_line, row, layout):
                # Typed by hand, with no quotes around its commas.
                cells[width - 1 :] = [last_line.split(layout.delimiter, width - 1)[-1].strip()]
            if cells and len(row) < width:
                if not last_line.endswith("\n") and full_rows > 2 and not short_rows:
                    raise CutShort(f"line {number} stops before its last cell")
                short_rows += full_rows > 0
            full_rows += len(row) >= width
            if cells:
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(f"Line {number} cannot be read as CSV: {error}. Mend it.") from None


def _is_unquoted(line: str, row: list[str], layout: Layout) -> bool:
    """Whether splitting `line` at each delimiter puts the cells before the last where they are."""
    before = len(layout.columns) - 1
    pieces = line.split(layout.delimiter)
    return not any(piece.lstrip().startswith('"') for piece in pieces[: before + 1]) and (
        len(pieces) >= len(row)
    )
