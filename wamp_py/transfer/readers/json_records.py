"""JSON and JSON Lines: finds the records, and hands each to the reader that knows its shape."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import Draft, Finding, Format, Skip
from wamp_py.transfer.json_stream import BadJson, JsonStream
from wamp_py.transfer.readers import backup, chatgpt, claude, mcp_memory, mem0, wamp
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields, role_of

_READERS = (chatgpt, claude, mcp_memory, mem0, wamp)
_WRAPPERS = {
    *("memories", "results", "data", "context", "result", "conversations", "entities"),
    *("relations", "entries", "items", "records", "notes", "facts", "messages", "rows"),
}
_PLAINLY_TEXT = {"text", "memory", "content", "body", "note", "entry", "fact"}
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
    yield from _walk(stream, context)
    # More after the first value makes it JSON Lines, where one bad line need not sink the rest.
    while first := stream.peek():
        line = stream.line
        if first in ",`":  # a comma between lines, or the end of a code fence
            stream.expect(first)
            continue
        try:
            record = stream.value()
        except BadJson:
            stream.skip_line()
            yield Skip("A line is not valid JSON", context.place(f"line {line}"))
        else:
            for found in _unwrapped(record):
                yield from _read_record(found, line, context)


def _walk(stream: JsonStream, context: Context, depth: int = 0) -> Iterator[Finding]:
    """Read the next value, going into lists and wrappers without holding them whole."""
    if stream.peek() not in ("[", "{"):
        stream.value()
        return
    if stream.peek() == "[":
        for _ in stream.elements():
            line = stream.line
            for record in _unwrapped(stream.value()):
                yield from _read_record(record, line, context)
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
        for record in _unwrapped(fields):
            yield from _read_record(record, line, context)


def _is_wrapper(key: str, fields: dict[str, Any]) -> bool:
    return key.lower() in _WRAPPERS and not _has_text(fields) and "name" not in fields


def _has_text(fields: dict[str, Any]) -> bool:
    return any(
        isinstance(value, str) and name.lower() in _PLAINLY_TEXT for name, value in fields.items()
    )


def _unwrapped(value: Any, depth: int = 0) -> Iterator[Any]:
    """The records in a value that is already held: pages of results, say, or lists by user."""
    inner: list[Any] = []
    if isinstance(value, list):
        inner = value
    elif isinstance(value, dict) and not _is_record(value):
        inner = [
            member
            for key, member in value.items()
            if _holds_records(member) or (key.lower() in _WRAPPERS and isinstance(member, list))
        ]
    if not inner or depth == _DEEPEST_WRAPPER:
        yield value
        return
    for member in inner:
        yield from _unwrapped(member, depth + 1)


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
    # A title, a description or a message alone is a package's or an error's, not a memory.
    roles = {found[0] for name in fields if (found := role_of(name))}
    names = {name.lower().strip() for name in fields}
    if "text" in roles and (roles & {"created", "tags"} or names & _PLAINLY_TEXT):
        yield Format("JSON")
        yield from read_fields(fields, context.place(line), context)
    else:
        yield Skip("A record has no text field, such as text or memory", context.place(line))
