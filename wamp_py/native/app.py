"""The app in a native server: `wamp-py mcp` or the hub."""

from collections.abc import Callable
from typing import Any, Self

from wamp_py.app.app import App
from wamp_py.native.backend.backend import Backend
from wamp_py.native.extras import needs_extra
from wamp_py.native.hub.pairings import check_pairings

with needs_extra("mcp", "Serving MCP"):
    from wamp_py.native.http import NativeHttp


class NativeApp(App):
    """For `async with`, which runs its upkeep. `listeners` hear its events."""

    def __init__(self, backend: Backend) -> None:
        # It has no origin: its requests to a chat endpoint meet neither CORS nor a CSP.
        super().__init__(backend.store, http=NativeHttp(), origin="", emit=self._tell)
        self.backend = backend
        self.listeners: list[Callable[[str, Any], None]] = []

    async def __aenter__(self) -> Self:
        await check_pairings(self.store)
        await self.open()
        return self

    async def __aexit__(self, *exception: object) -> None:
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

    def _tell(self, event: str, data: Any) -> None:
        for listener in self.listeners:
            listener(event, data)
