"""The words of a text that are written as names are."""

import re

from wamp_py.language.english import MONTHS, WEEKDAYS
from wamp_py.language.words import Word, plain, tokens, words

_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,;)] )[^\W\d_a-z][^\W\d_]+")
_INTRODUCED = re.compile(
    r"\b([^\W\d_a-z]\w{1,30}(?: [A-Z]\w{1,30}){0,2})"
    r"(?: \([^()]{1,40}\))?(?: is| was|,) (?:an?|the|our|my) "
)
CALENDAR_WORDS = frozenset([*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)])


def capitalised_words(text: str) -> list[Word]:
    """Those that have a capital though they start no sentence."""
    return _words_in(_INSIDE_A_SENTENCE.findall(text))


def introduced_words(text: str) -> list[Word]:
    """Those of the names that a text explains, as in "Mira is a smuggler" or "Mira, our guide"."""
    return _words_in(_INTRODUCED.findall(text))


def _words_in(names: list[str]) -> list[Word]:
    if not (found := [name for name in names if name[0].isupper()]):
        return []
    return [
        word for word in words(tokens(plain(" ".join(found)))) if word.written not in CALENDAR_WORDS
    ]
