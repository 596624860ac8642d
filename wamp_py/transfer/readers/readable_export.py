"""Our own Markdown export, read back: text, tags and dates, though not ids or history."""

import re
from collections.abc import Iterable, Iterator

from wamp_py.transfer.findings import Draft, Finding, Format
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import split_tags
from wamp_py.transfer.writers.markdown import MARK, TAGS, unescape


def recognises(head: str) -> bool:
    return head.startswith(MARK)


def read(lines: Iterable[str], context: Context) -> Iterator[Finding]:
    yield Format("Markdown export")
    for number, (heading, *body) in _sections(lines):
        date, _, flags = heading.removeprefix("## ").partition(" · ")
        quoted = [re.sub(r"^> ?", "", line) for line in body if not line.startswith(TAGS)]
        draft = Draft(unescape("\n".join(quoted)), context.place(f"line {number}"))
        draft.pinned = "pinned" in flags
        for line in body:
            if line.startswith(TAGS):
                draft.tags += split_tags(unescape(line.removeprefix(TAGS)))
        yield from context.dated(draft, date)


def _sections(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    start, section = 0, list[str]()
    for number, line in enumerate(lines, 1):
        if line.startswith(("# ", "## ")) and section:
            yield start, section
            section = []
        if line.startswith("## ") and not section:
            start = number
        if section or start == number:
            section.append(line.removesuffix("\n"))
    if section:
        yield start, section
