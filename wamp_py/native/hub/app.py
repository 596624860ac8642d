"""The app as the hub runs it: with its pairings."""

from pathlib import Path
from typing import Any, Self

from wamp_py.app.open_store import if_possible
from wamp_py.native.app import NativeApp
from wamp_py.native.backend.backend import Backend
from wamp_py.native.sync.pairings import Pairings


class HubApp(NativeApp):
    def __init__(self, backend: Backend, home: Path) -> None:
        super().__init__(backend)
        self.pairings = Pairings(self.store, home)

    async def __aenter__(self) -> Self:
        await if_possible(self.pairings.revoke_unlinked())
        return await super().__aenter__()

    async def erase(self, **options: Any) -> int:
        """A pairing's folder holds the text too, so it is emptied or else removed."""
        unsent = await super().erase(**options)
        await self.pairings.revoke_unlinked()
        for name in await self.pairings.links():
            await self.store.syncing.round(name)
        return unsent
