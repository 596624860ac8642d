"""Bear's backup, and other TextBundles: a folder for each note, with its text and an info.json."""

import re
from collections.abc import Iterator

from wamp_py.packing import parsed
from wamp_py.transfer.findings import Finding, Format, Place, Skip
from wamp_py.transfer.readers import front_matter
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object, is_yes
from wamp_py.transfer.readers.notes import IN_THE_TRASH, Note, links_in, read_note
from wamp_py.transfer.readers.tags import without_code

NAME = "Bear"

_NOTE = re.compile(r"(.*/|)([^/]*)\.textbundle/text\.(?:md|markdown|txt)")
_SPACED_TAG = re.compile(r"(?<!\S)#(\w[^#\n]{0,90} [^#\n]{0,90}?[^\s#])#(?!\w)")


def is_note(path: str) -> bool:
    return bool(_NOTE.fullmatch(path))


def side_files(paths: list[str]) -> set[str]:
    folders = {found[1] for found in map(_NOTE.fullmatch, paths) if found}
    lists = {folder + name for folder in folders for name in ("tags.json", "backup.json")}
    return {p for p in paths if p in lists or (".textbundle/" in p and not is_note(p))}


def read(content: str, context: Context) -> Iterator[Finding]:
    yield Format(NAME)
    folder, bundle = context.member.rpartition("/")[0], context.bundle
    about = f"{folder}/info.json"
    info = as_object(parsed(bundle.text_of(about)) if bundle and about in bundle.sizes else None)
    info = as_object(info.get("net.shinyfrog.bear"))
    if is_yes(info.get("trashed")):
        yield Skip(IN_THE_TRASH, folder)
        return
    if is_yes(info.get("encrypted")) and not content.strip():
        yield Skip("A note is encrypted", folder)
        return
    properties, body = front_matter.split(content.removeprefix("#\n"))
    dates = {"created": info.get("creationDate"), "updated": info.get("modificationDate")}
    note = Note(body.strip(), "bear", properties=dates | (properties or {}), links=links_in(body))
    title = note.body.partition("\n")[0].lstrip("# ")
    note.names, note.pinned = (folder, title), is_yes(info.get("pinned"))
    note.tags = _SPACED_TAG.findall(without_code(body))
    own_id = info.get("uniqueIdentifier")
    note.place = Place("id", name=f"bear {own_id}") if own_id else Place("note", folder)
    if not info:  # Bear's notes open with their titles
        note.title = folder.rpartition("/")[2].removesuffix(".textbundle")
    yield from read_note(note, folder, context)
