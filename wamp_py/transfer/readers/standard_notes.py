"""Standard Notes' backup: one list of notes, tags and settings, which refer to one another."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.memory.values.entry import as_words
from wamp_py.transfer.findings import Finding, Place, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object, as_objects
from wamp_py.transfer.readers.html_text import html_text
from wamp_py.transfer.readers.notes import IN_THE_TRASH, Note, read_note

NAME = "Standard Notes"

_HTML = re.compile(r"<(?:p|div|h\d|[ou]l|table)\b")


def recognises(record: dict[str, Any]) -> bool:
    return "content_type" in record and "uuid" in record


def read(items: list[dict[str, Any]], context: Context) -> Iterator[Finding]:
    if any(re.match(r"00\d:", str(item.get("content"))[:4]) for item in items):
        raise InvalidInput("This backup is encrypted. In Standard Notes, download a decrypted one.")
    tags = defaultdict(list)
    for tag in (as_object(i.get("content")) for i in items if i.get("content_type") == "Tag"):
        for reference in as_objects(tag.get("references")):
            tags[str(reference.get("uuid"))].append(str(tag.get("title") or ""))
    for item in (item for item in items if item.get("content_type") == "Note"):
        content, own_id = as_object(item.get("content")), str(item.get("uuid"))
        title, state = str(content.get("title") or ""), as_object(content.get("appData"))
        state = as_object(state.get("org.standardnotes.sn"))
        where = context.where(f'note "{title:.60}"')
        if item.get("deleted") or content.get("trashed") or state.get("trashed"):
            yield Skip(IN_THE_TRASH, where)
            continue
        note = Note(_body(str(content.get("text") or "")), "standard-notes", title=title)
        note.tags, note.pinned = tags[own_id], bool(content.get("pinned") or state.get("pinned"))
        updated = state.get("client_updated_at") or item.get("updated_at")
        note.properties = {"created": item.get("created_at"), "updated": updated}
        note.place = Place("id", name=own_id)
        yield from read_note(note, where, context)


def _body(text: str) -> str:
    """Its editors save plain text, HTML or JSON."""
    with suppress(ValueError, RecursionError):
        if saved := as_object(json.loads(text)):
            return _words(saved["root"]).strip() if "root" in saved else as_words(saved)
    return html_text(text) if _HTML.match(text) else text.strip()


def _words(node: object) -> str:
    """Of a node of the Super editor's tree."""
    fields = as_object(node)
    kind = str(fields.get("type"))
    inner = str(fields.get("text") or "") + "".join(map(_words, as_objects(fields.get("children"))))
    if "url" in fields:
        return inner if inner == fields["url"] else f"[{inner}]({fields['url']})"
    if kind == "listitem":
        box = "" if "checked" not in fields else "[x] " if fields["checked"] else "[ ] "
        return inner if inner.startswith("- ") else f"- {box}{inner.rstrip()}\n"
    if kind == "tablecell":
        return f"{inner.strip()} | "
    return inner if "text" in fields else f"{inner}\n"
