"""The sample campaign, which only the codex page asks for."""

from dataclasses import replace

from wamp_py.app import campaign
from wamp_py.app.routes import Call, MemoryCore, route
from wamp_py.memory.call import Caller
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.sample import SAMPLE_BATCH, SAMPLE_SPACE

TEXTS = {note.text for note in campaign.NOTES}


@route
async def seed(memory: MemoryCore) -> None:
    entries = _entries(Call(space=SAMPLE_SPACE), memory.clock())
    linked = [
        RelationState(one.ref, other.ref, kind, {}, max(one.created, other.created), one.author)
        for source, kind, target in campaign.RELATIONS
        for one, other in [(entries[source], entries[target])]
    ]
    await memory.spaces.fill_sample(list(entries.values()), linked)


@route
async def clear(memory: MemoryCore, call: Call) -> None:
    """What the person added or reworded moves to the default space."""
    await memory.spaces.clear_sample(call, _is_card)


def _is_card(entry: Entry) -> bool:
    """Stored cards may have been pinned or reworded without a note of which."""
    is_seeded = (entry.batch or "").endswith(SAMPLE_BATCH)
    return is_seeded and (entry.version == 1 or entry.text in TEXTS)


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
