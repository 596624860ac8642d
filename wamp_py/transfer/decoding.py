"""From bytes to text, whichever way the file was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort, Unrecognised
from wamp_py.transfer.normal_form import normalised

BLOCK = 256 * 1024

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Those of Windows. With all that it knows, chardet is wrong more often.
_CODE_PAGES = (*(f"cp{page}" for page in (*range(1250, 1257), 932, 949)), "gb18030", "big5hkscs")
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
# Left by terminals, fixed-width exports, DOS, web pages, and files that were joined end to end.
_DEBRIS = re.compile(r"\x1b\[[\d;]*m|[\0\x1a\u200b\ufeff]")
_DEBRIS_AS_SPACES = bytes.maketrans(b"\x1b\x1a", b"  ")


class Text:
    """A file's text in blocks, with every kind of line end as "\\n"."""

    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        self._file = file
        start = file.read(BLOCK)
        for signature, kind in _OTHER_KINDS:
            if re.match(signature, start):
                raise Unrecognised(f"This file is {kind}.")
        self.encoding = encoding or "ascii"
        self._characters = codecs.getincrementaldecoder(self.encoding)("replace")
        self._newlines = io.IncrementalNewlineDecoder(None, translate=True)
        self.head = self._decode(start).lstrip("\ufeff")
        if len(start) < BLOCK:
            self.head += self._decode(b"")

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

    def whole(self, longest: int = 16 * 2**20) -> str:
        lines, size = [], 0
        for line in self.lines():
            lines.append(f"{line.rstrip()}\n")
            if (size := size + len(line)) > longest:
                raise Unrecognised(
                    f"This note is past the limit of {longest:,} characters. Split it up."
                )
        return "".join(lines)

    def _decode(self, data: bytes) -> str:
        if data and self.encoding == "ascii":  # so far, which every encoding reads alike
            self.encoding = _encoding_of(data)
            self._characters = codecs.getincrementaldecoder(self.encoding)("replace")
        if not data and self._characters.getstate()[0]:
            raise CutShort("it ends in the middle of a character")
        return self._newlines.decode(self._characters.decode(data), not data)


def checked_encoding(name: str) -> str:
    try:
        b"0000".decode(name, "replace")  # also refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError):
        raise InvalidInput(f'"{name}" is not an encoding. Try one like "windows-1251".') from None
    return codecs.lookup(name).name


def _encoding_of(data: bytes) -> str:
    import chardet  # only now, since most starts import no file

    sample, among = data.translate(_DEBRIS_AS_SPACES), UNICODE + _CODE_PAGES
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=BLOCK, include_encodings=among, compat_names=False
    )
    # A few accents in English fit several code pages about as well, and the Western is commonest.
    best = max(guesses, key=lambda g: g["confidence"] * (1.25 if g["encoding"] == "cp1252" else 1))
    if not best["encoding"]:
        raise Unrecognised("This file is not text. Choose an export, notes, or a CSV file.")
    return best["encoding"]


def as_read(text: str) -> str:
    """What is left of a text that has been written to a file and read again."""
    saved = text.encode("utf-8", "backslashreplace").decode()
    return tidy(_without_debris(re.sub(r"\r\n?", "\n", saved)))


def tidy(text: str) -> str:
    """The same words give the same text, whether Windows or macOS saved them."""
    return normalised("NFC", text.replace("\r\n", "\n").strip())


def _without_debris(line: str) -> str:
    return _DEBRIS.sub("", line).replace("\xa0", " ")
