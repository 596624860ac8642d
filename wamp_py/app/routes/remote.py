"""MemCode recall: its settings, and signing in."""

from typing import Any

from wamp_py.app.routes import App, Reply, route


@route
async def status(app: App) -> Reply:
    return await app.remote.status()


@route
async def begin(app: App, *, redirect_uri: str) -> Reply:
    return {"url": await app.remote.begin(redirect_uri)}


@route
async def finish(app: App, *, callback: str) -> None:
    await app.remote.finish(callback)


@route
async def enable(app: App, *, approved_host: Any) -> None:
    await app.remote.enable(approved_host)


@route
async def disable(app: App) -> None:
    await app.remote.disable()


@route
async def disconnect(app: App) -> Reply:
    return {"revoked": await app.remote.disconnect()}
