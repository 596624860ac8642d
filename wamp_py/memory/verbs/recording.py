"""How a new entry joins a space: its turn number, what it repeats, supersedes and resembles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wamp_py.errors import Conflict
from wamp_py.memory.criteria import NOT_CAPTURED
from wamp_py.memory.index.columns import digest
from wamp_py.memory.index.queries import VectorQuery
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, Successor
from wamp_py.memory.values.repeats import is_repeat
from wamp_py.ranking.arrays import best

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
        added.append(await stored.put(plan, entry))
    return added


async def twin_of(view: View, entry: Entry, stated: Mapping[str, Any]) -> Entry | None:
    """The current entry that this one would repeat. A captured turn is none, as it may expire."""
    index = await view.index(entry.embedding and VectorQuery(entry.embedding.vector))
    same_text = await view.entries(index.with_text(entry.text, index.admitted(view, NOT_CAPTURED)))
    return next((each for each in same_text if is_repeat(each, entry.text, stated)), None)


async def close_to(view: View, entry: Entry, least_cosine: float) -> list[tuple[Entry, float]]:
    """Other current entries on the same subject, with their cosines."""
    if not entry.embedding:
        return []
    index = await view.index(VectorQuery(entry.embedding.vector))
    cosines = index.cosines(entry.embedding.vector)
    close = index.admitted(view, NOT_CAPTURED) & (cosines >= least_cosine)
    rows = best(cosines * close, MAX_SIMILAR + 1 + len(entry.supersedes))
    found = dict(zip(index.ids_of(rows), np.minimum(cosines[rows], 1).tolist(), strict=True))
    others = [id_ for id_ in found if id_ not in (entry.id, *entry.supersedes)][:MAX_SIMILAR]
    return [(other, found[other.id]) for other in await view.entries(others)]


async def supersede(plan: Plan, old_id: str, successor: Entry, at: int) -> Entry:
    """Returns the successor as it must be written, with the old entry among its predecessors."""
    old = await plan.entry(old_id)
    if old.superseded_by not in (None, successor.id):
        raise Conflict(
            f"That entry was already superseded by {old.superseded_by}. Supersede that one.",
            next(iter(await plan.visible([old.superseded_by or ""])), old),
        )
    if not old.superseded_by:
        await succeed(plan, old, Successor(successor.ref, at))
    return successor.superseding([old.ref])


async def succeed(plan: Plan, entry: Entry, successor: Successor | None) -> Entry:
    """Write the version that has this successor, or none."""
    by, at = (successor.ref.id, successor.at) if successor else (None, None)
    return await stored.revise(plan, entry, successor=successor, superseded_by=by, superseded_at=at)
