"""Where the values of a table or a record lie, when one is written out inside a text."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

LONGEST_HEADER = 1000
_NAME = re.compile(r"(?:[\w#][\w #/.'’-]{0,40})?(?:\([\w ]{1,20}\))?")
_CELLS = {
    delimiter: re.compile(
        rf"""[ ]*+(?:"(?P<quoted>(?:[^"]|""){{0,2000}}+)"[ ]*+
                   |(?P<bare>(?:\\\||[^{delimiter}\r\n])*+))
             (?:(?P<more>[{delimiter}])|\r?\n|\Z)""",
        re.VERBOSE,
    )
    for delimiter in "|\t,;"
}
_FIELD_LEAD = re.compile(r"(?:\A|\n)(?:[-*] )?\**(?:[\w-]{1,20} ){0,3}\Z")
_FIELD_VALUE = re.compile(r"\**:\** +(\S(?:[^\r\n]{0,200}\S)?)[ \r]*$", re.MULTILINE)

# YAML's block and its list of named values, and a string in triple quotes.
_BLOCK = re.compile(
    r"""["']?:[ ]+(?:[!&]\w+[ ])?[|>][-+\d]{0,2}[ ]*(?:\#.*)?(?:\r?\n){1,9}
            (?P<indent>[ \t]+)(\S(?:.*\S)?(?:\s*\n(?P=indent)[ \t]*\S(?:.*\S)?)*)
      | ["']?,?\s{1,40}["']?value["']?:[ ]["']?([^\s"'](?:[^\n"']{0,200}[^\s"'])?)
      | ["']?[ ]?[:=][ ]?(?P<quotes>"{3}|'{3})\s{0,40}(\S(?s:.){0,4000}?)\s{0,40}(?P=quotes)""",
    re.VERBOSE,
)


def block_under(text: str, name: Span) -> Span | None:
    """The value, if it stands on the lines after the one on which its name ends."""
    block = _BLOCK.match(text, name[1])
    return block.span(block.lastindex or 0) if block else None


def field_at(text: str, name: Span) -> Span | None:
    """The value, if the line reads "Name: value" and its name ends with that stretch."""
    value = _FIELD_VALUE.match(text, name[1])
    starts_line = value and _FIELD_LEAD.search(text, max(0, name[0] - 80), name[0])
    return value.span(1) if value and starts_line else None


def cells_under(text: str, at: int) -> Iterator[tuple[str, Span]]:
    """If that place is in a table's header: each cell below, with its column's name."""
    start = text.rfind("\n", max(0, at - LONGEST_HEADER), at) + 1
    if at - start > LONGEST_HEADER or text.find("\n", at, at + LONGEST_HEADER) < 0:
        return
    for delimiter in _CELLS:
        header, read_to = _row(text, start, delimiter)
        names = [text[slice(*cell)].strip("*`") for cell in header]
        if len(names) < 2 or not all(map(_NAME.fullmatch, names)):
            continue
        # A line of prose or code may have commas too, but its next seldom has as many.
        is_strict = delimiter in ",;"
        if is_strict and not names[-1]:
            continue
        while read_to < len(text):
            cells, read_to = _row(text, read_to, delimiter)
            if len(cells) < 2 or (is_strict and len(cells) != len(names)):
                return
            is_strict = False
            yield from zip(names, cells, strict=False)
        return


def _row(text: str, start: int, delimiter: str) -> tuple[list[Span], int]:
    """Its cells, and where the next row starts."""
    cells = []
    while cell := _CELLS[delimiter].match(text, start):
        first, start = max(cell.start("quoted"), cell.start("bare")), cell.end()
        cells.append((first, first + len(cell["quoted"] or (cell["bare"] or "").rstrip())))
        if not cell["more"]:
            return cells, start
    return [], len(text)
