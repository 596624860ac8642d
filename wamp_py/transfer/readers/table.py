"""CSV, TSV and tables copied from a spreadsheet or a Markdown page."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort, Finding, Format, Notice, Pause, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields
from wamp_py.transfer.readers.table_layout import Layout, cells_of, unwrapped
from wamp_py.transfer.spreadsheet import unguard

SUFFIXES = (".csv", ".tsv", ".tab")

_END = "\uffff"  # a last line of our own, which a quote left open swallows
_DECORATION = re.compile(r":?-{2,}:?|```\w*|")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?(\s*[ap]m)?", re.IGNORECASE)


def read(lines: Iterable[str], layout: Layout, context: Context) -> Iterator[Finding]:
    yield Format("TSV" if layout.delimiter == "\t" and len(layout.columns) > 1 else "CSV")
    if layout.guess:
        yield Notice(layout.guess, context.member)
    header: list[str] | None = None
    before_the_body = 0 if layout.header is None else layout.header + 1
    for number, cells in _rows(map(unwrapped, lines) if layout.wrapped else lines, layout):
        if cells and before_the_body:
            header, before_the_body = cells, before_the_body - 1
        elif cells != header and not all(map(_DECORATION.fullmatch, cells)):
            yield from _read_row(cells, context.place(f"line {number}"), layout, context)
        else:
            yield Pause()  # spreadsheets can save a million empty rows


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
    """Each row's cells, with the number of its first line."""
    width = len(layout.columns)
    text_is_last = layout.columns[-1] == layout.roles["text"][0]
    full_rows = short_rows = 0
    for number, row, written in _parsed(lines, layout.delimiter):
        cells = cells_of(row)
        if len(cells) > width and text_is_last and not _has_quoted_cell(written, layout):
            # Typed by hand, with no quotes around its commas.
            cells[width - 1 :] = [written.split(layout.delimiter, width - 1)[-1].strip()]
        if cells and len(row) < width:
            if not written.endswith("\n") and full_rows > 2 and not short_rows:
                raise CutShort(f"line {number} stops before its last cell")
            short_rows += full_rows > 0
        full_rows += len(row) >= width
        yield number, cells


def _has_quoted_cell(written: str, layout: Layout) -> bool:
    pieces = written.split(layout.delimiter)[: len(layout.columns)]
    return any(piece.lstrip().startswith('"') for piece in pieces)


def _parsed(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str], str]]:
    """The first line's number, the row, and the row as it is written."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for row in csv.reader(
            chain(remembered(), [_END]), delimiter=delimiter, skipinitialspace=True
        ):
            if not taken:
                return
            if row and row[-1].endswith(_END):
                raise CutShort(f"the quote that opens in line {number} is never closed")
            written = "".join(taken)
            # The csv module forgives text after a closing quote, by dropping the quotes.
            if '"' in written and not _is_well_quoted(written, delimiter):
                if len(taken) > 1:
                    raise csv.Error("its opening quote has no proper closing one")
                pieces = written.split(delimiter)
                row = pieces if len(pieces) == len(row) else row
            yield number, row, written
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise InvalidInput(f"Line {number} cannot be read as CSV: {error}. Mend it.") from None


def _is_well_quoted(written: str, delimiter: str) -> bool:
    cell = rf' *+(?:"(?:[^"]++|"")*+" *|(?!")[^{delimiter}]*+)'
    return re.fullmatch(rf"{cell}(?:[{delimiter}]{cell})*+\s*", written) is not None
