"""WAMP memories, bare or in a context result."""

from collections.abc import Iterator
from typing import Any

from wamp_py.memory.limits import EARLIEST_MS
from wamp_py.transfer.dates import written
from wamp_py.transfer.findings import Finding
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields

NAME = "WAMP memories"


def recognises(record: dict[str, Any]) -> bool:
    return "text" in record and ("timestamp" in record or "relevance" in record)


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    # Relevance was to one query, and says nothing of the memory.
    fields = {name: value for name, value in record.items() if name != "relevance"}
    timestamp = fields.get("timestamp")
    if type(timestamp) is int and EARLIEST_MS <= timestamp < 10**8:
        fields["timestamp"] = written(timestamp)  # milliseconds, however few
    return read_fields(fields, context.where(line), context)
