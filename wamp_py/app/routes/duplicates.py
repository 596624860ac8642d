"""Likely duplicates, which the person merges or declares to be different."""

from typing import Any

from wamp_py.app.cards import whole
from wamp_py.app.routes import Call, MemoryCore, Reply, route
from wamp_py.memory.values.succession import KEPT_APART

MOST_SHOWN = 30
MOST_KEPT_APART = 1000


@route
async def show(memory: MemoryCore, call: Call) -> Reply:
    waiting = (await memory.listing.overview(call, max_pinned=0)).lacking_vectors
    return {"pairs": await likely_pairs(memory, call), "waiting": waiting}


@route
async def merge(memory: MemoryCore, call: Call, *, keep: str, other: str) -> Reply:
    return {"undo": (await memory.duplicates.merge(call, keep, [other])).undo}


@route
async def unmerge(memory: MemoryCore, call: Call, *, undo: dict[str, Any]) -> Reply:
    return {"count": await memory.duplicates.unmerge(call, undo)}


@route
async def keep_apart(memory: MemoryCore, call: Call, *, ids: list[str]) -> Reply:
    await keep_pair_apart(memory, call, ids)
    return {"undo": ids}


@route
async def compare_again(memory: MemoryCore, call: Call, *, undo: list[str]) -> None:
    """Takes back `keep_apart`."""
    await memory.settings.update(
        call, KEPT_APART, lambda pairs: [each for each in pairs or [] if each != undo]
    )


async def likely_pairs(memory: MemoryCore, call: Call) -> list[dict[str, Any]]:
    """The closest few, without those that the person keeps apart."""
    apart = {frozenset(ids) for ids in await memory.settings.get(call, KEPT_APART) or []}
    found = await memory.duplicates.find(call, MOST_SHOWN + len(apart))
    return [
        {"entries": [whole(newer), whole(older)], "similarity": similarity}
        for older, newer, similarity in found
        if frozenset((older.id, newer.id)) not in apart
    ][:MOST_SHOWN]


async def keep_pair_apart(memory: MemoryCore, call: Call, pair: list[str]) -> None:
    await memory.settings.update(
        call, KEPT_APART, lambda pairs: [*(pairs or []), pair][-MOST_KEPT_APART:]
    )
