"""The extension on the sites that the person picks. No site can call these.

`origin` is the browser's word for the tab's site. An `address` is the page's own, and is checked.
"""

import asyncio
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from wamp_py.app import loop
from wamp_py.app.routes import App, Call, MemoryCore, Reply, Request, route
from wamp_py.errors import InvalidInput
from wamp_py.extension import addresses, pages, picks
from wamp_py.extension.addresses import origin_of
from wamp_py.loop.context import FOR_A_PROMPT, TURNS
from wamp_py.loop.fitting import ContextEntry, text_of
from wamp_py.memory.call import DEFAULT_SPACE, Caller
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.space import BROWSING_SPACE, CAPTURE_SPACES, CHATS_SPACE
from wamp_py.memory.values.turns import Sent


@route
async def show(app: App, call: Call) -> Reply:
    """Each site that is picked, and then each other of which something is kept."""
    picked, tally = await picks.picked(app.vault), await app.memory.web.tally(call)
    sites = [
        {
            "origin": origin,
            "on": picked.get(origin, []),
            "messages": tally.messages.get(origin, 0),
            "pages": tally.pages.get(origin, 0),
        }
        for origin in dict.fromkeys([*sorted(picked), *sorted({*tally.messages, *tally.pages})])
    ]
    return {"sites": sites, "bookmarks": tally.bookmarks}


@route
async def pick(app: App, request: Request, *, origin: str) -> None:
    """Switches the features that are named on or off."""
    params = request.params
    wanted = {each: params[each] is True for each in picks.FEATURES if each in params}
    async with _in_order(app):
        await picks.switch(app.vault, origin_of(origin), wanted)
        await app.publish("sites", await picks.picked(app.vault))


@route
async def erase(app: App, call: Call, *, origin: str) -> None:
    async with _in_order(app):
        await app.memory.web.erase_site(call, origin_of(origin))


@route
async def sent(app: App, call: Call, *, origin: str, address: str, text: str) -> Reply:
    """The person has sent `text`, in their own words, in the conversation at `address`."""
    messages = [{"role": "user", "content": text}]
    async with _in_order(app):
        await picks.require(app.vault, origin_of(origin), "messages")
        where, call = _sent_at(call, origin, address), _for_site(call, origin, CHATS_SPACE)
        seen = await loop.observe(app.store, call, messages, where.session, sent=where)
    return asdict(seen) | {"space": CHATS_SPACE}


@route
async def moved(
    app: App, call: Call, *, origin: str, before: str, address: str, since: int
) -> None:
    """What was sent at `before`, from the time `since`, belongs to `address`."""
    old, new = _sent_at(call, origin, before), _sent_at(call, origin, address)
    async with _in_order(app):
        await picks.require(app.vault, origin_of(origin), "messages")
        if old != new:
            await app.memory.web.readdress(_for_site(call, origin, CHATS_SPACE), old, new, since)


@route
async def context(
    app: App, call: Call, *, origin: str, address: str, draft: str, since: int
) -> Reply:
    """What the picker offers for a `draft`, without what was sent in this chat `since` then."""
    async with _in_order(app):
        await picks.require(app.vault, origin_of(origin), "picker")
    session = _sent_at(call, origin, address).session

    def is_from_elsewhere(turn: Entry) -> bool:
        return turn.session != session or turn.created < since

    turns = TURNS._replace(where=replace(TURNS.where, test=is_from_elsewhere))
    # The site gets none of this yet. Its origin is named so that every secret is masked.
    person = Caller("person", origin=origin_of(origin))
    found = await loop.context(
        app.store,
        replace(call, caller=person, space=_own_space(call)),
        draft,
        spaces=[DEFAULT_SPACE, *CAPTURE_SPACES],
        sections=[turns if each is TURNS else each for each in FOR_A_PROMPT],
    )
    return {"entries": list(map(asdict, found.entries))}


@route
async def block(app: App, call: Call, *, origin: str, entries: list[Any]) -> Reply:
    """The text for the box, from those `entries` of `context` that the person left ticked.

    It leaves out any that has been erased since.
    """
    await picks.require(app.vault, origin_of(origin), "picker")
    try:
        chosen = [ContextEntry(**each) for each in entries]
    except TypeError:
        raise InvalidInput("`entries` must be as sites.context gave them.") from None
    with loop.listed(app.store, _for_site(call, origin, DEFAULT_SPACE), "context", "read") as call:
        held = {
            each: entry
            for each in chosen
            for entry in await app.memory.listing.get_many(
                replace(call, space=each.space), [each.id]
            )
        }
    app.memory.gave(call, [*held.values()])
    return {"text": text_of([*held])}


@route
async def keep_page(
    memory: MemoryCore, call: Call, *, origin: str, address: str, title: str, html: str
) -> Reply:
    """The person asked for this one, so it lasts, and its site need not be picked."""
    call = _as_page(call, origin, _own_space(call))
    kept = await memory.web.keep_page(call, *_page(origin, address, title, html, masked=False))
    return {"id": kept.id, "space": (await memory.spaces.names(call))[kept.space]}


@route
async def visited(
    app: App, call: Call, *, origin: str, address: str, title: str, html: str
) -> None:
    """The person has spent time on this page."""
    async with _in_order(app):
        await picks.require(app.vault, origin_of(origin), "pages")
        if html.strip():
            call = _as_page(call, origin, BROWSING_SPACE)
            await app.memory.web.note_visit(call, *_page(origin, address, title, html, masked=True))


@route
async def import_bookmarks(memory: MemoryCore, call: Call, *, tree: list[Any]) -> Reply:
    found = pages.bookmarks(tree, memory.clock())
    call = replace(call, caller=Caller("page"), space=BROWSING_SPACE)
    return {"found": len(found), "added": await memory.web.add_bookmarks(call, found)}


@route
async def erase_bookmarks(memory: MemoryCore, call: Call) -> None:
    await memory.web.erase_bookmarks(call)


def _address(origin: str, address: str, *, of_chat: bool = False) -> str:
    if origin_of(address) != origin_of(origin):
        raise InvalidInput(f"The page's address is not on {origin_of(origin)}.")
    return addresses.canonical(address, of_chat=of_chat)


def _sent_at(call: Call, origin: str, address: str) -> Sent:
    source = addresses.as_source(_address(origin, address, of_chat=True), masked=True)
    return Sent(origin_of(origin), source, call.request or "")


def _page(
    origin: str, address: str, title: str, html: str, *, masked: bool
) -> tuple[str, NewEntry]:
    address = _address(origin, address)
    return address, pages.page(address, title, html, masked=masked)


def _own_space(call: Call) -> str:
    """The space that was last open, unless the person was only looking at what is captured."""
    return DEFAULT_SPACE if call.space in CAPTURE_SPACES else call.space


def _for_site(call: Call, origin: str, space: str) -> Call:
    """Like any `observe` or `context`, it obeys the person's switch, and Privacy lists it."""
    return replace(call, caller=Caller("tool", origin=origin_of(origin)), space=space)


def _as_page(call: Call, origin: str, space: str) -> Call:
    return replace(call, caller=Caller("page", origin=origin_of(origin)), space=space)


@cache
def _in_order(app: App) -> asyncio.Lock:
    """So that nothing is stored after the switching off, or the erasing, that followed it."""
    return asyncio.Lock()
