"""Tells whether two facts say the same. Whether one replaces another is `language.replacing`."""

import hashlib
import re
from functools import lru_cache

from wamp_py.language.english import word_set
from wamp_py.language.words import stem, terms

ROOT = 5

# A suggestion's id leaves these out. Ids are stored in turns, so neither table may change.
_ADVERBS = re.compile(
    r" (?:really|also|just|still|currently|actually|recently|finally|now|already|mostly|mainly"
    r"|absolutely|originally|severely|very|quite|pretty|kind of|a bit|totally|generally)\b"
)
_CONTRACTIONS = {
    "'m": " am",
    "'re": " are",
    "'ve got": " have",
    "'ve": " have",
    "'d": " would",
    "'ll": " will",
    "can't": "cannot",
    "n't": " not",
    " dont ": " do not ",
    " cant ": " cannot ",
}
_OF_THE_PERSON = word_set("i user am is a an the")
_NEGATIONS = word_set("not no never cannot")


def plain_words(text: str) -> list[str]:
    """In small letters, with no contractions and none of the commonest adverbs."""
    plain = text.replace("’", "'").casefold()
    for short, long in _CONTRACTIONS.items():
        plain = plain.replace(short, long)
    return re.findall(r"\w+", _ADVERBS.sub("", plain).removeprefix("now "))


def digest(text: str) -> str:
    """The same for texts that differ only in case, punctuation, contractions and adverbs."""
    return _hashed(plain_words(text))


@lru_cache(maxsize=1 << 14)
def gist(text: str) -> str:
    """A digest that "I live in Oslo", "Lives in Oslo" and "The user lives in Oslo" share."""
    words = ("have" if word == "has" else word for word in plain_words(text))
    return _hashed([stem(word) for word in words if word not in _OF_THE_PERSON])


def trace(text: str) -> str | None:
    """A digest of its telling words, by which `traces_in` finds them again inside a sentence."""
    words = _telling(text)
    return f"{len(words)}:{_hashed(words)}" if words else None


def traces_in(sentence: str, lengths: set[int]) -> set[str]:
    """The trace of each run of so many telling words."""
    words = _telling(sentence)
    runs = (words[at : at + length] for length in lengths for at in range(len(words) - length + 1))
    return {f"{len(run)}:{_hashed(run)}" for run in runs}


def may_reword(one: str, other: str) -> bool:
    """Whether two texts are one fact, provided that their vectors are close.

    "I have a son" is as close to "I have a daughter" as to any rewording, so a text that only
    swaps a word of the other is a fact of its own.
    """
    ours, theirs = roots(one), roots(other)
    if len(ours - theirs) == len(theirs - ours) == 1:
        return False
    return _stance(one) == _stance(other)


def roots(text: str) -> set[str]:
    """Short enough for "allergy" and "allergic" to have the same."""
    return {term[:ROOT] for term in _telling(text)}


def _stance(text: str) -> tuple[bool, bool]:
    """Whether it is about something of the person's, and whether it denies."""
    words = plain_words(text)
    return words[:1] in (["my"], ["our"]), not _NEGATIONS.isdisjoint(words)


def _telling(text: str) -> list[str]:
    return [term for term in terms(" ".join(plain_words(text))) if term != "user"]


def _hashed(words: list[str]) -> str:
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:11]
