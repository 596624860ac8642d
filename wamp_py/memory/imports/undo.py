"""Takes an import back: for undo, cancel, a failure and crash recovery alike.

Each step can be repeated, and run by several engines at once. Each deletes something, which lets
it through at the quota. What somebody has changed or relied on since the import is kept.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from wamp_py.memory.call import DEFAULT_SPACE, IMPORT, Call
from wamp_py.memory.imports.reverting import revert_entry, revert_relation
from wamp_py.memory.imports.step import ROWS
from wamp_py.memory.index.columns import digest
from wamp_py.memory.store import (
    batches,
    entries,
    marks,
    migrations,
    outbox,
    places,
    relations,
    site_tables,
    spaces,
    undo_rows,
)
from wamp_py.memory.store.batches import Batch
from wamp_py.memory.store.entries import CLAIMED
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.registers import next_stamp
from wamp_py.memory.verbs.recording import succeed

Counts = Counter[str]  # of entries: "removed", "restored" and "kept"


class Removal:
    def __init__(self, ledger: Ledger, batch: Batch) -> None:
        self._ledger = ledger
        self._batch = batch
        self._counts: Counts = Counter()
        self._claims: dict[str, str] = {}  # by id, the later import that has it too
        # One that never finished has reached no other device, so it leaves no mark.
        self._was_finished = bool(batch.counts)

    async def run(self) -> Counts:
        ledger = self._ledger
        rows = await ledger.read(Call(), self._journal_keys)
        for claim in (await ledger.read(Call(), batches.claims)).values():
            if claim.at >= self._batch.at and claim.fingerprint != self._batch.fingerprint:
                self._claims |= dict.fromkeys(claim.ids, claim.batch)

        async def take_back(*kinds: str) -> None:
            for name, kind, space in reversed(rows):
                if kind in kinds:
                    await self._step(space, partial(self._take_back, name))

        await take_back("changed", "related", "marked", "item", *migrations.JOURNAL_KINDS)
        for space in await ledger.read(Call(), spaces.names):
            ids, portion = await ledger.read(Call(space=space), self._added)
            for start in range(0, len(ids), portion):
                await self._step(space, partial(self._erase, ids[start : start + portion]))
        await take_back("space", "named", "table")  # last, when they may be empty
        await drop(ledger, self._batch, with_claims=True)
        return self._counts

    async def _journal_keys(self, view: View) -> list[tuple[str, str, str]]:
        return [row[:3] async for row in batches.journal(view, self._batch.id)]

    async def _step(self, space: str, work: Callable[[Plan], Awaitable[Counts]]) -> None:
        async def write(plan: Plan) -> Counts:
            if await _is_replaced(plan, self._batch):
                return Counter()
            counts = await work(plan)
            if plan.size:
                await stop(plan, self._batch.id)
            return counts

        self._counts += await self._ledger.write(Call(IMPORT, space, action="undo"), write)
        await asyncio.sleep(0)  # lets other calls in

    async def _added(self, view: View) -> tuple[list[str], int]:
        """The ids of the space's entries that it added, and how many to erase at a time."""
        names = self._batch.id, CLAIMED + self._batch.id
        index = await view.index()
        own = index.columns["live"] & np.isin(index.columns["batch"], [digest(n) for n in names])
        binned = [e.id async for e in places.binned(view, view.call.space) if e.batch in names]
        return [*index.ids_of(np.flatnonzero(own)), *binned], min(ROWS, view.portion)

    async def _erase(self, ids: Sequence[str], plan: Plan) -> Counts:
        found = list((await places.occupants(plan, plan.call.space, ids)).values())
        # The import's own relations are gone by now, so any that is left is somebody else's.
        related = {end for each in await relations.of_entries(plan, found) for end in each[:2]}
        unwanted = []
        for entry in (entry for entry in found if entry.batch == self._batch.id):
            if heir := await batches.get_batch(plan, self._claims.get(entry.id, "")):
                await entries.put(plan, replace(entry, batch=heir.id), entry)
            elif entry.id not in self._claims and entry.ref not in related:
                unwanted.append(entry)
        await self._remove(plan, unwanted)
        return Counter(removed=len(unwanted), kept=len(found) - len(unwanted))

    async def _remove(self, plan: Plan, unwanted: list[Entry]) -> None:
        if self._was_finished:
            earlier = await marks.find(plan, [("entry", entry.ref) for entry in unwanted])
            forgotten = {mark.ref for mark in earlier.values() if mark.forgotten}
            groups = defaultdict(list)
            for entry in unwanted:
                groups[bool(entry.holders), entry.ref in forgotten].append(entry)
            for (is_held, was), some in groups.items():
                # Without holders, a claim made elsewhere cannot show, so other copies are binned.
                await entries.erase(plan, some, "sweeps" if is_held else "bins", forgotten=was)
            return
        await entries.erase(plan, unwanted, None)
        # With no mark, a successor would count as one that has yet to arrive.
        gone = {entry.ref for entry in unwanted}
        older = await places.find(plan, (ref for entry in unwanted for ref in entry.predecessors))
        for entry in older.values():
            if entry.successor and entry.successor.ref in gone and entry.batch != self._batch.id:
                await succeed(plan, entry, None)

    async def _take_back(self, name: str, plan: Plan) -> Counts:
        """Undo what one row of the journal lists."""
        counts: Counts = Counter()
        if not (row := await batches.take_journal_row(plan, self._batch.id, name)):
            return counts
        keys = row.keys
        revert = partial(revert_entry, plan, self._batch.id, was_shared=self._was_finished)
        space = plan.call.space
        match row.kind:
            case "changed":
                for entry in (await places.find(plan, [Ref(*key) for key in keys])).values():
                    counts += await revert(entry)
            case "related":
                for ref, stamps in keys:
                    if ref[1] not in self._claims:
                        await revert_relation(
                            plan, Ref(*ref), stamps, was_shared=self._was_finished
                        )
            case "marked":
                found = await marks.find(plan, [(subject, Ref(*ref)) for subject, ref in keys])
                # One with predecessors stays, in case one of them has been kept.
                spent = [k for k, m in found.items() if m.reach == "bins" and not m.predecessors]
                await marks.withdraw(plan, spent)
            case "item":
                await site_tables.take_back_item(plan, row.item)
            case "table":
                await site_tables.take_back_table(plan, keys[0])
            case "named":
                if named := await spaces.find(plan, space):
                    stamp = next_stamp(named.stamp, plan.now) if await self._has_left(plan) else 0
                    spaces.put(plan, named._replace(name=None, stamp=stamp))
            case "space" if space == DEFAULT_SPACE:
                pass  # it is always there, and so is its chat
            case "space":
                # Another device may be using it by now, and a mark would displace those entries.
                if await spaces.is_empty(plan, space) and not await self._has_left(plan):
                    spaces.remove(plan, space)
            case kind:
                counts += await migrations.take_back_import(plan, kind, keys, revert)
        return counts

    async def _has_left(self, view: View) -> bool:
        """Whether sync may have taken the import to other devices."""
        return self._was_finished and await outbox.is_synced(view)


