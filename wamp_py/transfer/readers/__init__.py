"""Tells a file's format from its content, and reads it. A name only settles a tie."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.bundles import Bundle
from wamp_py.transfer.decoding import UNICODE, Text
from wamp_py.transfer.findings import Choice, Finding, Notice, Unrecognised
from wamp_py.transfer.readers import (
    archive,
    bear,
    evernote,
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

_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html)\b", re.IGNORECASE)


def read(source: Source, bundle: Bundle | None, context: Context) -> Iterator[Finding]:
    if bundle:
        return archive.read(source, bundle, context, _read_file)
    archive.check_size(source.size)
    return _read_file(source.open(), source.name, context)


def _read_file(file: IO[bytes], name: str, context: Context) -> Iterator[Finding]:
    text = Text(file, context.hints.encoding)
    yield from _read_text(text, name, context)
    if text.encoding not in UNICODE and not context.hints.encoding:
        yield Choice("encoding", text.encoding)
        yield Notice(f"The file is not Unicode, and was read as {text.encoding}", context.member)


def _read_text(text: Text, name: str, context: Context) -> Iterator[Finding]:
    if notion.is_database(name):
        context = replace(context, hints=replace(context.hints, header=True))
    head, hints = text.head, context.hints
    named_as_note = name.lower().endswith(markdown.SUFFIXES)
    if bear.is_note(name):
        yield from bear.read(text.whole(), context)
    elif evernote.recognises(head):
        yield from evernote.read(text.blocks(), context)
    elif _MARKUP.match(head) or name.lower().endswith((".html", ".htm")):
        if not (notion.is_page(name) or notion.is_html_page(head)):
            raise Unrecognised(
                "This file is a web page or XML. From a chat export, import the zip or its "
                "conversations.json; from Google Takeout, ask for JSON; otherwise copy the text "
                "and paste it."
            )
        yield from notion.read_html(text.whole(), name, context)
    elif readable_export.is_our_page(head):
        yield from readable_export.read_page(text.lines(), context)
    elif (named_as_note and context.member) or _has_front_matter(head):
        yield from markdown.read(text.whole(), name, context)
    elif json_records.recognises(head):
        yield from json_records.read(text, context)
    elif not hints.split and (
        layout := find_layout(head, name.lower().endswith(table.SUFFIXES), hints)
    ):
        yield from table.read(text.lines(), layout, context)
    elif hints.text_columns and not context.member:
        raise InvalidInput(f'This file has no column "{hints.text_columns[0]}". Check its header.')
    elif named_as_note or (markdown.recognises(head) and not name.lower().endswith(".txt")):
        yield from markdown.read(text.whole(), name, context)
    else:
        yield from plain_text.read(text.lines(), context)


def _has_front_matter(head: str) -> bool:
    return front_matter.split(head)[0] is not None or front_matter.is_cut_short(head)
