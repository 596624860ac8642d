"""Google Keep, from Takeout: a JSON file for each note."""

from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding, Place, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_objects
from wamp_py.transfer.readers.html_text import html_text
from wamp_py.transfer.readers.notes import IN_THE_TRASH, Note, read_note
from wamp_py.transfer.readers.tags import split_tags

NAME = "Google Keep"


def recognises(record: dict[str, Any]) -> bool:
    has_a_body = "textContent" in record or "listContent" in record
    return "userEditedTimestampUsec" in record or ("isTrashed" in record and has_a_body)


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    where = context.member or line
    if record.get("isTrashed"):
        yield Skip(IN_THE_TRASH, where)
        return
    checklist = "\n".join(
        f"- [{'x' if item.get('isChecked') else ' '}] {item['text']}"
        for item in as_objects(record.get("listContent"))
        if item.get("text")
    )
    body = record.get("textContent") or html_text(str(record.get("textContentHtml") or ""))
    links = (each.get("url") for each in as_objects(record.get("annotations")))
    pieces = [record.get("title"), body, checklist, *(u for u in links if str(u) not in str(body))]
    text = "\n\n".join(filter(None, (piece.strip() for piece in pieces if isinstance(piece, str))))
    created = record.get("createdTimestampUsec")
    note = Note(text, "google-keep", tags=split_tags(record.get("labels")))
    note.properties = {"created": created, "updated": record.get("userEditedTimestampUsec")}
    note.properties["archived"] = bool(text and record.get("isArchived")) or None
    note.pinned = record.get("isPinned") is True
    note.place = Place("note", name=str(created)) if created else Place("note", context.path)
    yield from read_note(note, where, context)
