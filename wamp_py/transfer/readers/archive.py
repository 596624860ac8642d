"""A zip or a folder: a product's export, or a vault of notes. Says which of its files to read."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from posixpath import dirname
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.bundles import Bundle, Damaged, Zip
from wamp_py.transfer.findings import CutShort, Finding, Notice, Pause, Skip, Unrecognised
from wamp_py.transfer.readers import bear, joplin, markdown, notion, table
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.source import Source

MAX_FILE = 500 * 2**20

_DATA = (*table.SUFFIXES, ".json", ".jsonl", ".ndjson", ".enex")
_READABLE = (*markdown.SUFFIXES, ".txt", *_DATA)
_CONVERSATIONS = re.compile(r"(^|/)(conversations[^/]*|prod-grok-backend)\.json$")
_MEMORIES = re.compile(r"(^|/)memories(/[^/]+)?\.json$")
_NOTION_PART = re.compile(r"Part-\d+\.zip$")
# Simplenote's and Standard Notes' data, beside which each note is a text file that says less.
_COPIED = re.compile(r"(.*/|)(?:source/notes\.json|Standard Notes Backup and Import File[^/]*)")
_TAKEOUT_RECORD = re.compile(
    rb'"(?:userEditedTimestampUsec|isTrashed|activityControls|safeHtmlItem)"'
)
_OFFICE = {"[Content_Types].xml", "META-INF/manifest.xml"}

ReadFile = Callable[[IO[bytes], str, Context], Iterator[Finding]]


def read(
    source: Source, bundle: Bundle, context: Context, read_file: ReadFile
) -> Iterator[Finding]:
    if joplin.recognises(bundle):
        check_size(sum(size for name, size in bundle.sizes.items() if name.endswith(".md")))
        yield from joplin.read(bundle, context)
        return
    context = replace(context, pages={})
    with ExitStack() as stack:
        outer = _Contents(bundle)
        check_size(outer.size)
        inner = [_Contents(Zip(stack.enter_context(bundle.open(name)))) for name in outer.zips]
        check_size(sum(each.size for each in inner))
        source.expect(sum(map(bundle.stored_size, (*outer.files, *outer.zips))))
        for each in (outer, *inner):
            yield from each.left_out(opens_zips=each is outer)
        # Tables come last, since a Notion page may make its row needless. An inner zip is read in
        # the order that it is stored in, since each step back unpacks it again from its start.
        files = [(outer, name) for name in outer.files]
        files += [
            (each, name) for each in inner for name in each.bundle.sizes if name in each.files
        ]
        for each, name in sorted(files, key=lambda file: notion.is_database(file[1])):
            within = replace(context, member=name, bundle=each.bundle)
            yield from _read_member(each, within, read_file, len(files) > 1)


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise InvalidInput(
            f"This has {size // 2**20:,} MB to read, past the limit of {MAX_FILE // 2**20} MB. "
            "Import a part of it at a time."
        )


class _Contents:
    """The files of one bundle, sorted into those to read, zips to open, and the rest."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        if not _OFFICE.isdisjoint(bundle.sizes):
            raise Unrecognised("This file is an office document. Save it as CSV or plain text.")
        self._names = sorted(bundle.sizes)
        chats = tuple(
            {name[: name.rfind("/") + 1] for name in self._names if _CONVERSATIONS.search(name)}
        )
        self.of_chats = {name for name in self._names if name.startswith(chats)}
        self._side_files = self._find_side_files()
        self.files = dict.fromkeys(
            name
            for name in self._names
            if (_is_chat_data if name in self.of_chats else _is_readable)(name)
            and name not in self._side_files
        )
        # Beside notes, a zip is an attachment.
        self.zips = [
            name
            for name in self._names
            if _NOTION_PART.search(name) or (name.lower().endswith(".zip") and not self.files)
        ]
        self.size = sum(bundle.sizes[name] for name in (*self.files, *self.zips))

    def left_out(self, opens_zips: bool) -> Iterator[Finding]:
        for name in self._names:
            if name in self.files or (opens_zips and name in self.zips):
                continue
            if name in self.of_chats:
                yield Notice("Only conversations and memories are read from a chat export", name)
            elif name in self._side_files:
                yield Notice("The export's own side files and attachments are not read", name)
            elif name.lower().endswith(".zip"):
                yield Skip("A zip inside the zip or folder is not opened. Import it alone", name)
            elif name.lower().endswith("activity.html"):
                yield Skip("Google's activity is read as JSON. Choose that format in Takeout", name)
            else:
                yield Skip("A file is not a note, a table or JSON", name)

    def _find_side_files(self) -> set[str]:
        """What an export has beside its data: attachments, lists, and copies in another format."""
        start_of, folders = self.bundle.start_of, dict[str, list[str]]()
        for name in self._names:
            if name.endswith(".json") and name not in self.of_chats:
                folders.setdefault(dirname(name), []).append(name)
        takeout = {
            folder
            for folder, names in folders.items()
            if any(_TAKEOUT_RECORD.search(start_of(name)) for name in names[:3])
        }
        data = {
            name: found[1]
            for name in self._names
            if (found := _COPIED.fullmatch(name))
            and re.search(rb'"(activeNotes|content_type)"', start_of(name))
        }
        has_notion_pages = any(map(notion.is_page, self._names))
        return bear.side_files(self._names) | {
            name
            for name in self._names
            if (dirname(name) in takeout and not name.endswith(".json"))
            or (
                name.startswith(tuple(data.values())) and name.endswith(".txt") and name not in data
            )
            or (has_notion_pages and notion.is_side_file(name, self.bundle.sizes))
        }


def _read_member(
    contents: _Contents, context: Context, read_file: ReadFile, has_others: bool
) -> Iterator[Finding]:
    """One odd file among others is skipped whole. An export's own data has to be sound."""
    name = context.member
    is_needed = _is_chat_data(name) and (name in contents.of_chats or "/" not in name)
    try:
        if has_others and not is_needed and name.lower().endswith(_DATA):
            with contents.bundle.open(name) as file:
                yield from (Pause() for _ in read_file(file, name, context))
        with contents.bundle.open(name) as file:
            yield from read_file(file, name, context)
    except Damaged:
        raise
    except InvalidInput as error:
        if is_needed or not (has_others or isinstance(error, Unrecognised)):
            error.args = (f"{name}: {error}",)
            raise
        cause = error.detail if isinstance(error, CutShort) else str(error).removesuffix(".")
        yield Skip(f"A file could not be read: {cause}", name, context.path)


def _is_chat_data(name: str) -> bool:
    return bool(_CONVERSATIONS.search(name) or _MEMORIES.search(name))


def _is_readable(name: str) -> bool:
    return name.lower().endswith(_READABLE) or notion.is_page(name)
