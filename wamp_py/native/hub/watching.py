"""Tells the hub of what other processes write. SQLite sends no word of that, so it looks."""

import asyncio

from wamp_py.app.open_store import if_possible
from wamp_py.native.app import NativeApp
from wamp_py.native.vault import SqliteVault

LOOK_SECONDS = 0.25


def wiped_at(app: NativeApp) -> int | None:
    return app.store.codex.database.wiped_at if app.store.codex else None


async def watch(app: NativeApp) -> None:
    """Until cancelled. On DynamoDB each look would be billed, so there it does nothing."""
    if not isinstance(app.vault, SqliteVault):
        return
    file = app.vault.file
    seen = file.others_commits

    async def look() -> None:
        nonlocal seen
        wiped_before = wiped_at(app)
        await file.read(1, 0)
        if seen == file.others_commits:
            return
        seen = file.others_commits
        await app.codex.database.run(lambda: asyncio.sleep(0))  # which catches up
        app.codex.wire.clear()  # it may hold a text that has now been erased
        app.emit("reset" if wiped_at(app) != wiped_before else "elsewhere", {})
        await app.backend.repair()

    while True:
        await asyncio.sleep(LOOK_SECONDS)
        await if_possible(look())
