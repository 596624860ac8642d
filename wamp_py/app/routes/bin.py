"""What agents forgot in the open space."""

import math
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card
from wamp_py.app.routes import Request, route
from wamp_py.memory.call import now_ms

MOST_SHOWN = 200
DAY_MS = 86_400_000


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    contents = await app.memory.bin.contents(request.call)
    entries = [
        card(each.entry)
        | {
            "forgotten": each.forgotten,
            "forgotten_by": each.forgotten_by,
            "days_left": max(0, math.ceil((each.kept_until - now_ms()) / DAY_MS)),
        }
        for each in contents[:MOST_SHOWN]
    ]
    return {"entries": entries, "total": len(contents)}


@route
async def restore(app: App, request: Request) -> dict[str, Any]:
    """The entries in `ids`, or all."""
    ids = request.params.get("ids")
    if ids is None:
        ids = [each.entry.id for each in await app.memory.bin.contents(request.call)]
    return {"count": len(await app.memory.bin.restore(request.call, ids))}


@route
async def empty(app: App, request: Request) -> dict[str, Any]:
    return {"count": await app.memory.bin.empty(request.call)}
