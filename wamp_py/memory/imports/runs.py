"""The life of an import: it begins, commits in steps, and ends, or is taken back."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from wamp_py.errors import Cancelled, NotFound, StorageFull
from wamp_py.memory.call import IMPORT, Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.store import batches, outbox, spaces
from wamp_py.memory.store.batches import Batch, all_batches, get_batch, put_batch
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.space import SpaceState

# `step` and `undo` are imported where they are used, which keeps them out of the start-up time.
if TYPE_CHECKING:
    from wamp_py.memory.imports.step import Options, Step

__all__ = ["HEARTBEAT_MS", "Batch", "Imports"]

T = TypeVar("T")

HEARTBEAT_MS = 1000  # an import commits at least this often, and so keeps its lease
POLL_SECONDS = 0.25
UNDOABLE_IMPORTS = 10
UNDOABLE_MS = 30 * DAY_MS


class Imports:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    @property
    def rows_in_a_step(self) -> int:
        from wamp_py.memory.imports.step import rows_in_a_step

        return rows_in_a_step(self._ledger.tables)

    async def all(self, call: Call) -> list[Batch]:
        """Those under way and those that can be undone, the latest first."""
        return await self._ledger.read(call, all_batches)

    async def begin(self, call: Call, wanted: Batch) -> Batch | None:
        """None while another is running: a second would count on what the first may take back."""

        async def write(plan: Plan) -> Batch | None:
            if await batches.is_importing(plan):
                return None
            others = await all_batches(plan)
            if earlier := await get_batch(plan, wanted.id):
                return earlier
            # Claims are told apart by their order, which a clock that was set back must not upset.
            at = max([plan.now, *(batch.at + 1 for batch in others)])
            put_batch(plan, batch := wanted._replace(at=at, beat=plan.now))
            return batch

        return await self._ledger.write(Call(IMPORT, began=call.began), write)

    async def step(
        self,
        batch: Batch | None,
        space: str,
        options: "Options",
        number: int,
        work: Callable[["Step"], Awaitable[T]],
        *,
        has_entered: bool = True,
    ) -> tuple["Step", T]:
        """Commit what `work` does. Without a `batch` it is a preview, and nothing is written."""
        from wamp_py.memory.imports.step import Step

        async def write(plan: Plan) -> tuple[Step, T]:
            stored = await _held(plan, batch) if batch else None
            if has_entered and batch:
                await spaces.refuse_if_deleted(plan, space, whoever_made_it=True)
            elif has_entered and await spaces.deletion(plan, space):
                await spaces.reopen(plan, SpaceState(space))  # as the import itself would have
            step = Step(plan, batch, options, number)
            result = await work(step)
            if not stored:
                plan.abandon()
                return step, result
            if step.claimed and await outbox.is_synced(plan):
                await step.claim_from_elsewhere()
            if step.claimed and len(await all_batches(plan)) > 1:
                batches.put_claim(plan, stored, number, step.claimed)
            put_batch(plan, stored._replace(beat=plan.now))
            return step, result

        call = Call(IMPORT, space, action="import")
        return await self._ledger.write(call, write, any_format=batch is None)

    async def end(self, space: str, batch: Batch, counts: dict[str, Any], *, keep: bool) -> None:
        """Without `keep`, it changed nothing and so is not listed.

        Its claims stand even so, unless it is a backup: that has only read back what was here.
        """
        from wamp_py.memory.imports.undo import drop

        async def write(plan: Plan) -> None:
            done = (await _held(plan, batch))._replace(state="done", counts=counts)
            put_batch(plan, batches.without_spent_name(plan, done))

        # With a request id, it shows in the recent activity.
        await self._ledger.write(Call(IMPORT, space, request=batch.owner, action="import"), write)
        if not keep:
            await drop(self._ledger, batch, with_claims=counts["isBackup"])

    async def undo(self, batch_id: str) -> dict[str, int]:
        counts = await self.remove(batch_id)
        if counts is None:
            raise NotFound("That import has been undone already, or is too old to undo.")
        return {name: counts[name] for name in ("removed", "restored", "kept")}

    async def remove(self, batch_id: str, *, only_if_dead: bool = False) -> Counter[str] | None:
        """None if there is no such import, or it has come back to life."""
        from wamp_py.memory.imports.undo import Removal, stop

        async def wanted(view: View) -> Batch | None:
            batch = await get_batch(view, batch_id)
            return batch if batch and (batch.is_abandoned(view.now) or not only_if_dead) else None

        async def write(plan: Plan) -> Batch | None:
            if batch := await wanted(plan):
                await stop(plan, batch_id)
            return batch

        batch = await self._ledger.read(Call(), wanted)
        # At the quota the import cannot go on either, and the first step that frees space stops it.
        with suppress(StorageFull):
            batch = await self._ledger.write(Call(IMPORT), write)
        return await Removal(self._ledger, batch).run() if batch else None

    async def wait(self, meanwhile: Callable[[], object] = lambda: None) -> None:
        """Until each import or undo has ended, or has died and been removed."""
        while not await self.recover():
            meanwhile()
            await asyncio.sleep(POLL_SECONDS)

    async def recover(self) -> bool:
        """Remove the imports that died. False while one may still be running: ask again shortly.

        One that another engine or process is running is left alone, since it renews its lease.
        """
        dead, too_old, is_settled = await self._ledger.read(Call(), _overdue)
        for batch_id in dead:
            await self.remove(batch_id, only_if_dead=True)
        for batch in too_old:
            from wamp_py.memory.imports.undo import drop

            await drop(self._ledger, batch)
        return (await self._ledger.read(Call(), _overdue))[2] if dead else is_settled


async def _overdue(view: View) -> tuple[list[str], list[Batch], bool]:
    """The ids of dead imports, the imports too old to undo, and whether all have ended."""
    if not (found := await all_batches(view)):
        return [], [], True
    calendar = await view.calendar()
    done = [batch for batch in found if batch.state == "done"]
    too_old = [
        batch
        for rank, batch in enumerate(done)
        if rank >= UNDOABLE_IMPORTS or calendar.elapsed(batch.at) > UNDOABLE_MS
    ]
    return [each.id for each in found if each.is_abandoned(view.now)], too_old, done == found


async def _held(view: View, batch: Batch) -> Batch:
    """The batch as stored. Raises if this attempt may no longer write to it."""
    stored = await get_batch(view, batch.id)
    if stored is None or (stored.state, stored.owner) != ("importing", batch.owner):
        raise Cancelled(
            "The import was stopped elsewhere, or the store was erased. Nothing was imported."
        )
    return stored
