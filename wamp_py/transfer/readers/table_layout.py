"""Works out from a file's first rows whether it is a table, and what its columns are."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from wamp_py.language.secrets import is_label
from wamp_py.transfer.dates import is_date
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.readers.fields import is_title, is_yes_or_no, role_of, roles_among
from wamp_py.transfer.readers.plain_text import BULLET

_DELIMITERS = "\t,;|"
_ROWS_SEEN = 60
_MOST_COLUMNS = 1000  # a line with more pieces than this is text
_LATEST_HEADER = 30  # how many rows of title may stand above it
_RULE = re.compile(r":?-+:?|")  # the cells under a Markdown table's header
_OTHER_DATES = re.compile("due|deadline|birth|born|expir|until", re.IGNORECASE)
_FAMILIAR = re.compile(
    r"\b(?:id|e-?mail|phone|tel|telefon|mobile|address|adresse|street|city|stadt|ort|country|zip"
    r"|company|firma|organi[sz]ation|role|job|team|department|age|birthday|author|year|genre"
    r"|rating|status|priority|price|cost|amount|quantity|qty|url|link|website|location|place|item"
    r"|product|task|project|event|question|answer|front|back|term|word|definition|meaning"
    r"|translation|key|value|user(?:name)?|password|site|colou?r|size|relation(?:ship)?)s?\b",
    re.IGNORECASE,
)

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: int | None  # the header's index among the rows that are not empty
    columns: list[str]
    roles: dict[str, list[str]]
    body: Rows  # the first rows below the header
    header_is_guessed: bool = False
    guessed_date: str = ""  # a column that only its cells showed to be the date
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


def find_layout(head: str, named_as_table: bool, hints: Hints) -> Layout | None:
    """None if the file is not a table."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**24))
    one_cell = re.match(r'"([^"\n]+)"[,;]*\n', head)
    if one_cell and len(roles_among(re.split("[,;]", one_cell[1]))) > 1:
        inner = find_layout("".join(map(unwrapped, io.StringIO(head))), True, hints)
        return inner and replace(inner, wrapped=True)
    if re.search(r"^ *\|[ :]*--", head, re.MULTILINE) and not _is_all_table(head):
        return None
    tables = {delimiter: _first_rows(head, delimiter) for delimiter in _DELIMITERS}
    if hints.header is not False:
        wanted = {name.casefold() for name in hints.text_columns if not name.isdecimal()}
        headed = [
            (fit, -index, delimiter)
            for delimiter, rows in tables.items()
            for index in range(min(len(rows), _LATEST_HEADER))
            if (fit := _fit_as_header(rows, index, named_as_table, wanted))
        ]
        if headed:
            _, index, delimiter = max(headed, key=lambda found: found[:2])
            return _headed(delimiter, tables[delimiter], -index)
    for delimiter, rows in tables.items():
        if _is_regular(rows, delimiter, head, named_as_table):
            return _guessed(delimiter, rows, hints.header)
    if not named_as_table:
        return None
    rows = tables[","]
    has_header = bool(rows and _is_familiar(rows[0])) if hints.header is None else hints.header
    return Layout(",", 0 if has_header else None, ["text"], {"text": ["text"]}, rows)


def _is_all_table(note: str) -> bool:
    """False for Markdown that has prose around its table, or several under their own headings."""
    marks = "".join(line.strip()[:1] for line in note.split("\n"))
    return bool(re.fullmatch(r"#*\|+", marks))


def _first_rows(head: str, delimiter: str) -> Rows:
    rows: Rows = []
    reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        rows += islice(filter(None, map(cells_of, reader)), _ROWS_SEEN)
    return rows if all(len(row) <= _MOST_COLUMNS for row in rows) else []


def _fit_as_header(rows: Rows, index: int, named: bool, wanted: set[str]) -> int:
    """Higher with more names that we know; 0 if the row is no header."""
    header, below = rows[index], rows[index + 1 :]
    roles = roles_among(header)
    if not wanted.isdisjoint(map(str.casefold, header)):
        return len(header) + 100
    if "text" not in roles or any(map(is_date, header)):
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


def _is_familiar(row: list[str]) -> bool:
    """Whether most of these cells are words that people put at the top of a column."""
    known = sum(bool(role_of(cell) or is_title(cell) or _FAMILIAR.search(cell)) for cell in row)
    return known * 2 > len(row) and _is_names(row)


def _headed(delimiter: str, rows: Rows, index: int) -> Layout:
    columns = _distinct(rows[index])
    body = rows[index + 1 :]
    roles = roles_among(columns)
    # An unknown name over dates: the cells say more than the header.
    dated = [name for name in columns if holds_dates(body, columns.index(name))]
    named = roles.get("created", [])
    other = [name for name in dated if not role_of(name) and not _OTHER_DATES.search(name)]
    if other and set(named).isdisjoint(dated):
        roles["created"] = [other[0], *named]
        return Layout(delimiter, index, columns, roles, body, guessed_date=other[0])
    return Layout(delimiter, index, columns, roles, body)


def _distinct(header: list[str]) -> list[str]:
    return [
        name if name and name not in header[:number] else f"{name or 'column'} ({number + 1})"
        for number, name in enumerate(header)
    ]


