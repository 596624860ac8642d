"""Several files as one: a zip, a tar or a folder."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import CutShort
from wamp_py.transfer.source import PACKED, Folder, Source

HIDDEN = re.compile(
    r"(^|/)(\.[^./]|__MACOSX/|node_modules/|Thumbs\.db$|desktop\.ini$"
    r"|logseq/(bak/|version-files/|[^/]*\.(edn|css)$))"
)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Damaged(InvalidInput):
    """The fault is the zip's, and not that of a file in it."""


class Bundle:
    def __init__(self, files: Mapping[str, Source]) -> None:
        self._files = files
        # By path, in the order in which they are stored.
        self.sizes = {path: file.size for path, file in files.items() if not HIDDEN.search(path)}
        self.top = ""  # a folder around all the files, with its slash

    def open(self, path: str) -> AbstractContextManager[IO[bytes]]:
        return self._files[path].open()

    def stored_size(self, path: str) -> int:
        return self.sizes[path]

    def start_of(self, path: str) -> bytes:
        with self.open(path) as file:
            return file.read(2**16)

    def text_of(self, path: str) -> str:
        """For the files of an app, which writes nothing but UTF-8."""
        with self.open(path) as file:
            return Text(file, "utf-8").whole()


class Zip(Bundle):
    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
            raise CutShort("the zip's list of files is missing or damaged") from None
        self._members = {_path(each): each for each in self._zip.infolist() if each.filename}
        # zipfile never gives more of a member than the zip's list declares.
        self.sizes = {
            path: member.file_size
            for path, member in self._members.items()
            if path[-1] != "/" and not HIDDEN.search(path)
        }
        tops = {"".join(path.partition("/")[:2]) for path in self.sizes}
        self.top = top if len(tops) == 1 and (top := tops.pop()).endswith("/") else ""

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        member = self._members[path]
        # Other methods are unpacked without a bound on memory.
        if member.flag_bits & _ENCRYPTED or member.compress_type > zipfile.ZIP_DEFLATED:
            raise Damaged(
                f"{path} has a password or an unusual compression. "
                "Unpack the zip and import its folder."
            )
        try:
            with self._zip.open(member) as file:
                yield file
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise Damaged(f"{path} is damaged in the zip. Download or export it again.") from None

    def stored_size(self, path: str) -> int:
        return self._members[path].compress_size


def bundle_in(source: Source) -> Bundle | None:
    """None for a single file."""
    start = source.read(0, 265)
    if isinstance(source, Folder):
        return Bundle(source.files)
    if start.startswith(PACKED):
        return Bundle(source.unpacked())
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Zip(source.open())
    return Bundle(_untarred(source)) if start[257:] in (b"ustar\x0000", b"ustar  \0") else None


def _untarred(source: Source) -> dict[str, Source]:
    import tarfile  # only now, since few files need it

    try:
        with tarfile.open(fileobj=source.open(), mode="r:") as tar:
            files = [each for each in tar if each.isfile()]
            if any(source.read(tar.offset, 512)) or tar.offset >= source.size:
                raise tarfile.ReadError  # tarfile takes a bad header for the end
    except (tarfile.TarError, ValueError):
        raise CutShort("the archive stops before its end") from None
    return {
        each.name.removeprefix("./"): source.part(each.offset_data, each.size) for each in files
    }


def _path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 and does not say so
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")
