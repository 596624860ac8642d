"""Tells when a model is about to store what it has just recalled."""

from collections.abc import Sequence

from wamp_py.scribe.saved import Turn, plain_words


def is_echo(text: str, recalled: Sequence[str], turns: Sequence[Turn]) -> bool:
    """Whether `text` is part of a recalled text, or mostly such texts and no word of the person's.

    What the person has just dictated is never an echo: the same thing may happen twice.
    """
    new = plain_words(text)
    if not new.strip() or new in plain_words(turns[-1]["question"]):
        return False
    rest = new
    for known in map(plain_words, recalled):
        if new in known:
            return True
        rest = rest.replace(known, " ")
    said = {word for turn in turns for word in plain_words(turn["question"]).split()}
    return len(rest) < len(new) / 2 and said.isdisjoint(rest.split())
