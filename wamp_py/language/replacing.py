"""The one judgement of whether a newer text may replace an older one.

It is a guess from how the two line up, and knows no subject: only pronouns, negation, numbers,
tense, and a few general verbs. So it may suggest and break a tie, but it never decides.
"""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import dropwhile, filterfalse, product, takewhile
from typing import NamedTuple

from wamp_py.language.capitals import capitalised_words
from wamp_py.language.english import IRREGULAR_VERBS, STOP_WORDS, word_set
from wamp_py.language.identifiers import identifiers
from wamp_py.language.languages import is_english
from wamp_py.language.sentences import sentences
from wamp_py.language.words import plain, terms, tokens, words

RELATED_COSINE = 0.25  # texts that lie further apart are not worth judging
LIKELY = -1.0  # the log-odds from which a replacement is suggested
NEVER = float("-inf")

LONGEST_TEXT = 1000  # characters; a longer one says too much to be replaced as a whole
SHORT_TEXT = 200  # a longer one is judged by its closest sentence
VERB_REACH = 7  # words
HIGH_COSINE = 0.6  # closer texts are as often look-alikes that are both true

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

    base: float = -6.7
    cosine: float = 9.5
    shared_words: float = 1.8
    shared_commonplaces: float = -1.2  # such as a project's name, which raises the cosine
    other_value: float = 1.0  # "I live in Oslo", then "I live in Turin"
    two_differences: float = -1.4  # "It opens at 6 on Monday", then "It opens at 8 on Sunday"
    denies: float = 1.1
    says_since: float = 1.3
    says_change: float = 1.5
    event_follows: float = 1.7  # "I drive a Fiesta", then "Sold the Fiesta"
    old_is_event: float = -1.5
    is_a_liking: float = -2.0  # one can like many things at once
    is_long: float = -0.6
    shared_if_long: float = 4.6


