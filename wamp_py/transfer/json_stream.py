"""Walks JSON of any size, holding one value at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.transfer.findings import CutShort

LARGEST_VALUE = 64 * 2**20  # characters; a very long conversation has about 20 million
BAD_LINE = object()

_SPACE = re.compile(r"[\s\ufeff\x1a\x1e]*")
_TRAILING_COMMA = re.compile(r",\s*[\]}]")
_MOST_REPAIRS = 100  # in one value, which is parsed again after each
_UNFINISHED_TOKEN = re.compile(r"[\w.+\\-]{0,12}\s*")
# Not strict, since people who edit a file by hand leave tabs and line ends inside strings.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class BadJson(InvalidInput):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(
            f"The JSON is not valid at line {line}: {fault}. Mend it, or export again."
        )


class TooLarge(InvalidInput):
    pass


class JsonStream:
    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self._text = ""
        self._at = 0
        self._line = 1
        self._counted_to = 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    def peek(self) -> str:
        """The first character of what comes next, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space
            self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self, at_most: int = LARGEST_VALUE) -> Any:
        """The next value, whole. After TooLarge, it is still the next."""
        self.peek()
        repairs = 0
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if repairs < _MOST_REPAIRS and self._drop_trailing_comma(error.pos):
                    repairs += 1
                    continue
                if not self._ran_out(error):
                    line = self.line + self._text.count("\n", self._at, error.pos)
                    raise BadJson(line, error.msg.lower().removesuffix(" at")) from None
                if not self._read_more(at_most):
                    raise CutShort("its JSON stops before the end") from None
            except (RecursionError, ValueError):
                raise BadJson(self.line, "a value is nested too deeply or too long") from None
            else:
                # A number at the end of a block may go on in the next.
                may_go_on = isinstance(value, int | float) and len(self._text) - end < 3
                if not (may_go_on and self._read_more()):
                    self._at = end
                    return value

    def elements(self) -> Iterator[None]:
        """Stops before each element of the next array, which the caller must then consume."""
        return self._between("[", "]")

    def members(self) -> Iterator[str]:
        """Each key of the next object. The caller must consume its value."""
        for _ in self._between("{", "}"):
            if self.peek() != '"':
                self.expect('"')
            key = self.value()
            self.expect(":")
            yield key

    def lines(self, may_end: bool = False) -> Iterator[tuple[int, Any]]:
        """The rest as JSON Lines: each line's number and value, or BAD_LINE in place of that."""
        while first := self.peek():
            line = self.line
            if first in ",`":  # a comma between lines, or the end of a code fence
                self.expect(first)
                continue
            try:
                yield line, self.value()
            except (BadJson, CutShort) as error:
                if isinstance(error, CutShort) and not may_end:
                    raise
                self._skip_line()
                yield line, BAD_LINE

    def _skip_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0:
            self._at = len(self._text)
            if not self._read_more():
                return
        self._at = end + 1

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(",")
        self.expect(closing)

    def expect(self, character: str) -> None:
        found = self.peek()
        if not found:
            raise CutShort("its JSON stops before the end")
        if found != character:
            raise BadJson(self.line, f"expecting {character} and found {found}")
        self._at += 1

    def _drop_trailing_comma(self, fault: int) -> bool:
        """Python 3.13 and later point at the comma, and earlier ones at the bracket after it."""
        comma = self._text.rfind(",", self._at, fault + 1)
        found = comma >= 0 and _TRAILING_COMMA.match(self._text, comma)
        if not found or found.end() <= fault:
            return False
        self._text = f"{self._text[:comma]} {self._text[comma + 1 :]}"
        return True

    def _ran_out(self, error: json.JSONDecodeError) -> bool:
        return error.msg.startswith("Unterminated string") or bool(
            _UNFINISHED_TOKEN.fullmatch(self._text, error.pos)
        )

    def _read_more(self, at_most: int = LARGEST_VALUE) -> bool:
        """Double what is held, so that a long value is parsed only a few times."""
        held = len(self._text) - self._at
        if held > at_most:
            raise TooLarge(
                f"The record at line {self.line} is past the limit of {at_most:,} "
                "characters. Take it out of the file."
            )
        added, size = [], 0
        for block in self._blocks:
            added.append(block)
            size += len(block)
            if size > min(held, at_most - held):
                break
        if size:
            self._line = self.line
            self._text = "".join([self._text[self._at :], *added])
            self._at = self._counted_to = 0
        return size > 0
