"""Entries that seem to say the same. They are merged only when the person says so."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wamp_py.errors import InvalidInput
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import CURRENT
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store import history, marks, places, relations, states
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import mark_of
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.versions import (
    MERGED_DUPLICATE,
    Origin,
    adopted,
    archived,
    expunging,
    version_id,
    whole,
)
from wamp_py.memory.verbs import undoing
from wamp_py.memory.verbs.recording import succeed
from wamp_py.memory.verbs.relations import relate
from wamp_py.memory.verbs.undoing import Undo
from wamp_py.models import description_of
from wamp_py.ports import Model
from wamp_py.ranking.arrays import Rows
from wamp_py.ranking.pairs import close_pairs

FEW = 16  # new notes, each of which is compared with all the others

_Close = tuple[float, str, str]  # a cosine, and two ids


class _Compared(NamedTuple):
    texts: dict[str, int]  # by id, the digest of each note's
    pairs: set[_Close]
    is_cut: bool  # there may be more pairs


class Pair(NamedTuple):
    older: Entry
    newer: Entry
    similarity: float


class Merged(NamedTuple):
    entry: Entry
    undo: Undo  # for `unmerge`


class Duplicates:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._likely = description_of(model).duplicate_cosine
        self._compared = _Compared({}, set(), is_cut=False)

    async def find(self, call: Call, limit: int = 50) -> list[Pair]:
        """The closest first. Turns of a conversation may rightly repeat, and are left out."""

        async def read(view: View) -> list[Pair]:
            index = await view.index()
            notes = index.admitted(view, CURRENT) & (index.columns["session"] == 0)
            rows = np.flatnonzero(notes & index.columns["embedded"])
            pairs = []
            for cosine, *ids in self._closest(index, rows, limit):
                older, newer = await view.entries(sorted(ids))
                pairs.append(Pair(older, newer, min(cosine, 1.0)))
            return pairs

        return await self._ledger.read(call, read)

    def _closest(self, index: SpaceIndex, rows: Rows, limit: int) -> list[_Close]:
        """Review counts these after each write, so only what is new since then is compared."""
        ids, last = index.ids_of(rows), self._compared
        texts = dict(zip(ids, index.columns["text"][rows].tolist(), strict=True))
        new = {id_: at for at, id_ in enumerate(ids) if last.texts.get(id_) != texts[id_]}
        same = texts.keys() - new.keys()
        pairs = {pair for pair in last.pairs if same.issuperset(pair[1:])}
        is_cut = last.is_cut
        if len(new) > FEW or (is_cut and len(pairs) < limit):
            found = close_pairs(rows, index.vectors_of, self._likely, 2 * limit)
            pairs = {(cosine, index.ids[one], index.ids[other]) for one, other, cosine in found}
            is_cut, new = len(pairs) == 2 * limit, {}
        for id_, at in new.items():
            cosines = index.cosines(index.vectors_of(rows[at : at + 1])[0])[rows]
            for other in np.flatnonzero(cosines >= self._likely).tolist():
                if other < at or ids[other] not in new:
                    pairs.add((float(cosines[other]), id_, ids[other]))
        self._compared = _Compared(texts, pairs, is_cut)
        return sorted(pairs, reverse=True)[:limit]

    async def merge(
        self, call: Call, keep: str, others: Sequence[str], text: str | None = None
    ) -> Merged:
        """It gains the others' tags, relations and earliest date, and their texts as history."""
        if not others or keep in others:
            raise InvalidInput("Merging needs one entry to keep and at least one other.")

        async def write(plan: Plan) -> Merged:
            kept = await plan.entry(keep)
            merged = [await plan.entry(other) for other in dict.fromkeys(others)]
            undo = {
                "entries": await undoing.of_entries(plan, merged),
                "keep": keep,
                "before": version_id(kept),
                "metadata": kept.metadata,
                "relations": await _move_relations(plan, kept, merged),
            }
            for entry, known in await history.states_of(plan, merged):
                origin = Origin(entry.ref, entry.lineage.generation)
                versions = [
                    each._replace(origins=(*each.origins, origin))
                    for each in (*known.values(), *archived(entry, plan.now))
                ]
                history.put(plan, kept, adopted(versions, entry.id, kept, str(plan.now)))
            older = await _hand_over(plan, merged, kept)
            await stored.erase(plan, merged, "sweeps", forgotten=False)
            left = await marks.find(plan, [("entry", entry.ref) for entry in merged])
            reviews = {entry.ref: entry.reviewed for entry in merged}  # for a copy that outlives it
            await marks.put(plan, (m._replace(reviewed=reviews[m.ref]) for m in left.values()))
            everyone = [kept, *merged]
            metadata = {k: v for e in reversed(everyone) for k, v in (e.metadata or {}).items()}
            after = await stored.revise(
                plan,
                kept.superseding(older),
                why=MERGED_DUPLICATE,
                tags=limits.check_tags([tag for entry in everyone for tag in entry.tags]),
                created=min(entry.created for entry in everyone),
                pinned=any(entry.pinned for entry in everyone),
                reviewed=tuple(sorted({each for entry in everyone for each in entry.reviewed})),
                metadata=limits.check_metadata(metadata) if metadata else kept.metadata,
                **_wording(everyone, text),
            )
            return Merged(after, undo | {"after": version_id(after)})

        async def replay(view: View, entry_id: str) -> Merged:
            return Merged(await view.entry(entry_id), {})

        return await self._ledger.write(call, write, note=lambda done: done.entry.id, replay=replay)

    async def unmerge(self, call: Call, undo: Undo) -> int:
        """Take a merge back. Returns how many entries are separate again."""
        if not isinstance(undo.get("entries"), list) or not isinstance(undo.get("keep"), str):
            raise InvalidInput("That is not a merge, so it cannot be taken back.")

        async def write(plan: Plan) -> int:
            back = await undoing.bring_back(plan, undo["entries"])
            for kept in await plan.visible([undo["keep"]]) if back else ():
                await _take_back(plan, kept, back, undo)
            return len(back)

        return await self._ledger.write(call, write)


