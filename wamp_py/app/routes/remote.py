"""MemCode recall: its settings, and the search behind `recall_memcode`."""

from functools import cache
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.remote.connection import Connection


@cache
def connection_of(app: App) -> Connection:
    async def announce(status: dict[str, Any]) -> None:
        await app.publish("remote", status["enabled"])
        app.emit("remote", status)

    return Connection(app.vault, app.http, announce)


async def search(app: App, query: str) -> list[dict[str, Any]]:
    return await connection_of(app).search(query)


@route
async def status(app: App, request: Request) -> dict[str, Any]:
    return await connection_of(app).status()


@route
async def begin(app: App, request: Request) -> dict[str, Any]:
    return {"url": await connection_of(app).begin(str(request.params.get("redirect_uri")))}


@route
async def finish(app: App, request: Request) -> dict[str, Any]:
    await connection_of(app).finish(str(request.params.get("callback")))
    return {}


@route
async def enable(app: App, request: Request) -> dict[str, Any]:
    await connection_of(app).enable(request.params.get("approved_host"))
    return {}


@route
async def disable(app: App, request: Request) -> dict[str, Any]:
    await connection_of(app).disable()
    return {}


@route
async def disconnect(app: App, request: Request) -> dict[str, Any]:
    return {"revoked": await connection_of(app).disconnect()}
