"""What a page may ask of the worker. The method `group.verb` is `verb` in the module `group`.

A route's positional parameters take, by their types, the App, its MemoryCore, the Call or the whole
Request. Its keyword-only ones are the page's params, each checked against its type.
"""

import json
import re
import traceback
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module
from inspect import Parameter, signature
from typing import Any, TypeVar, get_args, get_origin, overload

from wamp_py.app.app import App
from wamp_py.app.request import Download, Request
from wamp_py.errors import InvalidInput, NotAvailable, PermissionDenied, WampError
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.core import MemoryCore

__all__ = [
    "App",
    "Call",
    "Download",
    "MemoryCore",
    "Reply",
    "Request",
    "find_route",
    "handle",
    "route",
]

Reply = dict[str, Any]  # JSON; a route that returns None answers with an empty one
Route = Callable[[App, Request], Awaitable[Any]]
R = TypeVar("R", bound=Callable[..., Awaitable[Any]])

_ROUTES: dict[str, tuple[Route, bool]] = {}


@overload
def route(function: R, /) -> R: ...
@overload
def route(*, sites: bool) -> Callable[[R], R]: ...
def route(function: R | None = None, /, *, sites: bool = False) -> R | Callable[[R], R]:
    """Marks a method. Only with `sites` may an origin other than the app's own call it."""

    def register(function: R) -> R:
        bound = partial(_call, function, list(signature(function).parameters.values()))
        _ROUTES[f"{function.__module__}.{function.__name__}"] = bound, sites
        return function

    return register(function) if function else register


def find_route(method: Any, *, from_site: bool) -> Route:
    """A group's module is imported on its first use, which keeps it out of the start-up time."""
    name = f"{__name__}.{method}"
    if name not in _ROUTES and re.fullmatch(r"[a-z]+\.\w+", str(method)):
        module = name.rpartition(".")[0]
        try:
            import_module(module)
        except ModuleNotFoundError as error:
            if error.name != module:
                raise
    function, open_to_sites = _ROUTES.get(name, (None, False))
    if from_site and not open_to_sites:
        raise PermissionDenied("Sites reach this memory only through window.agentMemory.")
    if function is None:
        raise InvalidInput(f"There is no method {str(method)[:60]!r}. Try reloading the page.")
    return function


async def handle(
    app: App, message: str, *, origin: str, blob: Any = None, waited: int = 0
) -> tuple[str, list[bytes] | None]:
    """The reply as JSON, and the chunks of a file if there is one. It never raises.

    `waited` is how many milliseconds ago the page first sent it, if this is a repeat.
    """
    try:
        with app.traffic.request():
            result = await _answer(app, message, origin, blob, app.memory.clock() - waited)
        result, chunks = result if isinstance(result, Download) else (result, None)
        return json.dumps({"result": result}), chunks
    except WampError as error:
        failure = error
    except Exception as error:
        traceback.print_exc()
        failure = NotAvailable(f"The engine failed with {type(error).__name__}: {error}")
    return json.dumps({"error": failure.to_json()}), None


async def _answer(app: App, message: str, origin: str, blob: Any, began: int) -> Any:
    try:
        asked = json.loads(message)
    except (ValueError, RecursionError):
        raise InvalidInput("The request is not JSON, or is nested too deeply.") from None
    params = asked.get("params") or {} if isinstance(asked, dict) else None
    if not isinstance(params, dict):
        raise InvalidInput("A request and its params must be objects.")
    method = asked.get("method")
    function = find_route(method, from_site=origin != app.origin)
    # Ids are the page's to choose, so one origin must not be able to use another's.
    own = "" if origin == app.origin else origin.replace("/", "")
    call = Call(
        space=asked.get("space") or DEFAULT_SPACE,
        request=f"{own}{asked['id']}" if asked.get("id") else None,
        tab=str(asked["tab"]) if asked.get("tab") else None,
        action=method,
        began=began,
    )
    if method != "store.erase":  # the way out of a store that cannot be opened
        await app.open()
    return await function(app, Request(params, call, origin, blob))


async def _call(
    function: Callable[..., Awaitable[Any]], wanted: list[Parameter], app: App, request: Request
) -> Any:
    by_type = {App: app, MemoryCore: app.memory, Call: request.call, Request: request}
    arguments = {
        each.name: _param(request, each)
        if each.kind is each.KEYWORD_ONLY
        else by_type[each.annotation]
        for each in wanted
    }
    result = await function(**arguments)
    return {} if result is None else result


def _param(request: Request, wanted: Parameter) -> Any:
    """A null counts as left out. What a list or an object holds is for the route to check."""
    value, hint = request.params.get(wanted.name), wanted.annotation
    if value is None and wanted.default is not wanted.empty:
        return wanted.default
    if wanted.default is None and hint is not Any:
        hint, _ = get_args(hint)
    kind = object if hint is Any else get_origin(hint) or hint
    if not isinstance(value, kind):
        raise InvalidInput(f"{request.call.action} needs `{wanted.name}`, as {kind.__name__}.")
    return value
