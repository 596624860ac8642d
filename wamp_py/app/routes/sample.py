"""The sample campaign, which only the codex page asks for."""

from dataclasses import replace
from typing import Any

from wamp_py.app import campaign
from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.relation import RelationState

SEEDED = "sample_seeded"


@route
async def seed(app: App, request: Request) -> dict[str, Any]:
    """Once, and never among real entries, which a site on this origin may have recorded."""
    # Without a request id, it stays out of the list of the person's recent writes.
    call = replace(request.call, request=None)
    entries = _entries(call, app.memory.clock())
    linked = [
        RelationState(one.ref, other.ref, kind, {}, max(one.created, other.created), one.author)
        for source, kind, target in campaign.RELATIONS
        for one, other in [(entries[source], entries[target])]
    ]
    return {"seeded": await app.memory.entries.seed(call, SEEDED, list(entries.values()), linked)}


@route
async def clear(app: App, request: Request) -> dict[str, Any]:
    """Leaves what was added or rewritten since. `undo` is as for `entries.forget`."""
    samples = await app.memory.listing.all(request.call, campaign.ENTRIES)
    return {"undo": await app.memory.forget.many(request.call, [entry.id for entry in samples])}


def _entries(call: Call, now: int) -> dict[str, Entry]:
    """By each note's key. Their vectors are made in the background."""
    entries: dict[str, Entry] = {}
    for note in campaign.NOTES:
        created = now - int(note.days_ago * DAY_MS)
        new = NewEntry(note.text, note.tags.split(","), created, note.pinned, batch=campaign.BATCH)
        entry = new.to_entry(replace(call, caller=Caller(note.by)), now)
        if note.supersedes:
            older = entries[note.supersedes]
            entries[note.supersedes] = replace(older, superseded_by=entry.id, superseded_at=created)
            entry = entry.superseding([older.ref])
        entries[note.key] = entry
    return entries
