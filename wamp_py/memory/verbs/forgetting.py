"""Forgetting entries. What an agent forgets goes to the bin, and what the person does is erased."""

from collections.abc import Sequence
from typing import NamedTuple

from wamp_py.memory.call import Call
from wamp_py.memory.store import chains
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.holders import is_claimed
from wamp_py.memory.verbs import undoing
from wamp_py.memory.verbs.entries import expect, ids_of
from wamp_py.memory.verbs.undoing import Undo


class Forgotten(NamedTuple):
    earlier: int  # how many of the facts that it had superseded went with it
    current_again: list[Entry]


class Forgetting:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def one(
        self,
        call: Call,
        entry_id: str,
        expected_version: int | None = None,
        *,
        with_earlier: bool = False,
    ) -> Forgotten:
        async def write(plan: Plan) -> Forgotten:
            entry = expect(await plan.entry(entry_id), expected_version)
            older = await chains.earlier(plan, [entry]) if with_earlier else []
            older = [each for each in older if each.space == call.space and plan.sees(each)]
            await stored.forget(plan, [entry, *older])
            current = await chains.repair_successors(plan)
            return Forgotten(len(older), [each for each in current if each.space == call.space])

        async def replay(view: View, note: tuple[int, list[str]]) -> Forgotten:
            return Forgotten(note[0], await view.visible(note[1]))

        return await self._ledger.write(
            call,
            write,
            note=lambda done: [done.earlier, ids_of(done.current_again)],
            replay=replay,
            any_format=not call.caller.is_agent,
        )

    async def many(self, call: Call, ids: Sequence[str]) -> list[Undo]:
        """Returns what `undo` needs. Ids that are already gone are passed over."""

        async def write(plan: Plan) -> list[Undo]:
            entries = await plan.visible(ids)
            undos = await undoing.of_entries(plan, entries)
            await stored.forget(plan, entries)
            return undos

        any_format = not call.caller.is_agent
        return await self._ledger.write(call, write, note=lambda _: [], any_format=any_format)

    async def take_back(self, call: Call, seen: Sequence[Entry]) -> list[str]:
        """Erase what a run added, as it was seen. Returns the ids of those that went.

        One that has since been reworded or claimed stays, and so does one that another device has
        changed or claimed meanwhile: it comes back with the next round of sync.
        """
        wordings = {entry.id: entry.lineage.wording for entry in seen}

        async def write(plan: Plan) -> list[str]:
            unwanted = [
                entry
                for entry in await plan.visible(list(wordings))
                if entry.lineage.wording == wordings[entry.id] and not is_claimed(entry.holders)
            ]
            await stored.erase(plan, unwanted, "sweeps", forgotten=False)
            return ids_of(unwanted)

        return await self._ledger.write(call, write)

    async def undo(self, call: Call, undos: Sequence[Undo]) -> list[Entry]:
        """Put back erased entries or relations, with all that belonged to them."""
        return await self._ledger.write(
            call, lambda plan: undoing.bring_back(plan, undos), note=ids_of, replay=View.entries
        )
