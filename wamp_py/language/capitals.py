"""The words of a text that are written as names are."""

import re

from wamp_py.language.english import MONTHS, WEEKDAYS
from wamp_py.language.words import Word, plain, tokens, words

_INSIDE_A_SENTENCE = re.compile(r"[^a-z \W\d_](?<=[\w,;)] .)[^\W\d_]+")
CALENDAR_WORDS = frozenset([*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)])


def capitalised_words(text: str) -> list[Word]:
    """Those that have a capital though they start no sentence."""
    if not (found := [name for name in _INSIDE_A_SENTENCE.findall(text) if name[0].isupper()]):
        return []
    return [
        word for word in words(tokens(plain(" ".join(found)))) if word.written not in CALENDAR_WORDS
    ]
