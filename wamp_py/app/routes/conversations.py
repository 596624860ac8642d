"""Stored conversations, kept apart from the codex's other entries."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.routes import Request, route
from wamp_py.learning.sources import is_persons, role_of, words_of
from wamp_py.memory.values.entry import Entry

SHOWN = 50
TITLE_CHARACTERS = 80
TURN_CHARACTERS = 4000


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    """The latest conversations, each named by the id of its first turn."""
    listing = app.memory.listing
    conversations = await listing.conversations(request.call)
    shown = conversations[: max(SHOWN, request.params.get("limit") or 0)]
    turns = {each[0]: len(each) for each in shown}
    firsts = await listing.get_many(request.call, list(turns))
    return {
        "conversations": [_about(first) | {"turns": turns[first.id]} for first in firsts],
        "total": len(conversations),
    }


@route
async def read(app: App, request: Request) -> dict[str, Any] | None:
    """The conversation that has the turn `id`, in order and at least as far as that turn."""
    listing, turn_id = app.memory.listing, required(request, "id", str)
    ids = next((each for each in await listing.conversations(request.call) if turn_id in each), [])
    if not ids:
        return None
    limit = max(ids.index(turn_id) + SHOWN, request.params.get("limit") or 0)
    turns = await listing.get_many(request.call, ids[:limit])
    return _about(turns[0]) | {"ids": ids, "turns": [_turn(turn) for turn in turns]}


def _about(first: Entry) -> dict[str, Any]:
    title = (first.metadata or {}).get("conversation") or words_of(first)
    return {
        "id": first.id,
        "title": str(title)[:TITLE_CHARACTERS],
        "source": first.source,
        "created": first.created,
    }


def _turn(turn: Entry) -> dict[str, Any]:
    words = words_of(turn)
    text = words[:TURN_CHARACTERS] + "…" * (len(words) > TURN_CHARACTERS)
    return {
        "id": turn.id,
        "role": "user" if is_persons(turn) else role_of(turn),
        "text": text,
        "created": turn.created,
    }
