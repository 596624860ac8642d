"""Reads the store as the records of a backup, a page at a time so that other calls go on."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import TypeVar

from wamp_py.errors import NotFound, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.store import (
    history,
    marks,
    places,
    relations,
    scans,
    site_tables,
    spaces,
)
from wamp_py.memory.store.batches import is_importing
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.view import View
from wamp_py.memory.values import records
from wamp_py.memory.values.mark import Mark, mark_of, with_reach
from wamp_py.memory.values.records import Fields
from wamp_py.memory.values.sample import SAMPLE_SPACE, is_sample
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState

T = TypeVar("T")
Record = tuple[str, Fields]  # with its kind
PAGE = 200


class Backup:
    """One reading. It holds no text from the bin, and nothing expired or meant for one tab."""

    def __init__(
        self,
        ledger: Ledger,
        call: Call,
        only_space: str | None,
        wait_for_imports: Callable[[], Awaitable[None]],
    ) -> None:
        self.entries = 0
        self.damaged = 0
        self._ledger = ledger
        self._call = call
        self._only_space = only_space
        self._wait_for_imports = wait_for_imports
        self._ids: set[str] = set()

    async def records(self, *, entries_only: bool) -> AsyncIterator[Record]:
        """With `entries_only`, just the spaces and their entries, without history."""
        listed = await self._read(self._spaces, self._call)
        for space in listed:
            if is_named := space.id != SAMPLE_SPACE:
                yield "space", records.space_fields(space)
            async for state in self._entries(space.id, with_history=not entries_only):
                if not is_named:  # the person has something of their own in it
                    yield "space", records.space_fields(space)
                    is_named = True
                for record in records.entry_records(state):
                    yield record
        if entries_only:
            return
        for space in listed:
            async for record in self._relations(space.id):
                yield record
        for mark in await self._marks([space.id for space in listed]):
            # Whatever its reach here, a backup's mark only sends a copy to the bin.
            yield "mark", records.mark_fields(with_reach(mark, "erases"))
        if self._only_space is None:
            async for record in self._site_tables():
                yield record

    async def _read(self, work: Callable[[View], Awaitable[T]], call: Call | None = None) -> T:
        """Between imports, since half of one may yet be rolled back."""

        async def unless_importing(view: View) -> list[T]:
            return [] if await is_importing(view) else [await work(view)]

        while not (found := await self._ledger.read(call or Call(), unless_importing)):
            try:
                await self._wait_for_imports()
            except WampError:  # a dead one stays in a read-only store, whose rest is worth having
                return await self._ledger.read(call or Call(), work)
        return found[0]

    async def _spaces(self, view: View) -> list[SpaceState]:
        self.damaged = view.tables.damaged()
        ids = sorted(await spaces.names(view))
        if self._only_space is not None and self._only_space not in ids:
            raise NotFound(
                f"There is no space {self._only_space!r:.80}. There are: {', '.join(ids)}."
            )
        stored = {space.id: space for space in await spaces.stored(view)}
        return [stored.get(id_, SpaceState(id_)) for id_ in ids if self._only_space in (None, id_)]

    async def _entries(self, space: str, *, with_history: bool) -> AsyncIterator[EntryState]:
        async def read(view: View, after: str | None) -> tuple[list[EntryState], str | None, int]:
            found, after = await scans.page(view, space, PAGE, after)
            found = [entry for entry in found if view.sees(entry) and not is_sample(entry)]
            spoilt: list[object] = []
            states = (
                await history.states_of(view, found, spoilt)
                if with_history
                else map(EntryState, found)
            )
            return list(states), after, len(spoilt)

        after = None
        while True:
            states, after, spoilt = await self._read(partial(read, after=after))
            self.damaged += spoilt
            self.entries += len(states)
            for state in states:
                self._ids.add(state.entry.id)
                yield state
            if not after:
                return
            await asyncio.sleep(0)  # lets other calls in

    async def _relations(self, space: str) -> AsyncIterator[Record]:
        seen, after = set(), None  # each has a row under both of its ends
        while True:
            read = partial(relations.page, space=space, size=PAGE, after=after)
            linked, after, spoilt = await self._read(read)
            self.damaged += spoilt
            for each in linked:
                if self._ids >= {each.source.id, each.target.id} and each.id not in seen:
                    seen.add(each.id)
                    yield "relation", records.relation_fields(space, each)
            if not after:
                return
            await asyncio.sleep(0)

    async def _marks(self, listed: list[str]) -> list[Mark]:
        """Of what somebody chose to forget, whether it is erased or waits in the bin."""

        async def erased(view: View, home: str) -> list[Mark]:
            found = [mark for mark in await marks.of_home(view, home) if mark.forgotten]
            back = {
                *await places.find(view, [mark.ref for mark in found if mark.subject == "entry"]),
                *await relations.find(view, [m.ref for m in found if m.subject == "relation"]),
            }
            return [mark for mark in found if mark.subject != "space" and mark.ref not in back]

        async def binned(view: View, space: str) -> list[Mark]:
            linked = [half.relation for half in await relations.binned(view, space)]
            found = [
                mark_of(e, "bins", view.now)
                async for e in places.binned(view, space)
                if not is_sample(e)
            ]
            return found + [mark_of(each, "bins", view.now) for each in linked]

        read = self._read
        homes = await read(marks.homes) if self._only_space is None else listed
        found = [mark for home in homes for mark in await read(partial(erased, home=home))]
        found += [mark for space in listed for mark in await read(partial(binned, space=space))]
        return sorted(found, key=lambda mark: (mark.ref, mark.subject))

    async def _site_tables(self) -> AsyncIterator[Record]:
        for table, definition in await self._read(site_tables.definitions):
            if definition:
                yield "table", definition
            start: Fields | None = {}
            while start is not None:
                items, start = await self._read(
                    partial(site_tables.page, table=table, size=PAGE, start=start)
                )
                for item in items:
                    yield "item", {"table": table, "item": item}
                await asyncio.sleep(0)
