"""One transaction of an import: what it may do, what it counts, and how to take it back."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.imports.batches import IMPORT, ROWS, Batch, journal_partition
from wamp_py.memory.search.columns import digest
from wamp_py.memory.store import entries, history, marks, places, schema, spaces, states, undo_rows
from wamp_py.memory.store.items import json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import META, Item
from wamp_py.memory.store.view import KEYS_AT_ONCE, View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.holders import ANYONE, held_by
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import key_of, revived, unbinned
from wamp_py.memory.values.repeats import plain_text
from wamp_py.memory.values.versions import (
    EntryState,
    Revisions,
    archived,
    oldest_first,
    revised,
    whole,
)

ALREADY_HERE = "It is here already"
FORGOTTEN_HERE = "It was forgotten here"


class Options(NamedTuple):
    replace: bool = False  # the file wins, and what it lacks goes to the bin
    skip_forgotten: bool = False  # what was forgotten here stays forgotten


class Inventory(NamedTuple):
    """A space as it was before an import, in little memory."""

    ids: list[str]  # of its entries, superseded ones too
    moved: list[str]  # of those that were made here and are now in another space
    forgotten: list[str]  # of those in the bin, or erased at somebody's wish
    by_text: dict[int, list[str]]
    outside_chats: list[str]  # of `ids`, those that are no turn of a conversation

    def with_text(self, text: str) -> Sequence[str]:
        return self.by_text.get(digest(plain_text(text)), ()) if self.by_text else ()


class Step:
    """Made anew for each attempt at a commit, so that only the one that counts is reported."""

    def __init__(self, plan: Plan, batch: Batch | None, options: Options, number: int) -> None:
        self.plan = plan  # for this package alone
        self.space = plan.call.space
        self.now = plan.now
        self.batch = batch.id if batch else "preview"
        self.is_preview = batch is None
        self.options = options
        self.number = number
        self.counts: Counter[str] = Counter()
        self.skips: list[tuple[str, str]] = []  # reasons and places in the file
        self.forgotten: list[Entry] = []
        self.claimed: list[str] = []
        self._notes: dict[str, list[Any]] = {}

    def skip(self, reason: str, where: str = "") -> None:
        self.skips.append((reason, where))

    def is_here(self, entry_id: str, reason: str = ALREADY_HERE) -> None:
        """The file holds a stored entry, which undoing an earlier import must therefore keep."""
        self.claimed.append(entry_id)
        self.skip(reason)

    def admits_forgotten(self, entry: Entry) -> bool:
        """Flag an entry that was forgotten here, and say whether it comes back."""
        self.forgotten.append(entry)
        if self.options.skip_forgotten:
            self.skip(FORGOTTEN_HERE)
        return not self.options.skip_forgotten

    @property
    def room(self) -> int:
        """How many more rows fit in its transaction."""
        return ROWS - self.plan.size

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        """For more work on an entry that the report has counted already."""
        counts, skips = self.counts.copy(), self.skips.copy()
        yield
        self.counts, self.skips = counts, skips

    async def inventory(self, space: str | None = None) -> Inventory:
        plan, space = self.plan, space or self.space
        index = await plan.index(space=space)
        rows = np.flatnonzero(index.admitted(plan, WITH_SUPERSEDED))
        ids = index.ids_of(rows)
        by_text: dict[int, list[str]] = {}
        for text, entry_id in zip(index.columns["text"][rows].tolist(), ids, strict=True):
            by_text.setdefault(text, []).append(entry_id)
        away = [item["sk"]["S"] for item in await plan.all(META, places.pointers_partition(space))]
        elsewhere = (await places.find(plan, [Ref(space, id_) for id_ in away])).values()
        forgotten = [
            *(item["sk"]["S"] for item in await plan.all(META, marks.hints_partition(space))),
            *(mark.ref.id for mark in await marks.of_home(plan, space) if mark.forgotten),
            *[entry.id async for entry in places.binned(plan, space)],
            *(entry.id for entry in elsewhere if entry.binned_by),
        ]
        moved = [entry.id for entry in elsewhere if not entry.binned_by]
        outside_chats = index.ids_of(rows[index.columns["session"][rows] == 0])
        return Inventory(ids, moved, forgotten, by_text, outside_chats)

    async def space_names(self) -> dict[str, str]:
        return await spaces.names(self.plan)

    async def find(self, ids: Sequence[str], space: str | None = None) -> dict[str, Entry]:
        """By id: those in the space, or made in it and moved since. Binned ones too."""
        return await _find(self.plan, ids, space or self.space)

    async def wherever(self, ref: Ref) -> Entry | None:
        """Format 1 names another entry by its id alone, though that may lie in another space."""
        return await places.find_one(self.plan, ref) or await places.find_by_id(self.plan, ref.id)

    async def each(self, ids: Sequence[str], space: str) -> AsyncIterator[Entry]:
        """As `find`, for many. The step does not keep them in memory."""
        view = View(self.plan.tables, self.plan.catalog, self.plan.call, self.now)
        for start in range(0, len(ids), KEYS_AT_ONCE):
            for entry in (await _find(view, ids[start : start + KEYS_AT_ONCE], space)).values():
                yield entry

    async def versions(self, entry: Entry) -> list[Entry]:
        """Every version that it has had, the current one last."""
        _, known = await history.state_of(self.plan, entry)
        return [*(each.entry for each in whole(oldest_first(known), known)), entry]

    async def add(self, given: Sequence[EntryState]) -> None:
        """Store entries that are not here. One that is in the bin comes out of it instead."""
        here = await states.find(self.plan, [key_of(state) for state in given])
        for state in given:
            before = here.get(key_of(state))
            if isinstance(before, EntryState):
                await self.change(before, unbinned(before, 0, self.now))
            else:
                # A copy that missed the undoing of an earlier import still names that as a holder.
                undone = set(before.holders) - {ANYONE} if isinstance(before, Mark) else ()
                holders = tuple(sorted({*held_by(self.batch), *undone}))
                entry = replace(state.entry, batch=self.batch, holders=holders)
                state = EntryState(entry, self._as_ours(state.history))
                await states.put_entry(
                    self.plan,
                    revived(state, before, self.now) if isinstance(before, Mark) else state,
                    None,
                )
            self.counts.update(added=1, revisions=len(state.history))

    async def revise(self, entry: Entry, **changes: Any) -> None:
        """Make the entry's next version, as the import's."""
        before = await history.state_of(self.plan, entry)
        after = revised(before.entry, IMPORT.author, self.now, **changes)
        gained = {each.id: each for each in archived(before.entry, self.now, after)}
        await self.change(before, EntryState(after, {**gained, **before.history}))
        self.counts["updated"] += 1

    async def change(self, before: EntryState, after: EntryState) -> None:
        """Store a later state of an entry, and what undoing needs to return to the earlier."""
        plan = self.plan
        first = await undo_rows.find(plan, self.batch, before.entry)
        gained = {id_: each for id_, each in after.history.items() if id_ not in before.history}
        after = after._replace(history={**before.history, **self._as_ours(gained)})
        entry = await states.put_entry(plan, after, before)
        if entry.batch != self.batch:
            undo_rows.put(plan, self.batch, (first and first.before) or before.entry, entry)
            self.journal("changed", entry.ref)
            self.claimed.append(entry.id)

    async def claim_from_elsewhere(self) -> None:
        """Of the entries that it found here, those that another device could take back."""
        found = await self.find(self.claimed)
        for entry_id in self.claimed:
            entry = found.get(entry_id) or await places.find_by_id(self.plan, entry_id)
            await entries.claim(self.plan, [entry] if entry and not entry.batch else [])

    def journal(self, kind: str, key: Any) -> None:
        """Note the key of something that undoing must visit; undo.py lists the kinds."""
        self._notes.setdefault(kind, []).append(key)
        self._put_row(kind, {"keys": json_value(self._notes[kind])}, kind)

    def journal_item(self, kind: str, attributes: Item) -> None:
        """The same, in a row of its own, for a site's item, which may be large."""
        self._put_row(kind, attributes, f"{kind}#{self.plan.size:04d}")

    def _as_ours(self, known: Revisions) -> Revisions:
        return {id_: each._replace(batch=self.batch) for id_, each in known.items()}

    def _put_row(self, kind: str, attributes: Item, name: str) -> None:
        key = schema.key(journal_partition(self.batch), f"{self.number:08d}#{name}")
        self.plan.put(META, key | {"kind": {"S": kind}, "space": {"S": self.space}} | attributes)


async def _find(view: View, ids: Sequence[str], space: str) -> dict[str, Entry]:
    found = await places.occupants(view, space, ids)
    moved = await places.find(view, [Ref(space, id_) for id_ in ids if id_ not in found])
    return found | {ref.id: entry for ref, entry in moved.items()}
