"""Works out from a file's first rows whether it is a table, and what its columns are."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from wamp_py.errors import InvalidInput
from wamp_py.transfer.dates import Dates, is_date
from wamp_py.transfer.readers.fields import role_of, roles_among
from wamp_py.transfer.readers.plain_text import BULLET

_DELIMITERS = "\t,;|"
_ROWS_SEEN = 60
_LATEST_HEADER = 30  # how many rows of title may stand above it
_OTHER_DATES = re.compile("due|deadline|birth|born|expir|until", re.IGNORECASE)

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: int | None  # the header's index among the rows that are not empty
    columns: list[str]
    roles: dict[str, list[str]]
    guess: str = ""  # what was guessed, as a sentence for the person
    wrapped: bool = False  # each line is in quotes as a whole


def cells_of(row: list[str]) -> list[str]:
    """Trimmed, and without the empty cells at its end."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def unwrapped(line: str) -> str:
    """A spreadsheet that expected another delimiter saves each line as one quoted cell."""
    whole = re.fullmatch(r'"((?:[^"]++|"")*+)"[,;]*(\n?)', line)
    return whole[1].replace('""', '"') + whole[2] if whole else line


def find_layout(head: str, named_as_table: bool, text_column: str | None) -> Layout | None:
    csv.field_size_limit(max(csv.field_size_limit(), 2**24))
    one_cell = re.match(r'"([^"\n]+)"[,;]*\n', head)
    if one_cell and len(roles_among(re.split("[,;]", one_cell[1]))) > 1:
        inner = find_layout("".join(map(unwrapped, io.StringIO(head))), True, text_column)
        return inner and replace(inner, wrapped=True)
    tables = {delimiter: _first_rows(head, delimiter) for delimiter in _DELIMITERS}
    if re.search(r"^ *\|[ :]*--", head, re.MULTILINE) and not _is_all_table(head):
        return None
    headed = [
        (fit, -index, delimiter)
        for delimiter, rows in tables.items()
        for index in range(min(len(rows), _LATEST_HEADER))
        if (fit := _fit_as_header(rows, index, named_as_table, text_column))
    ]
    if headed:
        _, index, delimiter = max(headed, key=lambda found: found[:2])
        return _headed(delimiter, tables[delimiter], -index, text_column)
    for delimiter, rows in tables.items():
        if _is_regular(rows, delimiter, head, named_as_table):
            return _guessed(delimiter, rows, text_column)
    if text_column:
        raise InvalidInput(f'This file has no column "{text_column}". Check its header.')
    return Layout(",", None, ["text"], {"text": ["text"]}) if named_as_table else None


def _is_all_table(note: str) -> bool:
    """False for Markdown that has prose around its tables."""
    lines = (line.strip() for line in note.split("\n"))
    return all(line.startswith(("#", "|")) for line in lines if line)


def _first_rows(head: str, delimiter: str) -> Rows:
    rows: Rows = []
    reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        rows += islice(filter(None, map(cells_of, reader)), _ROWS_SEEN)
    return rows


def _fit_as_header(rows: Rows, index: int, named: bool, text_column: str | None) -> int:
    """Higher with more names that we know; 0 if the row is no header."""
    header, below = rows[index], rows[index + 1 :]
    roles = roles_among(header)
    if text_column and text_column.casefold() in map(str.casefold, header):
        return len(header) + 100
    if text_column or "text" not in roles or any(map(is_date, header)):
        return 0
    if len(roles) > 1:
        # A sentence about tags, dates and notes has longer pieces than a header.
        wordy = sum(len(cell.split()) > 3 for cell in header)
        return 2 * len(roles) + 1 if wordy * 4 <= len(header) or named else 0
    if len(header) == 1:
        # Only just beyond a title, and "Text" sooner than the title "My notes".
        exact = header[0].casefold() in ("text", "memory", "content")
        listed = any(BULLET.match(row[0]) for row in below) or header[0].startswith("#")
        fits = index < 3 and (named or (exact and not listed)) and (exact or index == 0)
        return (2 if exact else 1) if fits else 0
    if any(len(row) >= len(header) for row in rows[:index]):
        return 0  # a row of the body, in which a cell says "note" or "fact"
    alike = sum(len(row) == len(header) for row in below)
    return 3 if named or (below and alike >= 0.8 * len(below) and _is_names(header)) else 0


