"""The second pass: a cross-encoder reads the question beside each of the best few entries."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median

from wamp_py.language.languages import is_english
from wamp_py.language.words import plain, tokens
from wamp_py.ports import Reranker
from wamp_py.ranking.fusion import EVEN_ODDS
from wamp_py.ranking.question import Question
from wamp_py.ranking.shortlist import Candidate

# Its time goes by the length of what it reads. Turns need more depth than notes, since an answer
# may be spread over several conversations.
MOST_NOTES, MOST_TURNS, MOST_OF_A_SESSION = 8, 16, 2
NOTES_GAP = 0.5  # a note that is further behind the best cannot catch up
DECISIVE_GAP = 0.35  # above even odds, for the only entry that is on the topic
HOPELESS = 0.1  # evidence
SHORTEST_QUESTION = 3  # words; it misjudges a bare name, a number or half a word
# Its log-odds are those of a web search, which finds few notes a good answer. Past the highest,
# two entries both answer, and their dates should decide.
NEUTRAL, HIGHEST = -8.0, 3.0
NOTE_WEIGHT, TURN_WEIGHT = 0.05, 0.07


async def rerank(
    reranker: Reranker,
    question: Question,
    candidates: Sequence[Candidate],
    passage_of: Callable[[Candidate], str],
) -> None:
    """Changes the evidence of the candidates, which come best first."""
    candidates = [each for each in candidates if not each.is_pasted]  # which would fool it
    chosen = _worth_reading(question, candidates)
    odds = chosen and await reranker.scores(question.topic, [passage_of(each) for each in chosen])
    if odds:
        gains = {each.id: _gain(each, found) for each, found in zip(chosen, odds, strict=True)}
        usual = median(gains.values())
        for each in candidates:
            each.evidence += gains.get(each.id, usual)


def _gain(candidate: Candidate, odds: float) -> float:
    """Among notes that all seem poor answers to it, the first pass knows better."""
    lead = min(odds, HIGHEST) - NEUTRAL
    return TURN_WEIGHT * lead if candidate.session else NOTE_WEIGHT * max(lead, 0)


def _worth_reading(question: Question, candidates: Sequence[Candidate]) -> list[Candidate]:
    asked = tokens(plain(question.topic))
    if not candidates or len(asked) < SHORTEST_QUESTION or not is_english(asked):
        return []
    first, second, *_ = [*(each.evidence for each in candidates), 0]
    is_decisive = second < EVEN_ODDS < first - DECISIVE_GAP
    if is_decisive or first < HOPELESS or not _can_read(candidates[0]):
        return []
    notes = [each for each in candidates if not each.session and first - each.evidence < NOTES_GAP]
    turns, taken = [], Counter[str]()
    for each in candidates:
        if each.session and taken[each.session] < MOST_OF_A_SESSION:
            taken[each.session] += 1
            turns.append(each)
    chosen = list(filter(_can_read, notes[:MOST_NOTES] + turns[:MOST_TURNS]))
    return chosen if len(chosen) > 1 else []


def _can_read(candidate: Candidate) -> bool:
    return is_english(tokens(plain(candidate.text[:200])))
