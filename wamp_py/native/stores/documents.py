"""A memory as vector and graph stores keep it, and the checks that they all make."""

import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.native.api.values import Memory


def document(memory: Memory) -> dict[str, Any]:
    # Metadata travels as JSON text, since databases differ in what they do to nested values.
    return {
        "id": memory.id,
        "content": memory.content,
        "type": memory.type,
        "space": memory.space,
        "metadata": to_json(memory.metadata),
    }


def from_document(stored: Mapping[str, Any]) -> Memory:
    metadata = json.loads(stored["metadata"])
    return Memory(
        stored["content"], metadata, stored["type"], id=stored["id"], space=stored["space"]
    )


def to_json(values: Mapping[str, Any]) -> str:
    try:
        return json.dumps(dict(values), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"Metadata and properties have to be JSON: {error}.") from error


def with_ids(memories: Sequence[Memory]) -> list[Memory]:
    return [memory if memory.id else replace(memory, id=uuid.uuid4().hex) for memory in memories]


def missing(id: str) -> NotFound:
    return NotFound(f'No memory has the id "{id}". Search for it to get its id.')


def check_limit(limit: int) -> None:
    if not isinstance(limit, int) or limit < 1:
        raise InvalidInput("`limit` is a whole number, 1 or more.")


def check_list(names: Sequence[str], argument: str) -> None:
    """A string is a sequence of strings too, so no type checker catches this."""
    if isinstance(names, str):
        raise InvalidInput(f'`{argument}` is a list. Write ["{names}"].')
