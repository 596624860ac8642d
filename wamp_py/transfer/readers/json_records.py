"""JSON and JSON Lines: finds the records, and hands each to the reader that knows its shape."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import Choice, Draft, Finding, Format, Notice, Skip
from wamp_py.transfer.json_stream import BAD_LINE, JsonStream
from wamp_py.transfer.readers import (
    backup,
    chatgpt,
    claude,
    gemini,
    keep,
    mcp_memory,
    mem0,
    openmemory,
    simplenote,
    transcripts,
    wamp,
)
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import (
    ONLY_METADATA,
    filled,
    is_prose,
    is_title,
    read_fields,
    role_of,
)

_READERS = (chatgpt, claude, keep, simplenote, gemini, openmemory, mcp_memory, mem0, wamp)
_WRAPPERS = {
    *("memories", "results", "data", "context", "result", "conversations", "entities"),
    *("relations", "entries", "items", "records", "notes", "facts", "messages", "rows"),
}
_PLAINLY_TEXT = {"text", "memory", "content", "body", "note", "entry", "fact"}
_TRASH = re.compile("trash|deleted", re.IGNORECASE)
_BOOKKEEPING = re.compile(r"(?i:(?:.*_)?(?:uu)?id|hash|role|state)|.*[a-z]Id")
_DEEPEST_WRAPPER = 8
# What may stand around JSON that was copied from a chat or an editor.
_PREAMBLE = r"(?:\s*(?:```(?:json\w*)?[ \t]*\n|//[^\n]*\n|/\*.*?\*/))*+"
_START = re.compile(
    _PREAMBLE + r"""\s*(?:\{\s*(?:["'}]|//|\w+\s*:|\Z)|\[\s*(?:\{|\[\s*[\[{]|//|\Z|\]\s*\Z)"""
    r"""|\[\s*"(?:[^"\\]|\\.)*+(?:"\s*(?:,|\]\s*(?:\Z|```)|\Z)|\Z)"""
    r"""|\[\s*(?:null|true|false|-?[\d.]+|\[[^\[\]]*\])\s*(?:,|\]\s*\Z(?<!\]\])(?<!\]\]\n)))""",
    re.DOTALL,
)


def recognises(head: str) -> bool:
    return _START.match(head) is not None or head.strip() == "null"


def read(text: Text, context: Context) -> Iterator[Finding]:
    preamble = re.match(_PREAMBLE, text.head, re.DOTALL)
    assert preamble
    text.head = "\n" * preamble[0].count("\n") + text.head[preamble.end() :]
    stream = JsonStream(text.blocks())
    if backup.recognises(text.head):
        yield from backup.read(stream, context)
        return
    if transcripts.recognises(text.head):
        yield from transcripts.read(text, context)
        return
    if openmemory.may_start(text.head):  # its tables refer to each other, so it is held whole
        yield from _read_value(stream.value(), 1, context)
    else:
        yield from _walk(stream, context)
    # More after the first value makes it JSON Lines, where one bad line need not sink the rest.
    for line, record in stream.lines():
        if record is BAD_LINE:
            yield Skip("A line is not valid JSON", context.place(f"line {line}"))
        else:
            yield from _read_value(record, line, context)


def _walk(stream: JsonStream, context: Context, depth: int = 0) -> Iterator[Finding]:
    """Read the next value, going into lists and wrappers without holding them whole."""
    if stream.peek() not in ("[", "{"):
        stream.value()
        return
    if stream.peek() == "[":
        for _ in stream.elements():
            line = stream.line
            yield from _read_value(stream.value(), line, context)
        return
    line, fields, wraps = stream.line, dict[str, Any](), False
    for key in stream.members():
        opening = stream.peek()
        if _is_wrapper(key, fields) and opening in ("[", "{") and depth < _DEEPEST_WRAPPER:
            wraps = True
            yield from _walk(stream, context, depth + 1)
        else:
            fields[key] = stream.value()
    if not wraps or _has_text(fields):
        yield from _read_value(fields, line, context)
    else:
        yield from _lists_left_out(fields, context)


def _is_wrapper(key: str, fields: dict[str, Any]) -> bool:
    return key.lower() in _WRAPPERS and not _has_text(fields) and "name" not in fields


def _has_text(fields: dict[str, Any]) -> bool:
    return any(
        isinstance(value, str) and name.lower() in _PLAINLY_TEXT for name, value in fields.items()
    )


def _read_value(value: Any, line: int, context: Context, depth: int = 0) -> Iterator[Finding]:
    """The records in a value that is already held: pages of results, say, or lists by user."""
    inner: list[Any] = []
    if isinstance(value, list):
        inner = value
    elif isinstance(value, dict) and not _is_record(value):
        rest = dict(value)
        inner = [rest.pop(key) for key, member in value.items() if _is_worth_opening(key, member)]
        yield from _lists_left_out(rest if inner else {}, context)
    if not inner or depth == _DEEPEST_WRAPPER:
        yield from _read_record(value, line, context)
        return
    for member in inner:
        yield from _read_value(member, line, context, depth + 1)


def _is_worth_opening(key: str, value: object) -> bool:
    is_a_wrapper = key.lower() in _WRAPPERS and isinstance(value, list)
    return is_a_wrapper or (_holds_records(value) and not _TRASH.search(key))


def _lists_left_out(fields: dict[str, Any], context: Context) -> Iterator[Finding]:
    for name, value in fields.items():
        if isinstance(value, list) and _holds_records(value):
            yield Notice("A list beside the file's records is not read", context.place(name[:60]))


def _is_record(fields: dict[str, Any]) -> bool:
    return _has_text(fields) or any(reader.recognises(fields) for reader in _READERS)


def _holds_records(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and (_has_text(first) or not _WRAPPERS.isdisjoint(first))


def _read_record(record: object, number: int, context: Context) -> Iterator[Finding]:
    line = f"line {number}"
    if isinstance(record, str):
        yield Format("JSON")
        yield Draft(record, context.place(line))
        return
    fields = record if isinstance(record, dict) else {}
    for reader in _READERS:
        if reader.recognises(fields):
            yield Format(reader.NAME)
            yield from reader.read(fields, line, context)
            return
    yield from _read_unknown(filled(fields), context.place(line), context)


def _read_unknown(fields: dict[str, Any], where: str, context: Context) -> Iterator[Finding]:
    """A record of no product that we know. Its title and its prose make up the text."""
    wanted = [name.casefold() for name in context.hints.text_columns]
    strings = [name for name, value in fields.items() if isinstance(value, str)]
    if wanted:
        text = [name for name in fields if name.casefold() in wanted]
    else:
        text = [name for name in strings if is_title(name) or is_prose(name)]
    # A title, a description or a message alone is a package's or an error's, not a memory.
    roles = {found[0] for name in fields if (found := role_of(name))}
    is_plain = any(name.lower().strip().removesuffix("s") in _PLAINLY_TEXT for name in fields)
    if not text or not (wanted or is_plain or ("text" in roles and roles & {"created", "tags"})):
        yield Skip("A record has no text field, such as text or memory", where)
        return
    yield Format("JSON")
    if not context.member:
        yield Choice("textColumn", text, tuple(fields))
    for name in () if wanted else strings:
        if name not in text and not role_of(name) and not _BOOKKEEPING.fullmatch(name):
            yield Notice(ONLY_METADATA, context.place(name[:60]))
    yield from read_fields(fields, where, context, text_fields=text)
