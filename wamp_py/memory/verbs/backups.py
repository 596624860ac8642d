"""Reads the store as the records of a backup, a page at a time so that other calls go on."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from wamp_py.errors import NotFound
from wamp_py.memory.call import Call
from wamp_py.memory.store import history, marks, places, relations, schema, site_tables, spaces
from wamp_py.memory.store.items import from_item, is_entry
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.schema import BIN, ENTRIES, RELATIONS, Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values import records
from wamp_py.memory.values.mark import Mark, mark_of, with_reach
from wamp_py.memory.values.records import Fields
from wamp_py.memory.values.sample import SAMPLE_SPACE, is_sample
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState

Record = tuple[str, Fields]  # with its kind
PAGE = 200


class Backup:
    """One reading. It holds no text from the bin, and nothing expired or meant for one tab."""

    def __init__(self, ledger: Ledger, call: Call, only_space: str | None) -> None:
        self.entries = 0
        self.damaged = 0
        self._ledger = ledger
        self._call = call
        self._only_space = only_space
        self._ids: set[str] = set()

    async def records(self, *, entries_only: bool) -> AsyncIterator[Record]:
        """With `entries_only`, just the spaces and their entries, without history."""
        listed = await self._ledger.read(self._call, self._spaces)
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
            items = await view.first(PAGE, ENTRIES, schema.partition(space), after=after)
            found = [
                entry for item in items if is_entry(item) and view.sees(entry := from_item(item))
            ]
            found = [entry for entry in found if not is_sample(entry)]
            spoilt: list[Item] = []
            states = (
                await history.states_of(view, found, spoilt)
                if with_history
                else map(EntryState, found)
            )
            return list(states), items[-1]["sk"]["S"] if len(items) == PAGE else None, len(spoilt)

        after = None
        while True:
            states, after, spoilt = await self._ledger.read(Call(), partial(read, after=after))
            self.damaged += spoilt
            self.entries += len(states)
            for state in states:
                self._ids.add(state.entry.id)
                yield state
            if not after:
                return
            await asyncio.sleep(0)  # lets other calls in

    async def _relations(self, space: str) -> AsyncIterator[Record]:
        seen = set()  # each has a row under both of its ends
        async for items in self._pages("Query", _partition(RELATIONS, space)):
            halves = relations.halves_in(items)
            self.damaged += len(items) - len(halves)
            for relation, _ in halves:
                if (
                    self._ids >= {relation.source.id, relation.target.id}
                    and relation.id not in seen
                ):
                    seen.add(relation.id)
                    yield "relation", records.relation_fields(space, relation)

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
            rows = await view.all(BIN, schema.partition(space), relations.BINNED_PREFIX)
            linked = [half.relation for half in relations.halves_in(rows) if half.is_outgoing]
            found = [
                mark_of(e, "bins", view.now)
                async for e in places.binned(view, space)
                if not is_sample(e)
            ]
            return found + [mark_of(each, "bins", view.now) for each in linked]

        read = partial(self._ledger.read, Call())
        homes = await read(marks.homes) if self._only_space is None else listed
        found = [mark for home in homes for mark in await read(partial(erased, home=home))]
        found += [mark for space in listed for mark in await read(partial(binned, space=space))]
        return sorted(found, key=lambda mark: (mark.ref, mark.subject))

    async def _site_tables(self) -> AsyncIterator[Record]:
        async def names(view: View) -> list[str]:
            return view.tables.site_tables()

        for name in [ENTRIES, *await self._ledger.read(Call(), names)]:
            if name != ENTRIES:
                yield (
                    "table",
                    await self._ledger.read(Call(), partial(site_tables.describe, name=name)),
                )
            async for items in self._pages("Scan", {"TableName": name}):
                for item in items:
                    if name != ENTRIES or not is_entry(item):
                        yield "item", {"table": name, "item": site_tables.as_wire(item)}

    async def _pages(self, target: str, body: dict[str, Any]) -> AsyncIterator[list[Item]]:
        body = body | {"Limit": PAGE, "ConsistentRead": True}
        while True:
            reply = await self._ledger.read(Call(), lambda view: view.tables.call(target, body))
            yield reply["Items"]
            if "LastEvaluatedKey" not in reply:
                return
            body["ExclusiveStartKey"] = reply["LastEvaluatedKey"]
            await asyncio.sleep(0)


def _partition(table: str, space: str) -> dict[str, Any]:
    return {
        "TableName": table,
        "KeyConditionExpression": "pk = :pk",
        "ExpressionAttributeValues": {":pk": {"S": schema.partition(space)}},
    }
