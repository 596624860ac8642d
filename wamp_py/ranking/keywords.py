"""BM25, scaled by the query's own weight so that a score means the same for every query."""

import math
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wamp_py.language.capitals import capitalised_words
from wamp_py.language.english import evident_verbs
from wamp_py.language.identifiers import identifiers, with_humps_apart
from wamp_py.language.languages import ENGLISH, function_words, guess_language
from wamp_py.language.numbers import as_indexed
from wamp_py.language.words import DIGIT, Word, fold, plain, stem, term_in, terms, tokens, words
from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.lexicon import Lexicon, name_term
from wamp_py.ranking.question import MINOR_WORDS

SATURATION = 1.2  # BM25's k1
LENGTH_PENALTY = 0.5  # BM25's b
LONGEST = 3  # usual lengths; or the one long note that holds a word would get nothing for it
MINOR_WEIGHT = 0.2  # of a word that says little of the topic
# What a word counts for when it is found by its start, with another ending, or after a repair.
COMPLETED, RELATED, REPAIRED = 0.9, 0.8, 0.7
LONGEST_FRAGMENT = 3  # words; a longer query is not taken to end in half a word
SHORTEST_START = 4  # letters, of a word that is completed though it is not the last
SHORTEST_TYPO = 5  # shorter words are too often one letter away from another word
MAX_GUESSES = 6  # words of a query that are looked for in other spellings
SHORTEST_FIGURE = 3  # digits, from which a number that some entry holds is as good as a name
NAMED_SHARE = 0.3  # a word is a name if this many of its holders write it as one


class Match(NamedTuple):
    """One word of the query."""

    written: str  # in lower case
    stem: str
    rows: Rows  # that hold it, in order
    share: float  # its part of the query's weight
    is_name: bool  # of a person, a place or a thing in a program
    is_identifier: bool
    is_minor: bool


class _Held(NamedTuple):
    rows: Rows
    counts: NDArray[Any]
    holders: int  # the live ones
    worth: float


def rarity(holders: int, total: int) -> float:
    return math.log(1 + (max(total - holders, 0) + 0.5) / (max(holders, 1) + 0.5))


def keyword_scores(
    lexicon: Lexicon, query: str, lengths: Scores, live: Mask
) -> tuple[Scores, list[Match]]:
    """About 1 for a row that holds every word of the query, and 0 for one that holds none."""
    scores = np.zeros(len(lengths), np.float32)
    total = int(np.count_nonzero(live))
    if not total:
        return scores, []
    usual_length = max(
        1.0, float(np.einsum("i,i", lengths, live) if total < len(live) else lengths.sum()) / total
    )
    search, matches, all_counts, query_weight = _Search(lexicon, live, query), [], [], 0.0
    for word in search.words:
        rows, counts, holders, worth = search.find(word)
        if word.is_compound and not (holders or DIGIT.search(word.written)):
            continue  # its parts speak for it
        is_minor = word.written in search.minor_words
        weight = rarity(holders, total) * (MINOR_WEIGHT if is_minor else 1)
        query_weight += weight
        is_figure = word.written.isdigit() and len(word.written) >= SHORTEST_FIGURE
        is_identifier = holders > 0 and (is_figure or word.written in search.identifiers)
        is_name = is_identifier or (not is_minor and search.is_name(word, holders))
        share = worth * weight
        matches.append(
            Match(word.written, word.terms[0], rows, share, is_name, is_identifier, is_minor)
        )
        all_counts.append(counts)
    matches = [match._replace(share=match.share / query_weight) for match in matches]
    if matches:
        rows = np.concatenate([match.rows for match in matches])
        counts = np.concatenate(all_counts, dtype=np.float32)
        damping = np.minimum(lengths.take(rows), LONGEST * usual_length)
        damping *= SATURATION * LENGTH_PENALTY / usual_length
        damping += SATURATION * (1 - LENGTH_PENALTY)
        most = np.array([(SATURATION + 1) * match.share for match in matches], np.float32)
        most = most.repeat(list(map(len, all_counts)))
        np.add.at(scores, rows, most * counts / (counts + damping))
    return scores, matches


