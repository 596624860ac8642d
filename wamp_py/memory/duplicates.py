"""Entries that seem to say the same. They are merged only when the person says so."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wamp_py.errors import InvalidInput
from wamp_py.memory import bundles, limits
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.entry import Entry
from wamp_py.memory.filters import EVERYTHING
from wamp_py.memory.history import replay_entry, revise, revision_item, revision_of, revisions
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.relations import delete_relation, put_relation, relation_from_item
from wamp_py.memory.schema import REVISIONS
from wamp_py.memory.view import Plan, View
from wamp_py.ranking.pairs import close_pairs

LIKELY_COSINE = 0.85


class Pair(NamedTuple):
    older: Entry
    newer: Entry
    similarity: float


class Duplicates:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def find(self, call: Call, limit: int = 50) -> list[Pair]:
        """The closest first. Turns of a conversation may rightly repeat, and are left out."""

        async def read(view: View) -> list[Pair]:
            index = await view.index()
            notes = index.admitted(call, EVERYTHING) & (index.columns["session"] == 0)
            rows = np.flatnonzero(notes & index.columns["embedded"])
            pairs = []
            for one, other, cosine in close_pairs(rows, index.vectors_of, LIKELY_COSINE, limit):
                older, newer = await view.entries(sorted([index.ids[one], index.ids[other]]))
                pairs.append(Pair(older, newer, min(cosine, 1.0)))
            return pairs

        return await self._ledger.read(call, read)

    async def merge(
        self, call: Call, keep: str, others: Sequence[str], text: str | None = None
    ) -> Entry:
        """The kept entry gains the others' tags and relations, and their texts join its history."""
        if not others or keep in others:
            raise InvalidInput("Merging needs one entry to keep and at least one other.")

        async def write(plan: Plan) -> Entry:
            kept = await plan.entry(keep)
            merged = [await plan.entry(other) for other in dict.fromkeys(others)]
            inherited = []
            for entry in merged:
                await _absorb(plan, kept, entry, set(others))
                for older in await plan.entries(entry.supersedes):
                    if older.superseded_by == entry.id and older.id not in (keep, *others):
                        await revise(plan, older, superseded_by=keep)
                        inherited.append(older.id)
            everyone = [kept, *merged]
            metadata = {
                k: v for each in reversed(everyone) for k, v in (each.metadata or {}).items()
            }
            return await revise(
                plan,
                kept,
                text=kept.text if text is None else limits.check_text(text),
                tags=limits.check_tags([tag for entry in everyone for tag in entry.tags]),
                pinned=any(entry.pinned for entry in everyone),
                metadata=limits.check_metadata(metadata) if metadata else kept.metadata,
                supersedes=(*kept.supersedes, *inherited),
            )

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=replay_entry)


async def _absorb(plan: Plan, kept: Entry, entry: Entry, leaving: set[str]) -> None:
    bundle = await bundles.gather(plan, entry)
    bundles.lift(plan, bundle)
    plan.erased.add(entry.id)  # copies kept under this id could never be erased later
    versions = [(each.entry, each.replaced) async for each in revisions(plan, entry.id)]
    for version, replaced in [*versions, (entry, now_ms())]:
        adopted = revision_of(replace(version, id=kept.id), replaced, merged_from=entry.id)
        plan.put(REVISIONS, revision_item(adopted))
    for relation in map(relation_from_item, bundle.relations):
        delete_relation(plan, relation)
        source, target = (kept.id if end in leaving else end for end in relation[:2])
        if source != target:
            put_relation(plan, relation._replace(source=source, target=target))
