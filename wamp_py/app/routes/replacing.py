"""The person says that one entry replaces another."""

from wamp_py.app.cards import card
from wamp_py.app.routes import Call, MemoryCore, Reply, route

CANDIDATES = 5
AS_A_QUERY = 300  # characters of an entry


@route
async def candidates(memory: MemoryCore, call: Call, *, id: str, query: str = "") -> Reply:
    """The other current entries that are most like this one, or that match `query`."""
    entry = await memory.listing.get(call, id)
    query = query.strip() or entry.text.strip()[:AS_A_QUERY]
    found = await memory.recall(call, query, CANDIDATES + 1)
    others = [card(hit.entry, hit.focus) for hit in found.hits if hit.entry.id != entry.id]
    return {"entries": others[:CANDIDATES]}


@route
async def replace(memory: MemoryCore, call: Call, *, old: str, new: str) -> Reply:
    await memory.entries.supersede(call, old, new)
    return {"undo": old}


@route
async def undo(memory: MemoryCore, call: Call, *, undo: str) -> None:
    await memory.history.reinstate(call, undo)
