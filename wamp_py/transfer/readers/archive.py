"""Zip files: a chat product's export, or a folder of notes."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort, Finding, Notice, Skip, Unrecognised
from wamp_py.transfer.readers import markdown, table
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.source import MAX_FILE, Source

_READABLE = (*markdown.SUFFIXES, *table.SUFFIXES, ".txt", ".json", ".jsonl", ".ndjson")
_CONVERSATIONS = re.compile(r"(^|/)conversations[^/]*\.json$")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$|desktop\.ini$|logseq/bak/)")
_OFFICE = {"[Content_Types].xml", "META-INF/manifest.xml"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

ReadFile = Callable[[IO[bytes], str, Context], Iterator[Finding]]


def recognises(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read(source: Source, context: Context, read_file: ReadFile) -> Iterator[Finding]:
    try:
        archive = zipfile.ZipFile(source.open())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise CutShort("the zip's list of files is missing or damaged") from None
    with archive:
        members = {_name(member): member for member in archive.infolist() if member.filename}
        if not _OFFICE.isdisjoint(members):
            raise Unrecognised("This file is an office document. Save it as CSV or plain text.")
        names = sorted(name for name in members if name[-1] != "/" and not _HIDDEN.search(name))
        is_chat = any(map(_CONVERSATIONS.search, names))
        wanted = set(filter(_is_chat_data if is_chat else _is_readable, names))
        # zipfile never gives more of a member than this list declares.
        size = sum(members[name].file_size for name in wanted)
        if size > MAX_FILE:
            raise InvalidInput(
                f"This zip expands to {size // 2**20:,} MB, past the limit of "
                f"{MAX_FILE // 2**20} MB. Unpack it and import its files one at a time."
            )
        source.expect(sum(members[name].compress_size for name in wanted))
        for name in names:
            if name in wanted:
                inside = replace(context, member=name)
                yield from _read_member(archive, members[name], inside, read_file)
            elif name.lower().endswith(".zip"):
                yield Skip("A zip inside the zip is not opened. Import it by itself", name)
            elif is_chat:
                yield Notice("Only conversations and memories are read from a chat export", name)
            else:
                yield Skip("A file is not a note, a table or JSON", name)


def _is_chat_data(name: str) -> bool:
    return bool(_CONVERSATIONS.search(name)) or name.rpartition("/")[2] == "memories.json"


def _is_readable(name: str) -> bool:
    return name.lower().endswith(_READABLE)


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 and does not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, context: Context, read_file: ReadFile
) -> Iterator[Finding]:
    name = context.member
    # Other methods are unpacked without a bound on memory.
    if member.flag_bits & _ENCRYPTED or member.compress_type > zipfile.ZIP_DEFLATED:
        raise InvalidInput(
            f"{name} has a password or an unusual compression. Unpack the zip and import its files."
        )
    try:
        with archive.open(member) as file:
            yield from read_file(file, name, context)
    except Unrecognised as error:
        if _is_chat_data(name):
            raise
        yield Skip(str(error).removesuffix("."), name)
    except InvalidInput as error:
        error.args = (f"{name}: {error}",)
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise InvalidInput(f"{name} is damaged in the zip. Download or export it again.") from None
