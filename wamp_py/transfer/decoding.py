"""From bytes to text, whichever way the file was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort, Unrecognised

BLOCK = 256 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_KINDS = (
    (
        rb"version https://(git-lfs|hawser)\.github\.com/spec/",
        'a Git LFS pointer, which only names the real file. Fetch that with "git lfs pull"',
    ),
    (rb"%PDF-", "a PDF. Copy its text and paste it"),
    (rb"\{\\rtf", "rich text (RTF). Save it as plain text"),
    (rb"BEGIN:V(CARD|CALENDAR)\s", "a vCard or a calendar. Export it as CSV"),
    (rb"\xd0\xcf\x11\xe0", "an Office document. Save it as CSV or plain text"),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ", "an archive other than zip. Unpack it first"),
    (rb"SQLite format 3\0", "a database. Export its memories as JSON or CSV"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture. Choose a file of text"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Left by terminals, fixed-width exports, DOS, web pages, and files that were joined end to end.
_DEBRIS = re.compile(r"\x1b\[[\d;]*m|[\0\x1a\u200b\ufeff]")
# What other code pages look like when they are taken for Windows-1252: whole words of accented
# letters, a symbol or an accented capital inside a word, or a byte that it does not use.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0‘-”–—…•]{4}|[a-z][À-ÞŽŠŒŸ]|[A-Za-z][‚ƒ„†‡ˆ‰˜¡¢£¤¥¦§¨¯±³¸¹¼½¾¿][a-z]|\ufffd"
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """For lines that a Windows program appended to a UTF-8 file."""
    assert isinstance(error, UnicodeDecodeError)
    if error.reason == "unexpected end of data" and error.end - error.start > 1:
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("wamp-py-1252", _as_windows_1252)


class Text:
    """A file's text in blocks, with every kind of line end as "\\n"."""

    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        self._file = file
        start = file.read(BLOCK)
        for signature, kind in _OTHER_KINDS:
            if re.match(signature, start):
                raise Unrecognised(f"This file is {kind}.")
        self.encoding = _marked(start) or encoding or _guessed(start)
        self._undecided = self.encoding == "utf-8" and not encoding and start.isascii()
        self._characters = _decoder(self.encoding)
        self._newlines = io.IncrementalNewlineDecoder(None, translate=True)
        self.head = self._decode(start).lstrip("\ufeff")
        if len(start) < BLOCK:
            self.head += self._decode(b"")
        if len(_CONTROLS.findall(self.head)) * 50 > len(self.head):
            raise Unrecognised("This file is not text. Choose an export, notes, or a CSV file.")

    def blocks(self) -> Iterator[str]:
        """The whole text, starting with `head`. It can be read once."""
        yield self.head
        while data := self._file.read(BLOCK):
            yield self._decode(data)
        yield self._decode(b"")

    def lines(self, longest: int = 16 * 2**20) -> Iterator[str]:
        """Each line with its line end, which only the last may lack."""
        rest = ""
        for block in self.blocks():
            if block.count("\n") > BLOCK // 8 and block.isspace():
                raise InvalidInput("The file has tens of thousands of empty lines. Take them out.")
            *lines, rest = (rest + block).split("\n")
            yield from (f"{_without_debris(line)}\n" for line in lines)
            if len(rest) > longest:
                raise InvalidInput(f"A line has over {longest:,} characters. Split it up.")
        if rest := _without_debris(rest):
            yield rest

    def _decode(self, data: bytes) -> str:
        if self._undecided and not data.isascii():
            self._undecided = False
            self._characters = _decoder(_guessed(data))
        try:
            return self._newlines.decode(self._characters.decode(data, not data), not data)
        except UnicodeError:
            if not data:
                raise CutShort("it ends in the middle of a character") from None
            raise Unrecognised(
                f"This file is not valid {self.encoding}. Save it as UTF-8, or name its encoding."
            ) from None


def checked_encoding(name: str) -> str:
    try:
        b"0000".decode(name, "ignore")  # also refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError):
        raise InvalidInput(f'"{name}" is not an encoding. Try one like "windows-1251".') from None
    return codecs.lookup(name).name


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    errors = "wamp-py-1252" if encoding == "utf-8" else "strict"
    return codecs.getincrementaldecoder(encoding)(errors)


def _without_debris(line: str) -> str:
    return _DEBRIS.sub("", line).replace("\xa0", " ")


def _marked(start: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if start.startswith(mark)), None)


def _guessed(start: bytes) -> str:
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) * 40 > len(start) and min(even, odd) * 4 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    as_utf8 = codecs.utf_8_decode(start, "surrogateescape", len(start) < BLOCK)[0]
    invalid = len(re.findall(r"[\udc80-\udcff]", as_utf8))
    if not invalid or len(re.findall(r"[^\x00-\x7f\udc80-\udcff]", as_utf8)) > invalid:
        return "utf-8"
    western = start.decode("cp1252", "replace")
    doubts = _NOT_WESTERN.findall(western)
    if _CONTROLS.search(western) and doubts:
        raise Unrecognised("This file is not text. Choose an export, notes, or a CSV file.")
    if "\ufffd" in doubts or len("".join(doubts)) * 5 > invalid:
        raise UnknownEncoding(
            f'This file is not UTF-8, and as Windows-1252 it has "{doubts[0]}" in it. '
            'Save it as UTF-8, or name its encoding, such as "windows-1251" or "mac-roman".'
        )
    return "cp1252"


class UnknownEncoding(Unrecognised):
    """The text is in a code page that cannot be told from its bytes."""

    code = "UNKNOWN_ENCODING"
