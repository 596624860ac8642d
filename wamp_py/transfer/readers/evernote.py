"""Evernote's ENEX: XML, in which each note's content is HTML."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import Finding, Format, Notice, Pause, Place
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.html_text import html_text
from wamp_py.transfer.readers.notes import Note, read_note

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

NAME = "Evernote"

_START = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*<en-(?:export|note)\b")
_NOTE_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\(evernote:[^()\s]*\)")
_TASKS_GO_HERE = re.compile(r"Content not supported\nThis block is a placeholder for Tasks.*")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def recognises(head: str) -> bool:
    return bool(_START.match(head))


def read(blocks: Iterable[str], context: Context) -> Iterator[Finding]:
    from xml.etree.ElementTree import ParseError, XMLPullParser  # only now, as few files need it

    yield Format(NAME)
    parser: Any = XMLPullParser()
    try:
        for block in blocks:
            parser.feed(_NOT_IN_XML.sub("", block))
            for _, element in parser.read_events():
                if element.tag == "note":
                    yield from _read_note(element, context)
                if element.tag in ("note", "resource"):
                    element.clear()
            yield Pause()
        parser.close()
    except ParseError as error:
        raise InvalidInput(f"The XML is damaged or cut short ({error}). Export it again.") from None


def _read_note(element: "Element", context: Context) -> Iterator[Finding]:
    title, content = (element.findtext(name, "").strip() for name in ("title", "content"))
    where = context.where(f'note "{title:.60}"')
    if "<en-crypt" in content or element.find("resource") is not None:
        yield Notice("A note's attachments and encrypted parts are not read", where)
    tasks = (
        f"- [{'x' if task.findtext('taskStatus') == 'completed' else ' '}] {task.findtext('title')}"
        for task in element.findall("task")
    )
    body = "\n".join([_TASKS_GO_HERE.sub("", html_text(content)), *tasks])
    note = Note(_NOTE_LINK.sub(r"\1", body).strip(), "evernote", title=title)
    note.links, note.tags = _NOTE_LINK.findall(body), [t.text or "" for t in element.findall("tag")]
    note.properties = {name: element.findtext(name) for name in ("created", "updated")}
    for name in ("author", "source-url", "place-name"):
        note.properties[name] = element.findtext(f"note-attributes/{name}")
    # It has no id, and its date outlasts a new title.
    note.place = Place("note", context.path, note.properties["created"] or title)
    yield from read_note(note, where, context)
