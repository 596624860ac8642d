"""What agents forgot in the open space."""

import math

from wamp_py.app.cards import card
from wamp_py.app.consequences import consequences
from wamp_py.app.routes import Call, MemoryCore, Reply, route
from wamp_py.errors import Conflict
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.verbs.bin import Binned, BinnedRelation

MOST_SHOWN = 200


@route
async def show(memory: MemoryCore, call: Call) -> Reply:
    contents = await memory.bin.contents(call)
    linked = await memory.bin.relations(call)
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
async def restore(memory: MemoryCore, call: Call, *, ids: list[str] | None = None) -> Reply:
    """The entries and relations in `ids`, or all."""
    if ids is None:
        ids = await _all_ids(memory, call)
    binned = await memory.bin.contents(call)
    async with consequences(memory, [e.entry for e in binned if e.entry.id in ids]) as told:
        restored = await memory.bin.restore(call, ids)
    return {"count": len(restored), **told}


@route
async def erase(memory: MemoryCore, call: Call, *, ids: list[str]) -> Reply:
    return {"count": await memory.bin.empty(call, ids)}


@route
async def empty(memory: MemoryCore, call: Call, *, total: int | None = None) -> Reply:
    """With the `total` that the person agreed to, it spares what they have not seen."""
    ids = await _all_ids(memory, call)
    if total is not None and len(ids) > total:
        raise Conflict("More has come into the bin, so nothing was erased. Look at it first.")
    return {"count": await memory.bin.empty(call, ids)}


async def _all_ids(memory: MemoryCore, call: Call) -> list[str]:
    entries, linked = await memory.bin.contents(call), await memory.bin.relations(call)
    return [*(each.entry.id for each in entries), *(each.relation.id for each in linked)]


def _waiting(binned: Binned | BinnedRelation) -> Reply:
    return {
        "forgotten": binned.forgotten,
        "forgotten_by": binned.forgotten_by,
        "days_left": max(0, math.ceil(binned.time_left / DAY_MS)),
    }
