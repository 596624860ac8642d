"""For whatever keeps a copy of memory: an outside store, or the other devices.

Once a follower has registered, every commit leaves it a note of what changed.
"""

from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial

from wamp_py.memory.call import Call
from wamp_py.memory.store import outbox
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.outbox import EVERYTHING, Ends, Interest, Note, Step
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.merge import Key

__all__ = ["EVERYTHING", "Ends", "Following", "Interest", "Note", "Step"]


class Following:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def label(self, follower: str) -> str:
        """What it registered with; empty if it has not."""
        return await self._ledger.read(Call(), partial(outbox.label, follower=follower))

    async def register(self, follower: str, interest: Interest, label: Callable[[str], str]) -> str:
        """Its first note is `EVERYTHING`. `label` makes the new label from the earlier one."""

        async def write(plan: Plan) -> str:
            made = label(await outbox.label(plan, follower))
            outbox.register(plan, follower, interest, made)
            return made

        return await self._ledger.write(Call(), write)

    async def leave(self, follower: str) -> None:
        async def write(plan: Plan) -> None:
            outbox.unregister(plan, follower)

        await self._ledger.write(Call(), write)
        await self.done(follower, list(await self.waiting(follower)))

    async def waiting(self, follower: str, limit: int | None = None) -> dict[str, Note]:
        """The notes by their names, oldest first."""
        return await self._ledger.read(
            Call(), partial(outbox.waiting, follower=follower, limit=limit)
        )

    async def owe(self, follower: str, keys: Sequence[Key]) -> None:
        """Leave it notes of these states, as if they had changed."""

        async def write(plan: Plan) -> None:
            outbox.add(plan, follower, outbox.keys_in_notes(keys))

        await self._ledger.write(Call(), write)

    async def done(self, follower: str, names: Sequence[str]) -> None:
        """Remove notes that have been acted on."""

        async def write(plan: Plan) -> None:
            outbox.remove(plan, follower, names)

        await self._ledger.write(Call(), write)

    async def entries(self, note: Note) -> list[Entry]:
        """Those that it names and that are still in its space, whoever may see them."""
        return await self._ledger.read(
            Call(space=note.space), partial(View.entries, ids=note.entries)
        )

    async def notes(self, follower: str, *, with_relations: bool = False) -> AsyncIterator[Note]:
        """Oldest first, with `EVERYTHING` spelt out. Each is removed when the next is asked for."""
        while waiting := await self.waiting(follower, 1):
            ((name, note),) = waiting.items()
            spell_out = partial(outbox.everything, with_relations=with_relations)
            for part in (
                await self._ledger.read(Call(), spell_out) if note == EVERYTHING else [note]
            ):
                yield part
            await self.done(follower, [name])
