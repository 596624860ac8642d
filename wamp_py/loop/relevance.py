"""Whether a prompt is about what memory holds at all. `benchmarks/fit_context.py` fits the weights.

No floor on relevance can tell that: a question in other words than its note's scores as low as a
stranger's request that shares a word with one. So it is decided once, for all of a search's hits.
"""

import math
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from wamp_py.language.languages import is_english
from wamp_py.language.words import plain, terms, tokens
from wamp_py.memory.verbs.recall import Found, Hit
from wamp_py.models import NAMED_MODELS
from wamp_py.ranking.fusion import GOOD_MATCH, POOR_MATCH
from wamp_py.ranking.long_queries import is_long
from wamp_py.ranking.question import understand
from wamp_py.ranking.traits import OF_SELF, traits_of

FEWEST_TERMS = 3
MOST_UNKNOWN = 20  # words that count against a prompt, so that a pasted log can still match
LONGEST = 1000  # characters of a hit that count, so that one book does not stand for all entries
# Beyond these, a new store would give any poor match, and a vast one not even a good one.
FEWEST_CHARACTERS, MOST_CHARACTERS = 2000, 1_000_000
HOPELESS = 0.22  # the relevance that an entry gets by chance
# How far a hit may be behind the best, in log-odds. A turn is long, and seldom wanted if behind.
NOTES_GAP, TURNS_GAP = 4.0, 1.5


class Signs(NamedTuple):
    """What speaks for a prompt being about the entries that were searched; or its weights."""

    relevance: float  # the best hit's, as log-odds
    cosine: float  # the highest. Relevance leaves out how near the prompt is to the whole space
    unknown_words: float  # the log of how many of its words no entry has
    characters: float  # the log of about how many were searched: more text matches more by chance
    asks_of_self: float  # "where do we deploy?"
    is_fragment: float  # "thank you"
    of_turns: float
    base: float = 1


# A cosine means something else in each model, so only the one that they were fitted for uses it.
WITH_COSINE = Signs(1.23, 7.89, -1.47, -0.83, 1.68, -2.98, -0.57, 7.05)
WITHOUT_COSINE = Signs(1.93, 0.0, -1.28, -0.67, 1.58, -3.7, -0.48, 7.85)


def odds(found: Found, prompt: str, entries: int, model: str) -> float:
    """Above 0, the hits are worth giving."""
    if not found.hits or found.hits[0].relevance < HOPELESS:
        return -math.inf
    has_cosine = model == NAMED_MODELS["english"].id and found.hits[0].cosine is not None
    weights = WITH_COSINE if has_cosine and is_english(tokens(plain(prompt))) else WITHOUT_COSINE
    return sum(a * b for a, b in zip(weights, signs(found, prompt, entries), strict=True))


def signs(found: Found, prompt: str, entries: int) -> Signs:
    asks = not is_long(prompt) and understand(prompt, datetime.now()).is_a_question
    usual_length = fmean(min(len(hit.entry.text), LONGEST) for hit in found.hits)
    return Signs(
        _log_odds(found.hits[0]),
        max(hit.cosine or 0 for hit in found.hits),
        math.log1p(min(found.unknown_words, MOST_UNKNOWN)),
        math.log(min(max(FEWEST_CHARACTERS, entries * usual_length), MOST_CHARACTERS)),
        asks and bool(traits_of(prompt, tokens(plain(prompt)), False) & OF_SELF),
        not (is_long(prompt) or is_clear(prompt)),
        bool(found.hits[0].entry.session),
    )


def leaders(hits: Sequence[Hit], prompt: str, entries: int) -> list[Hit]:
    """Those of the hits, which come best first, that are worth their tokens."""
    is_of_turns = bool(hits[0].entry.session)
    least = _log_odds(hits[0]) - (TURNS_GAP if is_of_turns else NOTES_GAP)
    # Even a poor match is often the answer if it is ahead of nine entries in ten.
    close = [
        hit
        for ahead, hit in enumerate(hits)
        if hit.relevance >= GOOD_MATCH
        or (_log_odds(hit) > least and (hit.relevance >= POOR_MATCH or 10 * ahead <= entries))
    ]
    if not is_of_turns:
        return close
    # Ranking lifts the turns around a good match, or around an earlier "continue". They count
    # only if they share a word too.
    asked, best_of = set(terms(prompt)), {hit.entry.session: hit for hit in reversed(hits)}
    on_their_own = best_of.values() if is_clear(prompt) else ()
    return [h for h in close if h in on_their_own or asked.intersection(terms(h.entry.text))]


def is_clear(prompt: str) -> bool:
    """A question or a short request says what it is about, unlike "continue" or a pasted page."""
    if is_long(prompt):
        return False
    has_subject = len(set(terms(prompt))) >= FEWEST_TERMS
    return has_subject or understand(prompt, datetime.now()).is_a_question


def _log_odds(hit: Hit) -> float:
    return math.log(hit.relevance / (1 - hit.relevance))
