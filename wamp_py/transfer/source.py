"""The file or folder to import, wherever it lies, as something that can be read twice."""

import io
import json
from collections.abc import Callable, Mapping
from typing import IO, Any

from wamp_py.errors import InvalidInput
from wamp_py.transfer.decoding import BLOCK

Read = Callable[[int, int], bytes]  # from an offset, at most so many bytes

# A page hands over a folder as one blob: this line, a JSON list of paths and sizes, and the files.
PACKED = b"wamp-py folder\n"


class Source:
    def __init__(self, name: str, size: int, read: Read) -> None:
        self.name = name
        self.size = size
        self._read = read
        self._done = 0
        self._expected = size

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
        return self.counted(self._read(offset, length) if length > 0 else b"")

    def counted(self, data: bytes) -> bytes:
        self._done += len(data)
        return data

    def part(self, start: int, size: int) -> "Source":
        return Source("", size, lambda offset, length: self.read(start + offset, length))

    def unpacked(self) -> dict[str, "Source"]:
        """The files of a folder that a page has packed, by path."""
        file, files = self.open(), {}
        start = len(file.readline()) + len(listed := file.readline())
        try:
            for path, size in json.loads(listed):
                files[str(path)] = self.part(start, int(size))
                start += size
        except (ValueError, TypeError, RecursionError):
            raise InvalidInput("The folder's list of files is damaged. Choose it again.") from None
        return files


class Folder(Source):
    def __init__(self, name: str, files: Mapping[str, Source]) -> None:
        """`files` are by their paths in it, with "/" between the steps."""
        super().__init__(name, 0, lambda offset, length: b"")
        self.files = {path: self._counting(file) for path, file in files.items()}

    def _counting(self, file: Source) -> Source:
        return Source("", file.size, lambda *wanted: self.counted(file.read(*wanted)))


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