class _Search:
    """Finds the rows for each word of one query."""

    def __init__(self, lexicon: Lexicon, live: Mask, query: str) -> None:
        self._lexicon, self._live, self._guesses_left = lexicon, live, MAX_GUESSES
        text = plain(with_humps_apart(query, lambda name: self._held(terms(name)[:1]).holders > 0))
        if DIGIT.search(text):
            text = as_indexed(text, lambda number: self._held([number]).holders > 0)
        said = tokens(text)
        is_fragment = 0 < len(said) <= LONGEST_FRAGMENT and text.endswith(said[-1])
        self._unfinished = said[-1] if is_fragment else None
        # "Will" and "The" are stop words, and also how William and Theo begin.
        found = words(said) or [Word(each, (each,)) for each in said[:1] if said == [text]]
        self.words = list({word.terms: word for word in found}.values())
        language = guess_language(said) or ""
        self.minor_words = MINOR_WORDS if language in ("", ENGLISH) else function_words(language)
        self._languages = [] if language == ENGLISH else sorted(lexicon.languages)
        capitalised = [] if language == "german" else capitalised_words(query)
        is_title = len(capitalised) > 1 and query.istitle() and len(found) > LONGEST_FRAGMENT
        self._written_as_names = lexicon.postings.known([name_term(w.terms[0]) for w in found])
        self._names = set() if is_title else {word.terms[0] for word in capitalised}
        self.identifiers = {token for each in identifiers(query) for token in tokens(plain(each))}
        self._verbs = evident_verbs(said)

    def find(self, word: Word) -> _Held:
        in_others = (term_in(language, word.written) for language in self._languages)
        spellings = [*word.terms, *filter(None, in_others)]
        if word.written == self._unfinished:  # "Ann" is a name, and the start of Annabel's
            names = map(stem, self._lexicon.vocabulary.completions(fold(word.written)))
            exact = self._held(spellings)
            if exact.holders:
                return self._with(exact, self._held(map(name_term, names)))
        found = self._held(spellings)
        if found.holders or not self._guesses_left or word.written in self.minor_words:
            return found
        self._guesses_left -= 1
        return self._guess(word) or found

    def is_name(self, word: Word, holders: int) -> bool:
        term = name_term(word.terms[0])
        return word.terms[0] in self._names or (
            term in self._written_as_names
            and word.written not in self._verbs
            and self._held([term]).holders > NAMED_SHARE * holders
        )

    def _guess(self, word: Word) -> _Held | None:
        """For a word that no entry holds."""
        vocabulary, bare = self._lexicon.vocabulary, fold(word.written)
        if not bare or word.is_compound or DIGIT.search(bare):
            return None
        is_unfinished = word.written == self._unfinished
        if is_unfinished or len(bare) >= SHORTEST_START:
            longer = map(stem, vocabulary.completions(bare))
            if (found := self._held(longer, COMPLETED if is_unfinished else RELATED)).holders:
                return found
        if _could_be_typo(word.terms[0]):
            meant = self._lexicon.postings.known(_one_edit_away(word.terms[0]))
            repairs = (self._held([each], REPAIRED) for each in meant)
            if (best := max(repairs, key=lambda each: each.holders, default=None)) and best.holders:
                return best
        return self._held(map(stem, vocabulary.relatives(bare)), RELATED)

    def _held(self, terms: Iterable[str], worth: float = 1.0) -> _Held:
        rows, counts = self._lexicon.postings.find_any(terms)
        return _Held(rows, counts, len(rows) and int(np.count_nonzero(self._live[rows])), worth)

    def _with(self, exact: _Held, lesser: _Held) -> _Held:
        """A lesser match counts as half an occurrence."""
        rows, first = np.unique(np.concatenate([exact.rows, lesser.rows]), return_index=True)
        counts = np.concatenate([exact.counts, np.full(len(lesser.rows), 0.5)])[first]
        return _Held(rows, counts, int(np.count_nonzero(self._live[rows])), exact.worth)


def _could_be_typo(term: str) -> bool:
    return SHORTEST_TYPO <= len(term) <= 20 and term.isascii() and term.isalpha()


@lru_cache(maxsize=64)
def _one_edit_away(term: str) -> list[str]:
    """The first letter is taken as right: it nearly always is."""
    cuts = [(term[:at], term[at:]) for at in range(1, len(term) + 1)]
    swapped = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1]
    dropped = [head + tail[1:] for head, tail in cuts if tail]
    added = [head + letter + tail for head, tail in cuts for letter in ascii_lowercase]
    changed = [head + letter + tail[1:] for head, tail in cuts[:-1] for letter in ascii_lowercase]
    # A slip in a word's ending keeps it from being stemmed, so the likeliest repairs are stemmed.
    return [*swapped, *dropped, *added, *changed, *map(stem, swapped[-3:] + dropped[-3:])]
