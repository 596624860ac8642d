"""One store as the worker and the hub run it, with the events that its pages hear."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wamp_py.app.chores import Chore
from wamp_py.app.open_store import PARCEL_PREFIX, QUIET_SECONDS, SYNC_PREFIX, OpenStore
from wamp_py.codex.engine import Codex
from wamp_py.errors import NotAvailable, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.changes import ChangeSet, ImportChange, SettingChange
from wamp_py.memory.values.turns import KEEP_TURNS, TURN_DAYS
from wamp_py.ports import Http

if TYPE_CHECKING:
    from wamp_py.remote.connection import Connection

MIRROR_PREFIX = "mirror:"
SWITCHES = ("agents", KEEP_TURNS, TURN_DAYS)  # the settings in Privacy
COUNT_AFTER_SECONDS = 0.02  # `wampPy.status()` waits for it
REVOKE_SECONDS = 3.0  # how long erasing waits for MemCode to revoke its tokens


class App:
    def __init__(
        self,
        store: OpenStore,
        *,
        http: Http,
        origin: str,
        emit: Callable[[str, Any], None],
    ) -> None:
        self.store = store
        self.memory = store.memory
        self.traffic = store.traffic
        self.vault = store.vault
        self.http = http
        self.origin = origin
        self.emit = emit
        self.activity = store.activity
        self.note_access = store.activity.note
        self._opened = False
        self._opening = asyncio.Lock()
        self._revoking: asyncio.Task[bool] | None = None
        self._counting = Chore(self._count)
        self.memory.on_commit.append(self._committed)
        store.on_sync.append(lambda: self.emit("sync", {}))

    @property
    def codex(self) -> Codex:
        if not self.store.codex:
            raise NotAvailable("This needs the engine, and this memory is on DynamoDB itself.")
        return self.store.codex

    @cached_property
    def remote(self) -> "Connection":
        from wamp_py.remote.connection import Connection  # kept out of the start-up time

        async def announce(status: dict[str, Any]) -> None:
            await self.publish("remote", status["enabled"])
            self.emit("remote", status)

        return Connection(self.vault, self.http, announce)

    def hear(self, event: str, data: Any) -> None:
        """An event from another engine on this store."""
        if event == "erased" and self.store.codex:
            self.codex.wire.scrub(data["ids"])
        elif event == "reset":
            self.codex.wire.clear()
            self.activity.clear()

    async def publish(self, key: str, value: Any) -> None:
        """Set a value that pages can read at once, without starting the engine."""
        await self.vault.set(MIRROR_PREFIX + key, value)
        self.emit("mirror", {"key": key, "value": value})

    async def mirror(self) -> dict[str, Any]:
        published = await self.vault.items(MIRROR_PREFIX)
        return {key.removeprefix(MIRROR_PREFIX): value for key, value in published.items()}

    async def erase(
        self, *, keep_switch: bool = False, everywhere: bool = False, keeps_unsent: bool = True
    ) -> int:
        """Erase everything. No call that began before this writes after it.

        With `everywhere`, the store's links stay until they have told the other devices. Otherwise
        it returns how many changes sync could not send, which `keeps_unsent` leaves behind, sealed.
        """
        leaving: AbstractAsyncContextManager[int] = nullcontext(0)
        if await self.store.is_linked():
            leaving = self.store.syncing.erasing(everywhere=everywhere, keeps_unsent=keeps_unsent)
        async with leaving as unsent:
            await self._wipe(SYNC_PREFIX if everywhere else PARCEL_PREFIX, keep_switch=keep_switch)
        return unsent

    async def _wipe(self, spared: str, *, keep_switch: bool) -> None:
        """`spared` is the prefix of the vault's keys that stay."""
        async with self._opening:  # which keeps new calls out until the switch is set again
            switches = {}
            with suppress(WampError):  # this is also the way out of a store that cannot be read
                for name in SWITCHES if keep_switch else ():
                    switches[name] = await self.memory.settings.get(Call(), name)
            await self.codex.database.wipe()
            self.hear("reset", {})
            await self.store.open()
            for name, value in switches.items():
                if value is not None:
                    await self.memory.settings.set(Call(), name, value)
            await self._revoke_remote()
            await self.activity.saving.stop()
            await self._counting.stop()
            for key in await self.vault.items(""):
                if not key.startswith(spared):
                    await self.vault.delete(key)
            await asyncio.sleep(0.002)  # calls are told apart by the millisecond they began in
        self.emit("reset", {})
        await self.publish_refusal()

    async def publish_refusal(self) -> None:
        """Tell pages whether `observe` is refused, so that they keep nothing waiting for it."""
        agents, keep = [await self.memory.settings.get(Call(), name) for name in SWITCHES[:2]]
        refuses = agents in ("read", "none") or keep is False
        if refuses != bool(await self.vault.get(f"{MIRROR_PREFIX}refuses_turns")):
            await self.publish("refuses_turns", refuses)

    async def close(self) -> None:
        """Let background work end, and plan no more."""
        self._opened = False
        await self.store.stop_upkeep()
        await self._counting.stop()

    async def open(self) -> None:
        async with self._opening:
            if not self._opened:
                await self.store.open()
                self._opened = True
                self.store.start_upkeep()
                self.store.start_sync()

    async def _revoke_remote(self) -> None:
        self._revoking = asyncio.create_task(self.remote.disconnect())
        await asyncio.wait([self._revoking], timeout=REVOKE_SECONDS)

    async def _committed(self, changes: ChangeSet) -> None:
        if ids := [*changes.erased, *(each.batch for each in changes.of(ImportChange))]:
            self.hear("erased", {"ids": ids})
            self.emit("erased", {"ids": sorted(ids)})
        if any(changes.of(ImportChange)):
            self.emit("imports", {})
        if changes.spaces or any(changes.of(SettingChange)):
            self.emit("changed", {"spaces": sorted(changes.spaces or [changes.call.space])})
            # A large commit is often one step of an import or a join, which counting would slow.
            pause = COUNT_AFTER_SECONDS + len(changes.changes) / 1000
            self._counting.when_quiet(pause, QUIET_SECONDS)
        else:
            self._counting.within(QUIET_SECONDS)

    async def _count(self) -> None:
        """For web/shim/status.js, which trusts the counts for as long as the sequence stands."""
        try:
            sequence = self.codex.database.state.sequence
            totals = {space.id: space.total for space in await self.memory.spaces.all(Call())}
            await self.vault.set("counts", {"sequence": sequence, "spaces": totals})
        finally:
            self.emit("counted", {})
