"""What the stores take and give, and a memory as vector and graph stores keep it."""

import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from wamp_py.errors import InvalidInput, NotAvailable, NotFound
from wamp_py.memory.call import DEFAULT_SPACE

Direction = Literal["out", "in", "both"]
Operator = Literal["eq", "ne", "gt", "lt", "gte", "lte", "contains"]


@dataclass(frozen=True)
class Memory:
    """One entry. A store makes the `id` when it is empty; searches set `relevance`, 0 to 1."""

    content: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    type: str = "knowledge"
    tags: Sequence[str] = field(default=(), kw_only=True, compare=False)
    id: str = field(default="", kw_only=True)
    space: str = field(default=DEFAULT_SPACE, kw_only=True)
    embedding: Sequence[float] | None = field(default=None, kw_only=True, repr=False, compare=False)
    relevance: float | None = field(default=None, kw_only=True, compare=False)


@dataclass(frozen=True)
class Relation:
    """From `source` to `target`. Two memories have at most one of each type and direction."""

    source: str
    target: str
    type: str
    properties: Mapping[str, Any] = field(default_factory=dict)
    space: str = field(default=DEFAULT_SPACE, kw_only=True)


@dataclass(frozen=True)
class Filter:
    """A condition on one field of a memory's metadata."""

    field: str
    operator: Operator
    value: Any


@dataclass(frozen=True, kw_only=True)
class SearchParams:
    """Every condition has to hold, and they apply before `limit` does."""

    limit: int = 5
    types: Sequence[str] = ()
    tags: Sequence[str] = ()  # all of these
    filters: Sequence[Filter] = ()


class OutOfStep(NotAvailable):
    """The write is safe in the codex, but an outside store missed it. A later call repairs that.

    Do not repeat the write: `ids` names the memories that it touched.
    """

    def __init__(self, message: str, ids: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.ids = list(ids)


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
