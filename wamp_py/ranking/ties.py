"""Breaks ties by date, between entries that may be versions of one fact.

The surer it is that one replaces the other, the wider a gap still counts as a tie. Entries that
tie only trade their scores, so nothing else is moved.
"""

import math
from collections.abc import Mapping, Sequence
from operator import attrgetter

from wamp_py.language.replacing import LIKELY, is_denial
from wamp_py.ranking.fusion import EVEN_ODDS
from wamp_py.ranking.keywords import Match
from wamp_py.ranking.question import Question
from wamp_py.ranking.shortlist import Candidate

LEADERS = 5  # the entries whose ties are broken
# The widest gaps in evidence that are a tie.
SURE_VERSIONS = 0.8
ASKED_BY_TIME = {"now": 0.0, "earlier": 0.1, "latest": 0.3, "earliest": 0.3}
FACT_AND_TURN = 0.45
QUOTED_WORDS = 3
STEP = 0.01

_age = attrgetter("age")

Odds = Mapping[tuple[str, str], float]
"""For related entries, older id first, the log-odds that the newer one replaces the other."""


class Ties:
    def __init__(self, question: Question, matches: Sequence[Match], odds: Odds) -> None:
        self._question, self._odds = question, odds
        self._words = [match for match in matches if not match.is_minor]

    def broken(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Best first. It changes their evidence."""
        ranked = _by_evidence(candidates)
        if not (self._odds or any(each.is_fact for each in ranked)):
            return ranked
        waiting = list(ranked)
        for leader in ranked[:LEADERS]:
            if leader in waiting:
                tied = self._tied_with(leader, waiting)
                scores = sorted((each.evidence for each in tied), reverse=True)
                for place, each in enumerate(self._in_order(tied)):
                    each.evidence = scores[place] - STEP * place
                    waiting.remove(each)
        return _by_evidence(ranked)

    def newer_than(self, old: Candidate, candidates: Sequence[Candidate]) -> str | None:
        """The id of the newest note that is likely to replace this one."""
        likely = [
            new
            for new in candidates
            if self._odds.get((old.id, new.id), LIKELY) > LIKELY
            and not (new.session or self._quotes(old, new))
        ]
        return max(likely, key=_age).id if likely else None

    def _tied_with(self, leader: Candidate, others: Sequence[Candidate]) -> list[Candidate]:
        tied = [leader]
        for member in tied:  # which grows, since a third version may resemble only the second
            tied += [
                other
                for other in others
                if leader.evidence - other.evidence < self._widest_tie(member, other)
                and other not in tied
                and not self._picks_out(leader, other)
            ]
        return tied

    def _widest_tie(self, better: Candidate, other: Candidate) -> float:
        old, new = sorted((better, other), key=_age)
        odds, when = self._odds.get((old.id, new.id)), self._question.when
        if not (better.session or other.session or odds is None):
            chance = 1 / (1 + math.exp(-odds))
            return max(SURE_VERSIONS * chance, ASKED_BY_TIME[when])
        is_on_topic = odds is not None or other.evidence > EVEN_ODDS
        if not (better.session and other.is_fact and is_on_topic and when in ("now", "latest")):
            return -math.inf
        # A fact that the person accepted stands before a turn, unless that brings later news.
        is_outdone = better is old or better.is_dismissed
        brings_news = not is_outdone and odds is not None and odds > LIKELY
        says_more = odds is None and len(self._lost(better, other)) > 1
        return -math.inf if brings_news or says_more else FACT_AND_TURN

    def _in_order(self, tied: list[Candidate]) -> list[Candidate]:
        notes = [each for each in tied if not each.session]
        turns = [each for each in tied if each.session]
        if self._question.when == "earliest" or not notes:
            return sorted(notes, key=_age) + turns
        newest, *older = sorted(notes, key=lambda note: self._standing(note, notes), reverse=True)
        return ([*older, newest] if self._question.when == "earlier" else [newest, *older]) + turns

    def _standing(self, note: Candidate, notes: Sequence[Candidate]) -> tuple[int, str, bool]:
        """A denial ends only what it denies, so it stands just ahead of that note."""
        if len(notes) > 2 and is_denial(note.text):
            denied = max(notes, key=lambda old: self._odds.get((old.id, note.id), -math.inf))
            if (denied.id, note.id) in self._odds:
                return *denied.age, True
        return *note.age, False

    def _picks_out(self, better: Candidate, other: Candidate) -> bool:
        """Whether the question asks for the better one by its time or by what only it says."""
        lost = self._lost(better, other)
        return (
            better.in_time > other.in_time
            or any(word.is_name or word.stem[0].isdigit() for word in lost)
            or (bool(lost) and self._is_looked_up(better) and not better.session)
        )

    def _quotes(self, old: Candidate, new: Candidate) -> bool:
        """Whether it asks for a path, an error or the like, which only the older note has."""
        lost = self._lost(old, new)
        is_quoted = len(self._words) >= QUOTED_WORDS and self._is_looked_up(old)
        return any(word.is_identifier or is_quoted for word in lost)

    def _is_looked_up(self, entry: Candidate) -> bool:
        has_all = all(word.stem in entry.held for word in self._words)
        return has_all and not self._question.is_a_question

    def _lost(self, one: Candidate, other: Candidate) -> list[Match]:
        return [word for word in self._words if word.stem in one.held - other.held]


def _by_evidence(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.evidence)
