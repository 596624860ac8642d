"""Joplin's JEX or RAW export: a file for each note, notebook and tag, which ends in its fields."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wamp_py.transfer.bundles import Bundle
from wamp_py.transfer.findings import Finding, Format, Notice, Pause, Place, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.html_text import html_text
from wamp_py.transfer.readers.notes import IN_THE_TRASH, Note, read_note

NAME = "Joplin"

_NOTE, _TAGGING, _HTML = "1", "6", "2"
_ITEM = re.compile(r"(?:[^/]+/)?[\da-f]{32}\.md")
_LINK = re.compile(r"(!?)\[([^\[\]\n]*)\]\(:/([\da-f]{32})[^()\n]*\)")


def recognises(bundle: Bundle) -> bool:
    first = next(filter(_ITEM.fullmatch, bundle.sizes), None)
    return bool(first and re.search(r"\ntype_: \d+\s*\Z", bundle.text_of(first)))


def read(bundle: Bundle, context: Context) -> Iterator[Finding]:
    yield Format(NAME)
    titles, notes, tag_ids = {}, {}, defaultdict(list)
    for path in bundle.sizes:
        if not _ITEM.fullmatch(path):
            yield Notice("The export's own side files and attachments are not read", path)
            continue
        title, _, fields = _item(bundle.text_of(path))
        titles[fields.get("id")] = title
        if fields.get("type_") == _NOTE:
            notes[fields.get("id")] = path
        elif fields.get("type_") == _TAGGING:
            tag_ids[fields.get("note_id")].append(fields.get("tag_id"))
        yield Pause()
    for id_, path in notes.items():
        title, body, fields = _item(bundle.text_of(path))
        if fields.get("deleted_time", "0") != "0":
            yield Skip(IN_THE_TRASH, title)
            continue
        body = html_text(body) if fields.get("markup_language") == _HTML else body
        note = Note(_LINK.sub(lambda link: "" if link[1] else link[2], body).strip(), "joplin")
        note.title, note.names, note.place = title, (str(id_),), Place("id", name=f"joplin {id_}")
        note.links = [target for _, _, target in _LINK.findall(body) if target in notes]
        note.tags = [titles[each] for each in tag_ids[id_] if each in titles]
        note.properties = {
            "created": fields.get("user_created_time") or fields.get("created_time"),
            "updated": fields.get("user_updated_time") or fields.get("updated_time"),
            "notebook": titles.get(fields.get("parent_id", "")),
            "done": fields.get("todo_completed", "0") != "0" or None,
            **{name: fields.get(name) for name in ("author", "source_url")},
        }
        yield from read_note(note, title or path, context)


def _item(content: str) -> tuple[str, str, dict[str, str]]:
    """Its title, its body and its fields."""
    text, _, ending = content.rstrip().rpartition("\n\n")
    title, _, body = text.partition("\n")
    lines = (line.partition(":") for line in ending.split("\n"))
    return title, body, {name: value.strip() for name, _, value in lines}
