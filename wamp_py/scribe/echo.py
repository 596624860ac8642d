"""Tells when a model is about to store what it has just recalled."""

from collections.abc import Sequence

from wamp_py.language.english import word_set
from wamp_py.language.sentences import sentences
from wamp_py.scribe.traces import QUOTE_WORDS, plain_words

FRAMING = word_set(
    """
    according also and as earlier entry fact facts found from memcode memories memory note noted
    recall recalled remember remembered summary that the to
    """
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
    rest, said = new, (plain_words(each) for text in recalled for each in sentences(text))
    for sentence in sorted(filter(str.strip, said), key=len, reverse=True):
        if sentence.startswith(new) and len(new.split()) >= QUOTE_WORDS:
            return True
        rest = rest.replace(sentence, " ")
    return rest != new and FRAMING.issuperset(rest.split())
