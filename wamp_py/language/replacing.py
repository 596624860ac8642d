"""The one judgement of whether a newer text may replace an older one.

It is a guess from how the two line up, and knows no subject: only pronouns, negation, numbers,
tense, and a few general verbs. So it may suggest and break a tie, but it never decides.
"""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import filterfalse, product, takewhile
from operator import mul
from typing import NamedTuple

from wamp_py.language.capitals import capitalised_words
from wamp_py.language.english import IRREGULAR_VERBS, word_set
from wamp_py.language.identifiers import identifiers
from wamp_py.language.languages import is_english
from wamp_py.language.sentences import sentences
from wamp_py.language.words import plain, terms, tokens, words

RELATED_COSINE = 0.25  # texts that lie further apart are not worth judging
LIKELY = -0.5  # the log-odds from which a replacement is suggested
NEVER = float("-inf")

LONGEST_TEXT = 1000  # characters; a longer one says too much to be replaced as a whole
SHORT_TEXT = 200  # a longer one is judged by its closest sentence
VERB_REACH = 7  # words
HIGH_COSINE = 0.6  # closer texts are as often look-alikes that are both true
NAMES_COSINE = 0.3  # the most that is believed of texts which share only names

_NEGATIONS = word_set("not no never t")
_SPEAKERS = {"i": "I", "we": "I", "my": "my", "our": "my"}
_PRESENT_VERBS = word_set("is are am m re has have ve")
_PAST_VERBS = word_set("was were had did left").union(IRREGULAR_VERBS.keys() - {"goes"})
_ADDING = word_set("also another other too")
_SINCE = word_set("now nowadays anymore longer instead since new")
_CHANGING = frozenset(terms("change switch replace move become start stop quit"))
_LIKING = frozenset(terms("like love enjoy hate dislike prefer avoid want"))
_OF_NO_TOPIC = frozenset(terms("nowadays anymore longer new never don doesn isn aren didn"))


class Signs(NamedTuple):
    """What speaks for a replacement or against it. The defaults are their weights in log-odds."""

    base: float = -5.3
    cosine: float = 8.3
    shared_words: float = 0.9
    shared_commonplaces: float = -2.6  # such as a project's name, which raises the cosine
    other_value: float = 0.8  # "I live in Oslo", then "I live in Turin"
    two_differences: float = -1.5  # "It opens at 6 on Monday", then "It opens at 8 on Sunday"
    denies: float = 1.3
    says_since: float = 1.2
    says_change: float = 1.2
    event_follows: float = 1.3  # "I drive a Fiesta", then "Sold the Fiesta"
    old_is_event: float = -1.8
    is_a_liking: float = -2.0  # one can like many things at once
    is_long: float = -1.2
    shared_if_long: float = 4.4


class _Statement(NamedTuple):
    tokens: list[str]
    stems: list[str]  # in order
    numbers: frozenset[str]
    names: frozenset[str]
    identifiers: frozenset[str]
    is_english: bool
    is_event: bool
    is_denial: bool


def odds_of_replacing(
    old: str, new: str, cosine: float, is_common: Callable[[str], bool], weights: Signs
) -> float:
    """As log-odds. The cosine is centred, and `is_common` knows the stems that many notes hold."""
    found = signs(old, new, cosine, is_common)
    return NEVER if found is None else sum(map(mul, found, weights))


def is_denial(text: str) -> bool:
    return len(text) <= SHORT_TEXT and _statements(text)[0].is_denial


