"""Tells when a model is about to store what it has just recalled."""

import re
from collections.abc import Iterator, Sequence

from wamp_py.scribe.traces import QUOTE_WORDS, plain_words

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
FRAMING = frozenset(
    """
    according also and as earlier entry fact facts found from memcode memories memory note noted
    recall recalled remember remembered summary that the to
    """.split()  # noqa: SIM905
)
"""Words that a model puts around what it copies, and that add nothing to it."""


def is_echo(text: str, recalled: Sequence[str], question: str) -> bool:
    """Whether `text` says nothing but what the recalled texts do.

    A part of a sentence that leaves out its start may be about someone else, and one more word
    may deny it, so neither is an echo. Nor is what the person has just dictated.
    """
    new = plain_words(text)
    if not new.strip() or new in plain_words(question):
        return False
    rest = new
    for sentence in sorted(_sentences(recalled), key=len, reverse=True):
        if sentence.startswith(new) and len(new.split()) >= QUOTE_WORDS:
            return True
        rest = rest.replace(sentence, " ")
    return rest != new and FRAMING.issuperset(rest.split())


def _sentences(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        yield from filter(str.strip, map(plain_words, SENTENCE_END.split(text)))
