"""An open memory with its upkeep. The worker, the Python API and the MCP server each run one.

Upkeep is what no caller waits for: recovering from a dead import, sweeping, making vectors,
learning and packing. What fails is tried again later, and never stops a read or an export.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from wamp_py.app.activity import Activity
from wamp_py.app.background import BackgroundModel, Traffic
from wamp_py.app.chores import Chore
from wamp_py.app.scrubbing import forgotten_notes, scrub
from wamp_py.codex.engine import Codex
from wamp_py.codex.store.port import Storage
from wamp_py.codex.store.records import SEGMENT_BITS
from wamp_py.errors import NotAvailable, WampError
from wamp_py.loop import given
from wamp_py.memory.call import Call
from wamp_py.memory.changes import ChangeSet, EntryChange
from wamp_py.memory.clock import Clock, system_clock
from wamp_py.memory.core import MemoryCore, local_memory
from wamp_py.memory.values.turns import TURN_DAYS
from wamp_py.ports import Model, Vault

if TYPE_CHECKING:
    from wamp_py.app.learning import Learning
    from wamp_py.app.syncing import Syncing
    from wamp_py.sync.ports import Platform

QUIET_SECONDS = 2.0
PACK_WITHIN_SECONDS = 30.0  # a long import or re-embedding is never quiet
# Nothing tells an engine when another process leaves work behind, so it looks this often.
LOOK_SECONDS = 60.0
SWEEP_SECONDS = 3600.0
BULK = 8  # new entries in one commit
LINK_LOOK_SECONDS = 5.0
SYNC_PREFIX = "sync:"  # of the vault's keys
PARCEL_PREFIX = f"{SYNC_PREFIX}parcel:"  # what `sync.parcels` leaves behind when all else is erased


class OpenStore:
    def __init__(self, memory: MemoryCore, codex: Codex | None, vault: Vault) -> None:
        """`codex` is the engine in this process, unless the tables are on DynamoDB."""
        self.memory = memory
        self.codex = codex
        self.vault = vault
        self.traffic = Traffic()
        self.activity = Activity(vault, memory.clock)
        self.sync_platform: Callable[[], Platform] | None = None
        self.on_sync: list[Callable[[], object]] = []  # a link's status has changed
        self._syncing: Syncing | None = None
        self._finding_link = Chore(self._find_link)
        self._is_running = False
        self._segment = 0  # the one that the last commit ended in
        self._embedding = Chore(self._embed)
        self._packing = Chore(self.pack)
        self._sweeping = Chore(self._sweep)
        self._recovering = Chore(self._recover)
        self._learning = Chore(self._learn)
        self._spoken_in: set[str] = set()  # the spaces that learning has yet to look at
        memory.on_access.append(self.activity.note)
        memory.on_given.append(self.activity.give)
        memory.before_commit.append(partial(scrub, vault))
        memory.on_commit += [
            partial(scrub, vault),
            self._forgot,
            self._committed,
            self._pack_what_filled,
        ]

    @classmethod
    def on(cls, storage: Storage, vault: Vault, model: Model, clock: Clock = system_clock) -> Self:
        return cls(*local_memory(storage, model, clock), vault)

    @cached_property
    def learning(self) -> "Learning":
        from wamp_py.app.learning import Learning  # kept out of the start-up time

        return Learning(self.memory, self.vault)

    @property
    def syncing(self) -> "Syncing":
        if not self.sync_platform:
            raise NotAvailable(
                "A dynamodb:// store is shared already, by every device that opens it, and one in "
                "memory ends with its process. Sync is for a SQLite file or a browser."
            )
        if not self._syncing:
            from wamp_py.app.syncing import Syncing  # kept out of the start-up time

            self._syncing = Syncing(self.memory, self.vault, self.sync_platform(), self.traffic)
            self._syncing.links.on_change = self.on_sync
        return self._syncing

    async def is_linked(self) -> bool:
        return bool(await self.vault.items(f"{SYNC_PREFIX}link:"))

    def start_sync(self) -> None:
        """Run a round now and then more in the background, once any tab or process has a link."""
        if self.sync_platform:
            self._finding_link.within(0)

    @property
    def damaged(self) -> int:
        """How many records cannot be read."""
        return len(self.codex.database.state.damaged) if self.codex else 0

    async def open(self) -> None:
        """A full or read-only store of an older format stays as it is, and can still be read."""
        await self.memory.open()
        await if_possible(self.memory.migrate())
        await self.expire_turns()

    async def expire_turns(self) -> None:
        if await self.memory.settings.get(Call(), TURN_DAYS):
            await if_possible(self.memory.capture.expire())

    def start_upkeep(self) -> None:
        self._is_running = True
        self._recovering.within(0)
        self._embedding.within(0.5)
        self._sweeping.within(QUIET_SECONDS)
        self._packing.when_quiet(QUIET_SECONDS, PACK_WITHIN_SECONDS)

    async def stop_upkeep(self) -> None:
        """Let what is being committed end, and plan no more."""
        self._is_running = False
        await self._finding_link.stop(cancel=True)
        if self._syncing:
            await self._syncing.stop()
            await self._syncing.links.platform.close()
        await self._embedding.stop(cancel=True)
        await self._learning.stop(cancel=True)
        for chore in (self._recovering, self._sweeping, self._packing, self.activity.saving):
            await chore.stop()
        await if_possible(self.activity.save())

    async def clear_up(self) -> None:
        """Recover and sweep now, for a process that may end before its upkeep has run."""
        await if_possible(self.memory.imports.recover())
        await if_possible(self.memory.sweep())

    async def pack(self) -> None:
        """Give back the room that erasing has freed, and make the next opening quick."""
        if self.codex:
            await if_possible(self.codex.database.tidy())
            await if_possible(self.codex.database.pack())

    def look_for_work(self) -> None:
        """The model has arrived, or another process may have written."""
        if self._is_running:
            self._embedding.within(0.05)
            self._recovering.within(QUIET_SECONDS)

    def learn_soon(self, space: str) -> None:
        """The person has said something, which is read if they accept facts automatically."""
        if self._is_running:
            self._spoken_in.add(space)
            self._learning.when_quiet(QUIET_SECONDS, LOOK_SECONDS)

    async def _forgot(self, committed: ChangeSet) -> None:
        for space, texts in forgotten_notes(committed).items():
            await if_possible(self.learning.note_forgotten(space, texts))

    async def _committed(self, committed: ChangeSet) -> None:
        if not self._is_running:
            return
        self._packing.when_quiet(QUIET_SECONDS, PACK_WITHIN_SECONDS)
        present = [change for change in committed.of(EntryChange) if change.is_present]
        if any(change.needs_vector for change in present):
            self._embedding.within(0.1)
        for space in {
            each.space for each in present if each.event == "added" and each.entry.session
        }:
            self.learn_soon(space)
        if expiries := [change.entry.expires for change in present if change.entry.expires]:
            self._sweep_by(min(expiries))

    async def _pack_what_filled(self, committed: ChangeSet) -> None:
        """Bulk writing waits for this, since the index still remembers those entries' words."""
        last = self._segment
        self._segment = self.codex.database.state.sequence >> SEGMENT_BITS if self.codex else 0
        added = sum(change.event == "added" for change in committed.of(EntryChange))
        if self.codex and self._segment == last + 1 and added >= BULK:
            await if_possible(self.codex.database.pack(last))

    async def _embed(self) -> None:
        if self._is_running:
            self._embedding.within(LOOK_SECONDS)
            async for _ in self.memory.vectors.make(
                BackgroundModel(self.memory.model, self.traffic)
            ):
                await asyncio.sleep(0)

    async def _learn(self) -> None:
        for space in list(self._spoken_in) if self._is_running else ():
            is_automatic = (await self.vault.get(f"learning/{space}") or {}).get("automatic")
            if is_automatic and await self.memory.replica.is_importing():
                self._learning.within(QUIET_SECONDS)  # the import may yet be rolled back
                return
            self._spoken_in.discard(space)
            if is_automatic:
                await self.learning.keep_up(space)

    async def _find_link(self) -> None:
        self._finding_link.within(LINK_LOOK_SECONDS)
        if await self.is_linked():
            self.syncing.start()
            self._finding_link.cancel()

    async def _recover(self) -> None:
        if self._is_running:
            self._recovering.within(LOOK_SECONDS)
            if not await self.memory.imports.recover() and self._is_running:
                self._recovering.within(1)

    async def _sweep(self) -> None:
        if self._is_running:
            self._sweeping.within(SWEEP_SECONDS)
            self._packing.within(QUIET_SECONDS)  # receipts expire too
            await if_possible(given.expire(self.vault, self.memory.clock()))
            await self.expire_turns()
            next_expiry = await self.memory.sweep()
            if next_expiry and next_expiry > self.memory.clock() and self._is_running:
                self._sweep_by(next_expiry)

    def _sweep_by(self, moment: int) -> None:
        self._sweeping.within(min(SWEEP_SECONDS, max(0, moment - self.memory.clock()) / 1000 + 1))


async def if_possible(work: Awaitable[object]) -> None:
    """The disk may be full or read-only. A request that has to write will say so."""
    with suppress(WampError):
        await work
