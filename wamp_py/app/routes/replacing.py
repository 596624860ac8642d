"""The person says that one entry replaces another."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card, required
from wamp_py.app.routes import Request, route

CANDIDATES = 5
AS_A_QUERY = 300  # characters of an entry


@route
async def candidates(app: App, request: Request) -> dict[str, Any]:
    """The other current entries that are most like this one, or that match `query`."""
    entry = await app.memory.listing.get(request.call, required(request, "id", str))
    query = str(request.params.get("query") or "").strip() or entry.text.strip()[:AS_A_QUERY]
    found = await app.memory.recall(request.call, query, CANDIDATES + 1)
    others = [card(hit.entry, hit.focus) for hit in found.hits if hit.entry.id != entry.id]
    return {"entries": others[:CANDIDATES]}


@route
async def replace(app: App, request: Request) -> dict[str, Any]:
    old, new = required(request, "old", str), required(request, "new", str)
    await app.memory.entries.supersede(request.call, old, new)
    return {"undo": old}


@route
async def undo(app: App, request: Request) -> dict[str, Any]:
    await app.memory.history.reinstate(request.call, required(request, "undo", str))
    return {}
