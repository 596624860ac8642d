"""The sample campaign, which only the codex page asks for."""

from dataclasses import replace
from typing import Any

from wamp_py.app import campaign
from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.memory.call import DEFAULT_SPACE, Call, Caller
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.sample import SAMPLE_BATCH, SAMPLE_SPACE

SEEDED = "sample_seeded"


@route
async def seed(app: App, request: Request) -> dict[str, Any]:
    """Once, into a store that has never been used. `alone` says that no other space has entries."""
    is_used = app.codex.database.wiped_at is not None or await app.store.is_linked()
    seeded = not (is_used or request.params.get("only_look")) and await _seed(app, request.call)
    in_use = [space.id for space in await app.memory.spaces.all(request.call) if space.total]
    return {"seeded": seeded, "alone": in_use == [SAMPLE_SPACE]}


@route
async def clear(app: App, request: Request) -> dict[str, Any]:
    """What was added or rewritten moves to the default space. `undo` is for `entries.unforget`."""
    memory, call = app.memory, request.call
    # An earlier release seeded the open space, and did not note which cards had been rewritten.
    cards = [
        each.id for each in await memory.listing.all(call, campaign.ENTRIES) if each.version == 1
    ]
    undo = await memory.forget.many(call, cards)
    if call.space == SAMPLE_SPACE:
        own = [entry.id for entry in await memory.listing.all(call, WITH_SUPERSEDED)]
        await memory.entries.move(call.step("move"), own, DEFAULT_SPACE)
        await memory.spaces.remove_if_empty(call.step("remove"), SAMPLE_SPACE)
    return {"undo": undo}


async def _seed(app: App, call: Call) -> bool:
    # Without a request id, it stays out of the list of the person's recent writes.
    call = replace(call, space=SAMPLE_SPACE, request=None)
    entries = _entries(call, app.memory.clock())
    linked = [
        RelationState(one.ref, other.ref, kind, {}, max(one.created, other.created), one.author)
        for source, kind, target in campaign.RELATIONS
        for one, other in [(entries[source], entries[target])]
    ]
    return await app.memory.entries.seed(call, SEEDED, list(entries.values()), linked)


def _entries(call: Call, now: int) -> dict[str, Entry]:
    """By each note's key. Their vectors are made in the background."""
    entries: dict[str, Entry] = {}
    for note in campaign.NOTES:
        created = now - int(note.days_ago * DAY_MS)
        new = NewEntry(note.text, note.tags.split(","), created, note.pinned, batch=SAMPLE_BATCH)
        entry = new.to_entry(replace(call, caller=Caller(note.by)), now)
        if note.supersedes:
            older = entries[note.supersedes]
            entries[note.supersedes] = replace(older, superseded_by=entry.id, superseded_at=created)
            entry = entry.superseding([older.ref])
        entries[note.key] = entry
    return entries
