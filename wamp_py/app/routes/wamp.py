"""What `window.agentMemory` asks of this provider. These routes are open to sites."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from wamp_py.app.routes import App, Call, MemoryCore, Reply, Request, route
from wamp_py.errors import PermissionDenied
from wamp_py.memory.call import Access, Caller
from wamp_py.memory.limits import MAX_SOURCE_CHARACTERS
from wamp_py.memory.values.entry import NewEntry
from wamp_py.protocol.grants import Grants
from wamp_py.protocol.types import ContextProvisionResult, MemoryContext
from wamp_py.provider.provider import Provider


@contextmanager
def _provider(app: App, request: Request, access: Access) -> Iterator[Provider]:
    try:
        yield Provider(app.memory, Grants(app.vault), request.origin, request.call)
    except PermissionDenied:
        _note_refusal(app, request, access)
        raise


def _note_refusal(app: App, request: Request, access: Access) -> None:
    action = "getContext" if access == "read" else "provideContext"
    call = replace(request.call, caller=Caller("app", origin=request.origin), action=action)
    app.note_access(call, access, refused=True)


@route(sites=True)
async def get_context(app: App, request: Request, *, options: Any) -> MemoryContext:
    with _provider(app, request, "read") as provider:
        return await provider.get_context(options)


@route(sites=True)
async def provide_context(
    app: App, request: Request, *, context: Any, options: Any
) -> ContextProvisionResult:
    with _provider(app, request, "write") as provider:
        return await provider.provide_context(context, options)


@route(sites=True)
async def contribute_memory(
    app: App, request: Request, *, memories: Any, source: Any
) -> ContextProvisionResult:
    with _provider(app, request, "write") as provider:
        return await provider.contribute_memory(memories, source)


@route
async def refused(app: App, request: Request, *, capability: Any) -> None:
    """The page has turned down a call that lacked a grant, and the person should see that."""
    _note_refusal(app, request, "read" if capability == "read" else "write")


@route
async def remember(memory: MemoryCore, call: Call, *, text: str = "", url: str = "") -> Reply:
    """The extension's "Remember this": the person's own entry, with the page's address."""
    draft = NewEntry(text, source=url[:MAX_SOURCE_CHARACTERS])
    return {"entry": (await memory.entries.record(call, draft)).entry.to_json()}
