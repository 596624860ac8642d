"""One entry over time: its revisions, what it superseded, and what it is related to."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card, required, typed_tags, whole
from wamp_py.app.routes import Request, route
from wamp_py.errors import NotFound
from wamp_py.loop import standing
from wamp_py.memory.values.entry import Entry
from wamp_py.tools.view import is_read_in_full, masked

PAGE = 50


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    """Its history comes a page at a time: pass the `cursor` of one page to get the next."""
    memory, call, entry_id = app.memory, request.call, required(request, "id", str)
    try:
        entry = await memory.listing.get(call, entry_id)
        revisions = await memory.history.of(call, entry_id, PAGE + 1, request.params.get("cursor"))
        superseded = await memory.history.replaced_by(call, entry_id)
        successor = await memory.history.successor(call, entry_id)
        related = await memory.relations.of(call, entry_id)
    except NotFound:
        return {"entry": None}
    names = await memory.spaces.names(call)
    holds_secret = masked(entry) is not entry

    def card_anywhere(other: Entry) -> dict[str, Any]:
        elsewhere = {"space": other.space, "space_name": names.get(other.space, other.space)}
        return card(other) | (elsewhere if other.space != call.space else {})

    return {
        "entry": _version(entry),
        "in_full": await is_read_in_full(memory, call, entry) if holds_secret else None,
        "wish": await standing.stands(app.vault, entry) if standing.could_stand(entry) else None,
        "history": [
            _version(each.entry)
            | {"revision": each.id, "merged": bool(each.merged_from)}
            | {"conflict": each.was_current and each.entry.lineage.wording in entry.conflicts}
            for each in revisions[:PAGE]
        ],
        "cursor": revisions[PAGE - 1].id if len(revisions) > PAGE else None,
        "supersedes": [card(older) for older in superseded],
        "successor": successor and card_anywhere(successor),
        "relations": [
            {
                "id": each.relation.id,
                "type": each.relation.type,
                "properties": each.relation.properties,
                "direction": each.direction,
                "other": card_anywhere(each.entry),
            }
            for each in related
        ],
    }


@route
async def version(app: App, request: Request) -> dict[str, Any]:
    """The entry as it was when an edit began, even if it has since been binned or moved."""
    history, call = app.memory.history, request.call
    wanted = required(request, "version", int), required(request, "updated", int)
    now = await history.find(call, required(request, "id", str))
    then = now and await history.as_it_was(call, now, *wanted)
    return {"entry": then and whole(then)}


@route
async def whereabouts(app: App, request: Request) -> dict[str, Any]:
    """`place` is "here", "bin" or "gone"."""
    entry = await app.memory.history.find(request.call, required(request, "id", str))
    if not entry or entry.space != request.call.space:
        return {"place": "gone"}
    return {"place": "bin" if entry.binned_by else "here"}


@route
async def set_aside(app: App, request: Request) -> dict[str, Any]:
    """Keeps a draft that the person has given up in the entry's history."""
    entry_id, text = required(request, "id", str), required(request, "text", str)
    tags = typed_tags(request, "tags") if "tags" in request.params else None
    await app.memory.history.set_aside(request.call, entry_id, text, tags)
    return {}


@route
async def settle(app: App, request: Request) -> dict[str, Any]:
    """Ends a conflict with the text of `revision`, or else with the current one."""
    revision = required(request, "revision", str) if request.params.get("revision") else None
    await app.memory.history.settle(request.call, required(request, "id", str), revision)
    return {}


@route
async def restore(app: App, request: Request) -> dict[str, Any]:
    entry_id, revision = required(request, "id", str), required(request, "revision", str)
    await app.memory.history.restore(request.call, entry_id, revision)
    return {}


@route
async def reinstate(app: App, request: Request) -> dict[str, Any]:
    await app.memory.history.reinstate(request.call, required(request, "id", str))
    return {}


def _version(entry: Entry) -> dict[str, Any]:
    """With what happened to make this version, and who did it. `editor` wrote its text."""
    lineage = entry.lineage
    about: dict[str, Any] = {"changed": list(lineage.changed), "changed_by": lineage.changed_by}
    # `superseded_by` goes when the newer entry is forgotten, which makes no version.
    about["was_replaced"] = entry.successor is not None
    return whole(entry) | about | ({"device": lineage.device} if lineage.device else {})
