"""Crossing into JavaScript. Only strings, numbers and buffers do, since the rest convert badly."""

from collections.abc import Awaitable
from typing import Any

import js
from pyodide.ffi import JsException, to_js

from wamp_py.errors import NotAvailable, StorageFull


def js_object(members: dict[str, Any]) -> Any:
    return to_js(members, dict_converter=js.Object.fromEntries)


async def settled(promise: Awaitable[Any]) -> Any:
    """A promise's value. Its rejection is raised as one of this package's errors."""
    try:
        return await promise
    except JsException as error:
        is_full = getattr(error, "code", None) == StorageFull.code
        raise (StorageFull if is_full else NotAvailable)(error.message) from None


class BlobReader:
    def __init__(self, blob: Any) -> None:
        self._blob = blob
        self._reader = js.FileReaderSync.new()
        self.size: int = blob.size
        self.name: str = getattr(blob, "name", "")

    def read(self, offset: int, length: int) -> bytes:
        piece = self._blob.slice(offset, offset + length)
        try:
            content: bytes = self._reader.readAsArrayBuffer(piece).to_bytes()
        except JsException:
            raise NotAvailable(
                "The file was moved or changed while it was being read. Choose it again."
            ) from None
        return content
