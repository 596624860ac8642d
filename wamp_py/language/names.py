"""The people, places and other names in a set of texts, from capitals and from [[links]].

One text seldom settles whether its first word is a name, so the texts are read together.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from wamp_py.language.capitals import CALENDAR_WORDS
from wamp_py.language.english import IRREGULAR_VERBS, STOP_WORDS, evident_verbs, word_set
from wamp_py.language.languages import ENGLISH, function_words, guess_language
from wamp_py.language.words import fold, is_unspaced, stem

LONGEST_NAME = 4  # words; a longer run of capitals is a heading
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


def names_in(texts: Sequence[str], known: Sequence[str] = ()) -> list[set[str]]:
    """For each text, its names. `known` are names for certain, and keep their spelling."""
    readings = [_read(text) for text in texts]
    linked = {_key(name): name for each in readings for name in each.links}
    linked |= {_key(name): name for name in known}
    linked.pop((), None)
    written = [
        [*each.links, *found]
        for each, found in zip(readings, _settled(readings, linked), strict=True)
    ]
    for name in linked.values():
        if name == name.lower():  # It has no capital to be found by.
            edge = "" if is_unspaced(name) else r"\b"
            pattern = re.compile(f"{edge}{re.escape(name)}{edge}", re.IGNORECASE)
            for names, text in zip(written, texts, strict=True):
                names.extend(pattern.findall(text)[:1])
    labels = _labels(Counter(name for names in written for name in names), linked, known)
    return [{label for name in names for label in labels.get(_key(name), ())} for names in written]


def named_in(query: str, texts: Sequence[str]) -> list[str]:
    """The names in these texts that the query mentions, by their first word or their last."""
    said = set(_key(query)) - STOP_WORDS - evident_verbs(_key(query))
    names = sorted(set().union(*names_in(texts)))
    return [name for name in names if said & {_key(name)[0], _key(name)[-1]}]


def together(names: Sequence[set[str]]) -> Counter[tuple[str, str]]:
    """How many texts hold each pair of names."""
    few = (sorted(each) for each in names if len(each) <= MOST_TOGETHER)
    return Counter(pair for each in few for pair in combinations(each, 2))


def _settled(readings: list[_Reading], linked: dict[Key, str]) -> Iterator[list[str]]:
    """Each text's runs, without a first word that the texts show to be an ordinary one."""
    runs = [run for each in readings for run in each.runs]
    small = frozenset().union(*(each.small_words for each in readings))
    whole = {*linked, *(_key(" ".join(run.words)) for run in runs if run.is_certain)}
    tails = (_key(" ".join(run.words[1:])) for run in runs if not run.is_certain)
    certain = {word for key in (*whole, *tails) for word in key}
    subjects = Counter(run.words[0] for run in runs if run.is_subject)

    def is_name(run: _Run) -> bool:
        first = run.words[0]
        if run.is_certain or _key(" ".join(run.words)) in linked:
            return True
        is_ordinary = first.lower() in small or _is_past(first.lower())
        if _key(first)[0] in certain:
            is_met = len(run.words) > 1 or _key(first) in whole
            return run.is_subject or (is_met and not is_ordinary)
        return run.is_subject and not is_ordinary and (len(run.words) > 1 or subjects[first] > 1)

    for each in readings:
        kept = (run.words if is_name(run) else run.words[1:] for run in each.runs)
        yield [" ".join(words) for words in kept if words]


def _labels(
    counts: Counter[str], linked: dict[Key, str], known: Sequence[str]
) -> dict[Key, set[str]]:
    """What each name is listed under. "Mira" and the one "Mira Voss" are one; two Reeds are not."""
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    for name, count in counts.items():
        if key := _key(name):
            spellings[key][linked.get(key, name)] += count
    for name in filter(_key, known):
        spellings[_key(name)][name] += counts.total() + 1
    longer: dict[Key, list[Key]] = defaultdict(list)
    for key in spellings:
        for short in {key[:1], key[-1:]} & spellings.keys() if len(key) > 1 else ():
            longer[short].append(key)
    whole = {short: keys[0] for short, keys in longer.items() if len(keys) == 1}
    for short, key in whole.items():
        spellings[key] += spellings[short]
    labels = {key: {spellings[whole.get(key, key)].most_common(1)[0][0]} for key in spellings}
    for short in longer.keys() - whole.keys():
        for key in longer[short]:
            labels[key] |= labels[short]
    return labels


@lru_cache(maxsize=1 << 12)
def _key(name: str) -> Key:
    """The same for each spelling of a name, and in other scripts for each of its cases."""
    words = _WORD.findall(name.lower())
    return tuple(fold(word) if word < "\u0370" else stem(word) for word in words)


def _read(text: str) -> _Reading:
    prose = _NOT_PROSE.sub(" | ", text)
    found = list(_OWNER_OR_WORD.finditer(prose))
    words = [each[0] for each in found]
    lowered = [word.casefold() for word in words]
    ends = [0, *(each.end() for each in found)]
    gaps = [prose[end : each.start()] for end, each in zip(ends, found, strict=False)] + ["."]
    language = guess_language(lowered) or ENGLISH
    never = _NEVER_NAMES if language == ENGLISH else _NEVER_NAMES | function_words(language)

    def is_capitalised(at: int) -> bool:
        word = words[at]
        is_plain = word[0].isupper() and not word.isupper() and not word[-1].isdigit()
        return is_plain and lowered[at] not in never

    def goes_on(at: int) -> bool:
        if at >= len(words) or gaps[at] != " ":
            return False
        joins = words[at] in _PARTICLES and gaps[at + 1] == " " and is_capitalised(at + 1)
        return joins or is_capitalised(at)

    runs, end = [], 0
    for start in (at for at in range(len(words)) if at >= end and is_capitalised(at)):
        end = start + 1
        while end - start <= LONGEST_NAME and goes_on(end):
            end += 1
        if end - start > LONGEST_NAME:
            while end < len(words) and gaps[end] == " " and is_capitalised(end):
                end += 1
            continue
        before = lowered[start - 1] if start else ""
        is_certain = before in _TITLES or bool(before and re.fullmatch(r"[,;)]? \(?", gaps[start]))
        owns = end == start + 1 and gaps[end] in ("'", "’")
        following = lowered[end] if end < len(words) and (owns or gaps[end] == " ") else ""
        is_subject = following in _VERBS or following.endswith(("s", "ed"))
        if language == "german" and before not in _BEFORE_GERMAN_NAMES:
            is_certain = is_subject = False
        runs.append(_Run(tuple(words[start:end]), is_certain, is_subject))
    links = tuple(name.rpartition("/")[2].strip() for name in _LINK.findall(text))
    return _Reading(links, tuple(runs), frozenset(filter(str.islower, words)))


def _is_past(word: str) -> bool:
    return word in IRREGULAR_VERBS or (len(word) > 4 and word.endswith(("ed", "ing")))
