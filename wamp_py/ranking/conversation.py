"""Signals that only a conversation has. A turn is short, and leans on those around it."""

import re
from collections.abc import Sequence

import numpy as np

from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.keywords import Match
from wamp_py.ranking.postings import term_hash
from wamp_py.ranking.words import terms

# Weights, fitted together. docs/performance.md gives the method.
OWN = 0.45
QUESTION_BEFORE = 0.23
BEST_NEARBY = 0.45
TERMS_NEARBY = 0.45
LENGTH = 0.13
OTHER_SPEAKER = -0.27
TELLS_TIME = 0.07
TELLS_TIME_WHEN_ASKED = 0.25
# Puts turns on the scale of notes, which have no neighbours to gain from.
OFFSET = -0.2

USUAL_LENGTH = 20
BEST_REACH, TERMS_REACH = 3, 2

_SPEAKER = re.compile(r"([^\s:][^:\n]{0,39}):\s")
_TELLS_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|week(?:end)?|month|years?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d)\b"
)
_ASKS_TIME = re.compile(
    r"\s*(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))\b"
)


def speaker_of(turn: str) -> int:
    """A hash of the name that a turn opens with, as in "Ada: hello"; or 0."""
    named = _SPEAKER.match(turn)
    name = terms(named[1]) if named else []
    return term_hash(name[0]) if 1 <= len(name) <= 3 else 0


def tells_time(turn: str) -> bool:
    return bool(_TELLS_TIME.search(turn.lower()))


class Timeline:
    """The turns laid end to end, with a gap between sessions that no signal reaches across."""

    def __init__(
        self,
        is_turn: Mask,
        sessions: Rows,
        positions: Rows,
        speakers: Rows,
        lengths: Scores,
        asks: Mask,
        tell_time: Mask,
    ) -> None:
        rows = np.flatnonzero(is_turn)
        self.rows = rows = rows[np.lexsort((positions[rows], sessions[rows]))]
        opens_session = np.concatenate([[True], sessions[rows][1:] != sessions[rows][:-1]])
        self._places = np.arange(len(rows)) + BEST_REACH * np.cumsum(opens_session, dtype=np.intp)
        self._size = int(self._places[-1]) + BEST_REACH + 1
        self._place_of = np.zeros(len(is_turn) + 1, np.intp)  # 0 for other rows, and later ones
        self._place_of[rows] = self._places
        self._speakers = speakers[rows]
        self._known_speakers = set(self._speakers.tolist()) - {0}
        self._asks = np.zeros(self._size, np.float32)  # by place
        self._asks[self._places] = asks[rows]
        self._tell_time = tell_time[rows].astype(np.float32)
        length = np.log((1 + np.minimum(lengths[rows], 3 * USUAL_LENGTH)) / (1 + USUAL_LENGTH))
        self._prior = (OFFSET + LENGTH * length + TELLS_TIME * self._tell_time).astype(np.float32)

    def in_context(self, evidence: Scores, query: str, matches: Sequence[Match]) -> Scores:
        """For each of `rows`, its evidence once the turns around it and its speaker are counted."""
        places, own = self._places, evidence[self.rows]
        line = np.zeros(self._size, np.float32)
        line[places] = own

        around = np.zeros(self._size, np.float32)
        # From zero up, floats order as their bits do, which Pyodide compares far faster.
        best, bits = around[BEST_REACH:-BEST_REACH].view(np.int32), line.view(np.int32)
        for shift in range(2 * BEST_REACH + 1):
            np.maximum(best, bits[shift : shift + len(best)], out=best)
        around *= BEST_NEARBY
        # An answer seldom repeats the question's words.
        around[1:] += QUESTION_BEFORE * (line * self._asks)[:-1]
        reach = np.arange(-TERMS_REACH, TERMS_REACH + 1)
        for match in matches:
            held = self._place_of.take(match.rows, mode="clip")
            # An index that repeats is added to once, so a term counts once however many hold it.
            around[(held[held > 0, None] + reach).ravel()] += TERMS_NEARBY * match.share

        scores: Scores = OWN * own + around[places] + self._prior
        if named := self._known_speakers.intersection(map(term_hash, terms(query))):
            by_others = np.logical_and.reduce([self._speakers != speaker for speaker in named])
            scores = np.where(by_others, scores + OTHER_SPEAKER, scores)
        if _ASKS_TIME.match(query.lower()):
            scores += TELLS_TIME_WHEN_ASKED * self._tell_time
        return scores
