"""Which entries are relevant enough to put in front of a prompt. See benchmarks/context.py."""

from collections.abc import Sequence
from datetime import datetime

from wamp_py.language.words import terms
from wamp_py.memory.verbs.recall import Hit
from wamp_py.ranking.long_queries import is_long
from wamp_py.ranking.question import understand

# What is added to a section's floor. A question or a short request says what it is about, whereas
# "continue" and a pasted page often match by chance.
FOR_A_CLEAR_PROMPT, FOR_ANY_OTHER = -0.07, 0.08
FEWEST_TERMS = 3
RUNNERS_UP = 0.13  # Once one entry shows that memory knows the subject, notes need this much less.


def relevant(hits: Sequence[Hit], prompt: str, floor: float) -> list[Hit]:
    if is_clear(prompt):
        floor += FOR_A_CLEAR_PROMPT
    else:
        floor += FOR_ANY_OTHER
        # Ranking lifts the turns around an earlier "continue", which have nothing to do with it.
        asked = set(terms(prompt))
        hits = [h for h in hits if not h.entry.session or asked.intersection(terms(h.entry.text))]
    if not any(hit.relevance >= floor for hit in hits):
        return []
    return [h for h in hits if h.relevance >= (floor if h.entry.session else floor - RUNNERS_UP)]


def is_clear(prompt: str) -> bool:
    if is_long(prompt):
        return False
    has_subject = len(set(terms(prompt))) >= FEWEST_TERMS
    return has_subject or understand(prompt, datetime.now()).is_a_question
