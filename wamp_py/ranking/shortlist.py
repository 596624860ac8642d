"""The second pass, which compares the best few entries with the question and with each other."""

from collections.abc import Callable, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from wamp_py.ports import Vector
from wamp_py.ranking.arrays import Mask, Rows, Scores, best
from wamp_py.ranking.changes import odds_of_change
from wamp_py.ranking.fusion import Clues
from wamp_py.ranking.traits import ABOUT_THE_PERSON, TELLS_OF_CHANGE
from wamp_py.ranking.weights import ChangeWeights, Weights

SHORTLIST = 32
RIVAL_GAP = 0.35  # an entry that scores this far below the best is hardly a rival to it
# Versions of a fact are looked for among each note's closest few.
RELATED_COSINE, MOST_RELATED = 0.25, 4
LEADERS = 5  # the versions of these entries are put in order
# In log-odds. Putting two notes in order needs less certainty than marking one does.
ENOUGH_TO_ORDER, ENOUGH_TO_MARK = -2.5, 0.0
ODDS_PER_SCORE = 2.0  # a note that fits the question worse is less likely to be its new answer
DOUBTFUL_GAP = 3.0  # in log-odds, below the surest pair of a group of versions
VERSION_STEP = 0.05
OUTDATED_AT_MOST = 0.75  # evidence, which is a relevance of 0.85
ACCEPTED_FACT = 0.1  # sets a fact about the person above the turn that it came from
REPEAT_COSINE = 0.4


class Ranked(NamedTuple):
    place: int  # in the shortlist
    evidence: float
    newer: int | None  # the place of an entry that may have made this one out of date


