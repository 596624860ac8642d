"""`wampPy.observe` and `wampPy.context`. Both obey the person's switch."""

import asyncio
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from wamp_py.app import loop
from wamp_py.app.activity import SITE_TOOL
from wamp_py.app.routes import App, Call, Reply, route
from wamp_py.loop.context import DEFAULT_TOKENS


@route
async def observe(
    app: App, call: Call, *, messages: Any, conversation: Any, accept: Any, waited: int = 0
) -> Reply:
    """`waited` is how many milliseconds ago the site passed the messages, on an earlier page."""
    began = (call.began or app.memory.clock()) - max(0, waited)
    call, accept = replace(call, caller=SITE_TOOL, began=began), accept is True
    async with observing(app):
        return asdict(await loop.observe(app.store, call, messages, conversation, accept=accept))


@route
async def context(
    app: App,
    call: Call,
    *,
    prompt: Any = "",
    tokens: Any = DEFAULT_TOKENS,
    conversation: Any,
    fresh: Any,
) -> Reply:
    async with observing(app):
        pass  # Sites do not await `observe`, and still expect to find what they passed to it.
    as_site = replace(call, caller=SITE_TOOL)
    found = await loop.context(
        app.store, as_site, prompt, tokens=tokens, conversation=conversation, fresh=fresh is True
    )
    return asdict(found)


@route
async def decide(app: App, call: Call, *, id: str, keep: Any, text: Any) -> None:
    """The site decides on a suggestion, as when it has drawn a prompt of its own."""
    action = "acceptSuggestion" if keep else "dismissSuggestion"
    as_site = replace(call, caller=SITE_TOOL, action=action)
    await answer_prompt(app, as_site, id=id, keep=keep, text=text)


@route
async def answer_prompt(app: App, call: Call, *, id: str, keep: Any, text: Any) -> None:
    await loop.decide(app.store, call, id, keep is True, text)
    app.emit("changed", {"spaces": [call.space]})


@cache
def observing(app: App) -> asyncio.Lock:
    """Keeps turns in the order in which the site passed them."""
    return asyncio.Lock()
