"""How a new entry joins a space: its turn number, what it supersedes, what it resembles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wamp_py.errors import Conflict
from wamp_py.memory.columns import digest
from wamp_py.memory.entry import Entry
from wamp_py.memory.filters import EVERYTHING
from wamp_py.memory.history import revise
from wamp_py.memory.ports import Near
from wamp_py.memory.view import Plan, View
from wamp_py.ranking.arrays import best

SIMILAR_COSINE = 0.5
MAX_SIMILAR = 3


async def add_entries(plan: Plan, entries: Sequence[Entry]) -> list[Entry]:
    """Plan new entries. A turn without a position follows the last of its session."""
    next_position: dict[str, int] = {}
    added = []
    for entry in entries:
        if (session := entry.session) and entry.position is None:
            if session not in next_position:
                columns = (await plan.index()).columns
                earlier = columns["live"] & (columns["session"] == digest(session))
                last = int(columns["position"][earlier].max()) if earlier.any() else -1
                next_position[session] = last + 1
            entry = replace(entry, position=next_position[session])
            next_position[session] += 1
        await plan.put_entry(entry)
        added.append(entry)
    return added


async def with_same_text(view: View, entry: Entry) -> list[Entry]:
    """The current entries that say exactly this."""
    index = await view.index(entry.embedding and Near(entry.embedding.vector))
    return await view.entries(index.with_text(entry.text, index.admitted(view.call, EVERYTHING)))


async def close_to(view: View, entry: Entry) -> list[tuple[Entry, float]]:
    """Other current entries on the same subject, with their cosines."""
    if not entry.embedding:
        return []
    index = await view.index(Near(entry.embedding.vector))
    cosines = index.cosines(entry.embedding.vector)
    close = index.admitted(view.call, EVERYTHING) & (cosines >= SIMILAR_COSINE)
    rows = best(cosines * close, MAX_SIMILAR + 1 + len(entry.supersedes))
    found = dict(zip(index.ids_of(rows), np.minimum(cosines[rows], 1).tolist(), strict=True))
    others = [id_ for id_ in found if id_ not in (entry.id, *entry.supersedes)][:MAX_SIMILAR]
    return [(other, found[other.id]) for other in await view.entries(others)]


async def supersede(plan: Plan, old_id: str, successor: Entry, at: int) -> None:
    old = await plan.entry(old_id)
    if old.superseded_by == successor.id:
        return
    if old.superseded_by:
        raise Conflict(
            f"That entry was already superseded by {old.superseded_by}. Supersede that one.",
            next(iter(await plan.visible([old.superseded_by])), old),
        )
    await revise(plan, old, superseded_by=successor.id, superseded_at=at)
