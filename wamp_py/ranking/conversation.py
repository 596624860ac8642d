"""Signals that only a conversation has. A turn is short, and leans on those around it."""

import re
from collections.abc import Sequence

import numpy as np

from wamp_py.language.words import terms
from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.keywords import Match
from wamp_py.ranking.postings import term_hash
from wamp_py.ranking.question import Question
from wamp_py.ranking.traits import ASKS, BY_ASSISTANT, HAS_NAME, OF_SELF, TELLS_TIME
from wamp_py.ranking.weights import Weights

USUAL_LENGTH = 20
BEST_REACH, WORDS_REACH = 3, 2
OPENING_TURNS = 2  # people start a conversation with their news
ASSISTANT = 0.2  # what a turn loses for not being the person's own words

SPEAKER = re.compile(r"\A([^\s:][^:\n]{0,39}):\s")
_NEARBY = np.arange(-WORDS_REACH, WORDS_REACH + 1)


def speaker_of(turn: str) -> int:
    """A hash of the name that a turn opens with, as in "Ada: hello"; or 0."""
    named = SPEAKER.match(turn)
    name = terms(named[1]) if named else []
    return term_hash(name[0]) if 1 <= len(name) <= 3 else 0


class Timeline:
    """The turns laid end to end, with a gap between sessions that no signal reaches across."""

    def __init__(
        self,
        is_turn: Mask,
        sessions: Rows,
        positions: Rows,
        speakers: Rows,
        lengths: Scores,
        traits: Rows,
    ) -> None:
        rows = np.flatnonzero(is_turn)
        self.rows = rows = rows[np.lexsort((positions[rows], sessions[rows]))]
        opens_session = np.concatenate([[True], sessions[rows][1:] != sessions[rows][:-1]])
        self._places = np.arange(len(rows)) + BEST_REACH * np.cumsum(opens_session, dtype=np.intp)
        self._size = int(self._places[-1]) + BEST_REACH + 1
        self._place_of = np.zeros(len(is_turn) + 1, np.intp)  # 0 for other rows, and later ones
        self._place_of[rows] = self._places
        self._session_at = np.zeros(self._size, np.int32)  # by place
        self._session_at[self._places] = np.cumsum(opens_session)
        self._speakers = speakers[rows]
        self._known_speakers = set(self._speakers.tolist()) - {0}
        self._traits = traits[rows]
        self._asks = np.zeros(self._size, np.float32)  # by place
        self._asks[self._places] = self._has(ASKS)
        self._opens = positions[rows] < OPENING_TURNS
        self._lengths = np.minimum(lengths[rows], 3 * USUAL_LENGTH)
        by_assistant = self._has(BY_ASSISTANT)
        self._by_assistant = np.float32(ASSISTANT) * by_assistant if by_assistant.any() else None
        self._priors: dict[tuple[Weights, int], Scores] = {}

    def in_context(
        self, evidence: Scores, question: Question, matches: Sequence[Match], weights: Weights
    ) -> Scores:
        """For each of `rows`, its evidence once the turns around it and its speaker are counted."""
        places, own = self._places, evidence.take(self.rows)
        line = np.zeros(self._size, np.float32)
        line[places] = own

        around = np.zeros(self._size, np.float32)
        # From zero up, floats order as their bits do, which Pyodide compares far faster.
        best = np.maximum(line.view(np.int32), 0)
        line = best.view(np.float32)
        for shift in (1, 2, 3):  # the best of two places in a row, then of four, then of seven
            best = np.maximum(best[:-shift], best[shift:])
        around[BEST_REACH:-BEST_REACH] = best.view(np.float32)
        around *= weights.turn_best_nearby
        # An answer seldom repeats the question's words.
        around[1:] += weights.turn_question_before * (line * self._asks)[:-1]
        around[:-1] += weights.turn_reply * line[1:]
        # A speaker's later turns add detail to a topic, and their earlier ones came before it.
        around[2:-2] += weights.turn_goes_on * (line[:-4] - line[4:])
        for match in (each for each in matches if len(each.rows)):
            held = np.sort(self._place_of.take(match.rows, mode="clip"))
            held = held[held > 0]
            # An index that repeats is added to once, so a word counts once however many hold it.
            around[(held[:, None] + _NEARBY).ravel()] += weights.turn_words_nearby * match.share
            sessions = self._session_at[held]
            is_first = np.ones(len(held), np.bool_)
            is_first[1:] = sessions[1:] != sessions[:-1]
            around[held[is_first]] += weights.turn_first_mention * match.share

        scores: Scores = weights.turn_own * own + around.take(places)
        scores += self._prior(weights, question.wants)
        if named := self._known_speakers.intersection(term_hash(each.stem) for each in matches):
            by_others = np.logical_and.reduce([self._speakers != speaker for speaker in named])
            scores -= np.float32(weights.turn_other_speaker) * by_others
        return scores

    def loss_of_assistant(self, question: Question) -> Scores | float:
        return 0.0 if self._by_assistant is None or question.is_to_assistant else self._by_assistant

    def _prior(self, weights: Weights, wants: int) -> Scores:
        """What a turn is worth whatever the topic."""
        if (weights, wants) not in self._priors:
            if len(self._priors) > 4:
                self._priors.clear()
            time = weights.turn_tells_time + weights.turn_wanted_time * (wants == TELLS_TIME)
            name = weights.turn_wanted_name * (wants == HAS_NAME)
            self._priors[weights, wants] = (
                weights.turn_length * np.log((1 + self._lengths) / (1 + USUAL_LENGTH))
                + weights.turn_opens * self._opens
                + weights.turn_asks * self._has(ASKS)
                + weights.turn_of_self * self._has(OF_SELF)
                + time * self._has(TELLS_TIME)
                + name * self._has(HAS_NAME)
            ).astype(np.float32)
        return self._priors[weights, wants]

    def _has(self, trait: int) -> Mask:
        has: Mask = self._traits & trait != 0
        return has
