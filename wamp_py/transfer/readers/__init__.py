"""Tells a file's format from its content, and reads it. A name only settles a tie."""

import re
from collections.abc import Iterator
from typing import IO

from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import Finding, Notice, Unrecognised
from wamp_py.transfer.readers import (
    archive,
    front_matter,
    json_records,
    markdown,
    plain_text,
    readable_export,
    table,
)
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.table_layout import find_layout
from wamp_py.transfer.source import Source

_LONGEST_NOTE = 16 * 2**20  # characters; a note is held whole
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html)\b", re.IGNORECASE)


def read(source: Source, context: Context) -> Iterator[Finding]:
    if archive.recognises(source.read(0, 4)):
        return archive.read(source, context, _read_file)
    return _read_file(source.open(), source.name, context)


def _read_file(file: IO[bytes], name: str, context: Context) -> Iterator[Finding]:
    text = Text(file, context.hints.encoding)
    if text.encoding == "cp1252" and not context.hints.encoding:
        yield Notice("The file is not UTF-8, and was read as Windows-1252", context.member)
    head = text.head
    named_as_note = name.lower().endswith(markdown.SUFFIXES)
    if _MARKUP.match(head):
        raise Unrecognised(
            "This file is a web page or XML. From a chat export, import the zip or its "
            "conversations.json; otherwise copy the text and paste it."
        )
    if readable_export.recognises(head):
        yield from readable_export.read(text.lines(), context)
    elif (named_as_note and context.member) or front_matter.split(head)[0] is not None:
        yield from markdown.read(_whole(text), context)
    elif json_records.recognises(head):
        yield from json_records.read(text, context)
    elif layout := find_layout(
        head, name.lower().endswith(table.SUFFIXES), context.hints.text_column
    ):
        yield from table.read(text.lines(), layout, context)
    elif named_as_note or (markdown.recognises(head) and not name.lower().endswith(".txt")):
        yield from markdown.read(_whole(text), context)
    else:
        yield from plain_text.read(text.lines(), context)


def _whole(text: Text) -> str:
    lines, size = [], 0
    for line in text.lines():
        lines.append(f"{line.rstrip()}\n")
        size += len(line)
        if size > _LONGEST_NOTE:
            raise Unrecognised(
                f"This note is past the limit of {_LONGEST_NOTE:,} characters. Split it up."
            )
    return "".join(lines)
