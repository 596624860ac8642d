"""Tells a file's format from its content, and reads it. A name only settles a tie."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import Finding, Notice, Unrecognised, known_earlier_as
from wamp_py.transfer.readers import (
    archive,
    earlier_notes,
    front_matter,
    json_records,
    markdown,
    notion,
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
    if notion.is_database(name):
        context = replace(context, hints=replace(context.hints, header=True))
    head, hints = text.head, context.hints
    named_as_note = name.lower().endswith(markdown.SUFFIXES)
    if _MARKUP.match(head) or name.lower().endswith((".html", ".htm")):
        if not (notion.is_page(name) or notion.is_html_page(head)):
            raise Unrecognised(
                "This file is a web page or XML. From a chat export, import the zip or its "
                "conversations.json; from Google Takeout, ask for JSON; otherwise copy the text "
                "and paste it."
            )
        page = _whole(text)
        # Release 0.1 refused a page by its first tag, and read any other as lines of text.
        earlier = (
            [] if context.member or _MARKUP.match(head) else earlier_notes.of_lines(page, context)
        )
        yield from known_earlier_as(earlier, notion.read_html(page, name, context))
    elif readable_export.is_our_page(head):
        yield from readable_export.read_page(text.lines(), context)
    elif (named_as_note and context.member) or _has_front_matter(head):
        yield from markdown.read(_whole(text), name, context)
    elif json_records.recognises(head):
        yield from json_records.read(text, context)
    elif not hints.split and (
        layout := find_layout(head, name.lower().endswith(table.SUFFIXES), hints)
    ):
        yield from table.read(text.lines(), layout, context)
    elif hints.text_columns and not context.member:
        raise InvalidInput(f'This file has no column "{hints.text_columns[0]}". Check its header.')
    elif named_as_note or (markdown.recognises(head) and not name.lower().endswith(".txt")):
        yield from markdown.read(_whole(text), name, context)
    else:
        yield from plain_text.read(text.lines(), context)


def _has_front_matter(head: str) -> bool:
    return front_matter.split(head)[0] is not None or front_matter.is_cut_short(head)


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
