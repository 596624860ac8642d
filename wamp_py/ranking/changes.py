"""Judges whether a newer note changes what an older one says. It is a guess, from the wording."""

import re
from functools import lru_cache
from itertools import pairwise, takewhile
from operator import mul
from typing import NamedTuple

from wamp_py.language.capitals import capitalised_words
from wamp_py.language.english import IRREGULAR_VERBS, RELATIVES, word_set
from wamp_py.language.languages import ENGLISH, guess_language
from wamp_py.language.words import is_unspaced, plain, tokens, words
from wamp_py.ranking.topics import answered_topics
from wamp_py.ranking.traits import tells_of_change
from wamp_py.ranking.weights import ChangeWeights

LONGEST_STATEMENT = 400  # characters; a longer note says many things, and is not judged
SUBJECT_REACH = 7  # words

_NEGATIONS = word_set("not no never t")
_PRESENT_VERBS = word_set("is are am has have")
_PAST_VERBS = word_set("was were had did").union(IRREGULAR_VERBS.keys() - {"goes"})
_OTHER_PEOPLE = RELATIVES | word_set("cousin friend neighbour neighbor colleague")
_HABITS = word_set("lives works drives earns weighs")
_NO_PERSON = word_set("user person he she now still currently also usually")
# One can like, owe or own many things at once, so a second does not displace the first.
_ADDITIVE_WORDS = word_set(
    """
    like likes love loves enjoy enjoys hate hates dislike dislikes want wants need needs hopes owe
    owes allergic also another again too knows speaks idea
    """
)


class Statement(NamedTuple):
    tokens: list[str]
    stems: frozenset[str]  # without the numbers
    numbers: frozenset[str]
    units: frozenset[str]  # the words next to its numbers
    names: frozenset[str]
    subject: frozenset[str]
    topics: frozenset[str]  # that it gives the one answer on
    other_person: str  # whom it opens with, as in "My sister is vegan" or "Ada lives here"
    role: str  # what follows "is the", as in "Ada is the mayor"
    is_english: bool
    is_event: bool
    is_additive: bool
    is_negative: bool
    tells_of_change: bool


def odds_of_change(old: str, new: str, cosine: float, weights: ChangeWeights) -> float:
    """As log-odds. `cosine` is between the two notes' centred vectors."""
    found = signs(old, new, cosine)
    return float("-inf") if found is None else sum(map(mul, found, weights))


def signs(old_text: str, new_text: str, cosine: float) -> ChangeWeights | None:
    """The value of each sign, from 0 to 1. None where the newer note cannot be a change."""
    if max(len(old_text), len(new_text)) > LONGEST_STATEMENT:
        return None
    old, new = statement(old_text), statement(new_text)
    shared = old.stems & new.stems
    reverses = old.is_negative != new.is_negative and shared == old.stems
    tells_of_change = new.tells_of_change or reverses
    if shared == old.stems and old.numbers <= new.numbers and not tells_of_change:
        return None  # It says the same, or more.
    share = len(shared) / len(old.stems) if old.stems else 0.0
    if not (old.is_english and new.is_english):
        cosine = min(cosine, 1.5 * share)  # A model may see only that they share a language.
    opening, old_rest, new_rest = _differing(old.tokens, new.tokens)
    same_role = bool(old.role) and old.role == new.role
    other_subject = _are_of_two_subjects(old, new) and not same_role
    # "Ada rules Varn", then "Bo was crowned king of Varn".
    same_topic = bool(old.topics & new.topics) and not (other_subject and not old.names & new.names)
    is_recount = bool(old.numbers - new.numbers and new.numbers - old.numbers)
    return ChangeWeights(
        base=1,
        cosine=cosine,
        shared_words=share,
        tells_of_change=tells_of_change,
        old_is_event=old.is_event and not (same_topic or (is_recount and old.stems == new.stems)),
        other_subject=other_subject,
        same_opening=opening >= 2 and not old.is_event,
        same_role=same_role,
        same_topic=same_topic,
        # "Level 3", then "level 4".
        other_amount=is_recount and bool(old.units & new.units),
        # "The capital of Varn is Tull", then "The capital of Esk is Moor".
        two_differences=len(old_rest) < 8 and not set(old_rest[1:-1]).isdisjoint(new_rest[1:-1]),
        additive=(old.is_additive or new.is_additive) and not reverses,
        other_names=bool(old.names - new.stems and new.names - old.stems),
        only_names_shared=not shared - old.names - new.names,
    )


