"""Which entries a text may replace. These are guesses: only a decision supersedes anything."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wamp_py.language.replacing import LIKELY, RELATED_COSINE
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.search.embedding import try_embed
from wamp_py.memory.search.rivals import Judge, are_peers, kept_apart
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.pages import WEB_TYPES
from wamp_py.models import description_of
from wamp_py.ports import Model, Vector
from wamp_py.ranking.arrays import Rows, best

CLOSEST = 4  # the notes that are judged against each text
# Of the notes that were written last, the first number are compared with the second.
MOST_JUDGED, MOST_COMPARED = 200, 5000
MOST_VECTORS = 256

_Wording = tuple[str, int]  # an entry's id, and the digest of its text


class Replacement(NamedTuple):
    older: Entry
    newer: Entry


class Replacements:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger, self._model = ledger, model
        self._weights = description_of(model).change_weights
        self._vectors: dict[int, Vector] = {}  # of recent texts, by hash
        # By space, each note that has been judged, with the earlier-written ones that it rivals.
        self._rivals: dict[str, dict[_Wording, list[_Wording]]] = {}

    async def rivals_of(self, call: Call, texts: Sequence[str]) -> list[list[Entry]]:
        """For each text, the current notes that it is likely to replace, the likeliest first."""
        vectors = await self._vectors_of(texts)

        async def read(view: View) -> list[list[Entry]]:
            index = await view.index()
            notes, judge, found = _notes(view, index), Judge(index, self._weights), []
            for text, vector in zip(texts, vectors, strict=True):
                close = [] if vector is None else await _closest(view, index, vector, notes)
                odds = {old.id: judge.odds(old.text, text, cosine) for old, cosine in close}
                likely = [old for old, _ in close if odds[old.id] > LIKELY]
                found.append(sorted(likely, key=lambda old: -odds[old.id]))
            return found

        return await self._ledger.read(call, read)

    async def pending(self, call: Call) -> list[Replacement]:
        """Each current note that a newer one is likely to replace, with the newest such one.

        A note is judged once, against those written before it, so asking again costs little.
        """

        async def read(view: View) -> list[Replacement]:
            index = await view.index()
            notes = _notes(view, index)[-MOST_COMPARED:]
            digests = index.columns["text"][notes].tolist()
            wordings = list(zip(index.ids_of(notes), digests, strict=True))
            judge, known = Judge(index, self._weights), self._rivals.get(call.space, {})
            judged = self._rivals[call.space] = {}
            for place in range(len(notes))[-MOST_JUDGED:]:
                if (rivals := known.get(wordings[place])) is None:
                    ids = await _rivals_among(view, index, judge, notes[: place + 1])
                    rivals = [each for each in wordings[:place] if each[0] in ids] if ids else []
                judged[wordings[place]] = rivals
            current, both_true = set(wordings), await kept_apart(view)
            pairs = [
                (one[0], other[0])
                for one, rivals in judged.items()
                for other in rivals
                if other in current and {one[0], other[0]} not in both_true
            ]
            found = await view.entries(sorted({id_ for pair in pairs for id_ in pair}))
            entries = {entry.id: entry for entry in found}
            dated = [Replacement(*sorted(map(entries.__getitem__, p), key=_age)) for p in pairs]
            dated.sort(key=lambda each: _age(each.newer))
            return list({each.older.id: each for each in dated}.values())[::-1]

        return await self._ledger.read(call, read)

    async def _vectors_of(self, texts: Sequence[str]) -> list[Vector | None]:
        known = self._vectors if len(self._vectors) < MOST_VECTORS else {}
        self._vectors, new = known, [text for text in texts if hash(text) not in known]
        for text, made in zip(
            new, (await try_embed(self._model, new))[0] if new else (), strict=True
        ):
            if made:
                known[hash(text)] = made.vector
        return [known.get(hash(text)) for text in texts]


def _notes(view: View, index: SpaceIndex) -> Rows:
    """The current ones that have vectors, in the order in which they were written."""
    columns = index.columns
    notes = index.admitted(view, CURRENT) & ~index.admitted(view, Criteria(types=WEB_TYPES))
    return np.flatnonzero(notes & columns["embedded"] & (columns["session"] == 0))


async def _closest(
    view: View, index: SpaceIndex, vector: Vector, among: Rows
) -> list[tuple[Entry, float]]:
    if not len(among):
        return []
    cosines = index.centred_cosines(vector, among)
    places = best(cosines, CLOSEST, RELATED_COSINE)
    by_id = dict(zip(index.ids_of(among[places]), cosines[places].tolist(), strict=True))
    return [(entry, by_id[entry.id]) for entry in await view.entries(list(by_id))] if by_id else []


async def _rivals_among(view: View, index: SpaceIndex, judge: Judge, notes: Rows) -> set[str]:
    """The ids of the notes that the last of them is likely to replace, or to be replaced by."""
    close = await _closest(view, index, index.vectors_of(notes[-1:])[0], notes[:-1])
    rivals = set()
    for last in await view.entries(index.ids_of(notes[-1:])) if close else ():
        for other, cosine in close:
            old, new = sorted((last, other), key=_age)
            if not are_peers(old, new) and judge.odds(old.text, new.text, cosine) > LIKELY:
                rivals.add(other.id)
    return rivals


def _age(entry: Entry) -> tuple[int, str]:
    return entry.created, entry.id
