"""Keeps one engine's memory in step with a store that other engines also write to."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Mapping
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from wamp_py.codex.store.changes import RECEIPTS, Changes
from wamp_py.codex.store.port import Commit, Head, Storage
from wamp_py.codex.store.records import (
    FORMAT,
    SEGMENT_BITS,
    SEGMENT_SIZE,
    Key,
    Record,
    decode,
    encode,
)
from wamp_py.codex.store.segments import Projection, pack_segment, unpack_segment
from wamp_py.codex.store.state import State
from wamp_py.codex.store.table import Table
from wamp_py.errors import NotAvailable
from wamp_py.packing import Damaged

T = TypeVar("T")
Decoded = tuple[list[tuple[int, Record]], list[int]]  # with the serials of damaged records

RECEIPT_SECONDS = 3600
# Fewer records than this load quickly enough one by one.
WORTH_PACKING = 32
RECEIPTS_A_COMMIT = 4  # how many of the oldest each commit looks at, to see if they have expired
# Removing tombstones makes other engines load the store again, so it waits for this many, and for
# one to every eight rows.
WORTH_PURGING = 256


class Context(NamedTuple):
    """All that the evaluation of one request may touch."""

    tables: Mapping[str, Table]
    changes: Changes
    now: float  # epoch seconds
    receipt: Callable[[str], Any]  # the note committed under a token in the past hour, or None
    in_process: bool = False


class Stale(Exception):
    """Another engine committed first."""


class Database:
    def __init__(
        self,
        storage: Storage,
        projection: Projection | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.state = State(projection)
        self._storage = storage
        self._projection = projection
        self._clock = clock
        self._head: Head | None = None
        self._lock = asyncio.Lock()

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        """Run `work` alone on the newest state, and again whenever its commit finds that stale."""
        async with self._lock:
            while True:
                await self._catch_up()
                try:
                    return await work()
                except Stale:
                    continue

    @property
    def wiped_at(self) -> int | None:
        """In epoch milliseconds. It is part of the store's id, and so is written with the wipe."""
        _, _, moment = self._head.id.partition("@") if self._head else ("", "", "")
        return int(moment) if moment.isdecimal() else None

    def context(self, *, in_process: bool = False) -> Context:
        return Context(self.state.tables, Changes(), self._clock(), self.state.receipt, in_process)

    async def commit(self, changes: Changes) -> None:
        """Within `run`: store the changes, and only then apply them in memory."""
        state = self.state
        for name in changes.dropped:
            for key, _ in state.table(name).rows():
                changes.delete(name, key)
        frees_space = self._frees_space(changes)
        for token, note in changes.receipts.items():
            changes.put(
                RECEIPTS, ("", token), {"at": {"JSON": self._clock()}, "note": {"JSON": note}}
            )
        records, replaced = [], []
        for record in changes.records.values():
            serial = state.table(record.table).serial(record.key)
            if serial is not None:
                replaced.append(serial)
            if record.data or serial is not None:
                records.append(record)
        if not records:
            return
        # An expired receipt needs no tombstone: an engine that keeps it a while does no harm.
        expired = self._expired_receipts(changes, RECEIPTS_A_COMMIT)
        replaced += expired.values()
        numbered = dict(enumerate(records, state.sequence + 1))
        store_id = self._head.id if self._head else _new_store_id()
        commit = Commit(
            expected=self._head,
            head=Head(FORMAT, store_id, state.sequence + len(records)),
            put={serial: encode(record) for serial, record in numbered.items()},
            delete=replaced,
            drop_segments=sorted({serial >> SEGMENT_BITS for serial in replaced}),
            frees_space=frees_space,
        )
        if not await self._storage.commit(commit):
            raise Stale
        for key in expired:
            state.remove(RECEIPTS, key)
        for serial, record in numbered.items():
            state.apply(serial, record)
        self._head, state.sequence = commit.head, commit.head.sequence

    async def wipe(self) -> None:
        """Remove everything, whatever state it is in."""
        async with self._lock:
            while True:
                head, _ = await self._storage.read(0, 0)
                fresh = Head(FORMAT, _new_store_id(round(self._clock() * 1000)), 0)
                if await self._storage.commit(Commit(head, fresh, wipe=True, frees_space=True)):
                    self._start_over(fresh)
                    return

    async def discard_damaged(self) -> None:
        """Remove the records that cannot be read, since nobody can erase them one by one."""

        async def discard() -> None:
            serials = sorted(self.state.damaged)
            if self._head and serials:
                segments = sorted({serial >> SEGMENT_BITS for serial in serials})
                commit = Commit(
                    self._head, self._head, delete=serials, drop_segments=segments, frees_space=True
                )
                if not await self._storage.commit(commit):
                    raise Stale
                self.state.damaged.clear()
                self.state.removals.update(segments)

        await self.run(discard)

    async def tidy(self) -> None:
        """Remove the receipts that have expired, and the tombstones once there are many."""

        async def remove() -> None:
            state, head = self.state, self._head
            expired = self._expired_receipts(Changes(), None)
            is_worth_it = len(state.tombstones) >= max(WORTH_PURGING, state.rows // 8)
            tombstones = list(state.tombstones) if is_worth_it else []
            if not head or not (tombstones or len(expired) >= WORTH_PACKING):
                return
            serials = [*expired.values(), *tombstones]
            segments = sorted({serial >> SEGMENT_BITS for serial in serials})
            # An engine that has yet to read those tombstones can no longer catch up.
            after = head._replace(id=_new_store_id(self.wiped_at)) if tombstones else head
            commit = Commit(head, after, delete=serials, drop_segments=segments, frees_space=True)
            if not await self._storage.commit(commit):
                raise Stale
            self._head = after
            for key in expired:
                state.remove(RECEIPTS, key)
            state.purge(tombstones)

        await self.run(remove)

    async def pack(self, only: int | None = None) -> None:
        """Cache the segments that need it now, or one of them. Other calls go on meanwhile."""
        for number in sorted(self.state.unpacked) if only is None else [only]:
            if self.state.unpacked[number] >= WORTH_PACKING:
                await self._pack_segment(number)

    async def _pack_segment(self, number: int) -> None:
        first = number << SEGMENT_BITS

        async def read() -> tuple[State, int, int, Decoded]:
            state = self.state
            if (recent := state.recent.pop(number, None)) and not state.damaged:
                return state, state.removals[number], state.sequence, (list(recent.items()), [])
            head, stored = await self._storage.read(first, first + SEGMENT_SIZE - 1)
            if head != self._head:
                raise Stale
            return state, state.removals[number], state.sequence, _decode_all(stored)

        state, removals, sequence, (records, damaged) = await self.run(read)
        through = min(sequence, first + SEGMENT_SIZE - 1)
        packed = await pack_segment(records, through, damaged, self._projection)

        async def write() -> None:
            # After a removal in between, the segment would bring erased text back.
            if self._head and self.state is state and state.removals[number] == removals:
                commit = Commit(self._head, self._head, put_segments={number: packed})
                if not await self._storage.commit(commit):
                    raise Stale
                state.unpacked[number] = min(state.sequence, first + SEGMENT_SIZE - 1) - through

        if through >= first:
            await self.run(write)

    def unload(self) -> None:
        """Free the memory that the records take. Another request would load them again."""
        self._start_over(None)

    async def _catch_up(self) -> None:
        """Each read comes with its head, so what changed during one is found by the next."""
        head, _ = await self._storage.read(1, 0)
        while head != self._head or (head and head.sequence != self.state.sequence):
            if head and head.format > FORMAT:
                raise NotAvailable(
                    f"This store has format {head.format}, and this build reads up to {FORMAT}. "
                    "Nothing was changed: open it with a newer wamp-py."
                )
            if not self._continues(head):
                await self._load(head)
            first, last = self.state.sequence + 1, self.state.sequence + SEGMENT_SIZE
            head, stored = await self._storage.read(first, last)
            if head and head.format <= FORMAT and self._continues(head):
                self._apply(stored, min(last, head.sequence))
                self._head = head

    def _continues(self, head: Head | None) -> bool:
        """Whether it is a later state of the store that this engine holds."""
        is_same_store = head and self._head and head.id == self._head.id
        return bool(is_same_store and head and head.sequence >= self.state.sequence)

    async def _load(self, head: Head | None) -> None:
        """Start from nothing, through the segment caches."""
        self._start_over(None)
        while head and self.state.sequence < head.sequence:
            number = (self.state.sequence + 1) >> SEGMENT_BITS
            last = min(head.sequence, ((number + 1) << SEGMENT_BITS) - 1)
            segment = unpack_segment(await self._storage.segment(number), self._projection)
            if segment and segment.through <= last:
                self.state.load(segment)
            if self.state.sequence < last:
                _, stored = await self._storage.read(self.state.sequence + 1, last)
                self._apply(stored, last)
        self._head = head

    def _start_over(self, head: Head | None) -> None:
        self.state, self._head = State(self._projection), head

    def _apply(self, stored: list[tuple[int, bytes]], through: int) -> None:
        records, damaged = _decode_all(stored)
        for serial, record in records:
            self.state.apply(serial, record)
        self.state.damaged.update(damaged)
        self.state.sequence = through

    def _frees_space(self, changes: Changes) -> bool:
        return any(
            not record.data and self.state.table(record.table).serial(record.key) is not None
            for record in changes.records.values()
        )

    def _expired_receipts(self, changes: Changes, among: int | None) -> dict[Key, int]:
        receipts, before = self.state.table(RECEIPTS), self._clock() - RECEIPT_SECONDS
        oldest = islice(receipts.rows(), among)
        return {
            key: serial
            for key, serial in oldest
            if receipts.at(serial)["at"]["JSON"] < before and (RECEIPTS, key) not in changes.records
        }


def _decode_all(stored: list[tuple[int, bytes]]) -> Decoded:
    records, damaged = [], []
    for serial, data in stored:
        try:
            records.append((serial, decode(data)))
        except Damaged:
            damaged.append(serial)
    return records, damaged


def _new_store_id(wiped_at: int | None = None) -> str:
    return os.urandom(8).hex() + ("" if wiped_at is None else f"@{wiped_at}")
