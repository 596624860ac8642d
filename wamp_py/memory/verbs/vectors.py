"""Makes the vectors that entries lack, because the model was away or they came in bulk."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from wamp_py.memory.call import Call
from wamp_py.memory.index.columns import text_digest
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.limits import EARLIEST_MS, LATEST_MS
from wamp_py.memory.search.embedding import embed, try_embed
from wamp_py.memory.store import backlog, outbox, spaces
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Embedding, Entry
from wamp_py.memory.verbs.following import Following
from wamp_py.ports import Model
from wamp_py.ranking.traits import BY_ASSISTANT

AT_ONCE = 32


class Vectors:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model

    async def lacking(self) -> int | None:
        """How many entries have none. None on DynamoDB, where counting would mean reading all."""

        async def read(view: View) -> int:
            indexes = [
                await view.index(space=space) for space in await spaces.with_work(view, "vectors")
            ]
            return sum(int(np.count_nonzero(index.lacking_vectors())) for index in indexes)

        return await self._ledger.read(Call(), read) if self._ledger.catalog.is_in_memory else None

    async def make(self, model: Model | None = None) -> AsyncIterator[int]:
        """Yields how many each commit made, until none is missing. Raises NotAvailable.

        `model` stands in for memory's own, so that it can give way to requests.
        """
        async for entries in self._waiting():
            await self._give(model or self._model, entries)
            yield len(entries)

    async def ahead(
        self, space: str, texts: Sequence[str], meanwhile: Callable[[], Awaitable[None]]
    ) -> dict[str, Embedding]:
        """For the texts that the space lacks, so that an import writes each entry only once.

        `meanwhile` runs while the model's threads are at work.
        """

        async def read(view: View) -> list[str]:
            held = (await view.index()).columns["text"]
            is_new = np.isin([text_digest(text) for text in texts], held, invert=True)
            return list(compress(texts, is_new))

        new = await self._ledger.read(Call(space=space), read) if texts else []
        making = asyncio.create_task(try_embed(self._model, new))
        try:
            await meanwhile()
            embeddings, _ = await making
        finally:
            making.cancel()
        return {text: each for text, each in zip(new, embeddings, strict=True) if each}

    async def make_all(self) -> None:
        async for _ in self.make():
            pass

    async def expect_new_model(self) -> None:
        """Before the model changes: later nothing on DynamoDB would tell of the old vectors."""

        async def write(plan: Plan) -> None:
            outbox.add(plan, backlog.FOLLOWER, [outbox.EVERYTHING])

        if not self._ledger.catalog.is_in_memory:
            await self._ledger.write(Call(), write)

    async def _waiting(self) -> AsyncIterator[list[Entry]]:
        ledger = self._ledger
        if ledger.catalog.is_in_memory:
            while entries := await ledger.read(Call(), self._most_wanted):
                yield entries
        elif await ledger.read(Call(), self._is_the_stores_model):
            async for note in Following(ledger).notes(backlog.FOLLOWER):
                size = min(AT_ONCE, (ledger.tables.most_actions or 0) // 2 or AT_ONCE)
                for start in range(0, len(note.entries), size):
                    read = partial(View.entries, ids=note.entries[start : start + size])
                    yield await ledger.read(Call(space=note.space), read)

    async def _is_the_stores_model(self, view: View) -> bool:
        """An engine of an older build must not undo the vectors of the model that replaced its."""
        return bool(await view.setting("model") == self._model.id)

    async def _most_wanted(self, view: View) -> list[Entry]:
        if not await self._is_the_stores_model(view):
            return []
        waiting = [
            (*found, space)
            for space in await spaces.with_work(view, "vectors")
            if (found := _most_urgent(await view.index(space=space)))
        ]
        if not waiting:
            return []
        _, ids, space = max(waiting)
        return await view.entries(ids, space)

    async def _give(self, model: Model, entries: Sequence[Entry]) -> None:
        def lacking(some: Sequence[Entry]) -> list[Entry]:
            return [each for each in some if not each.embedding or each.embedding.model != model.id]

        async def write(plan: Plan) -> None:
            # Read again, since embedding is slow and the text may have changed meanwhile.
            for entry in lacking(await plan.entries([entry.id for entry in entries])):
                if entry.text in made:
                    await stored.put(
                        plan, replace(entry, embedding=made[entry.text]), entry, "embedded"
                    )

        if texts := [entry.text for entry in lacking(entries)]:
            made = dict(zip(texts, await embed(model, texts), strict=True))
            await self._ledger.write(Call(space=entries[0].space), write)


def _most_urgent(index: SpaceIndex) -> tuple[int, list[str]] | None:
    """The ids to embed next, and how urgent the first is.

    What is likeliest to be asked for comes first: the person's words before an assistant's, and
    among those the newest.
    """
    rows = np.flatnonzero(index.lacking_vectors())
    if not len(rows):
        return None
    is_own = (index.columns["traits"][rows] & BY_ASSISTANT) == 0
    urgency = index.columns["created"][rows] + is_own * np.int64(LATEST_MS - EARLIEST_MS + 1)
    best = np.argpartition(urgency, -min(AT_ONCE, len(rows)))[-AT_ONCE:]
    return int(urgency.max()), index.ids_of(rows[best])
