"""Format 1 of the backup, as docs/import-export.md specifies it. It may grow, but never change."""

from typing import Any

from wamp_py.codex.errors import DynamoError
from wamp_py.codex.requests import read_request
from wamp_py.errors import InvalidInput
from wamp_py.memory import record_checks
from wamp_py.memory.record_checks import an_object, item, record, string

NAME = "wamp-py"
VERSION = 1


def _definition(value: Any, name: str) -> Any:
    try:
        read_request("CreateTable", an_object(value, name) | {"TableName": "any"})
    except DynamoError:
        raise InvalidInput(f"{name} must be a CreateTable request.") from None
    return value


# For each kind of record, a check that gives the fields which this release knows.
KINDS = record_checks.KINDS | {
    "table": record(
        {"name": string, "definition": _definition, "ttl": string}, "name", "definition"
    ),
    "item": record({"table": string, "item": item}, "table", "item"),
}
