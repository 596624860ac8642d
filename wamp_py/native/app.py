"""The app in a native server: `wamp-py mcp` or the hub."""

import time
from collections.abc import Callable
from typing import Any, Self

from wamp_py.app.app import App
from wamp_py.app.chores import Chore
from wamp_py.native.backend.backend import Backend
from wamp_py.native.extras import needs_extra
from wamp_py.native.sync.pairings import check_pairings

with needs_extra("mcp", "Serving MCP"):
    from wamp_py.native.http import NativeHttp

REST_SECONDS = 30.0  # without a request, after which a server lets its models go


class NativeApp(App):
    """For `async with`, which runs its upkeep. `listeners` hear its events."""

    def __init__(self, backend: Backend) -> None:
        # It has no origin: its requests to a chat endpoint meet neither CORS nor a CSP.
        super().__init__(backend.store, http=NativeHttp(), origin="", emit=self._tell)
        self.backend = backend
        self.listeners: list[Callable[[str, Any], None]] = []
        self._resting = Chore(self._rest)

    async def __aenter__(self) -> Self:
        await check_pairings(self.store)
        await self.open()
        self._resting.within(REST_SECONDS)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._resting.stop()
        await self.close()

    async def erase(self, **options: Any) -> int:
        """The outside stores hold the text too."""
        labels = [await self.memory.following.label(copy.role) for copy in self.backend.copies]
        unsent = await super().erase(**options)
        for copy, label in zip(self.backend.copies, labels, strict=True):
            await copy.reclaim(label)
        for copy in self.backend.copies:
            await copy.sync()
        return unsent

    async def _rest(self) -> None:
        """It goes on looking, since upkeep loads the model too, for what another device wrote."""
        due = max(self.traffic.last_answered + REST_SECONDS, self.backend.keeps_models_until)
        wait = due - time.monotonic()
        self._resting.within(wait if wait > 0 else REST_SECONDS)
        if wait <= 0 and self.traffic.idle.is_set():
            self.backend.let_models_go()

    def _tell(self, event: str, data: Any) -> None:
        for listener in self.listeners:
            listener(event, data)
