"""The scribe's chat and its set-up.

A reply with `working` tells the page to run the turn. One with `ask_access` tells it to request
that URL, so that the browser can ask about the local network, and then to call again.
"""

import secrets
from functools import cache
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.app.routes.remote import connection_of
from wamp_py.errors import InvalidInput
from wamp_py.scribe import endpoint, saved, transcript
from wamp_py.scribe.completions import Client, Descriptor
from wamp_py.scribe.endpoint import Endpoint
from wamp_py.scribe.faults import Page, PageMustAsk
from wamp_py.scribe.lookup import Lookup
from wamp_py.scribe.loop import Scribe
from wamp_py.tools import descriptors


@route
async def chat(app: App, request: Request) -> dict[str, Any]:
    chosen = await _endpoint(app, request)
    turns = await saved.load(app.vault, request.call.space)
    return {
        "endpoint": chosen and chosen.public(),
        "presets": [preset.public() for preset in endpoint.PRESETS],
        "turns": [transcript.describe(turn) for turn in turns],
        "streamed": _scribe(app).streamed(request.call.space),
    }


@route
async def configure(app: App, request: Request) -> dict[str, Any]:
    chosen = endpoint.from_form(request.params, await _endpoint(app, request))
    await endpoint.save(app.vault, chosen)
    app.emit("scribe", {})
    return {"visit_key": chosen.visit_key()}


@route
async def unconfigure(app: App, request: Request) -> dict[str, Any]:
    await endpoint.remove(app.vault)
    app.emit("scribe", {})
    return {"visit_key": None}


@route
async def test(app: App, request: Request) -> dict[str, Any]:
    """Tries the form as it stands, without saving it."""
    proposed = endpoint.from_form(request.params, await _endpoint(app, request))
    try:
        return await (await _client(app, request, proposed)).test()
    except PageMustAsk as need:
        return {"ask_access": need.url}


@route
async def say(app: App, request: Request) -> dict[str, Any]:
    call, text = request.call, request.params.get("text")
    turn_id = call.request or secrets.token_hex(8)
    if await _endpoint(app, request) is None:
        await _scribe(app).search(call.space, turn_id, text, Lookup(app.memory, call))
        return {"working": False}
    await _scribe(app).begin(call.space, turn_id, text, call.tab)
    return {"working": True}


@route
async def advance(app: App, request: Request) -> dict[str, Any]:
    """The next tool call for the page to run, or None. It may wait long for the model."""
    space, chosen = request.call.space, await _endpoint(app, request)
    if chosen is None:
        await _scribe(app).stop(space)
        return {"call": None}
    client, lookup = await _client(app, request, chosen), Lookup(app.memory, request.call)
    try:
        return {"call": await _scribe(app).advance(space, request.call.tab, client, lookup)}
    except PageMustAsk as need:
        return {"ask_access": need.url}


@route
async def report(app: App, request: Request) -> dict[str, Any]:
    result = request.params.get("result")
    if not isinstance(result, dict):
        raise InvalidInput("`result` must be the tool's result object.")
    await _scribe(app).report(request.call.space, str(request.params.get("key")), result)
    return {}


@route
async def decide(app: App, request: Request) -> dict[str, Any]:
    params = request.params
    await _scribe(app).decide(
        request.call.space,
        str(params.get("key")),
        allow=params.get("allow") is True,
        with_earlier=params.get("with_earlier") is True,
        tab=request.call.tab,
    )
    return {"working": True}


@route
async def resume(app: App, request: Request) -> dict[str, Any]:
    await _scribe(app).resume(request.call.space, request.call.tab)
    return {"working": True}


@route
async def stop(app: App, request: Request) -> dict[str, Any]:
    await _scribe(app).stop(request.call.space)
    return {}


@route
async def clear(app: App, request: Request) -> dict[str, Any]:
    await _scribe(app).clear(request.call.space)
    return {}


@cache
def _scribe(app: App) -> Scribe:
    return Scribe(app.vault, app.emit)


@cache
def _demands(app: App, speaker: str) -> dict[str, Any]:
    return {}


async def _endpoint(app: App, request: Request) -> Endpoint | None:
    return await endpoint.load(app.vault, request.params.get("visit_key"))


async def _client(app: App, request: Request, chosen: Endpoint) -> Client:
    page = Page(app.origin, request.params.get("local_access"))
    tools = await _tools(app, request)
    return Client(app.http, chosen, page, tools, _demands(app, chosen.speaker))


async def _tools(app: App, request: Request) -> list[Descriptor]:
    remote = (await connection_of(app).status())["enabled"]
    sets = ("lore", "remote") if remote else ("lore",)
    purpose = request.params.get("purpose")
    suffix = f" On this site: {purpose}" if purpose else ""
    return [
        {**tool, "description": tool["description"] + suffix}
        for tool in descriptors()
        if tool["set"] in sets
    ]
