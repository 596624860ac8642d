"""Zip files: a product's export, or a folder of notes."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from posixpath import dirname
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort, Finding, Notice, Pause, Skip, Unrecognised
from wamp_py.transfer.readers import markdown, notion, simplenote, table
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.source import MAX_FILE, Source

_DATA = (*table.SUFFIXES, ".json", ".jsonl", ".ndjson")
_READABLE = (*markdown.SUFFIXES, ".txt", *_DATA)
_CONVERSATIONS = re.compile(r"(^|/)conversations[^/]*\.json$")
_MEMORIES = re.compile(r"(^|/)memories(/[^/]+)?\.json$")
_NOTION_PART = re.compile(r"Part-\d+\.zip$")
_HIDDEN = re.compile(
    r"(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$|desktop\.ini$|logseq/(bak/|version-files/|[^/]*\.(edn|css)$))"
)
_TAKEOUT_RECORD = re.compile(
    rb'"(?:userEditedTimestampUsec|isTrashed|activityControls|safeHtmlItem)"'
)
_OFFICE = {"[Content_Types].xml", "META-INF/manifest.xml"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

ReadFile = Callable[[IO[bytes], str, Context], Iterator[Finding]]


def recognises(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read(source: Source, context: Context, read_file: ReadFile) -> Iterator[Finding]:
    context = replace(context, pages={})
    with ExitStack() as stack:
        outer = _Zip(source.open())
        _check_size(outer.size)
        inner = [_Zip(stack.enter_context(outer.open(name))) for name in outer.zips]
        _check_size(sum(each.size for each in inner))
        source.expect(
            sum(outer.members[name].compress_size for name in (*outer.files, *outer.zips))
        )
        for each in (outer, *inner):
            yield from each.left_out(opens_zips=each is outer)
        # Tables come last, since a Notion page may make its row needless. An inner zip is read in
        # the order that it is stored in, since each step back unpacks it again from its start.
        files = [(outer, name) for name in outer.files]
        files += [(each, name) for each in inner for name in each.members if name in each.files]
        for each, name in sorted(files, key=lambda file: notion.is_database(file[1])):
            yield from _read_member(each, replace(context, member=name), read_file, len(files) > 1)


class _Zip:
    """The files of one zip, sorted into those to read, zips to open, and the rest."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
            raise CutShort("the zip's list of files is missing or damaged") from None
        self.members = {_name(each): each for each in self._archive.infolist() if each.filename}
        if not _OFFICE.isdisjoint(self.members):
            raise Unrecognised("This file is an office document. Save it as CSV or plain text.")
        self._names = sorted(
            name for name in self.members if name[-1] != "/" and not _HIDDEN.search(name)
        )
        self.is_chat = any(map(_CONVERSATIONS.search, self._names))
        self._side_files = self._find_side_files()
        is_wanted = _is_chat_data if self.is_chat else _is_readable
        self.files = dict.fromkeys(
            name for name in self._names if is_wanted(name) and name not in self._side_files
        )
        # Beside notes, a zip is an attachment.
        self.zips = [
            name
            for name in self._names
            if _NOTION_PART.search(name) or (name.lower().endswith(".zip") and not self.files)
        ]
        # zipfile never gives more of a member than the zip's list declares.
        self.size = sum(self.members[name].file_size for name in (*self.files, *self.zips))

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        member = self.members[name]
        # Other methods are unpacked without a bound on memory.
        if member.flag_bits & _ENCRYPTED or member.compress_type > zipfile.ZIP_DEFLATED:
            raise _Damaged(
                f"{name} has a password or an unusual compression. "
                "Unpack the zip and import its files."
            )
        try:
            with self._archive.open(member) as file:
                yield file
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise _Damaged(f"{name} is damaged in the zip. Download or export it again.") from None

    def left_out(self, opens_zips: bool) -> Iterator[Finding]:
        for name in self._names:
            if name in self.files or (opens_zips and name in self.zips):
                continue
            if self.is_chat:
                yield Notice("Only conversations and memories are read from a chat export", name)
            elif name in self._side_files:
                yield Notice("The export's own side files and attachments are not read", name)
            elif name.lower().endswith(".zip"):
                yield Skip("A zip inside the zip is not opened. Import it by itself", name)
            elif name.lower().endswith("activity.html"):
                yield Skip("Google's activity is read as JSON. Choose that format in Takeout", name)
            else:
                yield Skip("A file is not a note, a table or JSON", name)

    def _find_side_files(self) -> set[str]:
        """What an export has beside its data: attachments, lists, and copies in another format."""
        folders: dict[str, list[str]] = {}
        for name in self._names if not self.is_chat else ():
            if name.endswith(".json"):
                folders.setdefault(dirname(name), []).append(name)
        takeout = {
            folder for folder, names in folders.items() if any(map(self._is_takeout, names[:3]))
        }
        copied = tuple(
            name.removesuffix(simplenote.NOTES_FILE)
            for name in self._names
            if name.endswith(simplenote.NOTES_FILE) and b'"activeNotes"' in self._start_of(name)
        )
        has_notion_pages = any(map(notion.is_page, self._names))
        return {
            name
            for name in self._names
            if (dirname(name) in takeout and not name.endswith(".json"))
            or (name.startswith(copied) and name.endswith(".txt"))
            or (has_notion_pages and notion.is_side_file(name, self.members))
        }

    def _is_takeout(self, name: str) -> bool:
        return bool(_TAKEOUT_RECORD.search(self._start_of(name)))

    def _start_of(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read(2**16)


class _Damaged(InvalidInput):
    """The fault is the zip's, and not that of a file in it."""


def _read_member(
    archive: _Zip, context: Context, read_file: ReadFile, has_others: bool
) -> Iterator[Finding]:
    """One odd file among others is skipped whole. An export's own data has to be sound."""
    name = context.member
    is_needed = _is_chat_data(name) and (archive.is_chat or "/" not in name)
    try:
        if has_others and not is_needed and name.lower().endswith(_DATA):
            with archive.open(name) as file:
                yield from (Pause() for _ in read_file(file, name, context))
        with archive.open(name) as file:
            yield from read_file(file, name, context)
    except _Damaged:
        raise
    except InvalidInput as error:
        if is_needed or not (has_others or isinstance(error, Unrecognised)):
            error.args = (f"{name}: {error}",)
            raise
        cause = error.detail if isinstance(error, CutShort) else str(error).removesuffix(".")
        yield Skip(f"A file could not be read: {cause}", name)


def _check_size(size: int) -> None:
    if size > MAX_FILE:
        raise InvalidInput(
            f"This zip expands to {size // 2**20:,} MB, past the limit of "
            f"{MAX_FILE // 2**20} MB. Unpack it and import its files one at a time."
        )


def _is_chat_data(name: str) -> bool:
    return bool(_CONVERSATIONS.search(name) or _MEMORIES.search(name))


def _is_readable(name: str) -> bool:
    return name.lower().endswith(_READABLE) or notion.is_page(name)


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 and does not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