@lru_cache(maxsize=512)
def statement(text: str) -> Statement:
    plain_text = plain(text)
    said = tokens(plain_text)
    stems = _stems(said)
    numbers = frozenset(each for each in stems if each[0].isdigit())
    verb = next((at for at, each in enumerate(said[:SUBJECT_REACH]) if _is_verb(each)), None)
    role = re.search(r"\bis (?:the|our|my|on) (?:new )?(.+)", " ".join(said))
    return Statement(
        tokens=said,
        stems=stems - numbers,
        numbers=numbers,
        units=frozenset(
            word
            for pair in pairwise(said)
            for word, beside in (pair, pair[::-1])
            if beside[0].isdigit() and word.isalpha()
        ),
        names=frozenset(word.terms[0] for word in capitalised_words(text)),
        subject=_stems(_subject(said, verb)),
        topics=answered_topics(said),
        other_person=_other_person(said),
        role=role[1] if role else "",
        is_english=guess_language(said) in (None, ENGLISH) and plain_text[:40] < "\u0250",
        is_event=verb is not None and said[verb] not in _PRESENT_VERBS,
        is_additive=not _ADDITIVE_WORDS.isdisjoint(said)
        or bool(re.search(r"\bha(?:s|ve) an? \w+ (?:called|named)", plain_text)),
        is_negative=not _NEGATIONS.isdisjoint(said),
        tells_of_change=tells_of_change(said),
    )


def _are_of_two_subjects(old: Statement, new: Statement) -> bool:
    """As "Ada is vegan" and "Bo is vegan" are, or "I am vegan" and "My sister is vegan"."""
    sides = (old, new), (new, old)
    return all(one.subject - other.stems - other.numbers for one, other in sides) or any(
        one.other_person and one.other_person not in other.tokens for one, other in sides
    )


def _stems(said: list[str]) -> frozenset[str]:
    return frozenset(word.terms[0] for word in words(said))


def _other_person(said: list[str]) -> str:
    first, second, *_ = [*(said[1:] if said[:1] in (["my"], ["our"], ["the"]) else said), "", ""]
    is_another = first in _OTHER_PEOPLE or (second in _HABITS and first not in _NO_PERSON)
    return first if is_another and second != "and" else ""


def _is_verb(word: str) -> bool:
    is_regular_past = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
    return is_regular_past or word in _PRESENT_VERBS or word in _PAST_VERBS


def _subject(said: list[str], verb: int | None) -> list[str]:
    """Nothing for the writer. Where no verb is recognised, the opening noun stands in."""
    if verb is not None:
        return [] if said[verb - 1 : verb] in (["i"], ["we"]) else said[:verb]
    if said[:1] in (["i"], ["we"]):
        return []
    if said and is_unspaced(said[0]):
        return [said[0][:2]]
    return said[:2] if said[:1] in (["the"], ["my"], ["our"], ["a"]) else said[:1]


def _differing(one: list[str], other: list[str]) -> tuple[int, list[str], list[str]]:
    """How many words both open with, and what is left of each without that and a shared end."""

    def alike(first: list[str], second: list[str]) -> int:
        pairs = zip(first, second, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    start = alike(one, other)
    end = alike(one[start:][::-1], other[start:][::-1])
    return start, one[start : len(one) - end], other[start : len(other) - end]
