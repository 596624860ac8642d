"""Relations, as a picture and as something the person can change."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card, required
from wamp_py.app.routes import Request, route
from wamp_py.errors import NotFound
from wamp_py.memory.call import Call
from wamp_py.memory.verbs.relations import Graph

# More than this cannot be read as a picture; the rest is reached by moving the centre.
MOST_RELATIONS = 80
STEPS = 2


@route
async def draw(app: App, request: Request) -> dict[str, Any]:
    """The relations within two steps of `centre`, or else the space's."""
    call, centre = request.call, request.params.get("centre")
    entries, relations = await _around(app, call, centre) if centre else Graph([], [])
    if not relations:
        entries, relations = await app.memory.relations.graph(call, limit=MOST_RELATIONS + 1)
    edges = relations[:MOST_RELATIONS]
    ends = {end for edge in edges for end in (edge.source.id, edge.target.id)}
    return {
        "nodes": [card(entry) for entry in entries if entry.id in ends],
        "edges": [
            {"id": edge.id, "source": edge.source.id, "target": edge.target.id, "type": edge.type}
            for edge in edges
        ],
        "more": len(relations) > len(edges),
    }


@route
async def relate(app: App, request: Request) -> dict[str, Any]:
    source, target, kind = (required(request, name, str) for name in ("source", "target", "type"))
    return {"id": await app.memory.relations.add(request.call, source, target, kind)}


@route
async def unrelate(app: App, request: Request) -> dict[str, Any]:
    return {"undo": await app.memory.relations.delete(request.call, required(request, "id", str))}


@route
async def restore(app: App, request: Request) -> dict[str, Any]:
    """Takes back `unrelate`."""
    await app.memory.forget.undo(request.call, [required(request, "undo", dict)])
    return {}


async def _around(app: App, call: Call, centre: str) -> Graph:
    """Nearest first. Nothing, if the centre has been forgotten."""
    try:
        near = await app.memory.relations.follow(
            call, centre, direction="both", depth=STEPS, limit=MOST_RELATIONS + 1
        )
    except NotFound:
        return Graph([], [])
    ids = [centre, *(each.entry.id for each in near)]
    return await app.memory.relations.graph(call, MOST_RELATIONS + 1, among=ids)
