"""Plain text and pasted lists: an item, a line or a wrapped paragraph becomes an entry."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from wamp_py.transfer.dates import is_date
from wamp_py.transfer.findings import Draft, Finding, Format, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import hashtags, role_of

NAME = "Plain text"

BULLET = re.compile(r"\s*(?:(?:[-*+–—]|\(?\d{1,3}[.)])(?:\s+|$)|[•◦▪‣●·\uf0b7]\s*)")
HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_DECORATION = re.compile(r"\s*(?:([-=*_~])(?:\s?\1){2,}|```\w*)\s*")
_DATE_IN_BRACKETS = re.compile(r"\[([^\]]{6,40})\]\s*(?:[-–—:.]\s*)?(?=\S)")
_DATE_IN_FRONT = re.compile(r"(.{6,40}?)(?::\s|\s[-–—]\s|\t)")
_SENTENCE_END = re.compile(r"""[.!?…。:]["'”’)]*$""")
_LONGEST_BLOCK = 1000  # lines; no paragraph has more, and a list need not be held whole


@dataclass
class _Item:
    number: int
    text: str
    indent: int
    listed: bool


def read(lines: Iterable[str], context: Context, name: str = NAME) -> Iterator[Finding]:
    yield Format(name)
    section = ""
    for item, following in pairwise(_with_end(_items(lines))):
        assert item
        where = context.place(f"line {item.number}")
        heading = None if item.listed else HEADING.match(item.text)
        if heading or (is_date(item.text) and following):
            section = heading[2] if heading else item.text
        elif following and _is_title(item, following):
            section = item.text.rstrip(":")
            yield Skip("A line is the title of a list", where)
        elif item.text:
            date, text = _split_date(item.text)
            draft = Draft(text, where, hashtags(text))
            if is_date(section):
                date = date or section
            elif section:
                draft.metadata["section"] = section
            yield from context.dated(draft, date)


def _with_end(items: Iterator[_Item]) -> Iterator[_Item | None]:
    yield from items
    yield None


def _is_title(item: _Item, following: _Item) -> bool:
    if item.listed or not (following.listed or item.number == 1):
        return False
    brief = len(item.text.split()) <= 3 and not _SENTENCE_END.search(item.text)
    return item.text.endswith(":") or (brief and (following.listed or bool(role_of(item.text))))


def _items(lines: Iterable[str]) -> Iterator[_Item]:
    for block in _blocks(lines):
        wrapped = _is_wrapped([line for _, line in block])
        items: list[_Item] = []
        for number, line in block:
            bullet = None if is_date(line) else BULLET.match(line)
            indent = len(line) - len(line.lstrip())
            last = items[-1] if items else None
            if last and last.listed and indent > last.indent + bool(bullet):
                last.text += f"\n{line}" if bullet else f" {line.strip()}"
            elif last and wrapped and not bullet:
                last.text += f" {line.strip()}"
            else:
                text = line[bullet.end() :] if bullet else line.strip()
                items.append(_Item(number, text, indent, listed=bool(bullet)))
        yield from items


def _blocks(lines: Iterable[str]) -> Iterator[list[tuple[int, str]]]:
    """Runs of numbered lines, between empty lines and rules."""
    block: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        empty = not line.strip() or _DECORATION.fullmatch(line)
        if block and (empty or len(block) == _LONGEST_BLOCK):
            yield block
            block = []
        if not empty:
            block.append((number, line.rstrip()))
    if block:
        yield block


def _is_wrapped(lines: list[str]) -> bool:
    """Whether an editor broke these lines: each is about full, and some end in mid-sentence."""
    width = max(map(len, lines))
    breaks = list(pairwise(lines))
    return (
        40 <= width <= 120
        and bool(_SENTENCE_END.search(lines[-1]))
        and all(len(line) + len(after.split()[0]) >= width * 0.8 for line, after in breaks)
        and sum(not _SENTENCE_END.search(line) for line, _ in breaks) * 2 >= len(breaks)
    )


def _split_date(text: str) -> tuple[str | None, str]:
    """A leading date. In brackets it is a label and is taken off; else it may be the point."""
    if (found := _DATE_IN_BRACKETS.match(text)) and is_date(found[1]):
        return found[1], text[found.end() :]
    for found in (_DATE_IN_FRONT.match(text), re.match(r"([\d./-]{8,10})\s", text)):
        if found and is_date(found[1]):
            return found[1], text
    return None, text
