"""What a route is given, and what it returns if that includes a file."""

from typing import Any, NamedTuple

from wamp_py.memory.call import Call


class Request(NamedTuple):
    params: dict[str, Any]
    call: Call  # as the person; a route for agents replaces the caller
    origin: str  # from the browser, never from the message
    blob: Any = None


class Download(NamedTuple):
    """A route's result together with a file, which the page gets as `result.blob`."""

    result: dict[str, Any]
    chunks: list[bytes]
