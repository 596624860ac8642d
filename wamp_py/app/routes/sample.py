"""The sample campaign, which only the codex page asks for."""

from dataclasses import replace
from typing import Any

from wamp_py.app import campaign
from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.memory.bundles import Bundle, erase
from wamp_py.memory.call import Call, Caller, now_ms
from wamp_py.memory.entry import Draft, Entry
from wamp_py.memory.listing import newest_first
from wamp_py.memory.relations import Relation, put_relation
from wamp_py.memory.settings import put_setting
from wamp_py.memory.view import Plan

SEEDED = "sample_seeded"
DAY_MS = 86_400_000


@route
async def seed(app: App, request: Request) -> dict[str, Any]:
    """Once, and never among real entries, which a site on this origin may have recorded."""

    async def write(plan: Plan) -> bool:
        if plan.catalog.known_spaces() or await plan.setting(SEEDED):
            return False
        put_setting(plan, SEEDED, True)
        entries = _entries(plan.call)
        for entry in entries.values():
            await plan.put_entry(entry)
        for source, kind, target in campaign.RELATIONS:
            one, other = entries[source], entries[target]
            made = max(one.created, other.created)
            put_relation(plan, Relation(one.id, other.id, kind, {}, made, one.author))
        return True

    # Without a request id, it stays out of the list of the person's recent writes.
    return {"seeded": await app.memory.ledger.write(replace(request.call, request=None), write)}


@route
async def clear(app: App, request: Request) -> dict[str, Any]:
    """Leaves what was added since. `undo` is as for `entries.forget`."""

    async def write(plan: Plan) -> list[Bundle]:
        samples = [entry async for entry in newest_first(plan, campaign.ENTRIES)]
        return await erase(plan, samples, mark=False)

    erased = await app.memory.ledger.write(request.call, write, note=lambda _: [])
    return {"undo": [bundle.to_json() for bundle in erased]}


def _entries(call: Call) -> dict[str, Entry]:
    """By each note's key. Their vectors are made in the background."""
    entries: dict[str, Entry] = {}
    for note in campaign.NOTES:
        created = now_ms() - int(note.days_ago * DAY_MS)
        draft = Draft(note.text, note.tags.split(","), created, note.pinned, batch=campaign.BATCH)
        entry = draft.to_entry(replace(call, caller=Caller(note.by)))
        if note.supersedes:
            older = entries[note.supersedes]
            entries[note.supersedes] = replace(older, superseded_by=entry.id, superseded_at=created)
            entry = replace(entry, supersedes=(older.id,))
        entries[note.key] = entry
    return entries
