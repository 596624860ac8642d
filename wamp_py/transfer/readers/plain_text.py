"""Plain text and pasted lists: an item, a line or a wrapped paragraph becomes an entry."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from wamp_py.transfer.dates import is_date, leading_date
from wamp_py.transfer.findings import Choice, Draft, Earlier, Finding, Format, Notice, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import role_of
from wamp_py.transfer.readers.tags import hashtags
from wamp_py.transfer.readers.wrapping import SENTENCE_END, are_full, read_on

NAME = "Plain text"

BULLET = re.compile(r"\s*(?:(?:[-*+–—]|\(?\d{1,3}[.)])(?:\s+|$)|[•◦▪‣●·\uf0b7]\s*)")
HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_NUMBER_SIGN = re.compile(r"# (?:[Oo]f |(?:[a-z\d].*)(?: (?:is|are|was|were|has) |[:=] ?\S))")
_DECORATION = re.compile(r"\s*(?:([-=*_~])(?:\s?\1){2,}|```\w*)\s*")
_DATE_IN_BRACKETS = re.compile(r"\[([^\]]{6,40})\]\s*(?:[-–—:.]\s*)?(?=\S)")
_DATE_IN_FRONT = re.compile(r"(.{6,40}?)(?::\s|\s[-–—]\s|\t)")
_LONGEST_BLOCK = 1000  # lines; no paragraph has more, and a list need not be held whole
_GUESSES = {
    "lines": "Lines that may belong together were read as an entry each",
    "paragraphs": "Lines that look like one wrapped paragraph were joined into one entry",
}

_Block = list[tuple[int, str]]  # lines, with their numbers


@dataclass
class _Item:
    number: int
    text: str
    indent: int
    listed: bool
    opens_a_block: bool  # it follows an empty line, and more lines follow it
    split: str = ""  # how its block was split, if there are two ways
    is_a_guess: bool = False
    earlier: tuple[str, ...] = ()  # the texts of its lines in release 0.1


def heading_in(line: str) -> str | None:
    """The words of a Markdown heading. "# of kids is 3" is none."""
    found = HEADING.match(line)
    return found[2] if found and not _NUMBER_SIGN.match(line) else None


def read(lines: Iterable[str], context: Context, name: str = NAME) -> Iterator[Finding]:
    yield Format(name)
    section, day = "", None
    earlier_day = None  # release 0.1 let any date line date those up to the next "# "
    items = chain(_items(lines, context.hints.split), [None])
    for count, (item, following) in enumerate(pairwise(items)):
        assert item
        where = context.place(f"line {item.number}")
        yield from _about_splitting(item, where, context)
        is_a_date = following is not None and is_date(item.text)
        if not item.listed and (heading := heading_in(item.text)):
            section, day = "" if is_date(heading) else heading, leading_date(heading)
            earlier_day = None if section else heading
        elif (
            is_a_date and following and _dates_what_follows(item, following, bool(day or not count))
        ):
            section, day, earlier_day = "", item.text, item.text
            yield Notice("A line that is only a date was taken for the day of those below", where)
        elif following and _is_title(item, following):
            section, day, earlier_day = item.text.rstrip(":"), None, None
            yield Skip("A line is the title of a list", where)
        elif item.text:
            own_day, text = _split_date(item.text)
            draft = Draft(
                text, where, hashtags(text), metadata={"section": section} if section else {}
            )
            if item.earlier or day != earlier_day:
                for its_day, words in map(_split_date, item.earlier or [item.text]):
                    moment = context.dates.read(its_day or earlier_day, where)
                    draft.earlier.append(Earlier(words, moment, is_part=True))
            if is_a_date or (not item.listed and HEADING.match(item.text)):
                earlier_day = item.text if is_a_date else None
            yield from context.dated(draft, own_day or day)


def _about_splitting(item: _Item, where: str, context: Context) -> Iterator[Finding]:
    if item.split:
        yield Choice("split", context.hints.split)
    if item.is_a_guess:
        yield Notice(_GUESSES[item.split], where)


def _dates_what_follows(item: _Item, following: _Item, in_a_journal: bool) -> bool:
    """A date heads a day's lines. In the middle of other lines, it is one of them."""
    return not item.listed and (in_a_journal or item.opens_a_block or following.listed)


def _is_title(item: _Item, following: _Item) -> bool:
    if item.listed or not (following.listed or item.number == 1) or _NUMBER_SIGN.match(item.text):
        return False
    brief = len(item.text.split()) <= 3 and not SENTENCE_END.search(item.text)
    return item.text.endswith(":") or (brief and (following.listed or bool(role_of(item.text))))


def _items(lines: Iterable[str], split: str | None) -> Iterator[_Item]:
    for count, (block, following) in enumerate(pairwise(chain(_blocks(lines), [[]]))):
        texts = [line for _, line in block]
        full = are_full(texts)
        joined = split == "paragraphs" if split else full and read_on(texts)
        # An editor's line ends mean nothing. Those of a short paragraph, such as an address, do.
        items = _items_in(block, (" " if full else "\n") if joined else None)
        if len(others := _items_in(block, None if joined else " ")) != len(items):
            is_one_of_several = (
                bool(count or following) and len(block) <= 4 and not is_date(texts[0])
            )
            items[0].split = "paragraphs" if joined else "lines"
            items[0].is_a_guess = not split and (full or is_one_of_several)
            if joined != full:  # release 0.1 joined all lines that are full, and no others
                for item in items:
                    item.earlier = tuple(
                        each.text
                        for each in others
                        if each.text in item.text or item.text in each.text
                    )
        yield from items


def _items_in(block: _Block, joiner: str | None) -> list[_Item]:
    """With a `joiner`, a line that has no bullet goes on from the one before it."""
    items: list[_Item] = []
    for (number, line), (_, below) in pairwise([*block, (0, "")]):
        bullet, indent = BULLET.match(line), _indent(line)
        # "14. Juni 2015" is no numbered item, and a date with items below it is their day.
        is_a_date = bullet is not None and len(line.split()) < 10 and is_date(line)
        if is_a_date and (line[indent].isdigit() or _indent(below) > indent):
            bullet = None
        last = items[-1] if items else None
        if last and last.listed and indent > last.indent + bool(bullet):
            last.text += f"\n{line}" if bullet else f" {line.strip()}"
        elif last and joiner and not bullet and not (heading_in(last.text) or heading_in(line)):
            last.text += joiner + line.strip()
        else:
            text = line[bullet.end() :] if bullet else line.strip()
            items.append(_Item(number, text, indent, bool(bullet), not last and len(block) > 1))
            items[-1].earlier = (line,) if is_a_date and bullet else ()
    return items


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    """Runs of lines, between empty lines and rules."""
    block: _Block = []
    for number, line in enumerate(lines, 1):
        empty = not line.strip() or _DECORATION.fullmatch(line)
        if block and (empty or len(block) == _LONGEST_BLOCK):
            yield block
            block = []
        if not empty:
            block.append((number, line.rstrip()))
    if block:
        yield block


def _split_date(text: str) -> tuple[str | None, str]:
    """A leading date. In brackets it is a label and is taken off; else it may be the point."""
    if (found := _DATE_IN_BRACKETS.match(text)) and is_date(found[1]):
        return found[1], text[found.end() :]
    for found in (_DATE_IN_FRONT.match(text), re.match(r"([\d./-]{8,10})\s", text)):
        if found and is_date(found[1]):
            return found[1], text
    return None, text
