"""Our own backup: one JSON object, whose records are read one at a time."""

import re
from collections.abc import Iterator

from wamp_py.errors import InvalidInput
from wamp_py.transfer import format
from wamp_py.transfer.findings import Finding, Format, Saved, Skip
from wamp_py.transfer.json_stream import JsonStream, TooLarge
from wamp_py.transfer.readers.context import Context

# The header is first as we write it, and still is once a tool has sorted the keys.
_HEADER = re.compile(rf'\s*\{{[^\[\]{{}}]{{0,500}}"format"\s*:\s*"{format.NAME}"')
_READ_AT_ONCE = 2**22  # characters


def recognises(head: str) -> bool:
    return _HEADER.match(head) is not None


def read(stream: JsonStream, context: Context) -> Iterator[Finding]:
    yield Format("wamp-py backup")
    seen = set()
    for key in stream.members():
        seen.add(key)
        if key == "version":
            _check_version(stream.value())
        elif key == "records":
            yield from _with_whole_histories(_records(stream, context))
        else:
            stream.value()
    if not {"version", "records"} <= seen or stream.peek():
        raise InvalidInput(
            'A backup is one JSON object with "format", "version" and "records", and this is not. '
            "Export it again."
        )


def _records(stream: JsonStream, context: Context) -> Iterator[Saved | Skip]:
    for _ in stream.elements():
        where = context.where(f"line {stream.line}")
        try:
            record = stream.value(at_most=_READ_AT_ONCE)
        except TooLarge:
            record = _piece_by_piece(stream)
        yield _record(record, where)


def _piece_by_piece(stream: JsonStream) -> object:
    """Format 1 spelt out every version of an entry in its one record, however many there were."""
    if stream.peek() != "{":
        return stream.value()
    return {
        key: [stream.value() for _ in stream.elements()] if stream.peek() == "[" else stream.value()
        for key in stream.members()
    }


def _with_whole_histories(records: Iterator[Saved | Skip]) -> Iterator[Saved | Skip]:
    """Adds each `history` record to the entry before it."""
    entry: Saved | None = None
    for record in records:
        if isinstance(record, Skip):
            yield record
        elif record.kind != "history":
            yield from [entry] if entry else []
            entry = record if record.kind == "entry" else None
            yield from [] if entry else [record]
        elif entry and all(entry.fields[name] == record.fields[name] for name in ("space", "id")):
            entry.fields.setdefault("revisions", []).extend(record.fields["revisions"])
        else:
            yield Skip("Some history does not follow its entry", record.where)
    yield from [entry] if entry else []


def _check_version(version: object) -> None:
    if isinstance(version, int | float) and version > format.VERSION:
        raise InvalidInput(
            f"This backup has the newer format {version}, and this release reads up to "
            f"{format.VERSION}. Nothing was changed: import it with a newer wamp-py."
        )
    if version != format.VERSION:
        raise InvalidInput(
            f"This backup's format version, {version!r:.20}, is unknown. Export it again."
        )


def _record(record: object, where: str) -> Saved | Skip:
    kind = record.get("kind") if isinstance(record, dict) else None
    if not isinstance(record, dict) or not isinstance(kind, str) or kind not in format.KINDS:
        return Skip("A record is of a kind that this release does not know", where)
    try:
        return Saved(kind, format.KINDS[kind](record, "A record"), where)
    except InvalidInput as error:
        return Skip(f"A record is damaged: {str(error).removesuffix('.')}", where)
