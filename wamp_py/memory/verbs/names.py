"""The people, places and other names in a space, derived on each call and never stored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wamp_py.language.names import NameFinder, holds, may_be_one
from wamp_py.language.words import terms
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import CURRENT, WITH_SUPERSEDED
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.search.name_judge import NameJudge
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Model
from wamp_py.ranking.arrays import Mask

# A call reads this many entries, and shares this many characters out among the long ones.
MOST_ENTRIES, MOST_CHARACTERS = 2000, 400_000


class Mention(NamedTuple):
    entry: Entry
    names: set[str]


class Mentions(NamedTuple):
    found: list[Mention]  # oldest first
    is_whole: bool  # False if there were too many entries to read
    similar: Sequence[str] = ()  # shorter and longer names, which may mean the same


class Names:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._judge = NameJudge(model)

    async def all(self, call: Call) -> Mentions:
        """The current entries, each with its names."""

        async def read(view: View) -> tuple[list[Entry], bool]:
            index = await view.index()
            return await _newest(view, index, index.admitted(view, CURRENT))

        entries, is_whole = await self._ledger.read(call, read)
        return Mentions(await self._mentions(entries), is_whole)

    async def of(self, call: Call, name: str) -> Mentions:
        """The entries that have this name, superseded ones too."""
        wanted = terms(limits.check_query(name))

        async def read(view: View) -> tuple[list[Entry], bool]:
            index = await view.index()
            has_term = np.full(len(index.ids), not wanted)  # A name of stop words has no term.
            has_term[index.lexicon.postings.find_any(wanted)[0]] = True
            return await _newest(view, index, has_term & index.admitted(view, WITH_SUPERSEDED))

        entries, is_whole = await self._ledger.read(call, read)
        mentions = await self._mentions(entries, name)
        others = {other for each in mentions for other in each.names if may_be_one(name, other)}
        found = [each for each in mentions if name in each.names]
        # What the person asks for is a name, however it is written.
        found = found or [each for each in mentions if holds(each.entry.text, name)]
        return Mentions(found, is_whole, sorted(others))

    async def _mentions(self, entries: list[Entry], *known: str) -> list[Mention]:
        finder = NameFinder(_openings(entries), known)
        vouched = await self._judge.names_among(finder.doubtful())
        return list(map(Mention, entries, finder.names(vouched)))


async def _newest(view: View, index: SpaceIndex, among: Mask) -> tuple[list[Entry], bool]:
    """Oldest first. Where there are too many, notes are kept before turns."""
    rows = np.flatnonzero(among)
    order = np.lexsort((index.columns["created"][rows], index.columns["session"][rows] == 0))
    entries = await view.entries(index.ids_of(rows[order[-MOST_ENTRIES:]]))
    return sorted(entries, key=lambda entry: (entry.created, entry.id)), len(rows) <= MOST_ENTRIES


def _openings(entries: list[Entry]) -> list[str]:
    reach = limits.MAX_TEXT_CHARACTERS
    while sum(min(len(entry.text), reach) for entry in entries) > MOST_CHARACTERS:
        reach = reach * 2 // 3
    return [entry.text[:reach] for entry in entries]
