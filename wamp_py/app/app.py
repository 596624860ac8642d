"""One store's engine as the worker runs it: messages in, replies and events out."""

import asyncio
import json
import traceback
from collections.abc import Callable, Collection
from typing import Any

from wamp_py.app.activity import Activity
from wamp_py.app.background import BackgroundModel, Traffic
from wamp_py.app.chores import Chore
from wamp_py.app.counts import save_counts
from wamp_py.app.routes import Download, Request, find_route
from wamp_py.codex.store.port import Storage
from wamp_py.errors import InvalidInput, NotAvailable, StorageFull, WampError
from wamp_py.memory import schema
from wamp_py.memory.call import DEFAULT_SPACE, Call, now_ms
from wamp_py.memory.ledger import Access, Committed
from wamp_py.memory.memory import local_memory
from wamp_py.memory.upkeep import EMBEDDING, Upkeep
from wamp_py.memory.view import SPACES
from wamp_py.ports import Http, Model, Vault
from wamp_py.transfer.recovery import recover

MIRROR_PREFIX = "mirror:"
QUIET_SECONDS = 2.0
PACK_WITHIN_SECONDS = 30.0  # a long import or re-embedding is never quiet
SWEEP_SECONDS = 3600.0
COUNT_AFTER_SECONDS = 0.02  # `wampPy.status()` waits for it