class Shortlist:
    """The best rows of the first pass, best first. A place is a position among them."""

    def __init__(
        self,
        rows: Rows,
        evidence: Scores,
        clues: Clues,
        vectors_of: Callable[[Rows], Vector],
        ages: Rows,
        traits: Rows,
        is_turn: Mask,
        weights: Weights,
    ) -> None:
        """`vectors_of` gives centred unit vectors. `ages` are ranks, with 0 for the newest."""
        self._clues, self._ages, self._weights = clues, ages, weights
        self._is_note, self._traits = ~is_turn, traits
        notes = np.flatnonzero(self._is_note)
        self._cosines = np.zeros((len(rows), len(rows)), np.float32)  # turns are not compared
        if len(notes) > 1:
            vectors = vectors_of(rows[notes])
            self._cosines[notes[:, None], notes] = np.einsum("ik,jk->ij", vectors, vectors)
            np.fill_diagonal(self._cosines, 0)
        self._words = [match for match in clues.matches if not match.is_minor]
        self._holds = np.zeros((len(self._words), len(rows)), np.bool_)
        for holds, match in zip(self._holds, self._words, strict=True):
            holds |= _is_among(rows, match.rows)
        self._is_name = np.array([word.is_name for word in self._words], np.bool_)
        self._on_topic = _is_among(rows, clues.on_topic)
        self._has_more_than_names = self._holds[~self._is_name].any(axis=0) | self._on_topic
        self._has_only_names = self._holds.any(axis=0) & ~self._has_more_than_names
        self._lacks_name = self._share_of_names_lacking()
        self._in_time = np.zeros(len(rows), np.float32)
        for fit in (clues.in_period, clues.in_episode):
            if fit is not None:
                self._in_time += fit[rows]
        self._scores = evidence + self._completeness(traits)
        self._scores += np.float32(ACCEPTED_FACT) * (traits & ABOUT_THE_PERSON != 0)
        self._scores -= self._untimely(self._scores)
        self._scores -= np.float32(self._doubt(int(self._scores.argmax())))

    def pairs(self, limit: int) -> list[tuple[int, int]]:
        """The older and the newer place of notes that may be versions of one fact."""
        places = np.argsort(-self._scores, kind="stable")[: max(limit, LEADERS)]
        found = set()
        for place in places[self._cosines[places].max(axis=1) > RELATED_COSINE].tolist():
            for other in best(self._cosines[place], MOST_RELATED, RELATED_COSINE).tolist():
                is_older = self._ages[place] > self._ages[other]
                found.add((place, other) if is_older else (other, place))
        return sorted(found)

    def odds(
        self, pairs: list[tuple[int, int]], texts: Mapping[int, str], weights: ChangeWeights
    ) -> dict[tuple[int, int], float]:
        """For each pair, the log-odds that its newer note changes the older."""
        return {
            (old, new): odds_of_change(texts[old], texts[new], self._cosines[old, new], weights)
            for old, new in pairs
        }

    def ranked(self, odds: Mapping[tuple[int, int], float]) -> list[Ranked]:
        changed = [pair for pair, each in odds.items() if each > ENOUGH_TO_MARK]
        newest = dict(sorted(changed, key=lambda pair: -self._ages[pair[1]]))
        scores = self._scores.copy()
        for first, *others in self._versions(odds):
            score = scores[first] = scores[[first, *others]].max()
            for place in others:
                score = min(score, OUTDATED_AT_MOST) if place in newest else score
                score = scores[place] = score - VERSION_STEP
        if self._clues.question.is_list:
            self._spread(scores)
        order = np.argsort(-scores, kind="stable")
        return [
            Ranked(place, score, newest.get(place))
            for place, score in zip(order.tolist(), scores[order].tolist(), strict=True)
        ]

    def _completeness(self, traits: Rows) -> Scores:
        """For having the question's words and names, and the kind of thing that it asks for."""
        weights, wants = self._weights, self._clues.question.wants
        gain = np.float32(weights.all_words if self._words else 0) * self._holds.all(axis=0)
        if wants:
            gain -= np.float32(weights.lacks_trait) * (traits & wants == 0)
        gain *= self._is_note
        return gain - weights.lacks_name * self._lacks_name

    def _share_of_names_lacking(self) -> Scores:
        lacking = np.zeros(len(self._is_note), np.float32)
        names = [
            holds for holds, word in zip(self._holds, self._words, strict=True) if word.is_name
        ]
        for holds in names:
            # A turn may leave a name to the turns around it.
            excused = ~self._is_note & (holds & ~self._is_note).any()
            lacking += np.float32(1 / len(names)) * ~(holds | excused)
        return lacking

    def _doubt(self, first: int) -> float:
        """What every entry loses when even the best seems to be about someone or something else."""
        if self._lacks_name[first]:
            return self._weights.best_lacks_name
        has_more = self._has_more_than_names
        has_only_names = self._is_name.any() and has_more.any() and not has_more[first]
        return self._weights.best_has_only_names * (has_only_names and self._is_note[first])

    def _untimely(self, scores: Scores) -> Scores:
        """What each entry loses to the best rival that is nearer the time which is asked about."""
        when = self._clues.question.when
        if not (weight := getattr(self._weights, f"not_{when}")):
            return np.zeros_like(scores)
        rivalry = np.exp(-np.square((scores.max() - scores) / RIVAL_GAP))
        order = np.argsort(self._ages if when in ("now", "latest") else -self._ages)
        ahead = np.zeros_like(rivalry)
        ahead[order[1:]] = np.maximum.accumulate(rivalry[order[:-1]])
        # Turns are judged by when they were said, which is seldom when the thing happened.
        lost: Scores = np.float32(weight) * ahead * self._is_note
        return lost

    def _versions(self, odds: Mapping[tuple[int, int], float]) -> list[list[int]]:
        """Groups of places that state one fact, each with the version that is asked for first."""
        if not odds:
            return []
        scores, when = self._scores, self._clues.question.when
        leaders = best(scores, LEADERS, above=scores.max() - RIVAL_GAP).tolist()
        groups: dict[int, set[int]] = {}
        for pair, chance in odds.items():
            better, worse = sorted(pair, key=lambda place: -scores[place])
            is_unsure = chance <= ENOUGH_TO_MARK
            # "What does Mira fear?" is not answered by any later note on Mira.
            strays = self._has_only_names[worse] and not self._has_only_names[better]
            if strays and (is_unsure or self._on_topic[better]):
                continue
            if is_unsure and not self._on_topic[worse]:
                # "Studio is closed in August" may follow "Studio rent is 900", but is no old rent.
                if when in ("earlier", "earliest") and not self._holds[:, worse].any():
                    continue
                chance -= ODDS_PER_SCORE * (scores[better] - scores[worse])
            if (
                better in leaders
                and chance > ENOUGH_TO_ORDER
                and not self._picks_out(better, worse)
            ):
                joined = groups.get(better, {better}) | groups.get(worse, {worse})
                groups.update(dict.fromkeys(joined, joined))
        return [self._in_order(group, odds) for group in set(map(frozenset, groups.values()))]

    def _in_order(self, group: frozenset[int], odds: Mapping[tuple[int, int], float]) -> list[int]:
        """A note that is far less surely a version than the others goes behind them all."""
        links = {pair: chance for pair, chance in odds.items() if group.issuperset(pair)}
        least = max(links.values()) - DOUBTFUL_GAP
        sure = {place for pair, chance in links.items() if chance >= least for place in pair}
        newest, *others = sorted(group, key=lambda place: self._ages[place])
        doubtful = [place for place in others if place not in sure]
        older = [place for place in others if place in sure]
        match self._clues.question.when:
            case "earliest":
                return [*reversed(older), newest, *doubtful]
            case "earlier":
                return [*older, newest, *doubtful]
        return [newest, *older, *doubtful]

    def _picks_out(self, better: int, worse: int) -> bool:
        """Whether the question asks for one version by its date or by what only it says."""
        if self._in_time[better] != self._in_time[worse]:
            return True
        is_lost = self._holds[:, better] & ~self._holds[:, worse]
        lost = list(compress(self._words, is_lost))
        if any(word.stem[0].isdigit() for word in lost):
            return True  # "When did we reach level 4?" is not about level 5.
        loses_name = any(word.is_name for word in lost)
        loses_all = bool(lost) and not self._holds[:, worse].any()
        if not self._traits[worse] & TELLS_OF_CHANGE:
            has_more = self._has_more_than_names
            return loses_name or bool(has_more[better] and not has_more[worse])
        # A note that tells of a change seldom says again all that it is about.
        return loses_name and loses_all and not self._clues.question.asks_how_things_stand

    def _spread(self, scores: Scores) -> None:
        """Lowers each entry by how much it repeats one that is ranked above it."""
        repeats = np.maximum(self._cosines - REPEAT_COSINE, 0) / (1 - REPEAT_COSINE)
        repeats *= self._weights.repeats
        lost, waiting = np.zeros_like(scores), np.ones(len(scores), np.bool_)
        for _ in range(len(scores)):
            place = int(np.where(waiting, scores - lost, -np.inf).argmax())
            waiting[place] = False
            np.maximum(lost, repeats[place], out=lost, where=waiting)
        scores -= lost


def _is_among(rows: Rows, ascending: Rows) -> Mask:
    if not len(ascending):
        return np.zeros(len(rows), np.bool_)
    found: Mask = ascending.take(ascending.searchsorted(rows), mode="clip") == rows
    return found
