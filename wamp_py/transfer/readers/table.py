"""CSV, TSV and tables copied from a spreadsheet or a Markdown page."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.transfer.dates import Dates
from wamp_py.transfer.findings import (
    CutShort,
    Earlier,
    Finding,
    Format,
    Notice,
    Pause,
    Skip,
    known_earlier_as,
)
from wamp_py.transfer.readers import notion, readable_export
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields
from wamp_py.transfer.readers.table_columns import TIME_OF_DAY, choose_columns, explain
from wamp_py.transfer.readers.table_layout import Layout, cells_of, unwrapped
from wamp_py.transfer.spreadsheet import unguard

SUFFIXES = (".csv", ".tsv", ".tab")

_END = "\uffff"  # a last line of our own, which a quote left open swallows
_DECORATION = re.compile(r":?-{2,}:?|```\w*|")

ReadRecord = Callable[[dict[str, str], str], Iterator[Finding]]


class _Row(NamedTuple):
    number: int  # of its first line
    cells: list[str]
    written: str
    may_be_cut: bool


def read(lines: Iterable[str], layout: Layout, context: Context) -> Iterator[Finding]:
    if readable_export.is_our_table(layout.columns):
        yield Format("CSV export")
        read_record: ReadRecord = partial(readable_export.read_row, context=context)
    else:
        name = "TSV" if layout.delimiter == "\t" and len(layout.columns) > 1 else "CSV"
        yield Format(notion.NAME if notion.is_database(context.member) else name)
        columns = choose_columns(layout, context.hints)
        yield from explain(layout, columns, context)
        read_record = partial(
            read_fields, context=context, roles=columns.roles, text_fields=columns.text
        )
    header: list[str] | None = None
    before_the_body = 0 if layout.header is None else layout.header + 1
    for row in _rows(map(unwrapped, lines) if layout.wrapped else lines, layout):
        where = context.place(f"line {row.number}")
        if row.may_be_cut:
            yield Notice("The last row has few cells. Check that the file is not cut short", where)
        if row.cells and before_the_body:
            header, before_the_body = row.cells, before_the_body - 1
        elif row.cells != header and _is_an_entry(row.cells, context):
            yield from _read_row(row, where, layout, read_record)
        else:
            yield Pause()  # spreadsheets can save a million empty rows


def _is_an_entry(cells: list[str], context: Context) -> bool:
    return not all(map(_DECORATION.fullmatch, cells)) and not notion.has_a_page(cells, context)


def _read_row(row: _Row, where: str, layout: Layout, read_record: ReadRecord) -> Iterator[Finding]:
    if len(row.cells) > len(layout.columns):
        yield Skip(
            f'A row has more cells than the header. Put text with "{layout.delimiter}" in quotes',
            where,
        )
        return
    record = dict(zip(layout.columns, map(unguard, row.cells), strict=False))
    dates = [name for name in layout.roles.get("created", ()) if record.get(name)]
    if len(dates) > 1 and TIME_OF_DAY.fullmatch(record[dates[1]]):
        record[dates[0]] += f" {record.pop(dates[1])}"
    # Release 0.1 took some pasted tables for plain lines.
    earlier = [Earlier(row.written, None), *_dated_earlier(record, layout)]
    yield from known_earlier_as(earlier, read_record(record, where))


def _dated_earlier(record: dict[str, str], layout: Layout) -> list[Earlier]:
    """The row as release 0.1 read it where it took another day for the entry's, in either order."""
    if not (day := record.get(layout.earlier_date)):
        return []
    moments = {Dates(order).read(day, "") for order in ("dmy", "mdy")}
    (main, *_) = layout.roles.get("text") or [""]
    return [Earlier(record.get(main, ""), moment) for moment in moments if moment is not None]


def _rows(lines: Iterable[str], layout: Layout) -> Iterator[_Row]:
    width = len(layout.columns)
    text_is_last = layout.columns[-1:] == layout.roles.get("text", [])[:1]
    full_rows = short_rows = 0
    for number, row, written in _parsed(lines, layout.delimiter):
        cells = cells_of(row)
        if len(cells) > width and text_is_last and not _has_quoted_cell(written, layout):
            # Typed by hand, with no quotes around its commas.
            cells[width - 1 :] = [written.split(layout.delimiter, width - 1)[-1].strip()]
        is_short = bool(cells) and len(row) < width
        may_be_cut = is_short and not written.endswith("\n") and full_rows > 2 and not short_rows
        short_rows += is_short and full_rows > 0
        full_rows += len(row) >= width
        yield _Row(number, cells, written, may_be_cut)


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
