"""`wampPy.observe` and `wampPy.context`. Both obey the person's switch."""

from dataclasses import asdict, replace
from typing import Any

from wamp_py.app import loop
from wamp_py.app.activity import SITE_TOOL
from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.loop.context import DEFAULT_TOKENS


@route
async def observe(app: App, request: Request) -> dict[str, Any]:
    params, call = request.params, replace(request.call, caller=SITE_TOOL)
    messages, conversation = params.get("messages"), params.get("conversation")
    accept = params.get("accept") is True
    return asdict(await loop.observe(app.store, call, messages, conversation, accept=accept))


@route
async def context(app: App, request: Request) -> dict[str, Any]:
    params = {name: value for name, value in request.params.items() if value is not None}
    found = await loop.context(
        app.store,
        replace(request.call, caller=SITE_TOOL),
        params.get("prompt", ""),
        tokens=params.get("tokens", DEFAULT_TOKENS),
        conversation=params.get("conversation"),
        fresh=params.get("fresh") is True,
    )
    return asdict(found)
