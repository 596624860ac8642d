"""Stored conversations, kept apart from the codex's other entries."""

from wamp_py.app.routes import Call, MemoryCore, Reply, route
from wamp_py.learning.sources import is_persons, role_of, words_of
from wamp_py.memory.values.entry import Entry

SHOWN = 50
TITLE_CHARACTERS = 80
TURN_CHARACTERS = 4000


@route
async def show(memory: MemoryCore, call: Call, *, limit: int = 0) -> Reply:
    """The latest conversations, each named by the id of its first turn."""
    conversations = await memory.listing.conversations(call)
    shown = conversations[: max(SHOWN, limit)]
    turns = {each[0]: len(each) for each in shown}
    firsts = await memory.listing.get_many(call, list(turns))
    return {
        "conversations": [_about(first) | {"turns": turns[first.id]} for first in firsts],
        "total": len(conversations),
    }


@route
async def read(memory: MemoryCore, call: Call, *, id: str, limit: int = 0) -> Reply:
    """The conversation that has the turn `id`, in order and at least as far as that turn."""
    conversations = await memory.listing.conversations(call)
    ids = next((each for each in conversations if id in each), [])
    if not ids:
        return {}
    limit = max(ids.index(id) + SHOWN, limit)
    turns = await memory.listing.get_many(call, ids[:limit])
    return _about(turns[0]) | {"ids": ids, "turns": [_turn(turn) for turn in turns]}


def _about(first: Entry) -> Reply:
    title = (first.metadata or {}).get("conversation") or words_of(first)
    return {
        "id": first.id,
        "title": str(title)[:TITLE_CHARACTERS],
        "source": first.source,
        "created": first.created,
    }


def _turn(turn: Entry) -> Reply:
    words = words_of(turn)
    text = words[:TURN_CHARACTERS] + "…" * (len(words) > TURN_CHARACTERS)
    return {
        "id": turn.id,
        "role": "user" if is_persons(turn) else role_of(turn),
        "text": text,
        "created": turn.created,
    }
