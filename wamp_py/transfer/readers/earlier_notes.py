"""The entries that release 0.1 made of a Markdown file. This must not follow later changes."""

import re
from pathlib import PurePosixPath
from typing import Any

from wamp_py.transfer.dates import is_date
from wamp_py.transfer.findings import Draft, Earlier
from wamp_py.transfer.readers import plain_text
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.notes import parts_of, take_tags_and_dates
from wamp_py.transfer.readers.outline import Section, is_list, sections_of


def of_file(body: str, properties: dict[str, Any] | None, context: Context) -> list[Earlier]:
    if properties is not None or context.member:
        return of_section(Section(1, "", body.strip()), dict(properties or {}), context)
    if not is_list(body):
        return [each for section in sections_of(body) for each in of_section(section, {}, context)]
    return of_lines(body, context)


def of_lines(body: str, context: Context) -> list[Earlier]:
    items = [each for each in plain_text.read(body.split("\n"), context) if isinstance(each, Draft)]
    items = [item for item in items if not (is_date(item.text) or item.text.startswith("# "))]
    found = (each for item in items for each in item.earlier or [Earlier(item.text, item.created)])
    return [each._replace(is_part=True) for each in found]


def of_section(section: Section, properties: dict[str, Any], context: Context) -> list[Earlier]:
    stem, text = PurePosixPath(context.member).stem, section.text
    _, created, updated = take_tags_and_dates(properties)
    created = created or next(filter(is_date, (section.heading, stem, stem[:10])), None)
    moments = (context.dates.read(value, context.member) for value in (created, updated))
    moment = next((each for each in moments if each is not None), None)
    named = {name.lower(): value for name, value in properties.items()}
    title = str(named.get("title") or re.sub(r" [0-9a-f]{32}$", "", stem)).strip()
    if text and title and not text.startswith(("# ", title)) and not is_date(title):
        text = f"{title}\n\n{text}"
    # Two notes that differ only in their names were one entry.
    beside = (PurePosixPath(context.member).name,) if context.member else ()
    return [Earlier(part, moment, beside, is_part=True) for part in parts_of(text)]
