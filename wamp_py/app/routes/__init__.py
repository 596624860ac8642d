"""What a page may ask of the worker. The method `group.verb` is `verb` in the module `group`."""

import json
import re
import traceback
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, TypeVar, overload

from wamp_py.app.app import App
from wamp_py.app.request import Download, Request
from wamp_py.errors import InvalidInput, NotAvailable, PermissionDenied, WampError
from wamp_py.memory.call import DEFAULT_SPACE, Call

__all__ = ["Download", "Request", "find_route", "handle", "route"]

Route = Callable[[App, Request], Awaitable[Any]]
R = TypeVar("R", bound=Route)

_ROUTES: dict[str, tuple[Route, bool]] = {}


@overload
def route(function: R, /) -> R: ...
@overload
def route(*, sites: bool) -> Callable[[R], R]: ...
def route(function: R | None = None, /, *, sites: bool = False) -> R | Callable[[R], R]:
    """Marks a method. Only with `sites` may an origin other than the app's own call it."""

    def register(function: R) -> R:
        _ROUTES[f"{function.__module__}.{function.__name__}"] = function, sites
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
