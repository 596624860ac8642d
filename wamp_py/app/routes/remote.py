"""MemCode recall: its settings, and signing in."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.routes import Request, route


@route
async def status(app: App, request: Request) -> dict[str, Any]:
    return await app.remote.status()


@route
async def begin(app: App, request: Request) -> dict[str, Any]:
    return {"url": await app.remote.begin(str(request.params.get("redirect_uri")))}


@route
async def finish(app: App, request: Request) -> dict[str, Any]:
    await app.remote.finish(str(request.params.get("callback")))
    return {}


@route
async def enable(app: App, request: Request) -> dict[str, Any]:
    await app.remote.enable(request.params.get("approved_host"))
    return {}


@route
async def disable(app: App, request: Request) -> dict[str, Any]:
    await app.remote.disable()
    return {}


@route
async def disconnect(app: App, request: Request) -> dict[str, Any]:
    return {"revoked": await app.remote.disconnect()}
