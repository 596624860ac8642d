"""Work that no caller waits for: missing vectors, expired entries, the bin's 30 days."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wamp_py.memory import schema
from wamp_py.memory.bin import Bin
from wamp_py.memory.bundles import erase, forgotten_partition
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.columns import NEVER
from wamp_py.memory.embedding import embed
from wamp_py.memory.entry import Entry
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.relations import delete_relation, relations_of
from wamp_py.memory.schema import META, REVISIONS
from wamp_py.memory.spaces import space_names
from wamp_py.memory.view import Plan, View
from wamp_py.ports import Model

AT_ONCE = 16
EMBEDDING = "upkeep.embed"  # the action of a write that changes nothing a person can see


async def give_vectors(ledger: Ledger, model: Model, entries: Sequence[Entry]) -> None:
    """To those of one space's entries that lack this model's. Raises NotAvailable."""

    def lacking(some: Sequence[Entry]) -> list[Entry]:
        return [each for each in some if not each.embedding or each.embedding.model != model.id]

    async def write(plan: Plan) -> None:
        # Read again, since embedding is slow and the text may have changed meanwhile.
        for entry in lacking(await plan.entries([entry.id for entry in entries])):
            if entry.text in made:
                await plan.put_entry(replace(entry, embedding=made[entry.text]), over=entry)

    if texts := [entry.text for entry in lacking(entries)]:
        made = dict(zip(texts, await embed(model, texts), strict=True))
        await ledger.write(Call(space=entries[0].space, action=EMBEDDING), write)


class Upkeep:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model

    async def embed_some(self) -> int:
        """Give a few entries their vectors; 0 when none lacks one. Raises NotAvailable."""
        waiting = await self._ledger.read(Call(), self._waiting)
        await give_vectors(self._ledger, self._model, waiting)
        return len(waiting)

    async def embed_all(self) -> None:
        while await self.embed_some():
            pass

    async def sweep(self) -> int | None:
        """Erase what has run out. Returns when the next entry expires, if one will."""
        upcoming: list[int] = []

        async def write(plan: Plan) -> None:
            index = await plan.index()
            live, expires = index.columns["live"], index.columns["expires"]
            due = live & (expires <= now_ms())
            upcoming.append(int(expires[live & ~due].min(initial=NEVER)))
            ids = index.ids_of(np.flatnonzero(due))
            await erase(plan, await plan.entries(ids), mark=False)

        for space in await self._ledger.read(Call(), space_names):
            await self._ledger.write(Call(space=space), write)
            await Bin(self._ledger).empty(Call(space=space), overdue_only=True)
        return None if min(upcoming) == NEVER else min(upcoming)

    async def erase_remains(self, space: str, ids: Sequence[str]) -> None:
        """Finish the erasing of entries whose items a raw request has deleted."""

        async def write(plan: Plan) -> None:
            present = {entry.id for entry in await plan.entries(ids)}
            for entry_id in set(ids) - present:
                plan.erased.add(entry_id)
                plan.put(META, schema.key(forgotten_partition(space), entry_id))
                for item in await plan.all(REVISIONS, schema.partition(space), f"{entry_id}#"):
                    plan.delete(REVISIONS, schema.partition(space), item["sk"]["S"])
                for relation in await relations_of(plan, entry_id):
                    delete_relation(plan, relation)

        await self._ledger.write(Call(space=space), write)

    async def _waiting(self, view: View) -> list[Entry]:
        # An engine of an older build must not undo the vectors of the model that replaced its own.
        if await view.setting("model") != self._model.id:
            return []
        for space in await space_names(view):
            index = await view.index(space=space)
            # The latest written first: they are the likeliest to be asked for.
            rows = np.flatnonzero(index.lacking_vectors())[: -AT_ONCE - 1 : -1]
            if len(rows):
                return await view.entries(index.ids_of(rows), space)
        return []
