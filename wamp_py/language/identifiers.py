"""The names that programs use: paths, addresses, codes, snake_case and camelCase."""

import re
from collections.abc import Callable

_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_HAS_HUMP = re.compile(r"[A-Z](?:(?<=[a-z].)|[A-Z][a-z]{2})")  # a capital is quick to look for
_ASCII_WORD = re.compile(r"[A-Za-z][A-Za-z\d]*")
_JOINED = re.compile(r"[^\W_]+(?:(?:[-_./@]|://|::)[^\W_]+)*(?:(?:\+\+|#)(?!\w))?")
# One hyphen is how English joins words, and "e.g" is no file.
_OF_A_PROGRAM = re.compile(r"[_/@:+#]|\w\w\.\w|-\w+-|[a-z][a-z][A-Z]|[^\W\d]-?\d")


def identifiers(text: str) -> list[str]:
    """As they are written. Dates, amounts and other figures without letters are none."""
    return [
        each
        for each in _JOINED.findall(text)
        if _OF_A_PROGRAM.search(each) and re.search(r"[^\W\d_]", each)
    ]


def humps(text: str) -> str:
    """The parts of its camelCase names, with spaces between them."""
    if not _HAS_HUMP.search(text):
        return ""
    return _HUMP.sub(" ", " ".join(filter(_HAS_HUMP.search, _ASCII_WORD.findall(text))))


def with_humps_apart(text: str, is_known: Callable[[str], bool]) -> str:
    """With each camelCase name that is not known as a whole written as its parts."""

    def apart(word: re.Match[str]) -> str:
        parts = humps(word[0])
        return parts if parts and not is_known(word[0]) else word[0]

    return _ASCII_WORD.sub(apart, text) if _HAS_HUMP.search(text) else text
