"""The outline of a Markdown file: whether it is only a list, and where its sections start."""

from typing import NamedTuple

from wamp_py.transfer.dates import is_date
from wamp_py.transfer.readers.plain_text import BULLET, HEADING


class Section(NamedTuple):
    line: int
    heading: str
    text: str


def headings_of(body: str) -> list[str]:
    return [found[2] for line in body.split("\n") if (found := HEADING.match(line))]


def is_list(body: str) -> bool:
    lines = [line for line in body.split("\n") if line.strip() and not HEADING.match(line)]
    return len(lines) > 1 and all(BULLET.match(line) or line[0] in " \t" for line in lines)


def sections_of(body: str) -> list[Section]:
    """Each part that a top-level or dated heading starts."""
    sections: list[tuple[int, str, list[str]]] = [(1, "", [])]
    in_code = False
    for number, line in enumerate(body.split("\n"), 1):
        in_code ^= line.startswith(("```", "~~~"))
        heading = None if in_code else HEADING.match(line)
        if heading and (heading[1] == "#" or is_date(heading[2])):
            sections.append((number, heading[2].strip(), []))
        sections[-1][2].append(line)
    found = [Section(number, title, "\n".join(lines).strip()) for number, title, lines in sections]
    with_text = [part for part in found if part.text and not HEADING.fullmatch(part.text)]
    return with_text or [Section(1, "", body.strip())]