def _wording(everyone: Sequence[Entry], text: str | None) -> dict[str, Any]:
    """A text that one of them has already stays its writer's."""
    if text is None:
        return {}
    same = next((entry for entry in everyone if entry.text == text), None)
    return {"text": limits.check_text(text), "writer": same and same.writer}


async def _hand_over(plan: Plan, given: Sequence[Entry], heir: Entry) -> list[Ref]:
    """What the given entries superseded is now superseded by the heir."""
    refs = {entry.ref for entry in given}
    older = await places.find(plan, (ref for entry in given for ref in entry.predecessors))
    passed = []
    for ref, entry in older.items():
        if entry.successor and entry.successor.ref in refs and ref not in {*refs, heir.ref}:
            await succeed(plan, entry, entry.successor._replace(ref=heir.ref))
            passed.append(ref)
    return passed


async def _move_relations(plan: Plan, kept: Entry, merged: Sequence[Entry]) -> dict[str, Any]:
    """Where both have a relation, its properties are joined. Returns what they were, by id."""
    leaving = {entry.ref for entry in merged}
    before: dict[str, Any] = {}
    for relation in await relations.of_entries(plan, merged):
        source, target = (kept.ref if end in leaving else end for end in relation[:2])
        if source == target or relation.binned_by:
            continue
        moved = RelationState(source, target, *relation[2:6])
        own = (await relations.find(plan, [moved.ref])).get(moved.ref)
        before.setdefault(moved.id, own.properties if own and not own.binned_by else None)
        if own:
            moved = moved._replace(properties=_joined(own.properties, relation.properties))
        await relate(plan, moved)
    return before


def _joined(kept: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    return limits.check_metadata({**other, **kept}, "The properties of the merged relation")


async def _take_back(plan: Plan, kept: Entry, back: Sequence[Entry], undo: Undo) -> None:
    for relation in await relations.of_entries(plan, [kept]):
        if (properties := undo.get("relations", {}).get(relation.id, relation.properties)) is None:
            await relations.remove(plan, [relation])
            await marks.put(plan, [mark_of(relation, "sweeps", plan.now, forgotten=False)])
        elif properties != relation.properties:
            await relate(plan, relation._replace(properties=limits.check_metadata(properties)))
    for entry in back:
        for older in (await places.find(plan, entry.predecessors)).values():
            if older.successor and older.successor.ref == kept.ref and older.ref != kept.ref:
                await succeed(plan, older, older.successor._replace(ref=entry.ref))
    state, ids = await history.state_of(plan, await plan.entry(kept.id)), {e.id for e in back}
    known = state.history
    theirs = [each.id for each in known.values() if each.merged_from in ids]
    kept = await states.put_entry(plan, expunging(state, theirs), state)
    if version_id(kept) == undo.get("after") and undo.get("before") in known:
        for earlier in whole([known[undo["before"]]], known):
            old, metadata = earlier.entry, undo.get("metadata")
            fields = {
                "text": old.text,
                "writer": old.writer,
                "tags": old.tags,
                "pinned": old.pinned,
                "created": old.created,
            }
            await stored.revise(
                plan, kept, metadata=metadata and limits.check_metadata(metadata), **fields
            )
