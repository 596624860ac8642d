"""Cuts a long text into passages short enough for a sentence model to take in."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from wamp_py.language.words import terms
from wamp_py.ranking.arrays import Scores

SHORT_TEXT = 700
PASSAGE = 400

SENTENCE_END = re.compile(r"\n\s*|[.!?][\"')\]]*\s+|[。！？]")
_BREAKS = [SENTENCE_END, re.compile(r"\s+")]


def passages(text: str, at_most: int) -> list[str]:
    """They join up to the whole text, and end with a sentence where one is near."""
    if len(text) <= SHORT_TEXT:
        return [text]
    size = max(PASSAGE, math.ceil(len(text) / at_most))
    found, start = [], 0
    while start < len(text):
        earliest, latest = start + size, start + size + PASSAGE // 2
        ends = (pattern.search(text, earliest, latest) for pattern in _BREAKS)
        end = next((match.end() for match in ends if match), earliest)
        if len(text) - end < 20:
            end = len(text)
        found.append(text[start:end])
        start = end
    return found


def passages_keeping(text: str, earlier: Sequence[str], at_most: int) -> list[str]:
    """The passages of an edited text: those `earlier` ones that it still holds, and new ones."""
    if len(text) <= SHORT_TEXT:
        return [text]
    found, start = [], 0
    for piece in [*earlier, ""]:
        at = text.find(piece, start) if piece else len(text)
        if at < 0 or 0 < len(piece) < PASSAGE:  # a short one makes room for what follows it
            continue
        if gap := text[start:at]:
            found += passages(gap, math.ceil(at_most * len(gap) / len(text)))
        found += [piece] if piece else []
        start = at + len(piece)
    while len(found) > at_most:
        at = min(range(len(found) - 1), key=lambda n: len(found[n]) + len(found[n + 1]))
        found[at : at + 2] = [found[at] + found[at + 1]]
    return found


def best_passage(pieces: Sequence[str], query: str, cosines: Scores) -> int:
    """Which piece answers the query best. A term counts for less the more pieces hold it."""
    wanted = set(terms(query))
    held = [wanted.intersection(terms(piece)) for piece in pieces]
    holders = Counter(term for each in held for term in each)
    keywords = [sum(1 / holders[term] for term in each) / max(1, len(wanted)) for each in held]
    return int((cosines + keywords).argmax())
