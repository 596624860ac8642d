"""The codex: DynamoDB requests in, durable changes out."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wamp_py.codex.errors import DynamoError
from wamp_py.codex.indexes.expiry import remove_expired
from wamp_py.codex.operations import evaluate
from wamp_py.codex.store.changes import Changes
from wamp_py.codex.store.database import Database
from wamp_py.codex.store.port import Storage
from wamp_py.codex.store.records import Item, Key
from wamp_py.codex.store.segments import Projection
from wamp_py.codex.wire import WireLog

TARGET_PREFIX = "DynamoDB_20120810."


class Written(NamedTuple):
    """An item that a request has put or deleted."""

    table: str
    key: Key
    before: Item | None


class Codex:
    """Storage faults are not DynamoDB's: they raise StorageFull or NotAvailable."""

    def __init__(
        self,
        storage: Storage,
        projection: Projection | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.database = Database(storage, projection, clock)
        self.wire = WireLog()

    async def dispatch(
        self,
        target: str,
        body: Any,
        *,
        request: str | None = None,
        tell: Callable[[Sequence[Written]], None] | None = None,
    ) -> tuple[int, dict[str, Any]]:
        """Answer as DynamoDB would, and `tell` what was written.

        A write that repeats a `request` id has no second effect.
        """

        async def answer() -> tuple[int, dict[str, Any]]:
            await self._remove_expired()
            if request and self.database.state.receipt(request) is not None:
                return 200, {}  # The first reply is not kept, since it could hold erased text.
            try:
                receipt = (request, {"note": None}) if request else None
                return 200, await self.call(target, body, receipt=receipt, tell=tell)
            except DynamoError as error:
                return error.status, error.to_json()

        return await self.database.run(answer)

    async def call(
        self,
        target: str,
        body: Any,
        *,
        in_process: bool = False,
        receipt: tuple[str, Any] | None = None,
        tell: Callable[[Sequence[Written]], None] | None = None,
    ) -> dict[str, Any]:
        """One request, within `database.run`. A write commits `receipt` too. Raises DynamoError."""
        target = target.removeprefix(TARGET_PREFIX)
        started = time.perf_counter()
        context = self.database.context(in_process=in_process)
        try:
            reply = evaluate(context, target, body)
        except DynamoError as error:
            seconds = time.perf_counter() - started
            self.wire.record(target, body, error.status, error.to_json(), seconds)
            raise
        if context.changes:
            if receipt:
                context.changes.remember(*receipt)
            written = self._about_to_write(context.changes) if tell else []
            await self.database.commit(context.changes)
            if tell:
                tell(written)
        self.wire.record(target, body, 200, reply, time.perf_counter() - started)
        return reply

    def _about_to_write(self, changes: Changes) -> list[Written]:
        table = self.database.state.table
        dropped = [(name, key) for name in changes.dropped for key, _ in table(name).rows()]
        return [
            Written(name, key, table(name).get(key, packed=True))
            for name, key in [*changes.records, *dropped]
        ]

    async def _remove_expired(self) -> None:
        context = self.database.context()
        remove_expired(context)
        if context.changes:
            await self.database.commit(context.changes)
