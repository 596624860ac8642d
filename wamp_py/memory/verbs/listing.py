"""Reading entries without a query: by id, newest first, or as an overview."""

import re
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

import numpy as np

from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.criteria import CURRENT, NOT_CAPTURED, Criteria
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.limits import LATEST_MS
from wamp_py.memory.store import scans
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.turns import TURN_DAYS, is_captured
from wamp_py.ranking.arrays import Mask

Place = tuple[int, str]  # where an entry stands in a list: its date, and then its id
ID_DATE_DIGITS = 13


class Page(NamedTuple):
    entries: list[Entry]
    cursor: str | None  # while more remain


class Overview(NamedTuple):
    total: int
    pinned: list[Entry]  # newest first
    tags: list[tuple[str, int]]  # commonest first
    lacking_vectors: int


class Listing:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def get(self, call: Call, entry_id: str) -> Entry:
        return await self._ledger.read(call, lambda view: view.entry(entry_id))

    async def get_many(self, call: Call, ids: Sequence[str]) -> list[Entry]:
        """Those that exist."""
        return await self._ledger.read(call, lambda view: view.visible(ids))

    async def page(
        self, call: Call, limit: int = 20, cursor: str | None = None, where: Criteria = CURRENT
    ) -> Page:
        """Newest first. An entry's id serves as a cursor too."""

        async def read(view: View) -> Page:
            entries: list[Entry] = []
            before = await _place_of(view, cursor) if cursor else None
            async for entry in _newest_first(view, where, before, limit + 1):
                if len(entries) == limit:
                    return Page(entries, cursor_after(entries[-1]))
                entries.append(entry)
            return Page(entries, None)

        return await self._ledger.read(call, read)

    async def all(self, call: Call, where: Criteria = CURRENT) -> list[Entry]:
        """Newest first."""

        async def read(view: View) -> list[Entry]:
            return [entry async for entry in _newest_first(view, where, None, 1000)]

        return await self._ledger.read(call, read)

    async def counts(self, call: Call, *each_of: Criteria) -> list[int]:
        """How many entries meet each of the criteria, bar their `test`."""

        async def read(view: View) -> list[int]:
            index = await view.index()
            return [int(np.count_nonzero(index.admitted(view, where))) for where in each_of]

        return await self._ledger.read(call, read)

    async def same_until(self, call: Call) -> int:
        """Until when every tab finds the same entries in the space, if nothing is written."""

        async def read(view: View) -> int:
            index = await view.index()
            columns = index.columns
            present = columns["live"] & (columns["expires"] > view.now)
            if columns["tab"][present].any():
                return view.now
            until = int(columns["expires"][present].min(initial=LATEST_MS))
            if days := await view.setting(TURN_DAYS):
                said = columns["created"][present & index.captured() & ~columns["pinned"]]
                until = min(until, int(said.min(initial=LATEST_MS)) + days * DAY_MS)
            return until

        return await self._ledger.read(call, read)

    async def conversations(self, call: Call) -> list[list[str]]:
        """The ids of each conversation's turns, in order. The latest conversation comes first."""

        async def read(view: View) -> list[list[str]]:
            index = await view.index()
            rows = np.flatnonzero(index.admitted(view, Criteria(turns=True)))
            sessions, positions = index.columns["session"][rows], index.columns["position"][rows]
            order = np.lexsort((positions, sessions))
            groups = np.split(rows[order], np.flatnonzero(np.diff(sessions[order])) + 1)
            return sorted((index.ids_of(each) for each in groups if len(each)), key=max)[::-1]

        return await self._ledger.read(call, read)

    async def around(
        self, call: Call, turn: Entry, before: int, after: int
    ) -> tuple[list[Entry], list[Entry]]:
        """Up to so many turns of its conversation on either side of it, in order."""

        async def read(view: View) -> tuple[list[Entry], list[Entry]]:
            index = await view.index()
            rows = np.flatnonzero(index.admitted(view, Criteria(session=turn.session)))
            order = np.lexsort([index.columns[name][rows] for name in ("position", "created")])
            if turn.id not in (ids := index.ids_of(rows[order])):
                return [], []
            at = ids.index(turn.id)
            earlier, later = ids[:at][-before:], ids[at + 1 :][:after]
            return await view.entries(earlier), await view.entries(later)

        return await self._ledger.read(call, read)

    async def overview(
        self, call: Call, where: Criteria = CURRENT, max_pinned: int = 50
    ) -> Overview:
        async def read(view: View) -> Overview:
            index = await view.index()
            admitted = index.admitted(view, where)
            pinned = _latest(index, admitted & index.columns["pinned"], None, max_pinned)
            return Overview(
                total=int(np.count_nonzero(admitted)),
                pinned=await view.entries([id_ for _, id_ in pinned]),
                tags=index.tag_counts(admitted),
                lacking_vectors=int(np.count_nonzero(admitted & index.lacking_vectors())),
            )

        return await self._ledger.read(call, read)


def cursor_after(entry: Entry) -> str:
    return f"{entry.created}/{entry.id}"


async def _place_of(view: View, cursor: str) -> Place:
    if dated := re.fullmatch(r"(-?[0-9]{1,16})/(.+)", cursor, re.DOTALL):
        return int(dated[1]), dated[2]
    if found := await view.entries([cursor]):
        return found[0].created, cursor
    return int(made[0]) if (made := re.match("[0-9]{1,16}", cursor)) else LATEST_MS, cursor


async def _newest_first(
    view: View, where: Criteria, before: Place | None, page: int
) -> AsyncIterator[Entry]:
    if await _suits_a_query(view, where):
        async for entry in scans.newest_first(view, before[1] if before else None, page):
            is_left_out = entry.superseded_by or (where == NOT_CAPTURED and is_captured(entry))
            if view.sees(entry) and not is_left_out:
                yield entry
        return
    index = await view.index()
    admitted = index.admitted(view, where)
    while places := _latest(index, admitted, before, page):
        for entry in filter(where.test, await view.entries([id_ for _, id_ in places])):
            yield entry
        before, page = places[-1], 2 * page


async def _suits_a_query(view: View, where: Criteria) -> bool:
    """A Query goes by id, and decodes every entry on its way to those that meet the criteria."""
    if where not in (CURRENT, NOT_CAPTURED):
        return False
    if not view.catalog.is_in_memory:  # where the index would cost a read of the whole space
        return True
    index = await view.index()
    return index.derived(_ids_tell_dates) and (where == CURRENT or not index.captured().any())


def _ids_tell_dates(index: SpaceIndex) -> bool:
    """An id starts with its entry's date, until that is edited."""
    starts = np.array(index.ids, f"U{ID_DATE_DIGITS}").view(np.int32).reshape(-1, ID_DATE_DIGITS)
    dates = (starts - ord("0")) @ 10 ** np.arange(ID_DATE_DIGITS, dtype=np.int64)[::-1]
    return bool((dates == index.columns["created"])[index.columns["live"]].all())


def _latest(index: SpaceIndex, among: Mask, before: Place | None, count: int) -> list[Place]:
    created = index.columns["created"]
    if before:
        among = among & (created <= before[0])
    earlier = created[among & (created < before[0])] if before else created[among]
    if len(earlier) > count:  # so that only a page's places are sorted
        among = among & (created >= np.partition(earlier, -count - 1)[-count - 1])
    rows = np.flatnonzero(among)
    places = zip(created[rows].tolist(), index.ids_of(rows), strict=True)
    return sorted((each for each in places if not before or each < before), reverse=True)[:count]
