"""One transaction of an import: what it may do, what it counts, and how to take it back."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wamp_py.memory.call import IMPORT
from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.index.columns import digest, text_digest
from wamp_py.memory.ports import Tables
from wamp_py.memory.store import entries, format1, history, marks, places, states, undo_rows
from wamp_py.memory.store.batches import Batch, put_journal_row
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.values.entry import Embedding, Entry, Ref
from wamp_py.memory.values.holders import ANYONE, held_by
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import key_of, revived, unbinned
from wamp_py.memory.values.records import Fields
from wamp_py.memory.values.versions import (
    EntryState,
    Revisions,
    archived,
    oldest_first,
    placed,
    revised,
    whole,
)

ROWS = 80  # in one transaction: DynamoDB takes 100, and bookkeeping needs a few
LOCAL_ROWS = 800  # in the codex, which has no such limit, and where each commit waits for the disk
ALREADY_HERE = "It is here already"
FORGOTTEN_HERE = "It was forgotten here"


def rows_in_a_step(tables: Tables) -> int:
    return ROWS if tables.most_actions else LOCAL_ROWS


class Options(NamedTuple):
    replace: bool = False  # the file wins, and what it lacks goes to the bin
    skip_forgotten: bool = False  # what was forgotten here stays forgotten
    source: str | None = None  # its name, unless that is to be told from what it shares
    bin_gone: bool = False  # what the source no longer has goes to the bin
    with_vectors: bool = False  # they are made on the way, for a caller that would wait for them


class Inventory(NamedTuple):
    """A space as it was before an import, in little memory."""

    ids: dict[str, int]  # of its entries, superseded ones too, with their sources' digests
    moved: list[str]  # of those that were made here and are now in another space
    forgotten: list[str]  # of those in the bin, or erased at somebody's wish
    by_text: dict[int, list[str]]
    by_session: dict[int, list[str]]
    turns: set[str]

    @staticmethod
    def digest_of(text: str) -> int:
        return text_digest(text)

    def with_text(self, text: str) -> Sequence[str]:
        return self.by_text.get(self.digest_of(text), ()) if self.by_text else ()

    def in_session(self, session: str) -> Sequence[str]:
        return self.by_session.get(digest(session), ())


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
        self.notices: list[tuple[str, str]] = []
        self.forgotten: list[Entry] = []
        self.news: list[Entry] = []  # what drafts have added or changed
        self.gone: list[Entry] = []  # from their source
        self.claimed: list[str] = []
        self.embeddings: Mapping[str, Embedding] = {}  # by text, those that were made ahead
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
        return rows_in_a_step(self.plan.tables) - self.plan.size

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
        by_text, by_session = (_by(index.columns[n][rows], ids) for n in ("text", "session"))
        away = await places.ids_moved(plan, space)
        elsewhere = (await places.find(plan, [Ref(space, id_) for id_ in away])).values()
        forgotten = [
            *await format1.forgotten_ids(plan, space),
            *(mark.ref.id for mark in await marks.of_home(plan, space) if mark.forgotten),
            *[entry.id async for entry in places.binned(plan, space)],
            *(entry.id for entry in elsewhere if entry.binned_by),
        ]
        moved = [entry.id for entry in elsewhere if not entry.binned_by]
        sources = dict(zip(ids, index.columns["source"][rows].tolist(), strict=True))
        turns = {id_ for some in by_session.values() for id_ in some}
        return Inventory(sources, moved, forgotten, by_text, by_session, turns)

    async def sources(self, here: Inventory) -> dict[str, list[str]]:
        """By each source's name, the ids of what it brought here, though moved or binned."""
        groups = list(_by(np.array(list(here.ids.values())), list(here.ids)).values())
        groups += [[id_] for id_ in {*here.moved, *here.forgotten} if id_ not in here.ids]
        firsts = await self.find([ids[0] for ids in groups])
        found: dict[str, list[str]] = {}
        for ids in groups:
            if (entry := firsts.get(ids[0])) and entry.imported_from:
                found.setdefault(entry.imported_from, []).extend(ids)
        return found

    async def find(self, ids: Sequence[str], space: str | None = None) -> dict[str, Entry]:
        """By id: those in the space, or made in it and moved since. Binned ones too."""
        space = space or self.space
        found = await places.occupants(self.plan, space, ids)
        moved = await places.find(self.plan, [Ref(space, id_) for id_ in ids if id_ not in found])
        return found | {ref.id: entry for ref, entry in moved.items()}

    async def wherever(self, ref: Ref) -> Entry | None:
        """A record without a clock names another entry by its id, which may be in any space."""
        return await places.find_one(self.plan, ref) or await places.find_by_id(self.plan, ref.id)

    async def versions(self, entry: Entry) -> list[Entry]:
        """Every version that it has had, the current one last."""
        if entry.version == 1:
            return [entry]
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
                embedding = self.embeddings.get(state.entry.text, state.entry.embedding)
                entry = state.entry.but(batch=self.batch, holders=holders, embedding=embedding)
                state = EntryState(entry, self._as_ours(state.history))
                await states.put_entry(
                    self.plan,
                    revived(state, before, self.now) if isinstance(before, Mark) else state,
                    None,
                )
            self.counts.update(added=1, revisions=len(state.history))

    async def revise(self, entry: Entry, space: str | None = None, **changes: Any) -> None:
        """Make the entry's next version, as the import's, and move it if `space` is given."""
        before = await history.state_of(self.plan, entry)
        after, known = before
        if changes:
            after = revised(after, IMPORT.author, self.now, **changes)
            known = {each.id: each for each in archived(before.entry, self.now, after)} | {**known}
        if space:
            after = placed(after, self.now, space=space)
        await self.change(before, EntryState(after, known))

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
        put_journal_row(self.plan, self.batch, f"{self.number:08d}#{kind}", kind, self._notes[kind])

    def journal_item(self, about: Fields) -> None:
        """The same, in a row of its own, for a site's item, which may be large."""
        name = f"{self.number:08d}#item#{self.plan.size:04d}"
        put_journal_row(self.plan, self.batch, name, "item", about)

    def _as_ours(self, known: Revisions) -> Revisions:
        return {id_: each._replace(batch=self.batch) for id_, each in known.items()}


def _by(digests: NDArray[Any], ids: Sequence[str]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for each, entry_id in zip(digests.tolist(), ids, strict=True):
        if each:
            found.setdefault(each, []).append(entry_id)
    return found
