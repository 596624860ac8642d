"""Chooses which of a table's columns make up an entry's text, and tells the person."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.transfer.dates import Dates
from wamp_py.transfer.findings import Choice, Finding, Notice
from wamp_py.transfer.readers.context import Context, Hints
from wamp_py.transfer.readers.fields import ONLY_METADATA, UNNAMED, is_title, is_yes_or_no
from wamp_py.transfer.readers.table_layout import Layout, cells_in

_WHOLE_ENTRY = ("text", "memory")  # a column of this name says that the others are about it
_ROW_ID = re.compile(r"_?id|[gu]uid|index|hash|#|unnamed: 0", re.IGNORECASE)
_SERIAL = re.compile(r"\d+|[\da-f-]{16,}", re.IGNORECASE)


class Columns(NamedTuple):
    text: list[str]
    roles: dict[str, list[str]]


def choose_columns(layout: Layout, hints: Hints) -> Columns:
    """Unless the person names them: all that say something, so that an entry holds its row."""
    roles = layout.roles | _dates(layout)
    if roles["created"]:  # a time of day may complete it
        roles["created"] += [n for n in layout.roles["created"] if n not in roles["created"]]
    if named := [_column_named(name, layout) for name in hints.text_columns]:
        return Columns(named, roles | ({"text": named} if len(named) == 1 else {}))
    text = [name for name in layout.columns if _says_something(name, layout)]
    if any(name.casefold() in _WHOLE_ENTRY for name in text):
        text = [name for name in text if is_title(name) or name.casefold() in _WHOLE_ENTRY]
    if not text:
        raise InvalidInput(
            f"This table has no column of text, only {', '.join(layout.columns)}. "
            'Add one named "text", or name the text column.'
        )
    return Columns(text, roles)


def explain(layout: Layout, columns: Columns, context: Context) -> Iterator[Finding]:
    """A notice for each guess, and the options that would correct it."""
    hints, has_header = context.hints, layout.header is not None
    if len(layout.columns) > 1 and not context.member:
        yield Choice("textColumn", columns.text, tuple(layout.columns))
        if layout.header_is_guessed:
            yield Choice("header", has_header)
    if layout.header_is_guessed and hints.header is None:
        taken_for = "the names of the columns" if has_header else "an entry, and not for a header"
        yield Notice(f"The first row was taken for {taken_for}", context.member)
    if layout.guessed_date:
        yield Notice(f'The column "{layout.guessed_date}" was taken for the date', context.member)
    with_a_role = {
        name for role, names in columns.roles.items() if role != "text" for name in names
    }
    for name in layout.columns if not hints.text_columns else ():
        if name not in (*columns.text, *with_a_role) and _says_something(name, layout):
            yield Notice(ONLY_METADATA, context.where(name))


def _column_named(wanted: str, layout: Layout) -> str:
    columns = layout.columns
    by_number = {str(number): name for number, name in enumerate(columns, 1)}
    by_name = {name.casefold(): name for name in columns} | {name: name for name in columns}
    if name := by_name.get(wanted) or by_name.get(wanted.casefold()) or by_number.get(wanted):
        return name
    raise InvalidInput(
        f'This file has no column "{wanted}". Give a number from 1 to {len(columns)}, '
        f"or one of: {', '.join(columns)}."
    )


def _says_something(name: str, layout: Layout) -> bool:
    """False for row numbers, and for what an entry keeps elsewhere: tags, dates and its pin."""
    cells = cells_in(layout.body, layout.columns.index(name))
    role = next((role for role, names in layout.roles.items() if name in names), None)
    if name == layout.guessed_date:
        return layout.header is not None  # its name says what happened on that day
    if role in ("created", "updated"):
        return name not in _dates(layout).get(role, ())
    if role == "pinned":
        return not all(map(is_yes_or_no, cells))
    if _ROW_ID.fullmatch(name) or (UNNAMED.fullmatch(name) and name == layout.columns[0]):
        return not all(map(_SERIAL.fullmatch, cells))
    return role not in ("tags", "metadata")


def _dates(layout: Layout) -> dict[str, list[str]]:
    """The column that is an entry's date, and that of its last change.

    "Day" may stand over weekdays, "Time" over times of day, and of two dates only one is its own.
    """

    def has_dates(name: str) -> bool:
        cells = cells_in(layout.body, layout.columns.index(name))
        return not cells or any(Dates().read(cell, "") is not None for cell in cells)

    roles = ("created", "updated")
    return {role: list(filter(has_dates, layout.roles.get(role, ())))[:1] for role in roles}
