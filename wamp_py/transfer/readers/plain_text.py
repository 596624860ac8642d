"""Plain text and pasted lists: an item, a line or a wrapped paragraph becomes an entry."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from wamp_py.transfer.dates import is_date, leading_date
from wamp_py.transfer.findings import Choice, Draft, Finding, Format, Notice, Place
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import is_prose
from wamp_py.transfer.readers.tags import hashtags
from wamp_py.transfer.readers.wrapping import SENTENCE_END, are_full, read_on

NAME = "Plain text"

BULLET = re.compile(r"\s*(?:(?:[-*+–—]|\(?\d{1,3}[.)])(?:\s+|$)|[•◦▪‣●·\uf0b7]\s*)")
HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_NUMBER_SIGN = re.compile(r"# (?:[Oo]f |(?:[a-z\d].*)(?: (?:is|are|was|were|has) |[:=] ?\S))")
_DECORATION = re.compile(r"\s*(?:([-=*_~])(?:\s?\1){2,}|```\w*)\s*")
_DATE_IN_BRACKETS = re.compile(r"\[([^\]]{6,40})\]\s*(?:[-–—:.]\s*)?(?=\S)")
_DATE_IN_FRONT = re.compile(r"(.{6,40}?)(?::\s|\s[-–—]\s|\t)")
_FENCE = "```"
_LONGEST_BLOCK = 1000  # lines; no paragraph has more, and a list need not be held whole
_LONGEST_HEADING = 200  # characters, since each item repeats it
# Below the six levels of Markdown: a day, a line such as "Ana", and one such as "Allergic to:".
# The last two are lower still where they are indented.
_DAY, _SUBJECT, _TITLE = 7, 8, 9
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
    is_first: bool = False  # in its block

    def level_as(self, kind: int) -> int:
        return kind + self.indent // 2 * 2


@dataclass
class _Heading:
    """A line that says what those below it are about, or which day they are of."""

    item: _Item
    level: int
    words: str
    day: str | None
    is_carried: bool = False


def heading_in(line: str) -> str | None:
    """The words of a Markdown heading. "# of kids is 3" is none."""
    found = HEADING.match(line)
    return found[2] if found and not _NUMBER_SIGN.match(line) else None


def read(lines: Iterable[str], context: Context, name: str = NAME) -> Iterator[Finding]:
    yield Format(name)
    above: list[_Heading] = []
    items = chain([None], _items(lines, context.hints.split), [None])
    for (last, item), (_, following) in pairwise(pairwise(items)):
        assert item
        where = context.where(f"line {item.number}")
        yield from _about_splitting(item, where, context)
        in_a_journal = not last or any(each.day for each in above)
        heading = _as_heading(item, following, in_a_journal)
        # A title's list ends with its bullets or its indentation, or else at an empty line.
        ends_a_list = last and (last.listed or item.is_first or _is_inside(last, item))
        if heading or (ends_a_list and not item.listed and above and above[-1].is_carried):
            level = heading.level if heading else item.level_as(_SUBJECT)
            yield from _close(above, level, context)
        if heading:
            above.append(heading)
            if heading.level == _DAY:
                yield Notice(
                    "A line that is only a date was taken for the day of those below", where
                )
        elif item.text:
            yield from _entry(item, above, context)
    yield from _close(above, 0, context)


def _close(above: list[_Heading], level: int, context: Context) -> Iterator[Finding]:
    """Ends the headings from this level down. One that no entry has carried is an entry."""
    while above and above[-1].level >= level:
        if not (heading := above.pop()).is_carried:
            yield from _entry(heading.item, above, context)


def _entry(item: _Item, above: list[_Heading], context: Context) -> Iterator[Finding]:
    """An item carries its headings: "peanuts" alone says neither whose nor what they are."""
    own_day, text = _split_date((not item.listed and heading_in(item.text)) or item.text)
    day = own_day or next((each.day for each in reversed(above) if each.day), None)
    for heading in above:
        heading.is_carried |= bool(heading.words) or heading.day == day
    headings = [each.words for each in above if each.words]
    # "Notes" and the like tell nothing about an item.
    text = ": ".join([*(each for each in headings if not is_prose(each)), text])
    draft = Draft(text, context.where(f"line {item.number}"), hashtags(text))
    draft.metadata = {"section": ": ".join(headings)} if any(map(is_prose, headings)) else {}
    draft.place = Place(file=context.path)
    return context.dated(draft, day)


def _as_heading(item: _Item, following: _Item | None, in_a_journal: bool) -> _Heading | None:
    text = item.text
    if not following or len(text) > _LONGEST_HEADING or "\n" in text:
        return None
    if not item.listed and (words := heading_in(text)):
        level = len(text) - len(text.lstrip("#"))
        return _Heading(
            item, level, "" if is_date(words) else words.rstrip(":"), leading_date(words)
        )
    if is_date(text):
        # A date heads a day's lines. In the middle of other lines, it is one of them.
        heads = not item.listed and (in_a_journal or item.opens_a_block or following.listed)
        return _Heading(item, _DAY, "", text) if heads else None
    words = text.strip("*_")
    if words.endswith((":", "：")):
        return _Heading(item, item.level_as(_TITLE), words[:-1].strip("*_ "), None)
    if item.listed or SENTENCE_END.search(words) or _NUMBER_SIGN.match(text):
        return None
    is_brief = len(words.split()) <= 3
    is_subject = (
        _is_inside(following, item)
        or (following.listed and (is_brief or item.is_first))
        or (is_brief and item.is_first and following.text.strip("*_").endswith(":"))
        or (item.number == 1 and is_prose(words))
    )
    return _Heading(item, item.level_as(_SUBJECT), words, None) if is_subject else None


def _is_inside(item: _Item, other: _Item) -> bool:
    """One space may be a slip, and a paragraph may open with several."""
    return item.indent > other.indent + 1 and not item.is_first


def _about_splitting(item: _Item, where: str, context: Context) -> Iterator[Finding]:
    if item.split:
        yield Choice("split", context.hints.split)
    if item.is_a_guess:
        yield Notice(_GUESSES[item.split], where)


def _items(lines: Iterable[str], split: str | None) -> Iterator[_Item]:
    for count, (block, following) in enumerate(pairwise(chain(_blocks(lines), [[]]))):
        texts = [line for _, line in block]
        full = are_full(texts)
        joined = split == "paragraphs" if split else full and read_on(texts)
        # An editor's line ends mean nothing. Those of a short paragraph, such as an address, do.
        items = _items_in(block, (" " if full else "\n") if joined else None)
        if len(_items_in(block, None if joined else " ")) != len(items):
            is_one_of_several = (
                bool(count or following) and len(block) <= 4 and not is_date(texts[0])
            )
            items[0].split = "paragraphs" if joined else "lines"
            items[0].is_a_guess = not split and (full or is_one_of_several)
        items[0].is_first = True
        yield from items


def _items_in(block: _Block, joiner: str | None) -> list[_Item]:
    """With a `joiner`, a line that has no bullet goes on from the one before it."""
    items: list[_Item] = []
    for (number, line), (_, below) in pairwise([*block, (0, "")]):
        bullet, indent = BULLET.match(line), _indent(line)
        # "14. Juni 2015" is no numbered item, and a date with items below it is their day.
        is_a_date = bullet is not None and len(line.split()) < 10 and is_date(line)
        if is_a_date and (line.lstrip()[0].isdigit() or _indent(below) > indent):
            bullet = None
        last = items[-1] if items else None
        if last and last.listed and indent > last.indent + bool(bullet):
            is_apart = bullet or last.text.endswith(_FENCE)
            last.text += f"\n{line}" if is_apart else f" {line.strip()}"
        elif last and joiner and not bullet and not (heading_in(last.text) or heading_in(line)):
            last.text += joiner + line.strip()
        else:
            text = line[bullet.end() :] if bullet else line.strip()
            items.append(_Item(number, text, indent, bool(bullet), not last and len(block) > 1))
    return items


def _indent(line: str) -> int:
    return len(line.removesuffix(line.lstrip()).replace("\u3000", "  ").expandtabs(4))


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    """Runs of lines, between empty lines and rules."""
    block: _Block = []
    for number, line in _with_their_code(lines):
        empty = not line.strip() or _DECORATION.fullmatch(line)
        if len(block) == 1 and empty:
            block = [(block[0][0], _underlined(block[0][1], line.strip()))]
        if block and (empty or len(block) == _LONGEST_BLOCK):
            yield block
            block = []
        if not empty:
            block.append((number, line))
    if block:
        yield block


def _with_their_code(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Numbered. Indented code joins the line above it; a fence at the margin may wrap a list."""
    held: list[str] = []
    start = last = margin = fence = 0  # `fence` is the indent of one that is open
    for number, line in enumerate(map(str.rstrip, lines), 1):
        if not line:
            continue
        indent, gap = _indent(line), number - last - 1
        is_fence = line.lstrip().startswith(_FENCE) and line.count(_FENCE) == 1
        margin, last = margin if held else indent, number
        if 0 < fence <= indent or (is_fence and indent > margin):
            held += [*[""] * gap, line]
            if is_fence:
                fence = 0 if fence else indent
        else:
            yield start, "\n".join(held)
            if gap:
                yield number - 1, ""
            start, held, fence = number, [line], 0
    yield start, "\n".join(held)


def _underlined(line: str, below: str) -> str:
    """As a heading, if it is one. A rule that does not fit it only parts two entries."""
    if SENTENCE_END.search(line.rstrip(":")):
        return line
    if below.startswith("===") and (below == "===" or len(below) >= len(line) - 2):
        return f"# {line.strip()}"
    return f"## {line.strip()}" if len(below) == len(line) and below[0] in "-~" else line


def _split_date(text: str) -> tuple[str | None, str]:
    """A leading date. In brackets it is a label and is taken off; else it may be the point."""
    if (found := _DATE_IN_BRACKETS.match(text)) and is_date(found[1]):
        return found[1], text[found.end() :]
    for found in (_DATE_IN_FRONT.match(text), re.match(r"([\d./-]{8,10})\s", text)):
        if found and is_date(found[1]):
            return found[1], text
    return None, text
