"""The one tokenizer, shared by conditions, updates and projections."""

import re
from typing import NamedTuple

from wamp_py.codex.expressions.syntax import CONNECTIVES, UPDATE_VERBS, ExpressionError

_KEYWORDS = {*CONNECTIVES, *UPDATE_VERBS, "BETWEEN", "IN"}
_TOKEN = re.compile(
    r"(?P<word>[A-Za-z][A-Za-z0-9_]*)"
    r"|(?P<alias>\#[A-Za-z0-9_]+)"
    r"|(?P<placeholder>:[A-Za-z0-9_]+)"
    r"|(?P<digits>0|[1-9][0-9]*)"
    r"|(?P<symbol><>|<=|>=|[^ \t\r\n])"
)


class Token(NamedTuple):
    kind: str  # a keyword in capitals, a symbol itself, "end", or a group name of _TOKEN
    text: str
    start: int
    end: int


class Tokens:
    """A cursor over an expression's tokens."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = [_token(match) for match in _TOKEN.finditer(source)]
        last = self._tokens[-1].end if self._tokens else 0
        self._tokens.append(Token("end", "<EOF>", last, last))
        self._position = 0

    def peek(self, ahead: int = 0) -> str:
        return self._at(self._position + ahead).kind

    def accept(self, *kinds: str) -> Token | None:
        token = self._at(self._position)
        if token.kind not in kinds:
            return None
        self._position += 1
        return token

    def expect(self, *kinds: str) -> Token:
        token = self.accept(*kinds)
        if token is None:
            raise self.unexpected()
        return token

    def unexpected(self) -> ExpressionError:
        before, token, after = (self._at(self._position + step) for step in (-1, 0, 1))
        near = self._source[before.start : after.end]
        return ExpressionError(f'Syntax error; token: "{token.text}", near: "{near}"')

    def _at(self, position: int) -> Token:
        return self._tokens[max(0, min(position, len(self._tokens) - 1))]


def _token(match: re.Match[str]) -> Token:
    kind, text = str(match.lastgroup), match.group()
    if kind == "symbol":
        kind = text
    elif kind == "word" and text.upper() in _KEYWORDS:
        kind = text.upper()
    return Token(kind, text, match.start(), match.end())
