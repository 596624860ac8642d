"""Tells whether a text draws on an entry, going by the words that they share."""

import re
from collections.abc import Iterable
from itertools import pairwise

from wamp_py.language.words import terms

QUOTE_WORDS = 5
"""A text that shares this many words in a row with an entry is taken to quote it."""
LONG_TERM = 7
"""Long words are mostly rare ones."""
CITATION = re.compile(r"(?:\[\d+\])?\(entry:([^)\s]+)\)")


class Traces:
    """What some texts say that the `others` do not."""

    def __init__(self, texts: Iterable[str], others: Iterable[str] = ()) -> None:
        texts, others = set(texts), set(others)
        self._quotes = {quote for text in texts for quote in _quotes(text)}
        self._clues = {clue for text in texts for clue in _clues(text)}
        self._names = {term for text in texts for term in _names(text)}
        for other in others if texts else ():
            words = plain_words(other)
            self._quotes = {quote for quote in self._quotes if quote not in words}
            self._clues -= _clues(other)

    def quoted_in(self, text: str) -> bool:
        words = plain_words(text)
        return any(quote in words for quote in self._quotes)

    def found_in(self, text: str, *, question: str = "") -> bool:
        """Whether `text` has one rare word or phrase of theirs, or two common words, or no other.

        Words that it may have taken from the `question` do not count.
        """
        if not self._clues:
            return False
        said = _clues(CITATION.sub(" ", text))
        shared = (said & self._clues) - _clues(question)
        return len(shared) > 1 or any(self._is_rare(clue) or len(said) == 1 for clue in shared)

    def _is_rare(self, clue: str) -> bool:
        is_number = len(clue) > 2 and any(map(str.isdigit, clue))
        return is_number or " " in clue or len(clue) >= LONG_TERM or clue in self._names


def cited(text: str) -> list[str]:
    """The ids of the entries that a model's text cites, in order."""
    return list(dict.fromkeys(CITATION.findall(text)))


def plain_words(text: str) -> str:
    """Lower case, with a space around each word, so that `in` matches whole words."""
    words = re.findall(r"\w+", text.casefold())
    return f" {' '.join(words)} "


def _quotes(text: str) -> list[str]:
    words = plain_words(text).split()
    starts = range(max(1, len(words) - QUOTE_WORDS + 1)) if words else ()
    return [f" {' '.join(words[start : start + QUOTE_WORDS])} " for start in starts]


def _clues(text: str) -> set[str]:
    """Its terms, and each two that follow one another."""
    found = terms(text)
    return {*found, *map(" ".join, pairwise(found))}


def _names(text: str) -> list[str]:
    """The terms of the capitalised words within its sentences."""
    words = re.findall(r"(?<=[\w,] )\w+", text)
    return terms(" ".join(word for word in words if word[0].isupper()))
