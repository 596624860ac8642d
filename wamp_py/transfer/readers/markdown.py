"""Markdown notes. A note is one entry; a journal or a bare list is one entry a day or item."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from wamp_py.transfer.dates import leading_date
from wamp_py.transfer.findings import Choice, CutShort, Finding, Format, Notice, Place
from wamp_py.transfer.readers import front_matter, logseq, notion, plain_text
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.notes import Note, links_in, read_note
from wamp_py.transfer.readers.outline import headings_of, is_list, sections_of

NAME = "Markdown notes"
SUFFIXES = (".md", ".markdown", ".mdx")

# "Omar Haddad" says what a file is about. "notes", "README" and "draft-2" do not.
_TELLING_NAME = re.compile(r"(?!Untitled)[^\W\d_a-z](?![A-Z_\d-]*$)|.* ")
_COMMON_NAME = re.compile(r"notes?|memor(?:y|ies)|untitled|readme|index|export", re.IGNORECASE)
_DRAWING = re.compile(r"^#+ Drawing\n```.*|^==⚠[^\n]*|^%%$", re.DOTALL | re.MULTILINE)


def recognises(head: str) -> bool:
    return bool(headings_of(head))


def read(content: str, name: str, context: Context) -> Iterator[Finding]:
    """`name` is the file's, or its path in a zip."""
    file = context.path or (name if name.lower().endswith(SUFFIXES) else "")
    if front_matter.is_unclosed(content):
        if not context.member and front_matter.is_cut_short(content):
            raise CutShort("its front matter is never closed")
        yield Notice("A note's front matter is never closed, and was read as text", file)
    properties, body = front_matter.split(content)
    if properties is None and front_matter.is_unreadable(content):
        yield Notice("A note's front matter is not valid, and was read as text", file)
    stem = PurePosixPath(file).stem
    headings = headings_of(body)
    title = stem if context.member or _names_the_subject(stem, headings) else ""
    links = links_in(content)
    note = Note(
        body.strip(), "markdown", file, title, properties or {}, leading_date(stem), links=links
    )
    own_title = note.properties.get("title") or "".join(headings[:1])
    note.place = Place("note", file) if context.member else _place_alone(file, str(own_title))
    if "excalidraw-plugin" in note.properties:
        yield Notice("Of an Excalidraw drawing, only the words are read", file)
        note.body = _DRAWING.sub("", note.body).strip()
    if notion.is_page(file):
        yield Format(notion.NAME)
        note = notion.tidied(note, context)
    elif logseq.is_page(context.member, body):
        yield Format(logseq.NAME)
        note = logseq.tidied(note)
    elif context.member or properties is not None or _is_one_day(note, headings):
        yield Format(NAME)  # in a zip, other notes may link to this one, so it stays whole
        note.day = note.day or next(map(leading_date, headings), None)
    else:
        yield from _read_in_parts(body, note, context)
        return
    yield from read_note(note, context.member or "line 1", context)


def _names_the_subject(stem: str, headings: list[str]) -> bool:
    """Whether the name of a file on its own belongs in its text."""
    heading_is_common = bool(headings and _COMMON_NAME.fullmatch(headings[0]))
    return not _COMMON_NAME.fullmatch(stem) and bool(_TELLING_NAME.match(stem) or heading_is_common)


def _place_alone(file: str, title: str) -> Place:
    """Files on their own often share a name, so a title counts too, and notes.md needs one."""
    is_common = _COMMON_NAME.fullmatch(PurePosixPath(file).stem) and not title
    return Place("note", file, title) if file and not is_common else Place()


def _is_one_day(note: Note, headings: list[str]) -> bool:
    """Whether this is a daily note: its name or its first heading has the only date."""
    first, *others = [leading_date(heading) for heading in headings] or [None]
    return not any(others) and bool(note.day or (first and others))


def _read_in_parts(body: str, whole: Note, context: Context) -> Iterator[Finding]:
    if is_list(body) or context.hints.split or not (whole.file or _has_a_notes_shape(body)):
        name = NAME if is_list(body) else plain_text.NAME
        yield from plain_text.read(body.split("\n"), context, name)
        return
    yield Format(NAME)
    yield Choice("split", None)
    sections = sections_of(body)
    for section in sections:
        note = whole if len(sections) == 1 else Note("", whole.source)
        if note is not whole and whole.file:
            note.place = Place("note", name=f"{section.above} {section.heading}")
        note.body, note.names, note.links = section.text, (section.heading,), links_in(section.text)
        note.day = leading_date(section.heading)
        yield from read_note(note, f"line {section.line}", context)


def _has_a_notes_shape(body: str) -> bool:
    """False for a run of bare lines, of which some only happen to start with "# "."""
    lines = body.strip().split("\n")
    has_a_heading = any(map(plain_text.heading_in, lines))
    return has_a_heading and any(
        not line or line.startswith(("##", "```", "|", ">")) for line in lines
    )