class _Statement:
    """Of a long text's sentences only one is judged, so the rest is worked out on first need."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.tokens = tokens(plain(text))
        self.stems = [word.terms[0] for word in words(self.tokens)]  # in order
        self.distinct = distinct = set(self.stems)
        self.numbers = {stem for stem in distinct if stem[0].isdigit()}
        self.is_denial = not _NEGATIONS.isdisjoint(self.tokens)

    @cached_property
    def names(self) -> set[str]:
        return {word.terms[0] for word in capitalised_words(self._text)}

    @cached_property
    def identifiers(self) -> set[str]:
        return {stem for each in identifiers(self._text) for stem in terms(each)[:1]}

    @cached_property
    def is_english(self) -> bool:
        return is_english(self.tokens)

    @cached_property
    def is_event(self) -> bool:
        # The verb follows "I" or "we" closely, and a later past form is a participle.
        reach = 3 if self.tokens[:1] in (["i"], ["we"]) else VERB_REACH
        verb = next(filter(_is_verb, self.tokens[:reach]), None)
        return verb is not None and verb not in _PRESENT_VERBS


def odds_of_replacing(
    old: str, new: str, cosine: float, is_common: Callable[[str], bool], weights: Signs
) -> float:
    """As log-odds. The cosine is centred, and `is_common` knows the stems that many notes hold."""
    found = signs(old, new, cosine, is_common)
    if found is None:
        return NEVER
    return float(sum(getattr(weights, sign) * value for sign, value in found.items()))


def is_denial(text: str) -> bool:
    return len(text) <= SHORT_TEXT and _statements(text)[0].is_denial


def signs(
    old_text: str, new_text: str, cosine: float, is_common: Callable[[str], bool]
) -> dict[str, float] | None:
    """The value of each, from 0 to 1. None where the newer text cannot be a replacement."""
    longest = max(len(old_text), len(new_text))
    if longest > LONGEST_TEXT or cosine < RELATED_COSINE:
        return None
    old, new = max(product(_statements(old_text), _statements(new_text)), key=_likeness)
    pair, is_long = _Pair(old, new, is_common), longest > SHORT_TEXT
    if pair.says_no_more() or (not is_long and (pair.only_adds() or pair.has_two_subjects())):
        return None
    if not (old.is_english and new.is_english):
        cosine = min(cosine, 1.5 * pair.share)  # A model may see only that they share a language.
    found = dict[str, float](
        base=1,
        cosine=min(cosine, HIGH_COSINE),
        shared_commonplaces=pair.share_of_commonplaces,
        other_value=pair.only_amounts_differ,
        denies=pair.denies,
        says_since=pair.says_since,
        says_change=pair.says_change,
    )
    if is_long:
        shared = len(pair.shared) + pair.is_recount
        return found | {"is_long": 1, "shared_if_long": min(1, shared / 5)}
    swaps = [] if pair.only_amounts_differ else pair.swaps()
    swaps_last_name = len(swaps) == 1 and pair.before[-1] in old.names.intersection(swaps[0])
    return found | dict[str, float](
        shared_words=pair.share,
        other_value=pair.only_amounts_differ or swaps_last_name,
        two_differences=len(swaps) > 1,
        event_follows=pair.event_follows,
        old_is_event=old.is_event and not pair.only_amounts_differ,
        is_a_liking=not (pair.denies or _LIKING.isdisjoint([*old.stems, *new.stems])),
    )


class _Pair:
    """How two statements line up, once the commonplaces that both have are left out."""

    def __init__(self, old: _Statement, new: _Statement, is_common: Callable[[str], bool]) -> None:
        common = set(filter(is_common, old.distinct & new.distinct))
        if common >= old.distinct or common >= new.distinct:
            common = set()
        self._old, self._new, self._unimportant = old, new, common | _OF_NO_TOPIC
        self.before = before = [stem for stem in old.stems if stem not in common]
        self.after = after = [stem for stem in new.stems if stem not in common]
        self.shared = shared = set(before).intersection(after)
        self.share = len(shared - old.numbers) / max(1, len(set(before) - old.numbers))
        self.share_of_commonplaces = len(common) / max(1, min(len(old.stems), len(new.stems)))
        self.denies = old.is_denial != new.is_denial and _one_holds_the_other(before, after)
        self.says_since = not _SINCE.isdisjoint(new.tokens)
        self.says_change = not _CHANGING.isdisjoint(set(after) - shared)
        self.is_recount = bool(old.numbers - new.numbers and new.numbers - old.numbers)
        self.only_amounts_differ = self.is_recount and set(before) - old.numbers <= shared

    @property
    def event_follows(self) -> bool:
        return bool(self.shared) and self._new.is_event and not self._old.is_event

    def says_no_more(self) -> bool:
        """Whether the newer one repeats the older, perhaps with a detail."""
        tells_of_change = self.denies or self.says_since or self.says_change
        is_empty = not (self.before and self.after)
        return is_empty or (self.shared.issuperset(self.before) and not tells_of_change)

    def only_adds(self) -> bool:
        """Whether it says "also", denies something else, or tells more of the same name."""
        old, new, first = self._old, self._new, self.before[0]
        if self.says_change or self.denies:
            return False
        says_also = not _ADDING.isdisjoint(set(new.tokens).difference(old.tokens))
        if says_also or (new.is_denial and not old.is_denial):
            return True
        if self.is_recount or (self.event_follows and first not in self.shared):
            return False
        # A first word may be a name too, unless both texts go on from it alike.
        names = old.names | new.names | ({first} if old.tokens[1:2] != new.tokens[1:2] else set())
        return bool(self.shared) and self.shared <= names

    def has_two_subjects(self) -> bool:
        """As "I work here" and "My wife works there" have, or two notes on different files."""
        return self._opens_apart(self._old, self._new) or self._opens_apart(self._new, self._old)

    def swaps(self) -> list[list[str]]:
        """The stretches of the older one that the newer one words otherwise."""
        edits = SequenceMatcher(None, self.before, self.after).get_opcodes()
        return [self.before[start:end] for kind, start, end, *_ in edits if kind == "replace"]

    def _opens_apart(self, one: _Statement, other: _Statement) -> bool:
        stems, others = ([s for s in it.stems if s not in self._unimportant] for it in (one, other))
        if not stems or stems[0] in other.stems:
            return False
        is_put_in_front = stems[1:2] == others[:1]
        opening = takewhile(self._says_nothing, one.tokens)
        match next(filter(None, map(_SPEAKERS.get, opening)), None):
            case "I":
                return False
            case "my":  # "My manager is Ada" may still give way to "I report to Bo".
                return one is self._new or is_put_in_front
        if one is self._old and stems[0] in one.identifiers:
            return True
        if not is_put_in_front:
            return False
        # "Takes sugar", then "Ada takes sugar"; or "My car", then "Ada's car".
        after_first = list(dropwhile(self._says_nothing, one.tokens))[1:]
        verb = next(filterfalse(self._says_nothing, after_first), "")
        return after_first[:1] == ["s"] or verb.endswith("s")

    def _says_nothing(self, token: str) -> bool:
        return token in STOP_WORDS or self._unimportant.issuperset(terms(token))


def _one_holds_the_other(*stems: list[str]) -> bool:
    shorter, longer = sorted((set(each) - _OF_NO_TOPIC for each in stems), key=len)
    return shorter <= longer


def _likeness(pair: tuple[_Statement, _Statement]) -> int:
    one, other = pair
    return len(one.distinct & other.distinct) + bool(one.numbers and other.numbers)


@lru_cache(maxsize=512)
def _statements(text: str) -> list[_Statement]:
    parts = sentences(text) if len(text) > SHORT_TEXT else []
    return [_Statement(part) for part in parts or [text]]


def _is_verb(word: str) -> bool:
    is_regular_past = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
    return is_regular_past or word in _PRESENT_VERBS or word in _PAST_VERBS
