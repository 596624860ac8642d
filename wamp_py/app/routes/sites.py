"""The extension on the sites that the person picks. No site can call these.

`origin` is the browser's word for the tab's site. An `address` is the page's own, and is checked.
"""

import asyncio
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from wamp_py.app import loop
from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.request import Request
from wamp_py.app.routes import route
from wamp_py.errors import InvalidInput
from wamp_py.extension import addresses, pages, picks
from wamp_py.loop.context import FOR_A_PROMPT, TURNS
from wamp_py.loop.fitting import ContextEntry, text_of
from wamp_py.memory.call import DEFAULT_SPACE, Call, Caller
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.space import BROWSING_SPACE, CAPTURE_SPACES, CHATS_SPACE
from wamp_py.memory.values.turns import Sent


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    """Each site that is picked, and then each other of which something is kept."""
    picked, tally = await picks.picked(app.vault), await app.memory.web.tally(request.call)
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
async def pick(app: App, request: Request) -> dict[str, Any]:
    """Switches the features that are named on or off."""
    wanted = {
        each: required(request, each, bool) for each in picks.FEATURES if each in request.params
    }
    async with _in_order(app):
        await picks.switch(app.vault, _origin(request), wanted)
        await app.publish("sites", await picks.picked(app.vault))
    return {}


@route
async def erase(app: App, request: Request) -> dict[str, Any]:
    async with _in_order(app):
        await app.memory.web.erase_site(request.call, _origin(request))
    return {}


@route
async def sent(app: App, request: Request) -> dict[str, Any]:
    """The person has sent `text`, in their own words, in the conversation at `address`."""
    messages = [{"role": "user", "content": required(request, "text", str)}]
    async with _in_order(app):
        await picks.require(app.vault, _origin(request), "messages")
        where, call = _sent_at(request, "address"), _for_site(request, CHATS_SPACE)
        seen = await loop.observe(app.store, call, messages, where.session, sent=where)
    return asdict(seen) | {"space": CHATS_SPACE}


@route
async def moved(app: App, request: Request) -> dict[str, Any]:
    """What was sent at `before`, from the time `since`, belongs to `address`."""
    before, after = _sent_at(request, "before"), _sent_at(request, "address")
    async with _in_order(app):
        await picks.require(app.vault, _origin(request), "messages")
        if before != after:
            call, since = _for_site(request, CHATS_SPACE), required(request, "since", int)
            await app.memory.web.readdress(call, before, after, since)
    return {}


@route
async def context(app: App, request: Request) -> dict[str, Any]:
    """What the picker offers for a `draft`, without what was sent in this chat `since` then."""
    async with _in_order(app):
        await picks.require(app.vault, _origin(request), "picker")
    session, since = _sent_at(request, "address").session, required(request, "since", int)

    def is_from_elsewhere(turn: Entry) -> bool:
        return turn.session != session or turn.created < since

    turns = TURNS._replace(where=replace(TURNS.where, test=is_from_elsewhere))
    # The site gets none of this yet. Its origin is named so that every secret is masked.
    person = Caller("person", origin=_origin(request))
    found = await loop.context(
        app.store,
        replace(request.call, caller=person, space=_own_space(request)),
        required(request, "draft", str),
        spaces=[DEFAULT_SPACE, *CAPTURE_SPACES],
        sections=[turns if each is TURNS else each for each in FOR_A_PROMPT],
    )
    return {"entries": list(map(asdict, found.entries))}


@route
async def block(app: App, request: Request) -> dict[str, Any]:
    """The text for the box, from those `entries` of `context` that the person left ticked.

    It leaves out any that has been erased since.
    """
    await picks.require(app.vault, _origin(request), "picker")
    try:
        entries = [ContextEntry(**each) for each in required(request, "entries", list)]
    except TypeError:
        raise InvalidInput("`entries` must be as sites.context gave them.") from None
    with loop.listed(app.store, _for_site(request, DEFAULT_SPACE), "context", "read") as call:
        held = {
            each: entry
            for each in entries
            for entry in await app.memory.listing.get_many(
                replace(call, space=each.space), [each.id]
            )
        }
    app.memory.gave(call, [*held.values()])
    return {"text": text_of([*held])}


@route
async def keep_page(app: App, request: Request) -> dict[str, Any]:
    """The person asked for this one, so it lasts, and its site need not be picked."""
    call = _as_page(request, _own_space(request))
    kept = await app.memory.web.keep_page(call, *_page(request, masked=False))
    return {"id": kept.id, "space": (await app.memory.spaces.names(call))[kept.space]}


@route
async def visited(app: App, request: Request) -> dict[str, Any]:
    """The person has spent time on this page."""
    async with _in_order(app):
        await picks.require(app.vault, _origin(request), "pages")
        if required(request, "html", str).strip():
            call = _as_page(request, BROWSING_SPACE)
            await app.memory.web.note_visit(call, *_page(request, masked=True))
    return {}


@route
async def import_bookmarks(app: App, request: Request) -> dict[str, Any]:
    found = pages.bookmarks(required(request, "tree", list), app.memory.clock())
    call = replace(request.call, caller=Caller("page"), space=BROWSING_SPACE)
    return {"found": len(found), "added": await app.memory.web.add_bookmarks(call, found)}


@route
async def erase_bookmarks(app: App, request: Request) -> dict[str, Any]:
    await app.memory.web.erase_bookmarks(request.call)
    return {}


def _origin(request: Request) -> str:
    return addresses.origin_of(required(request, "origin", str))


def _address(request: Request, name: str, *, of_chat: bool = False) -> str:
    address = required(request, name, str)
    if addresses.origin_of(address) != _origin(request):
        raise InvalidInput(f"The page's address is not on {_origin(request)}.")
    return addresses.canonical(address, of_chat=of_chat)


def _sent_at(request: Request, name: str) -> Sent:
    address = addresses.as_source(_address(request, name, of_chat=True), masked=True)
    return Sent(_origin(request), address, request.call.request or "")


def _page(request: Request, *, masked: bool) -> tuple[str, NewEntry]:
    address = _address(request, "address")
    title, html = required(request, "title", str), required(request, "html", str)
    return address, pages.page(address, title, html, masked=masked)


def _own_space(request: Request) -> str:
    """The space that was last open, unless the person was only looking at what is captured."""
    return DEFAULT_SPACE if request.call.space in CAPTURE_SPACES else request.call.space


def _for_site(request: Request, space: str) -> Call:
    """Like any `observe` or `context`, it obeys the person's switch, and Privacy lists it."""
    return replace(request.call, caller=Caller("tool", origin=_origin(request)), space=space)


def _as_page(request: Request, space: str) -> Call:
    return replace(request.call, caller=Caller("page", origin=_origin(request)), space=space)


@cache
def _in_order(app: App) -> asyncio.Lock:
    """So that nothing is stored after the switching off, or the erasing, that followed it."""
    return asyncio.Lock()
