"""Simplenote's source/notes.json. Its zip also has a text file of each note, which says less."""

from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding, Place
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields

NAME = "Simplenote export"


def recognises(record: dict[str, Any]) -> bool:
    return record.keys() >= {"id", "content", "creationDate", "lastModified"}


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    place = Place("id", name=f"simplenote {record['id']}")
    return read_fields(record, context.where(line), context, source="simplenote", place=place)
