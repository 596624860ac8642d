"""Crossing into JavaScript. Only strings, numbers and buffers do, since the rest convert badly."""

from collections.abc import Awaitable
from typing import Any

from pyodide.ffi import JsException

from wamp_py.errors import NotAvailable, StorageFull


async def settled(promise: Awaitable[Any]) -> Any:
    """A promise's value. Its rejection is raised as one of this package's errors."""
    try:
        return await promise
    except JsException as error:
        is_full = getattr(error, "code", None) == StorageFull.code
        raise (StorageFull if is_full else NotAvailable)(error.message) from None