class App:
    def __init__(
        self,
        *,
        storage: Storage,
        vault: Vault,
        model: Model,
        http: Http,
        origin: str,
        emit: Callable[[str, Any], None],
    ) -> None:
        self.memory, self.codex = local_memory(storage, model)
        self.vault = vault
        self.http = http
        self.origin = origin
        self.emit = emit
        self.activity = Activity(vault)
        self._opened = False
        self._opening = asyncio.Lock()
        self.traffic = Traffic()
        self._upkeep = Upkeep(self.memory.ledger, BackgroundModel(model, self.traffic))
        self._embedding = Chore(self._embed)
        self._packing = Chore(self.codex.database.pack)
        self._sweeping = Chore(self._sweep)
        self._recovering = Chore(self._recover)
        self._saving = Chore(self.activity.save)
        self._counting = Chore(self._count)
        self.memory.ledger.on_access.append(self.note_access)
        self.memory.ledger.before_commit.append(lambda plan: self._scrub_chats(plan.erased))
        self.memory.ledger.on_commit.append(self._committed)

    async def handle(
        self, message: str, *, origin: str, blob: Any = None
    ) -> tuple[str, list[bytes] | None]:
        """The reply as JSON, and the chunks of a file if there is one. It never raises."""
        try:
            with self.traffic.request():
                result = await self._answer(message, origin, blob)
            result, chunks = result if isinstance(result, Download) else (result, None)
            return json.dumps({"result": result}), chunks
        except WampError as error:
            failure = error
        except Exception as error:
            traceback.print_exc()
            failure = NotAvailable(f"The engine failed with {type(error).__name__}: {error}")
        return json.dumps({"error": failure.to_json()}), None

    def hear(self, event: str, data: Any) -> None:
        """An event from another engine on this store."""
        if event == "erased":
            self.codex.wire.scrub(data["ids"])
        elif event == "reset":
            self.codex.wire.clear()
            self.activity.clear()

    def model_arrived(self) -> None:
        self._embedding.within(0)

    async def publish(self, key: str, value: Any) -> None:
        """Set a value that pages can read at once, without starting the engine."""
        await self.vault.set(MIRROR_PREFIX + key, value)
        self.emit("mirror", {"key": key, "value": value})

    async def mirror(self) -> dict[str, Any]:
        published = await self.vault.items(MIRROR_PREFIX)
        return {key.removeprefix(MIRROR_PREFIX): value for key, value in published.items()}

    def note_access(self, call: Call, access: Access, *, refused: bool = False) -> None:
        if self.activity.note(call, access, refused=refused):
            self._saving.within(QUIET_SECONDS)

    def note_change(self, spaces: Collection[str], *, needs_vectors: bool = True) -> None:
        self._packing.when_quiet(QUIET_SECONDS, PACK_WITHIN_SECONDS)
        if spaces:
            self.emit("changed", {"spaces": sorted(spaces)})
            self._counting.when_quiet(COUNT_AFTER_SECONDS, QUIET_SECONDS)
        else:
            self._counting.within(QUIET_SECONDS)
        if spaces and needs_vectors:
            self._embedding.within(0.1)

    async def erase(self) -> None:
        await self.codex.database.wipe()
        self.hear("reset", {})
        await self._saving.stop()
        await self._counting.stop()
        for key in await self.vault.items(""):
            await self.vault.delete(key)
        await self.memory.ledger.open()
        self._opened = True
        self.emit("reset", {})

    async def close(self) -> None:
        """Let background work end, and plan no more."""
        self._opened = False
        for chore in (
            self._recovering,
            self._embedding,
            self._sweeping,
            self._packing,
            self._saving,
            self._counting,
        ):
            await chore.stop()

    async def _answer(self, message: str, origin: str, blob: Any) -> Any:
        try:
            asked = json.loads(message)
        except (ValueError, RecursionError):
            raise InvalidInput("The request is not JSON, or is nested too deeply.") from None
        params = asked.get("params") or {} if isinstance(asked, dict) else None
        if not isinstance(params, dict):
            raise InvalidInput("A request and its params must be objects.")
        method = asked.get("method")
        function = find_route(method, from_site=origin != self.origin)
        # Ids are the page's to choose, so one origin must not be able to use another's.
        own = "" if origin == self.origin else origin.replace("/", "")
        call = Call(
            space=asked.get("space") or DEFAULT_SPACE,
            request=f"{own}{asked['id']}" if asked.get("id") else None,
            tab=str(asked["tab"]) if asked.get("tab") else None,
            action=method,
        )
        if method != "store.erase":  # the way out of a store that cannot be opened
            await self._open()
        return await function(self, Request(params, call, origin, blob))

    async def _open(self) -> None:
        async with self._opening:
            if not self._opened:
                await self.memory.ledger.open()
                self._opened = True
                self._embedding.within(0.5)
                self._recovering.within(0)
                self._sweeping.within(QUIET_SECONDS)
                self._packing.when_quiet(QUIET_SECONDS, PACK_WITHIN_SECONDS)

    async def _scrub_chats(self, erased: set[str]) -> None:
        """Before the commit, in case of a crash; and after it, for what was read in between."""
        if erased:
            from wamp_py.scribe import saved

            try:
                await saved.scrub(self.vault, erased)
            except StorageFull:
                for key in await self.vault.items(saved.PREFIX):
                    await self.vault.delete(key)

    async def _committed(self, committed: Committed) -> None:
        call, actions, erased = committed
        spaces = {
            pk.removeprefix(schema.PARTITION_PREFIX)
            for _, pk, _ in actions
            if pk.startswith(schema.PARTITION_PREFIX)
        }
        needs_vectors = False
        for (table, pk, sk), action in actions.items():
            if (table, pk) == (schema.META, SPACES):
                spaces.add(sk)
                if "Delete" in action:
                    from wamp_py.scribe.saved import discard

                    await discard(self.vault, sk)
            elif table == schema.ENTRIES and "Put" in action:
                item = action["Put"]["Item"]
                needs_vectors |= schema.VECTOR_ATTRIBUTE not in item
                if expires := item.get("expires", {}).get("N"):
                    self._sweep_by(int(float(expires)))
        if erased:
            self.codex.wire.scrub(erased)
            await self._scrub_chats(erased)
            self.emit("erased", {"ids": sorted(erased)})
        visibly_changed = () if call.action == EMBEDDING else spaces or [call.space]
        self.note_change(visibly_changed, needs_vectors=needs_vectors)

    async def _count(self) -> None:
        try:
            await save_counts(self.memory.spaces, self.vault, self.codex.database.state.sequence)
        finally:
            self.emit("counted", {})

    async def _embed(self) -> None:
        while self._opened and await self._upkeep.embed_some():
            await asyncio.sleep(0)

    async def _recover(self) -> None:
        settled = await recover(self.memory)
        if self._opened:
            self._recovering.within(SWEEP_SECONDS if settled else 1)

    async def _sweep(self) -> None:
        self._sweeping.within(SWEEP_SECONDS)
        if next_expiry := await self.memory.upkeep.sweep():
            self._sweep_by(next_expiry)

    def _sweep_by(self, moment: int) -> None:
        self._sweeping.within(min(SWEEP_SECONDS, max(0, moment - now_ms()) / 1000 + 1))
