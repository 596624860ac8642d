"""The store as a whole."""

from wamp_py.app.routes import App, Reply, route


@route
async def ready(app: App) -> Reply:
    return {"mirror": await app.mirror()}


@route
async def discard_damaged(app: App) -> None:
    await app.codex.database.discard_damaged()
    if await app.store.is_linked():  # the target may still have what they held
        async with app.store.syncing.interrupted() as links:
            await links.read_all_again()


@route
async def erase(
    app: App, *, everywhere: bool = False, keep_switch: bool = False, may_lose: int | None = None
) -> Reply:
    """With `everywhere`, a synced store tells the other devices now, or as soon as it can.

    Otherwise it first sends what it can. The rest stays behind encrypted, unless the person has
    said how many changes it `may_lose`. If there are more than that, nothing is erased.
    """
    is_linked = await app.store.is_linked()
    everywhere = everywhere and is_linked
    if is_linked and not everywhere and may_lose is not None:
        unsent = await app.store.syncing.send_all()
        if unsent > may_lose:
            return {"is_refused": True, "unsent": unsent}
    unsent = await app.erase(
        keep_switch=keep_switch, everywhere=everywhere, keeps_unsent=may_lose is None
    )
    if everywhere:
        app.store.start_sync()
    return {"unsent": unsent}
