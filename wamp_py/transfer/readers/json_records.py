"""JSON and JSON Lines: finds the records, and hands each to the reader that knows its shape."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import (
    Choice,
    Draft,
    Finding,
    Format,
    Notice,
    Pause,
    Place,
    Skip,
    Unrecognised,
)
from wamp_py.transfer.json_stream import BAD_LINE, JsonStream
from wamp_py.transfer.readers import (
    backup,
    chatgpt,
    claude,
    gemini,
    grok,
    keep,
    mcp_memory,
    mem0,
    messages,
    openmemory,
    roam,
    simplenote,
    standard_notes,
    transcripts,
    wamp,
)
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import (
    ONLY_METADATA,
    as_object,
    filled,
    is_prose,
    is_title,
    read_fields,
    role_of,
)

_CHATS = (chatgpt, claude, grok, gemini, messages)
_READERS = (*_CHATS, keep, simplenote, openmemory, mcp_memory, mem0, wamp)
# These need all the file's records at once.
_WHOLE_READERS = (
    (roam.NAME, roam.recognises, roam.read),
    (standard_notes.NAME, standard_notes.recognises, standard_notes.read),
    (messages.NAME, messages.is_message, messages.read_bare),
)
_WRAPPERS = {
    *("memories", "results", "data", "context", "result", "conversations", "entities"),
    *("relations", "entries", "items", "records", "notes", "facts", "rows"),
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


class _Record(NamedTuple):
    value: Any
    line: int
    section: str = ""  # the name of its list, such as a person's


def recognises(head: str) -> bool:
    return _START.match(head) is not None or head.strip() == "null"


def read(text: Text, context: Context) -> Iterator[Finding]:
    preamble = re.match(_PREAMBLE, text.head, re.DOTALL)
    assert preamble
    text.head = "\n" * preamble[0].count("\n") + text.head[preamble.end() :]
    if backup.recognises(text.head):
        yield from backup.read(JsonStream(text.blocks()), context)
    elif transcripts.recognises(text.head):
        yield from transcripts.read(text, context)
    else:
        found = _records_in(text, context)
        for each in found:
            yield from _read_record(each, found, context) if isinstance(each, _Record) else [each]


def _records_in(text: Text, context: Context) -> Iterator[_Record | Finding]:
    stream = JsonStream(text.blocks())
    if openmemory.may_start(text.head):  # its tables refer to each other, so it is held whole
        yield from _opened(_Record(stream.value(), 1), context)
    else:
        yield from _walk(stream, context)
    # More after the first value makes it JSON Lines, where one bad line need not sink the rest.
    for line, value in stream.lines():
        if value is BAD_LINE:
            yield Skip("A line is not valid JSON", context.where(f"line {line}"))
        else:
            yield from _opened(_Record(value, line), context, 1)


def _walk(stream: JsonStream, context: Context, depth: int = 0) -> Iterator[_Record | Finding]:
    """Read the next value, going into lists and wrappers without holding them whole."""
    if stream.peek() not in ("[", "{"):
        stream.value()
        return
    if stream.peek() == "[":
        for _ in stream.elements():
            line = stream.line
            yield from _opened(_Record(stream.value(), line), context, 1)
        return
    line, fields, wraps = stream.line, dict[str, Any](), False
    for key in stream.members():
        is_wrapper = key.lower() in _WRAPPERS and not _has_text(fields) and "name" not in fields
        if is_wrapper and stream.peek() in ("[", "{") and depth < _DEEPEST_WRAPPER:
            wraps = True
            yield from _walk(stream, context, depth + 1)
        else:
            fields[key] = stream.value()
    if not wraps or _has_text(fields):
        yield from _opened(_Record(fields, line), context)
    else:
        yield from _left_out(fields, context)


def _opened(record: _Record, context: Context, depth: int = 0) -> Iterator[_Record | Finding]:
    """The records in a value that is already held: pages of results, say, or lists by user."""
    value, inner = record.value, list[_Record]()
    if isinstance(value, list) and messages.recognises({"": value}):
        record = record._replace(value={"messages": value})
    elif isinstance(value, list):
        inner = [record._replace(value=member) for member in value]
    elif isinstance(value, dict) and not _is_record(value):
        lists = [key for key, member in value.items() if _is_worth_opening(key, member)]
        if lists and depth and any(map(is_title, value)):
            raise _not_understood(lists[0], context.where(f"line {record.line}"))
        for key in lists:
            section = record.section if key.lower() in _WRAPPERS else key
            inner.append(_Record(value[key], record.line, section))
        yield from _left_out({k: v for k, v in value.items() if lists and k not in lists}, context)
    if not inner or depth == _DEEPEST_WRAPPER:
        yield record
        return
    for member in inner:
        yield from _opened(member, context, depth + 1)


def _has_text(fields: dict[str, Any]) -> bool:
    return any(
        isinstance(value, str) and name.lower() in _PLAINLY_TEXT for name, value in fields.items()
    )


def _is_worth_opening(key: str, value: object) -> bool:
    is_a_wrapper = key.lower() in (*_WRAPPERS, "messages") and isinstance(value, list)
    return is_a_wrapper or (_holds_records(value) and not _TRASH.search(key))


def _left_out(fields: dict[str, Any], context: Context) -> Iterator[Finding]:
    for name, value in fields.items():
        if isinstance(value, list) and _holds_records(value):
            yield Notice("A list beside the file's records is not read", context.where(name[:60]))
        elif is_title(name) and isinstance(value, str):
            yield Notice("The file's title is not an entry", context.where(value[:200]))


def _is_record(fields: dict[str, Any]) -> bool:
    tests = (*(each.recognises for each in _READERS), *(test for _, test, _ in _WHOLE_READERS))
    return _has_text(fields) or any(recognises(fields) for recognises in tests)


def _holds_records(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and (_has_text(first) or not _WRAPPERS.isdisjoint(first))


def _read_record(
    record: _Record, later: Iterator[_Record | Finding], context: Context
) -> Iterator[Finding]:
    line, fields = f"line {record.line}", as_object(record.value)
    for name, recognises, read_all in _WHOLE_READERS:
        if recognises(fields):
            yield Format(name)
            records = [fields]
            for each in later:
                records += [as_object(each.value)] if isinstance(each, _Record) else []
                yield Pause() if isinstance(each, _Record) else each
            yield from read_all(records, context)
            return
    if isinstance(record.value, str):
        yield Format("JSON")
        yield Draft(record.value, context.where(line), place=Place(file=context.path))
    elif reader := next((each for each in _READERS if each.recognises(fields)), None):
        yield from [Format(reader.NAME)] if reader.NAME else []
        yield from reader.read(fields, line, context)
    else:
        yield from _read_unknown(filled({"section": record.section} | fields), line, context)


def _read_unknown(fields: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    """A record of no product that we know. Its title and its prose make up the text."""
    wanted, where = [name.casefold() for name in context.hints.text_columns], context.where(line)
    strings = [name for name, value in fields.items() if isinstance(value, str)]
    if wanted:
        text = [name for name in fields if name.casefold() in wanted]
    else:
        text = [name for name in strings if is_title(name) or is_prose(name)]
        for name, value in fields.items():
            is_data = (role_of(name) or "")[:1] in (("metadata",), ("tags",))
            if text and not is_data and _nests_text(name, value, any(map(is_prose, text))):
                raise _not_understood(name, where)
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
            yield Notice(ONLY_METADATA, context.where(name[:60]))
    yield from read_fields(fields, where, context, text_fields=text)


def _nests_text(name: str, value: object, has_its_own: bool) -> bool:
    """Whether a field has prose further down, as replies or an outline's children do.

    Beside a record's own text, an attachment's caption or the like is only a detail.
    """
    waiting = [(name, value, 0)]
    for key, each, depth in waiting:
        if isinstance(each, dict):
            waiting += ((inner, member, depth + 1) for inner, member in each.items())
        elif isinstance(each, list):
            waiting += ((key, member, depth + isinstance(member, dict)) for member in each)
        elif isinstance(each, str) and has_its_own:
            if depth > 1 and key.lower() in _PLAINLY_TEXT:
                return True
        elif isinstance(each, str) and depth and (is_prose(key) or is_prose(name) or " " in each):
            return True
    return False


def _not_understood(field: str, where: str) -> Unrecognised:
    return Unrecognised(
        f'The field "{field:.60}" ({where}) has records nested in a way that is not understood. '
        'Export Markdown or CSV, or a flat list of objects with a "text".'
    )
