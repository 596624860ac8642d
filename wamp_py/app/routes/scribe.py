"""The scribe's chat and its set-up.

A reply with `working` tells the page to run the turn. One with `ask_access` tells it to request
that URL, so that the browser can ask about the local network, and then to call again.
"""

import secrets
from dataclasses import replace
from functools import cache, partial
from typing import Any

from wamp_py.app import loop
from wamp_py.app.cards import card
from wamp_py.app.chat_client import (
    client_for,
    endpoint_in_force,
    own_endpoint,
    site_offer,
    usable_endpoint,
)
from wamp_py.app.routes import App, Call, Reply, Request, route
from wamp_py.errors import InvalidInput
from wamp_py.memory.call import Caller
from wamp_py.scribe import endpoint, offers, saved, site, transcript
from wamp_py.scribe.completions import Descriptor
from wamp_py.scribe.faults import PageMustAsk
from wamp_py.scribe.lookup import Lookup
from wamp_py.scribe.loop import Scribe
from wamp_py.scribe.prompt import MAX_PERSONA
from wamp_py.tools import descriptors


@route
async def chat(app: App, request: Request, call: Call) -> Reply:
    chosen = await endpoint_in_force(app, request)
    turns = await saved.load(app.vault, call.space)
    described = [transcript.describe(turn) for turn in turns]
    if turns and offers.has_offer(turns[-1]):
        offer = await offers.offer_after(turns[-1], Lookup(app.memory, call))
        described[-1]["offer"] = offer._asdict() | {"resembles": list(map(card, offer.resembles))}
    return {
        "endpoint": chosen and chosen.public(),
        "site": await site_offer(app, request),
        "presets": [preset.public() for preset in endpoint.PRESETS],
        "turns": described,
        "streamed": _scribe(app).streamed(call.space),
    }


@route
async def configure(app: App, request: Request) -> Reply:
    chosen = endpoint.from_form(request.params, await own_endpoint(app, request))
    await endpoint.save(app.vault, chosen)
    app.emit("scribe", {})
    return {"visit_key": chosen.visit_key()}


@route
async def unconfigure(app: App) -> Reply:
    await endpoint.remove(app.vault)
    app.emit("scribe", {})
    return {"visit_key": None}


@route
async def use_site(app: App, call: Call, *, use: bool = False) -> None:
    """Declines the site's endpoint, or takes that back."""
    await site.set_declined(app.vault, not use)
    if not use:
        await _scribe(app).stop(call.space)
    app.emit("scribe", {})


@route
async def test(app: App, request: Request) -> Reply:
    """Tries the form as it stands, without saving it."""
    proposed = endpoint.from_form(request.params, await own_endpoint(app, request))
    try:
        return await client_for(app, request, proposed, await _tools(app, request)).test()
    except PageMustAsk as need:
        return {"ask_access": need.url}


@route
async def say(app: App, request: Request, call: Call, *, text: Any) -> Reply:
    turn_id = call.request or secrets.token_hex(8)
    if await usable_endpoint(app, request) is None:
        scribe, lookup = _scribe(app), Lookup(app.memory, call)
        working = await scribe.begin_by_rules(call.space, turn_id, text, call.tab, lookup)
        app.store.learn_soon(call.space)
        return {"working": working}
    await _scribe(app).begin(call.space, turn_id, text, call.tab)
    return {"working": True}


@route
async def save(app: App, call: Call, *, turn: str, replaces: str | None = None) -> Reply:
    """Takes the offer of the last `turn`, in place of the entry that `replaces` names, if any."""
    await _scribe(app).take_offer(call.space, turn, replaces, call.tab, Lookup(app.memory, call))
    return {"working": True}


@route
async def advance(app: App, request: Request) -> Reply:
    """The next tool call for the page to run, or None. It may wait long for the model."""
    space, chosen = request.call.space, await usable_endpoint(app, request)
    client = client_for(app, request, chosen, await _tools(app, request)) if chosen else None
    client = client and replace(client, persona=_persona(request))
    as_scribe = replace(request.call, caller=Caller("scribe"))

    def note_refusal(tool: str) -> None:
        app.note_access(replace(as_scribe, action=tool), "write", refused=True)

    lookup = Lookup(
        app.memory, request.call, note_refusal, partial(loop.context, app.store, as_scribe)
    )
    try:
        call = await _scribe(app).advance(space, request.call.tab, client, lookup)
    except PageMustAsk as need:
        return {"ask_access": need.url}
    app.store.learn_soon(space)
    return {"call": call}


@route
async def report(app: App, call: Call, *, key: str, result: dict[str, Any]) -> None:
    await _scribe(app).report(call.space, key, result)


@route
async def decide(
    app: App, call: Call, *, key: str, allow: bool = False, with_earlier: bool = False
) -> Reply:
    await _scribe(app).decide(call.space, key, allow=allow, with_earlier=with_earlier, tab=call.tab)
    return {"working": True}


@route
async def resume(app: App, request: Request) -> Reply:
    await usable_endpoint(app, request)
    await _scribe(app).resume(request.call.space, request.call.tab)
    return {"working": True}


@route
async def stop(app: App, call: Call) -> None:
    await _scribe(app).stop(call.space)


@route
async def clear(app: App, call: Call) -> None:
    await _scribe(app).clear(call.space)


@cache
def _scribe(app: App) -> Scribe:
    return Scribe(app.vault, app.emit)


def _persona(request: Request) -> str:
    if len(persona := str(request.params.get("persona") or "")) > MAX_PERSONA:
        raise InvalidInput(
            f"This site's data-persona is over the limit of {MAX_PERSONA:,} characters."
        )
    return persona


async def _tools(app: App, request: Request) -> list[Descriptor]:
    remote = (await app.remote.status())["enabled"]
    sets = ("lore", "remote") if remote else ("lore",)
    purpose = request.params.get("purpose")
    suffix = f" On this site: {purpose}" if purpose else ""
    return [
        {**tool, "description": tool["description"] + suffix}
        for tool in descriptors()
        if tool["set"] in sets
    ]
