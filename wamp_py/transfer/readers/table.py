"""CSV, TSV and tables copied from a spreadsheet or a Markdown page."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.transfer.cells import unguard
from wamp_py.transfer.findings import CutShort, Draft, Finding, Format, Notice, Pause, Place
from wamp_py.transfer.readers import copilot, notion, readable_export
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import is_prose, read_fields
from wamp_py.transfer.readers.table_columns import Columns, choose_columns, explain
from wamp_py.transfer.readers.table_layout import Layout, cells_of, unwrapped

SUFFIXES = (".csv", ".tsv", ".tab")

_END = "\uffff"  # a last line of our own, which a quote left open swallows
_NO_TITLE = re.compile(r"^sep=\S?|^```\w*")
_DECORATION = re.compile(r":?-+:?|```\w*|")


class _Row(NamedTuple):
    number: int  # of its first line
    cells: list[str]
    may_be_cut: bool


def read(lines: Iterable[str], layout: Layout, context: Context) -> Iterator[Finding]:
    rows = _rows(map(unwrapped, lines) if layout.wrapped else lines, layout)
    height = 0 if layout.header is None else layout.header + 1
    above = list(islice((row.cells for row in rows if row.cells), height))
    header = above.pop() if above else None
    title = " ".join(filter(None, chain.from_iterable(above)))
    # A Markdown table's heading says what its rows are about.
    heading = title.lstrip("# ") if layout.delimiter == "|" and title.startswith("#") else ""
    heading = "" if is_prose(heading) else heading
    if not heading and (title := _NO_TITLE.sub("", title).strip()):
        yield Notice("What stands above the header is not an entry", context.where(title[:2000]))
    if named := copilot.columns_in(layout):
        records = (_record(row, layout) for row in rows if row.cells and row.cells != header)
        yield from copilot.read(([each[n] for n in named] for each in records), context)
        return
    if readable_export.is_our_table(layout.columns):
        yield Format("CSV export")
        read_record = partial(readable_export.read_row, context=context)
    else:
        name = "TSV" if layout.delimiter == "\t" and len(layout.columns) > 1 else "CSV"
        yield Format(notion.NAME if notion.is_database(context.member) else name)
        columns = choose_columns(layout, context.hints)
        yield from explain(layout, columns, context)
        read_record = partial(_read_row, columns=columns, heading=heading, context=context)
    for row in rows:
        where = context.where(f"line {row.number}")
        if row.may_be_cut:
            yield Notice("The last row has few cells. Check that the file is not cut short", where)
        if row.cells == header or not _is_an_entry(row.cells, context):
            yield Pause()  # spreadsheets can save a million empty rows
        elif len(row.cells) > len(layout.columns):
            yield Notice(
                "A row has more cells than the header, and is kept as it is written", where
            )
            yield Draft(", ".join(filter(None, row.cells)), where, place=Place(file=context.path))
        else:
            yield from read_record(_record(row, layout), where)


def _is_an_entry(cells: list[str], context: Context) -> bool:
    return not all(map(_DECORATION.fullmatch, cells)) and not notion.has_a_page(cells, context)


def _record(row: _Row, layout: Layout) -> dict[str, str]:
    return dict(zip(layout.columns, chain(map(unguard, row.cells), repeat("")), strict=False))


def _read_row(
    record: dict[str, str], where: str, columns: Columns, heading: str, context: Context
) -> Iterator[Finding]:
    for finding in read_fields(
        record, where, context, roles=columns.roles, text_fields=columns.text
    ):
        if isinstance(finding, Draft) and finding.text and heading:
            finding.text = f"{heading[:200]}: {finding.text}"
        yield finding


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
        yield _Row(number, cells, may_be_cut)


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
