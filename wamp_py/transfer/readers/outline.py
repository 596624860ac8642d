"""The outline of a Markdown file: whether it is only a list, and where its sections start."""

from typing import NamedTuple

from wamp_py.transfer.dates import is_date
from wamp_py.transfer.readers.plain_text import BULLET, HEADING


class Section(NamedTuple):
    line: int
    heading: str
    text: str
    above: str = ""  # the top-level heading that a dated one stands under


def headings_of(body: str) -> list[str]:
    return [found[2] for line in body.split("\n") if (found := HEADING.match(line))]


def is_list(body: str) -> bool:
    lines = [line for line in body.split("\n") if line.strip() and not HEADING.match(line)]
    return len(lines) > 1 and all(BULLET.match(line) or line[0] in " \t" for line in lines)


def sections_of(body: str) -> list[Section]:
    """Each part that a top-level or dated heading starts. A day carries the heading above it."""
    parts: list[tuple[Section, list[str]]] = [(Section(1, "", ""), [])]
    in_code, top = False, ""
    for number, line in enumerate(body.split("\n"), 1):
        in_code ^= line.startswith(("```", "~~~"))
        heading = None if in_code else HEADING.match(line)
        if heading and heading[1] == "#":
            top = line
            parts.append((Section(number, heading[2].strip(), ""), []))
        elif heading and is_date(heading[2]):
            if top and "\n".join(parts[-1][1]).strip() == top:
                parts.pop()
            parts.append((Section(number, heading[2].strip(), "", top), [top]))
        parts[-1][1].append(line)
    found = (section._replace(text="\n".join(lines).strip()) for section, lines in parts)
    return [section for section in found if section.text] or [Section(1, "", "")]
