"""Notion's export: a Markdown or HTML file for each page, and a CSV file for each database."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from wamp_py.transfer.dates import leading_date
from wamp_py.transfer.findings import Finding, Format, Place
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.html_text import html_text
from wamp_py.transfer.readers.notes import Note, links_in, read_note, words_of

NAME = "Notion export"

_ID = r"[0-9a-f]{32}"
_PAGE = re.compile(rf"(?:^|[ /])({_ID})\.(?:md|html)$")
_DATABASE = re.compile(rf" {_ID}(?:_all)?\.csv$")
_PROPERTY = re.compile(r"([^\s:#>|*\[-][^:\n]{0,60}): (.*)")
_LOCAL_LINK = re.compile(r"(!?)\[([^\[\]\n]*)\]\((?!\w+:)(?:[^()\s]|\([^()\s]*\))+\)")
_RELATION = re.compile(rf" \([^()\s]*{_ID}[^()\s]*\)")
_TICKS = {"[x]": "Yes", "[ ]": "No"}


def is_page(file: str) -> bool:
    return bool(_PAGE.search(file))


def is_html_page(head: str) -> bool:
    return 'class="page-title"' in head and 'class="page-body"' in head


def is_database(file: str) -> bool:
    return bool(_DATABASE.search(file))


def is_side_file(file: str, files: Container[str]) -> bool:
    """The list of pages, or a database's filtered view beside the file of all its rows."""
    is_a_view = is_database(file) and f"{file.removesuffix('.csv')}_all.csv" in files
    return is_a_view or PurePosixPath(file).name == "index.html"


def read_html(html: str, file: str, context: Context) -> Iterator[Finding]:
    yield Format(NAME)
    body = html_text(html)
    body = body[max(body.find("# ", 0, 20), 0) :]  # without the page's icon
    body = re.sub(r"(?<=: )\[[x ]\]$", lambda box: _TICKS[box[0]], body, flags=re.MULTILINE)
    note = tidied(Note(body, "notion", context.path or file, links=links_in(body)), context)
    yield from read_note(note, file, context)


def tidied(note: Note, context: Context) -> Note:
    """With its links by id, and the properties that a database's row has below its title."""
    body = _LOCAL_LINK.sub(lambda link: "" if link[1] else link[2], note.body)
    body = re.sub(r"\n{3,}", "\n\n", _RELATION.sub("", re.sub(r"</?aside>", "", body))).strip()
    heading, *paragraphs = body.split("\n\n", 2)
    name = re.sub(rf" ?{_ID}$", "", PurePosixPath(note.file).stem)
    title = heading[2:] if heading.startswith("# ") else name
    found = [_PROPERTY.fullmatch(line) for line in "".join(paragraphs[:1]).split("\n")]
    properties = {each[1]: each[2] for each in found if each} if all(found) else {}
    context.pages.setdefault(_title_key(title), []).append(set(words_of(body[:10_000])))
    page_id = "".join(_PAGE.findall(note.file))
    return replace(
        note,
        body=body,
        source="notion",
        title=title,
        properties=note.properties | properties,
        day=leading_date(title.removeprefix("@")),
        place=Place("id", name=page_id) if page_id else note.place,
        names=(page_id,),
        links=[re.sub(rf".* (?={_ID}$)", "", link) for link in note.links],
    )


def has_a_page(row: list[str], context: Context) -> bool:
    """Whether this is a database's row of which a page has said everything already."""
    if not is_database(context.member):
        return False
    words = set(words_of(_RELATION.sub("", " ".join(row))))
    return any(words <= page for page in context.pages.get(_title_key(row[0]), ()))


def _title_key(title: str) -> str:
    return " ".join(words_of(title)) or "untitled"
