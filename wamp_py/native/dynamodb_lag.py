"""Makes the endpoint as slow to be ready as Amazon DynamoDB, where the engine is ready at once."""

import math
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from wamp_py.codex.errors import DynamoError, invalid, not_found

Json = dict[str, Any]
Reply = tuple[int, Json]
Dispatch = Callable[[str, Any], Awaitable[Reply]]

KEYS_READ_AT_ONCE = 25


class Lag(NamedTuple):
    """The seconds that each stage lasts."""

    table: float  # a new table is not described, and then CREATING; a deleted index is DELETING
    vector_index: float  # a new vector index is CREATING, and then ACTIVE but not searchable


class Lagging:
    """It also leaves the keys of a large BatchGetItem unprocessed, as a throttled table does."""

    def __init__(self, dispatch: Dispatch, lag: Lag) -> None:
        self._dispatch = dispatch
        self._lag = lag
        self._made: dict[tuple[str, str | None], float] = {}  # by table and vector index
        self._deleted: dict[str, tuple[float, Json]] = {}  # a table's latest, and its description

    async def dispatch(self, target: str, body: Any) -> Reply:
        operation = target.rpartition(".")[2]
        table = str(body.get("TableName")) if isinstance(body, dict) else ""
        if refusal := self._refusal(operation, table, body):
            return refusal.status, refusal.to_json()
        status, reply = await self._dispatch(target, body)
        if status != 200:
            return status, reply
        if operation == "BatchGetItem":
            return await self._throttled(target, body)
        if operation == "CreateTable":
            names = [None, *(index["IndexName"] for index in body.get("VectorIndexes") or ())]
            self._made |= {(table, name): time.monotonic() for name in names}
        elif operation == "UpdateTable":
            self._note_update(table, reply["TableDescription"])
        elif operation == "DescribeTable":
            reply = {"Table": self._described(table, reply["Table"])}
        return status, reply

    def _is_within(self, stages: int, table: str, index: str | None = None) -> bool:
        seconds = stages * (self._lag.vector_index if index else self._lag.table)
        return time.monotonic() < self._made.get((table, index), -math.inf) + seconds

    def _deleting(self, table: str) -> list[Json]:
        since, index = self._deleted.get(table, (None, {}))
        return [index] if since and time.monotonic() < since + self._lag.table else []

    def _refusal(self, operation: str, table: str, body: Any) -> DynamoError | None:
        stages = {"CreateTable": 0, "DescribeTable": 1}.get(operation, 2)
        if self._is_within(stages, table):
            return not_found("Requested resource not found")
        if operation == "UpdateTable" and self._deleting(table):
            return DynamoError("ResourceInUseException", f"An index of {table} is being deleted")
        index = str(body.get("IndexName")) if table else ""
        if operation == "SearchVectors" and self._is_within(2, table, index):
            return invalid(f"The index {index} cannot be searched yet")
        return None

    def _note_update(self, table: str, description: Json) -> None:
        for index in description.get("VectorIndexes", ()):
            if index["IndexStatus"] == "CREATING":
                self._made[table, index["IndexName"]] = time.monotonic()
            elif index["IndexStatus"] == "DELETING":
                self._deleted[table] = time.monotonic(), index

    def _described(self, table: str, description: Json) -> Json:
        creating = {"IndexStatus": "CREATING"}
        indexes = [
            index | creating if self._is_within(1, table, index["IndexName"]) else index
            for index in description.get("VectorIndexes", ())
        ] + self._deleting(table)
        status = {"TableStatus": "CREATING"} if self._is_within(2, table) else {}
        return description | status | ({"VectorIndexes": indexes} if indexes else {})

    async def _throttled(self, target: str, body: Json) -> Reply:
        """`body` is known to be valid."""
        read, left = {}, {}
        for table, wanted in body["RequestItems"].items():
            read[table] = wanted | {"Keys": wanted["Keys"][:KEYS_READ_AT_ONCE]}
            if rest := wanted["Keys"][KEYS_READ_AT_ONCE:]:
                left[table] = wanted | {"Keys": rest}
        status, reply = await self._dispatch(target, body | {"RequestItems": read})
        for table, wanted in reply.get("UnprocessedKeys", {}).items():
            left[table] = wanted | {"Keys": wanted["Keys"] + left.get(table, {}).get("Keys", [])}
        return status, reply | {"UnprocessedKeys": left}