def _is_names(row: list[str]) -> bool:
    return all(len(cell.split()) <= 3 and not cell[:1].isdigit() for cell in row)


def _headed(delimiter: str, rows: Rows, index: int, text_column: str | None) -> Layout:
    columns = _distinct(rows[index])
    body = rows[index + 1 :]
    roles = roles_among(columns)
    if text_column:
        roles["text"] = [name for name in columns if name.casefold() == text_column.casefold()]
    guess = ""
    # An unknown name over dates: the cells say more than the header.
    dated = [name for name in columns if _holds_dates(body, columns.index(name))]
    named = roles.get("created", [])
    other = [name for name in dated if not role_of(name) and not _OTHER_DATES.search(name)]
    if other and set(named).isdisjoint(dated):
        roles["created"] = [other[0], *named]
        guess = f'The column "{other[0]}" was taken for the date'
    return Layout(delimiter, index, columns, roles, guess)


def _distinct(header: list[str]) -> list[str]:
    return [
        name if name and name not in header[:number] else f"{name or 'column'} ({number + 1})"
        for number, name in enumerate(header)
    ]


def _column(rows: Rows, number: int) -> list[str]:
    return [row[number] for row in rows if len(row) > number and row[number]]


def _holds_dates(rows: Rows, number: int) -> bool:
    cells = _column(rows, number)
    epoch = re.compile(r"1\d{9}(\d{3})?")
    dates = sum(is_date(cell) or bool(epoch.fullmatch(cell)) for cell in cells)
    return dates * 2 > len(cells)


def _is_regular(rows: Rows, delimiter: str, head: str, named: bool) -> bool:
    """Whether the rows line up too well to be lines of prose with commas in them."""
    wide = [row for row in rows if len(row) > 1]
    if not wide or len(wide) < 0.6 * len(rows) or any(BULLET.match(row[0]) for row in wide[:1]):
        return False
    as_in_prose = re.findall(rf"\{delimiter}\ |(?<![\d.:/-])\d{{1,3}},\d{{3}}(?![\d.:/-])", head)
    if delimiter in ",;" and len(as_in_prose) * 2 > head.count(delimiter):
        return len(wide) == len(rows) > 1 and _holds_dates(wide, 0) and len(set(map(len, wide))) < 2
    dated = any(_holds_dates(wide, number) for number in range(len(wide[0])))
    same_width = len({len(row) for row in wide}) == 1 and len(wide) > 1
    return named or dated or (same_width and len(wide) == len(rows))


def _guessed(delimiter: str, rows: Rows, text_column: str | None) -> Layout:
    """For a table with no header, or with none of the names that we know for its text."""
    first = next(index for index, row in enumerate(rows) if len(row) > 1)
    top, below = rows[first], rows[first + 1 :]
    numbers = range(max(map(len, rows)))
    dated = [number for number in numbers if _holds_dates(below or [top], number)]

    def length(number: int) -> float:
        cells = _column(below or [top], number)
        return sum(map(len, cells)) / len(cells) if cells and number not in dated else 0

    text = max(numbers, key=length)
    over_dates = [top[number] for number in dated if number < len(top)]
    has_header = _is_names(top) and (
        bool(roles_among(top))
        or any(cell and Dates().read(cell, "") is None for cell in over_dates)
        or (not dated and max(map(len, top)) * 2 < length(text))
    )
    padding = [""] * len(numbers)
    columns = _distinct((top + padding)[: len(numbers)] if has_header else padding)
    if text_column:
        if not text_column.isdecimal() or not 0 < int(text_column) <= len(columns):
            raise InvalidInput(
                f'This file has no column "{text_column}". Give a number from 1 to '
                f"{len(columns)}, or one of: {', '.join(columns)}."
            )
        text = int(text_column) - 1
    elif has_header and all(map(role_of, columns)):
        raise InvalidInput(
            f"This table has no column of text, only {', '.join(columns)}. "
            'Add one named "text", or name the text column.'
        )
    roles = roles_among(columns) | {"text": [columns[text]]}
    if dated:
        roles.setdefault("created", [columns[dated[0]]])
    guess = (
        f'No column has a known name such as "text", so "{columns[text]}" was taken for the text. '
        "If that is wrong, name the text column"
    )
    return Layout(
        delimiter, first if has_header else None, columns, roles, "" if text_column else guess
    )
