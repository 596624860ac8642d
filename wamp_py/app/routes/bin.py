"""What agents forgot in the open space."""

import math
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card, required
from wamp_py.app.consequences import consequences
from wamp_py.app.routes import Request, route
from wamp_py.errors import Conflict
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.verbs.bin import Binned, BinnedRelation

MOST_SHOWN = 200


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    contents = await app.memory.bin.contents(request.call)
    linked = await app.memory.bin.relations(request.call)
    return {
        "entries": [card(each.entry) | _waiting(each) for each in contents[:MOST_SHOWN]],
        "relations": [
            {"id": each.relation.id, "type": each.relation.type}
            | {"source": card(each.source), "target": card(each.target)}
            | _waiting(each)
            for each in linked[:MOST_SHOWN]
        ],
        "total": len(contents) + len(linked),
    }


@route
async def restore(app: App, request: Request) -> dict[str, Any]:
    """The entries and relations in `ids`, or all."""
    ids = request.params.get("ids")
    if ids is None:
        ids = await _all_ids(app, request.call)
    binned = await app.memory.bin.contents(request.call)
    async with consequences(app.memory, [e.entry for e in binned if e.entry.id in ids]) as told:
        restored = await app.memory.bin.restore(request.call, ids)
    return {"count": len(restored), **told}


@route
async def erase(app: App, request: Request) -> dict[str, Any]:
    return {"count": await app.memory.bin.empty(request.call, required(request, "ids", list))}


@route
async def empty(app: App, request: Request) -> dict[str, Any]:
    """With the `total` that the person agreed to, it spares what they have not seen."""
    ids = await _all_ids(app, request.call)
    if "total" in request.params and len(ids) > required(request, "total", int):
        raise Conflict("More has come into the bin, so nothing was erased. Look at it first.")
    return {"count": await app.memory.bin.empty(request.call, ids)}


async def _all_ids(app: App, call: Call) -> list[str]:
    entries, linked = await app.memory.bin.contents(call), await app.memory.bin.relations(call)
    return [*(each.entry.id for each in entries), *(each.relation.id for each in linked)]


def _waiting(binned: Binned | BinnedRelation) -> dict[str, Any]:
    return {
        "forgotten": binned.forgotten,
        "forgotten_by": binned.forgotten_by,
        "days_left": max(0, math.ceil(binned.time_left / DAY_MS)),
    }
