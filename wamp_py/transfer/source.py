"""The file to import, wherever it lies, as something that can be read twice."""

import io
from collections.abc import Callable
from typing import IO, Any

from wamp_py.errors import InvalidInput
from wamp_py.transfer.decoding import BLOCK

MAX_FILE = 500 * 2**20

Read = Callable[[int, int], bytes]  # from an offset, at most so many bytes


class Source:
    def __init__(self, name: str, size: int, read: Read) -> None:
        if size > MAX_FILE:
            raise InvalidInput(
                f"This file has {size / 2**20:,.0f} MB, past the limit of {MAX_FILE // 2**20} MB. "
                "If it is a zip, unpack it and import the conversations or notes in it."
            )
        self.name = name
        self.size = size
        self._read = read
        self._done = 0
        self._expected = size

    @classmethod
    def of_bytes(cls, data: bytes, name: str = "") -> "Source":
        return cls(name, len(data), lambda offset, length: data[offset : offset + length])

    @property
    def progress(self) -> float:
        """How far the latest reading has come, from 0 to 1."""
        return min(1.0, self._done / max(self._expected, 1))

    def expect(self, size: int) -> None:
        """Count progress from here, over `size` bytes: a zip's pictures are never read."""
        self._done, self._expected = 0, size

    def open(self) -> IO[bytes]:
        self.expect(self.size)
        return io.BufferedReader(_Cursor(self), BLOCK)

    def read(self, offset: int, length: int) -> bytes:
        length = min(length, self.size - offset)
        data = self._read(offset, length) if length > 0 else b""
        self._done += len(data)
        return data


class _Cursor(io.RawIOBase):
    def __init__(self, source: Source) -> None:
        self._source = source
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._offset = max(0, offset + (0, self._offset, self._source.size)[whence])
        return self._offset

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(self._offset, len(buffer))
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)
