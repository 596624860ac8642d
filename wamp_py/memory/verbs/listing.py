"""Reading entries without a query: by id, newest first, or as an overview."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple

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


class Page(NamedTuple):
    entries: list[Entry]
    cursor: str | None  # while more remain; any entry's id serves as the cursor after it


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
        """Newest first."""

        async def read(view: View) -> Page:
            entries: list[Entry] = []
            async for entry in _newest_first(view, where, cursor, limit + 1):
                if len(entries) == limit:
                    return Page(entries, entries[-1].id)
                entries.append(entry)
            return Page(entries, None)

        return await self._ledger.read(call, read)

    async def by_date(
        self, call: Call, limit: int, after: Sequence[Any] | None, where: Criteria
    ) -> tuple[list[Entry], tuple[int, str] | None]:
        """As `page`, but an entry that has been dated anew stands where its date is now.

        Returns the entries, and while more remain the `after` for those.
        """

        async def read(view: View) -> tuple[list[Entry], tuple[int, str] | None]:
            index = await view.index()
            among, created = index.admitted(view, where), index.columns["created"]
            earlier = np.sort(created[among & (created < after[0] if after else True)])
            if not where.test and len(earlier) > limit:  # so that only a page's keys are sorted
                among = among & (created >= earlier[-limit - 1])
            rows = np.flatnonzero(among & (created <= after[0] if after else True))
            keys = zip(created[rows].tolist(), index.ids_of(rows), strict=True)
            left = sorted((key for key in keys if not after or key < tuple(after)), reverse=True)
            found: list[Entry] = []
            for start in range(0, len(left), limit + 1):
                some = await view.entries([id_ for _, id_ in left[start : start + limit + 1]])
                found += filter(where.test, some)
                if len(found) > limit:
                    return found[:limit], (found[limit - 1].created, found[limit - 1].id)
            return found, None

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

    async def overview(
        self, call: Call, where: Criteria = CURRENT, max_pinned: int = 50
    ) -> Overview:
        async def read(view: View) -> Overview:
            index = await view.index()
            admitted = index.admitted(view, where)
            pinned = _newest_ids(index, admitted & index.columns["pinned"])[:max_pinned]
            return Overview(
                total=int(np.count_nonzero(admitted)),
                pinned=await view.entries(pinned),
                tags=index.tag_counts(admitted),
                lacking_vectors=int(np.count_nonzero(admitted & index.lacking_vectors())),
            )

        return await self._ledger.read(call, read)


async def _newest_first(
    view: View, where: Criteria, before: str | None, page: int
) -> AsyncIterator[Entry]:
    skips_turns = where == NOT_CAPTURED
    has_turns = skips_turns and view.catalog.is_in_memory and (await view.index()).captured().any()
    if where == CURRENT or (skips_turns and not has_turns):
        async for entry in scans.newest_first(view, before, page):
            if view.sees(entry) and not (
                entry.superseded_by or (skips_turns and is_captured(entry))
            ):
                yield entry
        return
    # A Query would decode every entry on its way to the few that meet the criteria.
    index = await view.index()
    ids = _newest_ids(index, index.admitted(view, where))
    if before:
        ids = [id_ for id_ in ids if id_ < before]
    for start in range(0, len(ids), page):
        for entry in await view.entries(ids[start : start + page]):
            if where.test is None or where.test(entry):
                yield entry


def _newest_ids(index: SpaceIndex, among: Mask) -> list[str]:
    return sorted(index.ids_of(np.flatnonzero(among)), reverse=True)
