"""mem0's list of memories."""

from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import read_fields, roles_among

NAME = "mem0"

_BOOKKEEPING = ("hash", "score", "structured_attributes")


def recognises(record: dict[str, Any]) -> bool:
    return "memory" in record


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    fields = {name: value for name, value in record.items() if name not in _BOOKKEEPING}
    roles = roles_among(fields) | {"text": ["memory"]}
    return read_fields(fields, context.where(line), context, roles=roles, source="mem0")
