"""Takes an import back: for undo, cancel, a failure and crash recovery alike.

Each step can be repeated, and run by several engines at once. Each deletes something, which lets
it through at the quota. What somebody has edited since the import is kept.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wamp_py.errors import NotFound, StorageFull
from wamp_py.memory import bundles, schema
from wamp_py.memory.bin import take_from_bin
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.filters import Filter
from wamp_py.memory.history import revision_from_item
from wamp_py.memory.memory import Memory
from wamp_py.memory.schema import BIN, ENTRIES, META, RELATIONS, REVISIONS, Item
from wamp_py.memory.spaces import space_names
from wamp_py.memory.view import SPACES, Plan, View
from wamp_py.transfer import site_tables
from wamp_py.transfer.batches import IMPORT, drop_batch, get_batch, journal_partition, put_batch
from wamp_py.transfer.chunks import ids_to_remove, in_portions

Counts = Counter[str]  # of entries: "removed", "restored" and "kept"


async def undo(memory: Memory, batch_id: str) -> dict[str, int]:
    if not await memory.ledger.read(Call(), lambda view: get_batch(view, batch_id)):
        raise NotFound("That import has been undone already, or is too old to undo.")
    counts = await remove_batch(memory, batch_id)
    return {name: counts[name] for name in ("removed", "restored", "kept")}


async def remove_batch(memory: Memory, batch_id: str, *, only_if_dead: bool = False) -> Counts:
    async def stop(plan: Plan) -> bool:
        batch = await get_batch(plan, batch_id)
        if batch and only_if_dead and not batch.is_abandoned:
            return False  # it has come back to life
        await _mark(plan, batch_id)
        return True

    # At the quota the import cannot go on either, and the first step that frees space marks it.
    with suppress(StorageFull):
        if not await memory.ledger.write(Call(IMPORT), stop):
            return Counter()
    return await _Removal(memory, batch_id).run()


async def keep_for_good(memory: Memory, batch_id: str) -> None:
    """The import can no longer be undone."""
    while not await memory.ledger.write(Call(IMPORT), lambda plan: drop_batch(plan, batch_id)):
        await asyncio.sleep(0)


async def _mark(plan: Plan, batch_id: str) -> None:
    """From now on the import stops, and if this engine dies, another finishes the removal."""
    batch = await get_batch(plan, batch_id)
    if batch:
        put_batch(plan, replace(batch, state="removing", beat=now_ms()), over=batch)


class _Removal:
    def __init__(self, memory: Memory, batch_id: str) -> None:
        self._ledger = memory.ledger
        self._batch = batch_id
        self._journal = journal_partition(batch_id)
        self._counts: Counts = Counter()

    async def run(self) -> Counts:
        rows = await self._ledger.read(Call(), self._journal_keys)
        spaces = await self._ledger.read(Call(), space_names)

        async def take_back(*kinds: str) -> None:
            for sk, kind, space in reversed(rows):
                if kind == "merged" and kind in kinds:  # the entry may have been moved since
                    for other in spaces.keys() - {space}:
                        await self._step(other, partial(self._take_back, sk, keep_row=True))
                if kind in kinds:
                    await self._step(space, partial(self._take_back, sk))

        await take_back("merged", "relations", "item")
        await take_back("binned")  # now that what they superseded points to them again
        added = Filter(batch=self._batch, superseded=True)
        for space in spaces:
            ids = await self._ledger.read(Call(space=space), partial(ids_to_remove, where=added))
            await in_portions(ids, partial(self._erase, space))
        await take_back("space", "named", "table")  # last, when they may be empty
        await self._ledger.write(Call(IMPORT), lambda plan: drop_batch(plan, self._batch))
        return self._counts

    async def _journal_keys(self, view: View) -> list[tuple[str, str, str]]:
        rows = view.query(META, self._journal)
        return [(row["sk"]["S"], row["kind"]["S"], row["space"]["S"]) async for row in rows]

    async def _step(self, space: str, work: Callable[[Plan], Awaitable[Counts]]) -> None:
        async def write(plan: Plan) -> Counts:
            counts = await work(plan)
            if plan.actions:
                await _mark(plan, self._batch)
            return counts

        self._counts += await self._ledger.write(Call(IMPORT, space, action="undo"), write)
        await asyncio.sleep(0)  # lets other calls in

    async def _erase(self, space: str, ids: list[str]) -> None:
        async def work(plan: Plan) -> Counts:
            untouched, entries = [], await plan.entries(ids)
            for entry in entries:
                if all(map(self._is_ours, await _revision_rows(plan, entry.id))):
                    untouched.append(entry)
            await bundles.erase(plan, untouched, mark=False)
            return Counter(removed=len(untouched), kept=len(entries) - len(untouched))

        await self._step(space, work)

    async def _take_back(self, sk: str, plan: Plan, *, keep_row: bool = False) -> Counts:
        """Undo what one row of the journal lists."""
        counts: Counts = Counter()
        if not (row := await plan.get(META, self._journal, sk)):
            return counts
        keys = json.loads(row["keys"]["S"]) if "keys" in row else []
        match row["kind"]["S"]:
            case "merged":
                for entry_id in keys:
                    counts += await self._unmerge(plan, entry_id)
            case "binned":
                found = [await take_from_bin(plan, entry_id) for entry_id in keys]
                counts["restored"] = len(await bundles.put_back(plan, list(filter(None, found))))
            case "relations":
                for key in keys:
                    plan.delete(RELATIONS, schema.partition(plan.call.space), key)
            case "item":
                await site_tables.take_back_item(plan, row)
            case "table":
                await site_tables.take_back_table(plan, keys[0])
            case "named":
                if await plan.get(META, SPACES, plan.call.space):
                    plan.put(META, schema.key(SPACES, plan.call.space))
            case "space":
                if await _is_empty(plan):
                    plan.delete(META, SPACES, plan.call.space)
        if not keep_row:
            plan.delete(META, self._journal, sk)
        return counts

    async def _unmerge(self, plan: Plan, entry_id: str) -> Counts:
        ours = list(filter(self._is_ours, await _revision_rows(plan, entry_id)))
        displaced = next((row for row in ours if "became" in row["revision"]["M"]), None)
        entries = await plan.entries([entry_id])
        if displaced and entries:
            if entries[0].version != int(displaced["revision"]["M"]["became"]["N"]):
                return Counter(kept=1)
            await plan.put_entry(revision_from_item(displaced).entry, over=entries[0])
            plan.erased.add(entry_id)  # the file's text goes from the wire view and chats too
        for row in ours:
            plan.delete(REVISIONS, row["pk"]["S"], row["sk"]["S"])
        return Counter(restored=bool(displaced and entries))

    def _is_ours(self, row: Item) -> bool:
        return bool(row["revision"]["M"].get("batch") == {"S": self._batch})


async def _revision_rows(view: View, entry_id: str) -> list[Item]:
    rows = await view.all(REVISIONS, schema.partition(view.call.space), f"{entry_id}#")
    return [
        row for row in rows if row.get("revision", {}).get("M", {}).get("of") == {"S": entry_id}
    ]


async def _is_empty(view: View) -> bool:
    for table in (ENTRIES, BIN):
        async for _ in view.query(table, schema.partition(view.call.space), page=1):
            return False
    return True
