"""Tells by rules whether two facts say the same, or give two answers to one question."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

from wamp_py.language.patterns import phrases
from wamp_py.language.words import terms
from wamp_py.learning.answers import answers_in
from wamp_py.learning.statements import spelt_out

MAX_FACT = 300
"""A longer text is a note, which says more than a fact can repeat or replace."""
ROOT = 5

_THIRD_PERSON = phrases(r"^(?:(?:the )?(?:user|person) )?(?:(is)|(has)|(live|work|drive)s) ")
_DENIAL = re.compile(r"\b(?:not|never|no longer|cannot|quit|stopped|gave up|left|sold|used to)\b")
_EMPTY = frozenset(terms("longer anymore never cannot quit stopped gave left sold used days well"))
_WORK = frozenset(terms("job work"))
_WHEN = re.compile(r" (?:(?:last|this) \w+|\w+ \w+ ago|in (?:\d{4}|\w+ \d{4})|again)$")


class _Gist(NamedTuple):
    terms: frozenset[str]
    opening: str
    is_denied: bool
    answers: dict[str, frozenset[str]]


def digest(text: str) -> str:
    """The same for texts that differ only in case, punctuation, contractions and adverbs."""
    words = " ".join(re.findall(r"\w+", _plain(text)))
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:11]


def repeats(new: str, old: str) -> bool:
    """Whether `new` adds nothing to `old`."""
    if len(old) > MAX_FACT:
        return False
    ours, theirs = _gist(new), _gist(old)
    if (ours.opening, ours.is_denied) != (theirs.opening, theirs.is_denied):
        return False
    same_answers = bool(ours.answers) and ours.answers.items() <= theirs.answers.items()
    return same_answers or (bool(ours.terms) and ours.terms == theirs.terms) or new == old


def are_rivals(one: str, other: str) -> bool:
    """Whether the later of the two would make the earlier out of date."""
    if max(len(one), len(other)) > MAX_FACT:
        return False
    first, second = _gist(one), _gist(other)
    if first.is_denied != second.is_denied:
        denied, held = (first, second) if first.is_denied else (second, first)
        return first.opening == second.opening and _ends(denied, held)
    shared = first.answers.keys() & second.answers.keys()
    return any(first.answers[name].isdisjoint(second.answers[name]) for name in shared)


def may_reword(one: str, other: str) -> bool:
    """Whether two texts whose vectors are close may be one fact.

    "I have a son" is as close to "I have a daughter" as to any rewording, so a text that only
    swaps a word of the other is a fact of its own.
    """
    first, second = _gist(one), _gist(other)
    if (first.opening, first.is_denied) != (second.opening, second.is_denied):
        return False
    only_ours, only_theirs = first.terms - second.terms, second.terms - first.terms
    is_swap = len(only_ours) == len(only_theirs) == 1 and not _are_kin(*only_ours, *only_theirs)
    return not is_swap and not are_rivals(one, other)


def _ends(denied: _Gist, held: _Gist) -> bool:
    """Whether a denial is of that fact. "I quit my nursing job" ends "I'm a nurse"."""
    if denied.terms & _WORK and held.answers.keys() & {"job", "employer"}:
        return denied.terms - _WORK <= held.terms
    return bool(denied.terms) and denied.terms <= held.terms


def _are_kin(one: str, other: str) -> bool:
    """Whether two stems have one root, as those of "allergy" and "allergic" do."""
    return len(one) >= ROOT and one[:ROOT] == other[:ROOT]


def _plain(text: str) -> str:
    plain = spelt_out(text.replace("’", "'").strip(" .!")).casefold().removeprefix("now ")
    return _THIRD_PERSON.sub(lambda it: f"i {'am' if it[1] else it[3] or 'have'} ", plain)


@lru_cache(maxsize=4096)
def _gist(text: str) -> _Gist:
    plain = _plain(text)
    is_denied = bool(_DENIAL.search(plain))
    is_one_sentence = not re.search(r"[.!?\n] ?\w\w+ ", plain)
    found = answers_in(text.strip(" .!"), plain) if is_one_sentence and not is_denied else {}
    answers = {name: frozenset(terms(answer)) for name, answer in found.items()}
    plain = _WHEN.sub("", plain) if is_denied else plain
    opening = "i" if re.match(r"(?:i|we)\b", plain) else " ".join(plain.split()[:2])
    return _Gist(frozenset(terms(plain)) - _EMPTY, opening, is_denied, answers)
