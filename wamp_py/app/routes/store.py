"""The store as a whole."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.routes import Request, route


@route
async def ready(app: App, request: Request) -> dict[str, Any]:
    return {"mirror": await app.mirror()}


@route
async def discard_damaged(app: App, request: Request) -> dict[str, Any]:
    await app.codex.database.discard_damaged()
    if await app.store.is_linked():  # the target may still have what they held
        async with app.store.syncing.interrupted() as links:
            await links.read_all_again()
    return {}


@route
async def erase(app: App, request: Request) -> dict[str, Any]:
    """With `everywhere`, a synced store tells the other devices now, or as soon as it can.

    Otherwise it first sends what it can. The rest stays behind encrypted, unless the person has
    said how many changes it `may_lose`. If there are more than that, nothing is erased.
    """
    params, is_linked = request.params, await app.store.is_linked()
    everywhere = params.get("everywhere") is True and is_linked
    may_lose = required(request, "may_lose", int) if "may_lose" in params else None
    if is_linked and not everywhere and may_lose is not None:
        unsent = await app.store.syncing.send_all()
        if unsent > may_lose:
            return {"is_refused": True, "unsent": unsent}
    unsent = await app.erase(
        keep_switch=params.get("keep_switch") is True,
        everywhere=everywhere,
        keeps_unsent=may_lose is None,
    )
    if everywhere:
        app.store.start_sync()
    return {"unsent": unsent}
