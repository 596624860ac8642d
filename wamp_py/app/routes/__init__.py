"""What a page may ask of the worker. The method `group.verb` is `verb` in the module `group`."""

import re
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from wamp_py.errors import InvalidInput, PermissionDenied
from wamp_py.memory.call import Call

if TYPE_CHECKING:
    from wamp_py.app.app import App


class Request(NamedTuple):
    params: dict[str, Any]
    call: Call  # as the person; a route for agents replaces the caller
    origin: str  # from the browser, never from the message
    blob: Any = None


class Download(NamedTuple):
    """A route's result together with a file, which the page gets as `result.blob`."""

    result: dict[str, Any]
    chunks: list[bytes]


Route = Callable[["App", Request], Awaitable[Any]]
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
