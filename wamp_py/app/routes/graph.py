"""Relations, as a picture and as something the person can change."""

from typing import Any

from wamp_py.app.cards import card
from wamp_py.app.routes import Call, MemoryCore, Reply, route
from wamp_py.errors import NotFound
from wamp_py.memory.verbs.relations import Graph

# More than this cannot be read as a picture; the rest is reached by moving the centre.
MOST_RELATIONS = 80
STEPS = 2


@route
async def draw(memory: MemoryCore, call: Call, *, centre: str = "") -> Reply:
    """The relations within two steps of `centre`, or else the space's."""
    entries, relations = await _around(memory, call, centre) if centre else Graph([], [])
    if not relations:
        entries, relations = await memory.relations.graph(call, limit=MOST_RELATIONS + 1)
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
async def relate(memory: MemoryCore, call: Call, *, source: str, target: str, type: str) -> Reply:
    return {"id": await memory.relations.add(call, source, target, type)}


@route
async def unrelate(memory: MemoryCore, call: Call, *, id: str) -> Reply:
    return {"undo": await memory.relations.delete(call, id)}


@route
async def restore(memory: MemoryCore, call: Call, *, undo: dict[str, Any]) -> None:
    """Takes back `unrelate`."""
    await memory.forget.undo(call, [undo])


async def _around(memory: MemoryCore, call: Call, centre: str) -> Graph:
    """Nearest first. Nothing, if the centre has been forgotten."""
    try:
        near = await memory.relations.follow(
            call, centre, direction="both", depth=STEPS, limit=MOST_RELATIONS + 1
        )
    except NotFound:
        return Graph([], [])
    ids = [centre, *(each.entry.id for each in near)]
    return await memory.relations.graph(call, MOST_RELATIONS + 1, among=ids)
