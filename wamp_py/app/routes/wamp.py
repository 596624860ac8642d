"""What `window.agentMemory` asks of this provider. These are the only routes open to sites."""

from typing import Any

from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.memory.entry import Draft
from wamp_py.memory.limits import MAX_SOURCE_CHARACTERS
from wamp_py.protocol.grants import Grants
from wamp_py.protocol.types import ContextProvisionResult, MemoryContext
from wamp_py.provider.provider import Provider


def _provider(app: App, request: Request) -> Provider:
    return Provider(app.memory, Grants(app.vault), request.origin, request.call)


@route(sites=True)
async def get_context(app: App, request: Request) -> MemoryContext:
    return await _provider(app, request).get_context(request.params.get("options"))


@route(sites=True)
async def provide_context(app: App, request: Request) -> ContextProvisionResult:
    context, options = request.params.get("context"), request.params.get("options")
    return await _provider(app, request).provide_context(context, options)


@route(sites=True)
async def contribute_memory(app: App, request: Request) -> ContextProvisionResult:
    memories, source = request.params.get("memories"), request.params.get("source")
    return await _provider(app, request).contribute_memory(memories, source)


@route
async def remember(app: App, request: Request) -> dict[str, Any]:
    """The extension's "Remember this": the person's own entry, with the page's address."""
    address = str(request.params.get("url", ""))[:MAX_SOURCE_CHARACTERS]
    draft = Draft(request.params.get("text", ""), source=address)
    return {"entry": (await app.memory.entries.record(request.call, draft)).entry.to_json()}
