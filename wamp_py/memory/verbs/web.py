"""What the extension keeps from sites: pages, bookmarks, and the messages sent there."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.criteria import CURRENT
from wamp_py.memory.index.columns import digest
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store import places, spaces
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, NewEntry, id_on
from wamp_py.memory.values.pages import BOOKMARK, KEY_LENGTH, LIFE_MS, PAGE, key_of
from wamp_py.memory.values.space import BROWSING_SPACE
from wamp_py.memory.values.turns import CAPTURED, Sent
from wamp_py.memory.values.versions import placed
from wamp_py.ranking.arrays import Mask


class Tally(NamedTuple):
    messages: dict[str, int]  # by the site's origin
    pages: dict[str, int]
    bookmarks: int


class Web:
    """An address finds its entry in whichever space the person has moved it to.

    Vectors come in the background, since a long page's take seconds.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def keep_page(self, call: Call, address: str, given: NewEntry) -> Entry:
        """For good, in the call's space. One that is there already is revised."""
        new = _keyed(given.to_entry(call, self._ledger.clock()), key_of(PAGE, address))

        async def write(plan: Plan) -> Entry:
            if not (old := await _page_at(plan, address)):
                return await stored.put(plan, new)
            if old.space == BROWSING_SPACE:
                old = await stored.put(plan, placed(old, plan.now, space=call.space), old)
            if (old.text, old.expires) == (new.text, None):
                return old
            own_tags = [tag for tag in old.tags if tag not in _topics(old)]
            tags = limits.check_tags([*own_tags, *new.tags][: limits.MAX_TAGS])
            metadata = (old.metadata or {}) | (new.metadata or {})
            return await stored.revise(
                plan, old, text=new.text, tags=tags, metadata=metadata, expires=None
            )

        async def replay(view: View, _: None) -> Entry:
            return await _page_at(view, address) or new

        return await self._ledger.write(call, write, note=lambda _: None, replay=replay)

    async def note_visit(self, call: Call, address: str, given: NewEntry) -> None:
        """Keeps the page for 30 days from now. What the person has touched is never rewritten."""
        new = _keyed(given.to_entry(call, self._ledger.clock()), key_of(PAGE, address))

        async def write(plan: Plan) -> None:
            old, expires = await _page_at(plan, address), plan.now + LIFE_MS
            if old and not old.expires:
                return
            is_as_kept = old and old.version == 1
            is_recent = old and expires - (old.expires or 0) < DAY_MS
            if old and is_recent and (old.text == new.text or not is_as_kept):
                return
            if old and not is_as_kept:
                await stored.revise(plan, old, expires=expires)
                return
            # A new entry, or the history of a page that is read daily would outlive its 30 days.
            await stored.erase(plan, [old] if old else [], "sweeps", forgotten=False)
            await stored.put(plan, replace(new, expires=expires))

        await self._ledger.write(call, write)

    async def add_bookmarks(self, call: Call, by_address: Mapping[str, NewEntry]) -> int:
        """Returns how many were new."""
        now = self._ledger.clock()
        given = {key_of(BOOKMARK, address): new for address, new in by_address.items()}
        entries = [_keyed(new.to_entry(call, now), key) for key, new in given.items()]

        async def write(plan: Plan, some: Sequence[Entry]) -> int:
            held = {id_[-KEY_LENGTH:] for _, id_ in await _current(plan, BOOKMARK)}
            return len([await stored.put(plan, e) for e in some if e.id[-KEY_LENGTH:] not in held])

        async def read(view: View) -> int:
            return view.portion

        portion, added = await self._ledger.read(call, read), 0
        for start in range(0, len(entries), portion):
            step = partial(write, some=entries[start : start + portion])
            added += await self._ledger.write(call.step(str(start)), step)
        return added

    async def readdress(self, call: Call, before: Sent, after: Sent, since: int) -> None:
        """A new conversation often gets its address only after its first message."""

        async def write(plan: Plan) -> None:
            index = await plan.index()
            columns = index.columns
            said = (columns["session"] == digest(before.session)) & (columns["created"] >= since)
            moved = {"session": after.session, "source": after.address}
            for turn in await plan.entries(index.ids_of(np.flatnonzero(said & columns["live"]))):
                await stored.revise(plan, turn, **moved)

        await self._ledger.write(call, write)

    async def tally(self, call: Call) -> Tally:
        async def read(view: View) -> Tally:
            bookmarks = len(await _current(view, BOOKMARK))
            return Tally(await _by_site(view, CAPTURED), await _by_site(view, PAGE), bookmarks)

        return await self._ledger.read(call, read)

    async def erase_site(self, call: Call, origin: str) -> None:
        """Its messages and its pages, pinned or not."""
        await self._erase(call, (CAPTURED, PAGE), origin)

    async def erase_bookmarks(self, call: Call) -> None:
        await self._erase(call, (BOOKMARK,), None)

    async def _erase(self, call: Call, types: Sequence[str], origin: str | None) -> None:
        async def write(plan: Plan) -> bool:
            for space in await spaces.names(plan):
                index = await plan.index(space=space)
                wanted = index.columns["live"] & _of_types(index, types)
                wanted &= index.columns["origin"] == digest(origin)
                due = await plan.entries(
                    index.ids_of(np.flatnonzero(wanted)[: plan.portion]), space
                ) or [
                    entry
                    async for entry in places.binned(plan, space)
                    if entry.type in types and entry.origin == origin
                ]
                if due:
                    await stored.erase(plan, due[: plan.portion], "erases")
                    return True
            return False

        portions = 0
        while await self._ledger.write(call.step(str(portions)), write, any_format=True):
            portions += 1


def _keyed(entry: Entry, key: str) -> Entry:
    return replace(entry, id=id_on(entry.created, entry.id[-6:] + key))


def _topics(page: Entry) -> Sequence[str]:
    topics = (page.metadata or {}).get("topics")
    return topics if isinstance(topics, list) else ()


def _of_types(index: SpaceIndex, types: Sequence[str]) -> Mask:
    return np.isin(index.columns["type"], [digest(each) for each in types])


async def _current(view: View, kind: str) -> list[tuple[str, str]]:
    """The space and the id of each entry of this type."""
    found = []
    for space in await spaces.names(view):
        index = await view.index(space=space)
        rows = np.flatnonzero(index.admitted(view, CURRENT) & _of_types(index, [kind]))
        found += [(space, id_) for id_ in index.ids_of(rows)]
    return found


async def _page_at(view: View, address: str) -> Entry | None:
    """Two devices may each have kept it. Then it is the lasting one, or else the later."""
    key = key_of(PAGE, address)
    held = [(space, id_) for space, id_ in await _current(view, PAGE) if id_.endswith(key)]
    pages = [page for space, id_ in held for page in await view.entries([id_], space)]
    return max(pages, key=lambda page: (not page.expires, page.id), default=None)


async def _by_site(view: View, kind: str) -> dict[str, int]:
    """The index knows an origin only by its digest, so one entry of each site is read."""
    counts: dict[str, int] = {}
    for space in await spaces.names(view):
        index = await view.index(space=space)
        origins = index.columns["origin"]
        held = index.admitted(view, replace(CURRENT, superseded=True, types=[kind]))
        rows = np.flatnonzero(held & (origins != 0))
        for origin in set(origins[rows].tolist()):
            own = rows[origins[rows] == origin]
            for entry in await view.entries(index.ids_of(own[:1]), space):
                counts[str(entry.origin)] = counts.get(str(entry.origin), 0) + len(own)
    return counts
