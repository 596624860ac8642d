"""One entry over time: its revisions, what it superseded, and what it is related to."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card, required, whole
from wamp_py.app.routes import Request, route
from wamp_py.errors import NotFound


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    memory, call, entry_id = app.memory, request.call, required(request, "id", str)
    try:
        entry = await memory.listing.get(call, entry_id)
        revisions = await memory.history.of(call, entry_id)
        superseded = await memory.history.replaced_by(call, entry_id)
    except NotFound:
        return {"entry": None}
    ends, relations = await memory.relations.graph(call, around=entry_id)
    cards = {end.id: card(end) for end in ends}
    return {
        "entry": whole(entry),
        "history": [
            whole(each.entry) | {"revision": each.id, "merged": bool(each.merged_from)}
            for each in revisions
        ],
        "supersedes": [card(older) for older in superseded],
        "relations": [
            {
                "id": each.id,
                "type": each.type,
                "properties": each.properties,
                "direction": "out" if each.source == entry_id else "in",
                "other": cards[each.target if each.source == entry_id else each.source],
            }
            for each in relations
        ],
    }


@route
async def restore(app: App, request: Request) -> dict[str, Any]:
    entry_id, revision = required(request, "id", str), required(request, "revision", str)
    await app.memory.history.restore(request.call, entry_id, revision)
    return {}


@route
async def reinstate(app: App, request: Request) -> dict[str, Any]:
    await app.memory.history.reinstate(request.call, required(request, "id", str))
    return {}
