"""Likely duplicates, which the person merges or declares to be different."""

from collections.abc import Callable
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import required, whole
from wamp_py.app.routes import Request, route
from wamp_py.memory.call import Call
from wamp_py.memory.values.succession import KEPT_APART

MOST_SHOWN = 30
MOST_KEPT_APART = 1000

Pairs = list[list[str]]


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    waiting = (await app.memory.listing.overview(request.call, max_pinned=0)).lacking_vectors
    return {"pairs": await likely_pairs(app, request.call), "waiting": waiting}


@route
async def merge(app: App, request: Request) -> dict[str, Any]:
    keep, other = required(request, "keep", str), required(request, "other", str)
    return {"undo": (await app.memory.duplicates.merge(request.call, keep, [other])).undo}


@route
async def unmerge(app: App, request: Request) -> dict[str, Any]:
    undo = required(request, "undo", dict)
    return {"count": await app.memory.duplicates.unmerge(request.call, undo)}


@route
async def keep_apart(app: App, request: Request) -> dict[str, Any]:
    pair = required(request, "ids", list)
    await keep_pair_apart(app, request.call, pair)
    return {"undo": pair}


@route
async def compare_again(app: App, request: Request) -> dict[str, Any]:
    """Takes back `keep_apart`."""
    pair = required(request, "undo", list)
    await _change_kept_apart(
        app, request.call, lambda pairs: [each for each in pairs if each != pair]
    )
    return {}


async def likely_pairs(app: App, call: Call) -> list[dict[str, Any]]:
    """The closest few, without those that the person keeps apart."""
    apart = {frozenset(ids) for ids in await app.memory.settings.get(call, KEPT_APART) or []}
    found = await app.memory.duplicates.find(call, MOST_SHOWN + len(apart))
    return [
        {"entries": [whole(newer), whole(older)], "similarity": similarity}
        for older, newer, similarity in found
        if frozenset((older.id, newer.id)) not in apart
    ][:MOST_SHOWN]


async def keep_pair_apart(app: App, call: Call, pair: list[str]) -> None:
    await _change_kept_apart(app, call, lambda pairs: [*pairs, pair][-MOST_KEPT_APART:])


async def _change_kept_apart(app: App, call: Call, change: Callable[[Pairs], Pairs]) -> None:
    await app.memory.settings.update(call, KEPT_APART, lambda pairs: change(pairs or []))
