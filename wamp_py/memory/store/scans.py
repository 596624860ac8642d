"""Reads a space's entries without knowing their ids. A site's own items are passed over."""

from collections.abc import AsyncIterator

from wamp_py.codex.errors import DynamoError
from wamp_py.memory.store import schema
from wamp_py.memory.store.items import for_index, from_item, is_entry
from wamp_py.memory.store.schema import ENTRIES
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Vector

# What DynamoDB answers while a vector index is being made, or has yet to become searchable.
_NO_INDEX_YET = ("ValidationException", "ResourceNotFoundException")


async def page(
    view: View, space: str, size: int, after: str | None
) -> tuple[list[Entry], str | None]:
    """Oldest first, and where the next page starts, if there may be one."""
    items = await view.first(size, ENTRIES, schema.partition(space), after=after)
    entries = [from_item(item) for item in items if is_entry(item)]
    return entries, items[-1]["sk"]["S"] if len(items) == size else None


async def newest_first(view: View, before: str | None, page: int) -> AsyncIterator[Entry]:
    pk = schema.partition(view.call.space)
    async for item in view.query(ENTRIES, pk, after=before, reverse=True, page=page):
        if is_entry(item):
            yield from_item(item)


async def to_index(view: View, space: str) -> list[Entry]:
    """All of them, read the quick way, so none may be written back."""
    items = view.query(ENTRIES, schema.partition(space))
    return [for_index(item) async for item in items if is_entry(item)]


async def newest_ids(view: View, space: str, count: int) -> list[str]:
    ids = []
    async for item in view.query(ENTRIES, schema.partition(space), reverse=True, page=count):
        ids.append(item["sk"]["S"])
        if len(ids) == count:
            break
    return ids


async def nearest_ids(view: View, space: str, vector: Vector, count: int) -> list[str] | None:
    """By the table's vector index. None while that cannot be searched."""
    request = schema.search_request(space, vector, count) | {"ProjectionExpression": "sk"}
    try:
        reply = await view.tables.call("SearchVectors", request)
    except DynamoError as error:
        if error.type in _NO_INDEX_YET:
            return None
        raise
    return [result["Item"]["sk"]["S"] for result in reply["SearchResults"]]