def cells_in(rows: Rows, number: int) -> list[str]:
    return [row[number] for row in rows if len(row) > number and row[number]]


def holds_dates(rows: Rows, number: int) -> bool:
    cells = cells_in(rows, number)
    epoch = re.compile(r"1\d{9}(\d{3})?")
    dates = sum(is_date(cell) or bool(epoch.fullmatch(cell)) for cell in cells)
    return dates * 2 > len(cells)


def _is_regular(rows: Rows, delimiter: str, head: str, named: bool) -> bool:
    """Whether the rows line up too well to be lines of prose with commas in them."""
    wide = [row for row in rows if len(row) > 1]
    if not wide or BULLET.match(wide[0][0]):
        return False
    if wide[0] is rows[0] and (named or len(wide) > 1) and _is_familiar(rows[0]):
        return True
    if len(wide) < 0.6 * len(rows):
        return False
    as_in_prose = re.findall(rf"\{delimiter}\ |(?<![\d.:/-])\d{{1,3}},\d{{3}}(?![\d.:/-])", head)
    if delimiter in ",;" and len(as_in_prose) * 2 > head.count(delimiter):
        return len(wide) == len(rows) > 1 and holds_dates(wide, 0) and len(set(map(len, wide))) < 2
    dated = any(holds_dates(wide, number) for number in range(len(wide[0])))
    same_width = len({len(row) for row in wide}) == 1 and len(wide) > 1
    return named or dated or (same_width and len(wide) == len(rows))


def _guessed(delimiter: str, rows: Rows, has_header: bool | None) -> Layout:
    """For a table with no header, or with none of the names that we know for its text."""
    first = _top_of(rows)
    top, below = rows[first], rows[first + 1 :]
    if has_header is None and delimiter == "|" and below and all(map(_RULE.fullmatch, below[0])):
        ruled = _guessed(delimiter, [*rows[: first + 1], *below[1:]], has_header=True)
        return replace(ruled, header_is_guessed=False)
    numbers = range(max(map(len, rows)))
    dated = [number for number in numbers if holds_dates(below or [top], number)]

    def length(number: int) -> float:
        cells = cells_in(below or [top], number)
        return sum(map(len, cells)) / len(cells) if cells and number not in dated else 0

    longest = max(numbers, key=length)
    is_guessed = has_header is not None or not _is_familiar(top)
    if has_header is None:
        has_header = _is_names(top) and (
            not is_guessed
            or any(role_of(cell) or is_title(cell) or is_label(cell) for cell in top)
            or any(_stands_out(cell, cells_in(below, number)) for number, cell in enumerate(top))
            or (not dated and max(map(len, top)) * 2 < length(longest))
            or _is_labels(top, below)
        )
    padding = [""] * len(numbers)
    columns = _distinct((top + padding)[: len(numbers)] if has_header else padding)
    roles = roles_among(columns)
    if not all(map(role_of, columns)):
        roles["text"] = [columns[longest]]
    guessed_date = columns[dated[0]] if dated and "created" not in roles else ""
    guessed_date = "" if _OTHER_DATES.search(guessed_date) else guessed_date
    header, body = (first, below) if has_header else (None, rows)
    if guessed_date:
        roles["created"] = [guessed_date]
    return Layout(delimiter, header, columns, roles, body, is_guessed, guessed_date)


def _top_of(rows: Rows) -> int:
    """The table's first row. A statement opens with narrower ones, such as "Account;1234"."""
    for index, row in enumerate(rows[1:_LATEST_HEADER], 1):
        is_wider = len(row) > max(map(len, rows[:index]))
        if is_wider and all(row) and _is_names(row):
            below = rows[index + 1 :]
            if any(holds_dates(below, n) and not is_date(cell) for n, cell in enumerate(row)):
                return index
    return next(index for index, row in enumerate(rows) if len(row) > 1)


def _is_labels(top: list[str], below: Rows) -> bool:
    """Whether each cell is one word, written alike, that its column does not repeat.

    Most tables have a header. Two columns of single words may well be a list of pairs, though.
    """
    columns = [cells_in(below, number) for number in range(len(top))]
    is_wordier = any(2 * sum(" " in cell for cell in cells) > len(cells) for cells in columns)
    return (
        len(below) > 1
        and (len(top) > 2 or is_wordier)
        and len({cell.islower() for cell in top}) == 1
        and all(cell.isalpha() and not is_yes_or_no(cell) for cell in top)
        and not any(cell in cells for cell, cells in zip(top, columns, strict=True))
    )


def _stands_out(top: str, cells: list[str]) -> bool:
    """Whether a word stands over cells of another kind: data, lower case, or a few that recur."""

    def is_data(cell: str) -> bool:
        return bool(re.search(r"[\d@]|://", cell)) or is_yes_or_no(cell)

    if not top or not cells or is_data(top) or top in cells:
        return False
    return (
        sum(map(is_data, cells)) > 0.7 * len(cells)
        or (top[0].isupper() and len(cells) > 1 and all(cell[0].islower() for cell in cells))
        or min(Counter(cells).values()) > 1 < len(set(cells))
    )
