"""`wampPy.observe` and `wampPy.context`. Both obey the person's switch."""

import asyncio
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from wamp_py.app import loop
from wamp_py.app.activity import SITE_TOOL
from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.routes import Request, route
from wamp_py.loop.context import DEFAULT_TOKENS


@route
async def observe(app: App, request: Request) -> dict[str, Any]:
    """`waited` is how many milliseconds ago the site passed the messages, on an earlier page."""
    params, began = request.params, request.call.began or app.memory.clock()
    waited = max(0, required(request, "waited", int)) if "waited" in params else 0
    call = replace(request.call, caller=SITE_TOOL, began=began - waited)
    messages, conversation = params.get("messages"), params.get("conversation")
    accept = params.get("accept") is True
    async with _observing(app):
        return asdict(await loop.observe(app.store, call, messages, conversation, accept=accept))


@route
async def context(app: App, request: Request) -> dict[str, Any]:
    params = {name: value for name, value in request.params.items() if value is not None}
    async with _observing(app):
        pass  # Sites do not await `observe`, and still expect to find what they passed to it.
    found = await loop.context(
        app.store,
        replace(request.call, caller=SITE_TOOL),
        params.get("prompt", ""),
        tokens=params.get("tokens", DEFAULT_TOKENS),
        conversation=params.get("conversation"),
        fresh=params.get("fresh") is True,
    )
    return asdict(found)


@route
async def decide(app: App, request: Request) -> dict[str, Any]:
    """The site decides on a suggestion, as when it has drawn a prompt of its own."""
    action = "acceptSuggestion" if request.params.get("keep") else "dismissSuggestion"
    as_site = replace(request.call, caller=SITE_TOOL, action=action)
    return await answer_prompt(app, request._replace(call=as_site))


@route
async def answer_prompt(app: App, request: Request) -> dict[str, Any]:
    keep, text = request.params.get("keep") is True, request.params.get("text")
    await loop.decide(app.store, request.call, required(request, "id", str), keep, text)
    app.emit("changed", {"spaces": [request.call.space]})
    return {}


@cache
def _observing(app: App) -> asyncio.Lock:
    """Keeps turns in the order in which the site passed them."""
    return asyncio.Lock()
