"""Our own backup: one JSON object, whose records are read one at a time."""

import re
from collections.abc import Iterator

from wamp_py.errors import InvalidInput
from wamp_py.transfer import format
from wamp_py.transfer.findings import Finding, Format, Saved, Skip
from wamp_py.transfer.json_stream import JsonStream
from wamp_py.transfer.readers.context import Context

# The header is first as we write it, and still is once a tool has sorted the keys.
_HEADER = re.compile(rf'\s*\{{[^\[\]{{}}]{{0,500}}"format"\s*:\s*"{format.NAME}"')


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
            for _ in stream.elements():
                where = context.place(f"line {stream.line}")
                yield _record(stream.value(), where)
        else:
            stream.value()
    if not {"version", "records"} <= seen or stream.peek():
        raise InvalidInput(
            'A backup is one JSON object with "format", "version" and "records", and this is not. '
            "Export it again."
        )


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
        return Saved(kind, format.checked(kind, record), where)
    except InvalidInput as error:
        return Skip(f"A record is damaged: {str(error).removesuffix('.')}", where)
