"""Every read and write of memory passes here: the person's switch, retries, and one commit."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, NamedTuple, TypeVar

from wamp_py.codex.errors import DynamoError
from wamp_py.errors import Conflict, InvalidInput, NotAvailable, PermissionDenied, WampError
from wamp_py.memory import schema
from wamp_py.memory.call import Call
from wamp_py.memory.items import json_value
from wamp_py.memory.ports import Catalog, Tables
from wamp_py.memory.view import SETTINGS, Plan, View
from wamp_py.ports import Model

T = TypeVar("T")

Access = Literal["read", "write"]
ATTEMPTS = 8
_LOST_A_RACE = ("ConditionalCheckFailed", "TransactionConflict")


class Committed(NamedTuple):
    call: Call
    actions: dict[tuple[str, str, str], dict[str, Any]]  # by table, pk and sk
    erased: set[str]


class Ledger:
    def __init__(self, tables: Tables, catalog: Catalog, model: Model) -> None:
        self.on_access: list[Callable[[Call, Access], None]] = []
        self.before_commit: list[Callable[[Plan], Awaitable[None]]] = []  # may add to the plan
        self.on_commit: list[Callable[[Committed], Awaitable[None]]] = []
        self._tables = tables
        self._catalog = catalog
        self._model = model

    async def open(self) -> None:
        """Make the tables that are missing, and make this model the store's."""
        try:
            await self._tables.run(self._prepare)
        except DynamoError as error:
            raise _explained(error) from error

    async def read(self, call: Call, work: Callable[[View], Awaitable[T]]) -> T:
        async def attempt() -> T:
            view = View(self._tables, self._catalog, call)
            await _admit(view, "read")
            return await work(view)

        result = await self._run(attempt)
        self._note(call, "read")
        return result

    async def write(
        self,
        call: Call,
        work: Callable[[Plan], Awaitable[T]],
        *,
        note: Callable[[T], Any] = lambda result: result,
        replay: Callable[[View, Any], Awaitable[T]] | None = None,
    ) -> T:
        """Commit what `work` plans, whole or not at all. It may be run more than once.

        A retried request gets the first result back from its receipt, which must be JSON and hold
        nobody's text: where the result does, `note` cuts it down and `replay` makes it up again.
        """

        async def attempt() -> tuple[T, Plan]:
            plan = Plan(self._tables, self._catalog, call)
            await _admit(plan, "write")
            if call.request and (receipt := self._tables.receipt(call.request)):
                return await replay(plan, receipt["note"]) if replay else receipt["note"], plan
            result = await work(plan)
            if plan.actions:
                for hook in self.before_commit:
                    await hook(plan)
                await self._commit(
                    plan, (call.request, {"note": note(result)}) if call.request else None
                )
            return result, plan

        result, plan = await self._run(attempt)
        self._note(call, "write")
        if plan.actions:
            for listener in self.on_commit:
                await listener(Committed(call, plan.actions, plan.erased))
        return result

    async def _commit(self, plan: Plan, receipt: tuple[str, Any] | None) -> None:
        first, *others = plan.actions.values()
        ((verb, body),) = first.items()
        if others or verb == "ConditionCheck":
            await self._tables.call(
                "TransactWriteItems", {"TransactItems": [first, *others]}, receipt
            )
        else:
            await self._tables.call(f"{verb}Item", body, receipt)

    async def _run(self, attempt: Callable[[], Awaitable[T]]) -> T:
        for _ in range(ATTEMPTS):
            try:
                return await self._tables.run(attempt)
            except DynamoError as error:
                if error.type == "ResourceNotFoundException":
                    await self.open()  # the store was wiped, or a site deleted a table
                elif not any(code in f"{error.type} {error}" for code in _LOST_A_RACE):
                    raise _explained(error) from error
        raise Conflict("Others kept changing the same entries. Nothing was written; try again.")

    async def _prepare(self) -> None:
        dimensions = self._model.dimensions
        listed = await self._table_names()
        for name in schema.TABLES:
            if name not in listed:
                await self._tables.call("CreateTable", schema.table_definition(name, dimensions))
        if await View(self._tables, self._catalog, Call()).setting("model") != self._model.id:
            await self._fit_vector_index(dimensions)
            item = schema.key(SETTINGS, "model") | {"value": json_value(self._model.id)}
            await self._tables.call("PutItem", {"TableName": schema.META, "Item": item})

    async def _table_names(self) -> list[str]:
        reply = await self._tables.call("ListTables", {})
        names = list(reply["TableNames"])
        while last := reply.get("LastEvaluatedTableName"):
            reply = await self._tables.call("ListTables", {"ExclusiveStartTableName": last})
            names += reply["TableNames"]
        return names

    async def _fit_vector_index(self, dimensions: int) -> None:
        table = {"TableName": schema.ENTRIES}
        described = (await self._tables.call("DescribeTable", table))["Table"]
        sizes = {
            each["IndexName"]: each["Dimensions"] for each in described.get("VectorIndexes", [])
        }
        if sizes.get(schema.VECTOR_INDEX) != dimensions:
            updates: list[dict[str, Any]] = [{"Create": schema.vector_index(dimensions)}]
            if schema.VECTOR_INDEX in sizes:
                updates.insert(0, {"Delete": {"IndexName": schema.VECTOR_INDEX}})
            for update in updates:
                await self._tables.call("UpdateTable", table | {"VectorIndexUpdates": [update]})

    def _note(self, call: Call, access: Access) -> None:
        for listener in self.on_access:
            listener(call, access)


async def _admit(view: View, access: Access) -> None:
    if not view.call.caller.is_agent:
        return
    allowed = await view.setting("agents")
    if allowed == "none" or (allowed == "read" and access == "write"):
        what = "change" if allowed == "read" else "read or change"
        raise PermissionDenied(
            f"The person does not let agents {what} this memory. "
            "They can allow it under Privacy in the memory panel."
        )


def _explained(error: DynamoError) -> WampError:
    for reason in error.details.get("CancellationReasons", ()):
        if reason.get("Code") == "ValidationError":
            return InvalidInput(f"The codex refused the request: {reason.get('Message')}")
    kind = InvalidInput if error.type == "ValidationException" else NotAvailable
    return kind(f"The codex refused the request: {error}")
