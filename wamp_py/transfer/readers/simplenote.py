"""Simplenote's source/notes.json. Its zip also has a text file of each note, which says less."""

from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Draft, Finding
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import earlier_reading, read_fields

NAME = "Simplenote export"
NOTES_FILE = "source/notes.json"


def recognises(record: dict[str, Any]) -> bool:
    return record.keys() >= {"id", "content", "creationDate", "lastModified"}


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    for finding in read_fields(record, context.place(line), context, source="simplenote"):
        if isinstance(finding, Draft):
            finding.identity = f"simplenote {record['id']}"
            finding.earlier = earlier_reading(record, context)
        yield finding
