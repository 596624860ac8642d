"""One entry over time: its revisions, what it superseded, and what it is related to."""

from typing import Any

from wamp_py.app.cards import card, split_tags, whole
from wamp_py.app.routes import App, Call, MemoryCore, Reply, route
from wamp_py.errors import NotFound
from wamp_py.loop import standing
from wamp_py.memory.values.entry import Entry
from wamp_py.tools.view import is_read_in_full, masked

PAGE = 50


@route
async def show(app: App, call: Call, *, id: str, cursor: str | None = None) -> Reply:
    """Its history comes a page at a time: pass the `cursor` of one page to get the next."""
    memory = app.memory
    try:
        entry = await memory.listing.get(call, id)
        revisions = await memory.history.of(call, id, PAGE + 1, cursor)
        superseded = await memory.history.replaced_by(call, id)
        successor = await memory.history.successor(call, id)
        related = await memory.relations.of(call, id)
    except NotFound:
        return {"entry": None}
    names = await memory.spaces.names(call)
    holds_secret = masked(entry) is not entry

    def card_anywhere(other: Entry) -> Reply:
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
async def version(memory: MemoryCore, call: Call, *, id: str, version: int, updated: int) -> Reply:
    """The entry as it was when an edit began, even if it has since been binned or moved."""
    now = await memory.history.find(call, id)
    then = now and await memory.history.as_it_was(call, now, version, updated)
    return {"entry": then and whole(then)}


@route
async def whereabouts(memory: MemoryCore, call: Call, *, id: str) -> Reply:
    """`place` is "here", "bin" or "gone"."""
    entry = await memory.history.find(call, id)
    if not entry or entry.space != call.space:
        return {"place": "gone"}
    return {"place": "bin" if entry.binned_by else "here"}


@route
async def set_aside(
    memory: MemoryCore, call: Call, *, id: str, text: str, tags: str | None = None
) -> None:
    """Keeps a draft that the person has given up in the entry's history."""
    typed = None if tags is None else split_tags(tags)
    await memory.history.set_aside(call, id, text, typed)


@route
async def settle(memory: MemoryCore, call: Call, *, id: str, revision: str | None = None) -> None:
    """Ends a conflict with the text of `revision`, or else with the current one."""
    await memory.history.settle(call, id, revision)


@route
async def restore(memory: MemoryCore, call: Call, *, id: str, revision: str) -> None:
    await memory.history.restore(call, id, revision)


@route
async def reinstate(memory: MemoryCore, call: Call, *, id: str) -> None:
    await memory.history.reinstate(call, id)


def _version(entry: Entry) -> Reply:
    """With what happened to make this version, and who did it. `editor` wrote its text."""
    lineage = entry.lineage
    about: dict[str, Any] = {"changed": list(lineage.changed), "changed_by": lineage.changed_by}
    # `superseded_by` goes when the newer entry is forgotten, which makes no version.
    about["was_replaced"] = entry.successor is not None
    return whole(entry) | about | ({"device": lineage.device} if lineage.device else {})