async def stop(plan: Plan, batch_id: str) -> None:
    """From now on the import stops, and if this engine dies, another finishes the removal."""
    if batch := await batches.get_batch(plan, batch_id):
        batches.put_batch(plan, batch._replace(state="removing", beat=plan.now))


async def _is_replaced(view: View, batch: Batch) -> bool:
    """Another engine has finished removing it, and a retry of the import now has its id."""
    stored = await batches.get_batch(view, batch.id)
    return stored is not None and stored.owner != batch.owner


async def drop(ledger: Ledger, batch: Batch, *, with_claims: bool = False) -> None:
    """Remove an import's own rows. What it imported stays, and can no longer be undone."""
    batch_id = batch.id

    async def write(plan: Plan) -> bool:
        if await _is_replaced(plan, batch):
            return True
        if row := await batches.take_journal_row(plan, batch_id):
            keys = row.keys if row.kind == "changed" else []
            for entry in (await places.find(plan, [Ref(*key) for key in keys])).values():
                undo_rows.delete(plan, batch_id, entry)
            return False
        others = [each.at for each in await batches.all_batches(plan) if each.id != batch_id]
        spent = [
            name
            for name, claim in (await batches.claims(plan)).items()
            if (with_claims and claim.batch == batch_id) or not any(at <= claim.at for at in others)
        ]
        for name in spent[:ROWS]:
            batches.delete_claim(plan, name)
        if len(spent) <= ROWS:
            batches.delete_batch(plan, batch_id)
        return len(spent) <= ROWS

    while not await ledger.write(Call(IMPORT), write):
        await asyncio.sleep(0)