def signs(
    old_text: str, new_text: str, cosine: float, is_common: Callable[[str], bool]
) -> Signs | None:
    """The value of each, from 0 to 1. None where the newer text cannot be a replacement."""
    longest = max(len(old_text), len(new_text))
    if longest > LONGEST_TEXT or cosine < RELATED_COSINE:
        return None
    is_long = longest > SHORT_TEXT
    old, new = max(product(_statements(old_text), _statements(new_text)), key=_likeness)
    common = set(filter(is_common, set(old.stems).intersection(new.stems)))
    if common.issuperset(old.stems) or common.issuperset(new.stems):
        common = set()
    before, after = ([stem for stem in each.stems if stem not in common] for each in (old, new))
    if not before or not after:
        return None
    shared = set(before).intersection(after)
    said = [set(each) - _OF_NO_TOPIC for each in (before, after)]
    denies = old.is_denial != new.is_denial and (said[0] <= said[1] or said[1] <= said[0])
    says_since = not _SINCE.isdisjoint(new.tokens)
    says_change = not _CHANGING.isdisjoint(set(after) - shared)
    says_also = not _ADDING.isdisjoint(set(new.tokens).difference(old.tokens))
    if shared.issuperset(before) and not (denies or says_since or says_change):
        return None  # It says the same, or more.
    if not is_long and ((says_also and not says_change) or _has_other_subject(old, new, common)):
        return None

    share = len(shared - old.numbers) / max(1, len(set(before) - old.numbers))
    is_recount = bool(old.numbers - new.numbers and new.numbers - old.numbers)
    event_follows = new.is_event and not (old.is_event or is_long)
    only_amounts_differ = is_recount and set(before) - old.numbers <= shared
    if not (old.is_english and new.is_english):
        cosine = min(cosine, 1.5 * share)  # A model may see only that they share a language.
    # A first word may be a name too, unless both texts go on from it alike.
    names = old.names | new.names | set(before[:1] if old.tokens[1:2] != new.tokens[1:2] else ())
    befalls_its_object = event_follows and before[0] not in shared
    if (
        shared
        and shared <= names
        and not (is_recount or says_change or denies or befalls_its_object)
    ):
        cosine, share, event_follows = min(cosine, NAMES_COSINE), 0, False
    edits = [] if is_long else SequenceMatcher(None, before, after).get_opcodes()
    swaps = [set(before[start:end]) for kind, start, end, *_ in edits if kind == "replace"]
    return Signs(
        base=1,
        cosine=min(cosine, HIGH_COSINE),
        shared_words=0 if is_long else share,
        shared_commonplaces=len(common) / (len(common) + min(len(before), len(after))),
        other_value=only_amounts_differ or (len(swaps) == 1 and before[-1] in swaps[0] & old.names),
        two_differences=len(swaps) > 1 and not only_amounts_differ,
        denies=denies,
        says_since=says_since,
        says_change=says_change,
        event_follows=event_follows and bool(shared),
        old_is_event=old.is_event and not (is_long or only_amounts_differ),
        is_a_liking=not (denies or is_long or _LIKING.isdisjoint([*old.stems, *new.stems])),
        is_long=is_long,
        shared_if_long=is_long * min(1, (len(shared) + is_recount) / 5),
    )


def _likeness(pair: tuple[_Statement, _Statement]) -> int:
    one, other = pair
    return len(set(one.stems).intersection(other.stems)) + bool(one.numbers and other.numbers)


def _has_other_subject(old: _Statement, new: _Statement, common: set[str]) -> bool:
    """As "I work here" and "My wife works there" have, or two notes on different files."""
    unimportant = common | _OF_NO_TOPIC

    def is_of_no_weight(token: str) -> bool:
        return unimportant.issuperset(terms(token))

    def lacks_subject_of(one: _Statement, other: _Statement) -> bool:
        stems, others = ([s for s in it.stems if s not in unimportant] for it in (one, other))
        if not stems or stems[0] in other.stems:
            return False
        opening = takewhile(is_of_no_weight, one.tokens)
        match next(filter(None, map(_SPEAKERS.get, opening)), None):
            case "I":
                return False
            case "my":
                # "My manager is Ada" may still give way to "I report to Bo".
                return one is new or stems[1:2] == others[:1]
        # "Takes sugar", then "Ada takes sugar".
        second = "".join(list(filterfalse(is_of_no_weight, one.tokens))[1:2])
        is_put_before = second.endswith("s") and terms(second) == others[:1]
        return is_put_before or (one is old and stems[0] in old.identifiers)

    return lacks_subject_of(old, new) or lacks_subject_of(new, old)


@lru_cache(maxsize=512)
def _statements(text: str) -> list[_Statement]:
    parts = sentences(text) if len(text) > SHORT_TEXT else []
    return [_statement(part) for part in parts or [text]]


def _statement(text: str) -> _Statement:
    said = tokens(plain(text))
    stems = [word.terms[0] for word in words(said)]
    verb = next(filter(_is_verb, said[:VERB_REACH]), None)
    return _Statement(
        tokens=said,
        stems=stems,
        numbers=frozenset(stem for stem in stems if stem[0].isdigit()),
        names=frozenset(word.terms[0] for word in capitalised_words(text)),
        identifiers=frozenset(stem for each in identifiers(text) for stem in terms(each)[:1]),
        is_english=is_english(said),
        is_event=verb is not None and verb not in _PRESENT_VERBS,
        is_denial=not _NEGATIONS.isdisjoint(said),
    )


def _is_verb(word: str) -> bool:
    is_regular_past = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
    return is_regular_past or word in _PRESENT_VERBS or word in _PAST_VERBS
