"""A page's Blob, read piece by piece so that a large file never has to fit in memory."""

from typing import Any

import js
from pyodide.ffi import JsException

from wamp_py.errors import NotAvailable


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
