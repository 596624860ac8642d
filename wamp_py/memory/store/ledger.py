"""Every read and write of memory passes here: the person's switch, retries, and one commit."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from wamp_py.codex.errors import DynamoError
from wamp_py.errors import Conflict, InvalidInput, NotAvailable, PermissionDenied, WampError
from wamp_py.memory.call import Access, Call
from wamp_py.memory.changes import ChangeSet
from wamp_py.memory.clock import Clock
from wamp_py.memory.store import backlog, batches, chains, outbox, setup, states
from wamp_py.memory.store.plan import Action, Plan
from wamp_py.memory.store.schema import RELATIONS, REVISIONS
from wamp_py.memory.store.tables import Tables
from wamp_py.memory.store.view import Catalog, View
from wamp_py.ports import Model

T = TypeVar("T")

ATTEMPTS = 8
_LOST_A_RACE = ("ConditionalCheckFailed", "TransactionConflict")


class Ledger:
    def __init__(self, tables: Tables, catalog: Catalog, model: Model, clock: Clock) -> None:
        self.tables = tables
        self.catalog = catalog
        self.clock = clock
        self.on_access: list[Callable[[Call, Access], None]] = []
        self.before_commit: list[Callable[[ChangeSet], Awaitable[None]]] = []
        self.on_commit: list[Callable[[ChangeSet], Awaitable[None]]] = []
        self._model = model
        self._is_migrated = False

    async def open(self) -> None:
        """Make the tables that are missing, and make this model the store's."""
        try:
            await self.tables.run(lambda: setup.prepare(self._view(Call()), self._model))
        except DynamoError as error:
            raise _explained(error) from error

    async def migrate(self) -> None:
        """Bring the store to this release's format. Reading and erasing work without that."""
        if not self._is_migrated and await self.read(Call(), setup.needs_migration):
            from wamp_py.memory.store.migrations import Progress, advance  # rarely needed

            progress: Progress | None = Progress()
            while progress:
                step = partial(advance, progress=progress)
                progress = await self.write(Call(space=progress.space), step, any_format=True)
                await asyncio.sleep(0)  # lets other calls in
        self._is_migrated = True

    async def stored_model(self) -> tuple[str, int | None] | None:
        """Unlike `read`, it never makes a table that is missing."""
        try:
            return await self.tables.run(lambda: setup.stored_model(self._view(Call())))
        except DynamoError as error:
            if error.type == "ResourceNotFoundException":
                return None
            raise NotAvailable(f"The codex refused the request: {error}") from error

    async def read(self, call: Call, work: Callable[[View], Awaitable[T]]) -> T:
        async def attempt() -> T:
            view = self._view(call)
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
        any_format: bool = False,
    ) -> T:
        """Commit what `work` plans, whole or not at all. It may be run more than once.

        A retried request gets the first result back from its receipt, which must be JSON and hold
        nobody's text: where the result does, `note` cuts it down and `replay` makes it up again.
        `any_format` is for work that needs no migration, which a full store may have no room for.
        """

        async def attempt() -> tuple[T, ChangeSet | None]:
            plan = Plan(self.tables, self.catalog, call, self.clock())
            _refuse_if_erased_since(plan)
            await _admit(plan, "write")
            if call.request and (receipt := self.tables.receipt(call.request)):
                return await replay(plan, receipt["note"]) if replay else receipt["note"], None
            result = await work(plan)
            if not plan.size and not plan.changes:
                return result, None
            await _finish(plan)
            changes = ChangeSet(call, plan.changes)
            for listener in self.before_commit:
                await listener(changes)
            receipt = (call.request, {"note": note(result)}) if call.request else None
            for actions in self._transactions(plan.actions(), is_erasing=bool(changes.erased)):
                await self._commit(actions, receipt)
            return result, changes

        if not any_format:
            await self.migrate()
        result, committed = await self._run(attempt)
        self._note(call, "write")
        if committed:
            for listener in self.on_commit:
                await listener(committed)
        return result

    def _view(self, call: Call) -> View:
        return View(self.tables, self.catalog, call, self.clock())

    def _transactions(self, actions: list[Action], *, is_erasing: bool) -> list[list[Action]]:
        """One, unless history and relations make it too large for DynamoDB.

        They are then written before the entries and removed after them, so that a crash loses
        nothing. An erasure removes them first, so that a crash leaves no text out of reach.
        """
        most = self.tables.most_actions
        if not most or len(actions) <= most:
            return [actions] if actions else []
        before: list[Action] = []
        main: list[Action] = []
        after: list[Action] = []
        for action in actions:
            ((verb, body),) = action.items()
            is_part = body["TableName"] in (REVISIONS, RELATIONS)
            (main if not is_part else before if verb == "Put" or is_erasing else after).append(
                action
            )
        if len(main) > most:
            return [actions]  # which is refused, before anything is written

        def portions(some: list[Action]) -> list[list[Action]]:
            return [some[start : start + most] for start in range(0, len(some), most)]

        return [*portions(before), *portions(main), *portions(after)]

    async def _commit(self, actions: list[Action], receipt: tuple[str, Any] | None) -> None:
        if len(actions) > 1:
            await self.tables.call("TransactWriteItems", {"TransactItems": actions}, receipt)
        else:
            ((verb, body),) = actions[0].items()
            await self.tables.call(f"{verb}Item", body, receipt)

    async def _run(self, attempt: Callable[[], Awaitable[T]]) -> T:
        for _ in range(ATTEMPTS):
            try:
                return await self.tables.run(attempt)
            except DynamoError as error:
                if error.type == "ResourceNotFoundException":
                    await self.open()  # the store was wiped, or a site deleted a table
                elif not any(code in f"{error.type} {error}" for code in _LOST_A_RACE):
                    raise _explained(error) from error
        raise Conflict("Others kept changing the same entries. Nothing was written; try again.")

    def _note(self, call: Call, access: Access) -> None:
        for listener in self.on_access:
            listener(call, access)


async def _finish(plan: Plan) -> None:
    """Add what follows from any write. The notes come last, since they tell of all the rest."""
    await states.expunge_erased(plan)
    await chains.repair_successors(plan)
    await batches.erase_names(plan)
    await outbox.note_changes(plan)
    if not plan.catalog.is_in_memory:
        backlog.note(plan)


def _refuse_if_erased_since(plan: Plan) -> None:
    began, erased_at = plan.call.began, plan.tables.erased_at()
    # A time still to come means that the clock has been set back since.
    if began is not None and erased_at is not None and began <= erased_at < plan.now:
        raise NotAvailable(
            "This memory was erased while the call was under way, so nothing was stored."
        )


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
