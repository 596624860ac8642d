"""The people, places and other names in a set of texts, from capitals and from [[links]].

One text seldom settles whether its first word is a name, so the texts are read together.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from wamp_py.language.capitals import CALENDAR_WORDS
from wamp_py.language.english import (
    IRREGULAR_VERBS,
    MONTHS,
    RELATIVES,
    STOP_WORDS,
    evident_verbs,
    word_set,
)
from wamp_py.language.languages import ENGLISH, function_words, guess_language
from wamp_py.language.words import fold, is_unspaced, stem

LONGEST_NAME = 4  # words; a longer run of capitals is a heading
LONGEST_ACRONYM = 6
MOST_TOGETHER = 12  # a text with more names than this is a list, and links none of them

_LINK = re.compile(r"(?<!!)\[\[([^\[\]|#\n]{1,80})[^\[\]\n]{0,200}\]\]")
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|\w{2,9}://\S+|\[\[[^\[\]\n]*\]\]", re.DOTALL)
_WORD = re.compile(r"\w+(?:(?:-|['’](?!(?:s|d|m|t|ll|re|ve)\b))\w+)*")
# "The Widow's Gut" and "King's Landing" are one name each, and "Mira's Skoda" is two.
_OWNER_OR_WORD = re.compile(
    r"(?:(?<=\b[Tt]he )[A-Z]\w+|\b(?:King|Queen|St\.? [A-Z]\w+))['’]s(?= [A-Z])"
    rf"|\bSt\. [A-Z]\w+|{_WORD.pattern}"
)
_TITLES = word_set(
    """
    mr mrs ms miss dr prof professor sir dame lord lady king queen prince princess duke baron count
    captain commander general sergeant mayor father brother sister abbot uncle aunt herr frau
    """
)
_PARTICLES = word_set("van von de da di del le la al bin")
_NEVER_NAMES = (
    STOP_WORDS | CALENDAR_WORDS | _TITLES | word_set("user assistant ok yes hi hey wow thanks")
)
_VERBS = word_set("is was has had can will s").union(IRREGULAR_VERBS)
# Also names, where they have a capital that they would not have as a month or a verb.
_AMBIGUOUS = word_set("will").union(MONTHS)
_BEFORE_A_MONTH = word_set(
    "in on since until till during between the this that last next every each early late mid"
)
_BEFORE_EITHER = word_set("of by from to through before after and or for around is was it")
_BEFORE_AN_ACRONYM = word_set("at for from with")
# German capitalises every noun, and these are the words that a name rather than a noun follows.
_BEFORE_GERMAN_NAMES = word_set("in nach aus bei von herr frau heisst")

Key = tuple[str, ...]


class _Run(NamedTuple):
    """Capitalised words in a row."""

    words: tuple[str, ...]
    is_certain: bool  # False if its first word would have a capital anyway
    is_subject: bool  # a verb seems to follow


class _Reading(NamedTuple):
    links: tuple[str, ...]
    runs: tuple[_Run, ...]
    small_words: frozenset[str]


class NameFinder:
    """`known` are names for certain, and keep their spelling."""

    def __init__(self, texts: Sequence[str], known: Sequence[str] = ()) -> None:
        self._texts, self._known = texts, known
        self._readings = [_read(text, known) for text in texts]
        links = (name for each in self._readings for name in each.links)
        self._linked = {key: name for name in (*links, *known) if (key := _key(name))}
        self._runs = runs = [run for each in self._readings for run in each.runs]
        self._small = frozenset().union(*(each.small_words for each in self._readings))
        self._whole = {*self._linked, *(_key(" ".join(r.words)) for r in runs if r.is_certain)}
        tails = (_key(" ".join(_rest_of(run))) for run in runs if not run.is_certain)
        self._certain = {word for key in (*self._whole, *tails) for word in key}
        self._subjects = Counter(run.words[0] for run in runs if run.is_subject)

    def doubtful(self) -> list[str]:
        """The first words that the texts do not settle: subjects, and then the latest, first."""
        unsettled = [run for run in reversed(self._runs) if not self._is_name(run)]
        unsettled.sort(key=lambda run: not run.is_subject)
        firsts = dict.fromkeys(run.words[0] for run in unsettled)
        return [word for word in firsts if not (self._is_ordinary(word) or word.isupper())]

    def names(self, vouched: Collection[str] = ()) -> list[set[str]]:
        """For each text, its names. `vouched` are those of the doubtful words that are names."""
        written = []
        for each in self._readings:
            kept = (
                run.words if run.words[0] in vouched or self._is_name(run) else _rest_of(run)
                for run in each.runs
            )
            written.append([*each.links, *(" ".join(words) for words in kept if words)])
        for name in self._linked.values():
            if name == name.lower():  # It has no capital to be found by.
                for names, text in zip(written, self._texts, strict=True):
                    names += [name] * holds(text, name)
        spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        for name in (name for names in written for name in names):
            spellings[_key(name)][name] += 1
        labels = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
        labels |= self._linked
        return [{labels[_key(name)] for name in names if _key(name)} for names in written]

    def _is_ordinary(self, word: str) -> bool:
        return (word := word.lower()) in self._small or word in RELATIVES or _is_past(word)

    def _is_name(self, run: _Run) -> bool:
        first = run.words[0]
        if run.is_certain or _key(" ".join(run.words)) in self._linked:
            return True
        if first.isupper():
            return _key(first) in self._whole
        is_ordinary = self._is_ordinary(first)
        if _key(first)[0] in self._certain:
            is_met = len(run.words) > 1 or _key(first) in self._whole
            return run.is_subject or (is_met and not is_ordinary)
        is_repeated = len(run.words) > 1 or self._subjects[first] > 1
        return run.is_subject and not is_ordinary and is_repeated


def names_in(texts: Sequence[str], known: Sequence[str] = ()) -> list[set[str]]:
    """For each text, the names that the texts alone settle."""
    return NameFinder(texts, known).names()


def holds(text: str, name: str) -> bool:
    """As whole words. A name in lower case may have capitals in the text."""
    before, after = ("", "") if is_unspaced(name) else (r"(?<!\w)", r"(?!\w)")
    return bool(re.search(before + re.escape(name) + after, text, re.I * (name == name.lower())))


def may_be_one(name: str, other: str) -> bool:
    """As "Anna" and "Anna Berg" may. By this test "York" and "New York" may too."""
    short, long = sorted((_key(name), _key(other)), key=len)
    return len(short) < len(long) and short in (long[: len(short)], long[-len(short) :])


def named_in(query: str, texts: Sequence[str]) -> list[str]:
    """The names in these texts that the query mentions, by their first word or their last."""
    said = set(_key(query)) - STOP_WORDS - evident_verbs(_key(query))
    names = sorted(set().union(*names_in(texts)))
    return [name for name in names if said & {_key(name)[0], _key(name)[-1]}]


def together(names: Sequence[set[str]]) -> Counter[tuple[str, str]]:
    """How many texts hold each pair of names."""
    few = (sorted(each) for each in names if len(each) <= MOST_TOGETHER)
    return Counter(pair for each in few for pair in combinations(each, 2))


@lru_cache(maxsize=1 << 12)
def _key(name: str) -> Key:
    """The same for each spelling of a name, and in other scripts for each of its cases."""
    words = _WORD.findall(name.lower())
    return tuple(fold(word) if word < "\u0370" else stem(word) for word in words)


def _read(text: str, known: Sequence[str]) -> _Reading:
    prose = _Prose(text, known)
    links = tuple(name.rpartition("/")[2].strip() for name in _LINK.findall(text))
    return _Reading(links, tuple(prose.runs()), frozenset(filter(str.islower, prose.words)))


class _Prose:
    """A text's words, and what lies before each."""

    def __init__(self, text: str, known: Sequence[str]) -> None:
        prose = _NOT_PROSE.sub(" | ", text)
        found = list(_OWNER_OR_WORD.finditer(prose))
        ends = [0, *(each.end() for each in found)]
        self.words = [each[0] for each in found]
        self._known = known
        self._lowered = [word.casefold() for word in self.words]
        self._gaps = [prose[end : each.start()] for end, each in zip(ends, found, strict=False)]
        self._gaps.append(".")
        self._language = guess_language(self._lowered) or ENGLISH
        self._never = _NEVER_NAMES
        if self._language != ENGLISH:
            self._never |= function_words(self._language)
        self._is_shouted = not any(map(str.islower, self.words))

    def runs(self) -> Iterator[_Run]:
        end = 0
        for start in range(len(self.words)):
            if start >= end and self._is_capitalised(start):
                end = start + 1
                while self._goes_on(end):
                    end += 1
                if end - start <= LONGEST_NAME:
                    yield self._run(start, end)

    def _run(self, start: int, end: int) -> _Run:
        before, following = self._neighbours(start, end)
        is_certain, is_subject = bool(before), _is_verb(following)
        if self.words[start].isupper():  # "works at IBM", but not "a PDF"
            is_certain = before in _BEFORE_AN_ACRONYM
        elif self._lowered[start] in _AMBIGUOUS:
            is_certain = True
        if self._language == "german" and before not in _BEFORE_GERMAN_NAMES:
            is_certain = is_subject = False
        return _Run(tuple(self.words[start:end]), is_certain, is_subject)

    def _is_capitalised(self, at: int) -> bool:
        word, lowered = self.words[at], self._lowered[at]
        if not word[0].isupper():
            return False
        if word.isupper():
            is_acronym = 1 < len(word) <= LONGEST_ACRONYM and word.isalpha()
            return is_acronym and not self._is_shouted and lowered not in self._never
        if lowered in _AMBIGUOUS and self._language == ENGLISH:
            return self._is_somebody(at)
        return not word[-1].isdigit() and lowered not in self._never

    def _goes_on(self, at: int) -> bool:
        words, gaps = self.words, self._gaps
        if gaps[at] != " ":
            return False
        if words[at] in _PARTICLES:
            return gaps[at + 1] == " " and self._is_capitalised(at + 1)
        return self._is_capitalised(at) and words[at].isupper() == words[at - 1].isupper()

    def _neighbours(self, start: int, end: int) -> tuple[str, str]:
        """The word before, in the same sentence, and the one straight after."""
        before, gaps = self._lowered[start - 1] if start else "", self._gaps
        is_joined = before in _TITLES or re.fullmatch(r"[,;)]? \(?", gaps[start])
        owns = end == start + 1 and gaps[end] in ("'", "’")
        return before if is_joined else "", self._lowered[end] if owns or gaps[end] == " " else ""

    def _is_somebody(self, at: int) -> bool:
        """Of "Will" or "April": neither the start of a question nor part of a date."""
        before, following = self._neighbours(at, at + 1)
        is_known = self.words[at] in self._known
        if self._lowered[at] in MONTHS:
            is_dated = before in _BEFORE_A_MONTH or before[:1].isdigit() or following[:1].isdigit()
            if is_dated or (before in _BEFORE_EITHER and not is_known):
                return False
        if before or following in _VERBS or following == "and":
            return True
        is_question = following in STOP_WORDS or (following and not self.words[at + 1].islower())
        return not is_question and (is_known or _is_verb(following))


def _rest_of(run: _Run) -> tuple[str, ...]:
    """The words that have a capital for no other reason than being a name."""
    return () if run.words[0].isupper() else run.words[1:]


def _is_verb(word: str) -> bool:
    return word in _VERBS or word.endswith(("s", "ed"))


def _is_past(word: str) -> bool:
    return word in IRREGULAR_VERBS or (len(word) > 4 and word.endswith(("ed", "ing")))
