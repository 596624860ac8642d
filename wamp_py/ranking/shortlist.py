"""The best few entries of the first pass, as plain values that the later steps compare."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from wamp_py.language.english import RELATIVES
from wamp_py.language.replacing import RELATED_COSINE
from wamp_py.language.words import terms
from wamp_py.ports import Vector
from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.keywords import Match
from wamp_py.ranking.question import Question
from wamp_py.ranking.traits import BY_ASSISTANT, OF_SELF
from wamp_py.ranking.weights import Weights

SHORTLIST = 32
MOST_RELATED = 3  # the closest entries of each leader, among which its versions are looked for
MOST_MISSING = 5

_SOMEBODY = re.compile(
    r"(?P<owner>(?!User|It|There|That)[A-Z]\w+)['’]s "
    rf"|(?i:(?:(?:my|our|his|her) )?(?P<relative>{'|'.join(sorted(RELATIVES))})\b)"
)


@dataclass(eq=False)
class Candidate:
    id: str
    text: str
    created: int
    evidence: float
    held: frozenset[str]  # the stems of the question that it has
    in_time: float  # how well it fits a period or a numbered part that the question names
    session: str | None  # of a turn
    is_fact: bool  # about the person, who accepted it
    is_dismissed: bool  # a turn whose suggested fact the person turned down
    is_pasted: bool = False

    @property
    def age(self) -> tuple[int, str]:
        """Of entries with one date, the one that was made later has the later id."""
        return self.created, self.id


def holdings(matches: Sequence[Match], rows: Rows) -> Mask:
    """For each word of the question, which of the rows have it."""
    holds = np.zeros((len(matches), len(rows)), np.bool_)
    for line, match in zip(holds, matches, strict=True):
        if len(match.rows):
            line |= match.rows.take(match.rows.searchsorted(rows), mode="clip") == rows
    return holds


def held_stems(matches: Sequence[Match], holds: Mask, places: list[int]) -> list[frozenset[str]]:
    stems = [match.stem for match in matches]
    return [frozenset(compress(stems, each)) for each in holds.T[places].tolist()]


def loss_for_names(
    matches: Sequence[Match], holds: Mask, is_turn: Mask, weights: Weights
) -> Scores:
    """What each row loses for lacking the question's names. A turn may leave one to another."""
    names = holds[[match.is_name for match in matches]]
    if not len(names):
        return np.zeros(len(is_turn), np.float32)
    is_excused = (names & is_turn).any(axis=1, keepdims=True) & is_turn
    share: Scores = (~(names | is_excused)).mean(axis=0, dtype=np.float32)
    return weights.lacks_name * share


def related_pairs(
    vectors: Vector, leaders: Rows, is_turn: Mask, is_fact: Mask
) -> dict[tuple[int, int], float]:
    """The cosines of leaders and their closest: two notes, or a turn and an accepted fact."""
    cosines = np.einsum("ik,jk->ij", vectors[leaders], vectors)
    cosines *= np.where(is_turn[leaders, None], is_fact, ~is_turn)
    cosines[np.arange(len(leaders)), leaders] = 0
    closest = cosines.argsort(kind="stable")[:, : -MOST_RELATED - 1 : -1].tolist()
    return {
        (min(leader, other), max(leader, other)): line[other]
        for leader, line, others in zip(leaders.tolist(), cosines.tolist(), closest, strict=True)
        for other in others
        if line[other] > RELATED_COSINE
    }


def is_anothers_words(turn: Candidate, traits: int, question: Question) -> bool:
    """Whether a question about the person matched only a text in which "I" is somebody else."""
    if not (turn.session and turn.held and question.is_about_the_asker):
        return False
    if traits & BY_ASSISTANT:
        speaks_to_them = question.is_to_assistant or re.search(r"(?i)\byour?\b", turn.text)
        return bool(traits & OF_SELF and not speaks_to_them)
    from wamp_py.language.own_words import own_sentences  # kept out of the start-up time

    return turn.held.isdisjoint(terms(" ".join(own_sentences(turn.text))))


def is_about_another(note: Candidate, question: Question) -> bool:
    """Whether a question about the person matched the words of a note that opens with another."""
    if note.session or not (note.held and question.is_about_the_asker):
        return False
    opening = None if re.search(r"\bI\b", note.text) else _SOMEBODY.match(note.text)
    return bool(opening and note.held.isdisjoint(terms(opening["owner"] or opening["relative"])))


def missing_names(candidate: Candidate, question: Question, matches: Sequence[Match]) -> list[str]:
    """The question's names and identifiers that the entry lacks, as the question writes them."""
    named = question.identifiers
    lacking = [each for each in matches if each.stem not in candidate.held]
    if not (lacking and (named or any(each.is_name for each in lacking))):
        return []
    text, in_named = candidate.text.casefold(), " ".join(named).casefold()
    missing = [
        each
        for each in named
        if each.casefold() not in text and not candidate.held.issuperset(terms(each))
    ]
    for match in lacking:
        if match.is_name and match.written not in in_named:
            written = re.search(
                r"\W{0,3}".join(map(re.escape, match.written)), question.topic, re.I
            )
            missing.append(written[0] if written else match.written)
    return list(dict.fromkeys(missing))[:MOST_MISSING]
