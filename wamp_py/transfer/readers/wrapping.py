"""Tells a paragraph that an editor wrapped from separate lines of about one length."""

import re
from itertools import pairwise

SENTENCE_END = re.compile(r"""[.!?…。:]["'”’)]*$""")

_UNFINISHED = re.compile(
    r"(?:[,;-]|\b(?:the|an?|and|or|but|of|to|with|from|at|that|my|her|his|our|their|is|was"
    r"|der|die|das|und|le|la|les|de|et|el|y))$"
)


def are_full(lines: list[str]) -> bool:
    """Whether each line is about as long as the longest, and many end with no full stop."""
    width = max(map(len, lines))
    breaks = list(pairwise(lines))
    return (
        40 <= width <= 120
        and bool(SENTENCE_END.search(lines[-1]))
        and all(len(line) + len(after.split()[0]) >= width * 0.8 for line, after in breaks)
        and sum(not SENTENCE_END.search(line) for line, _ in breaks) * 2 >= len(breaks)
    )


def read_on(lines: list[str]) -> bool:
    """Whether sentences run on from one line to the next."""
    uses_capitals = not lines[0].lstrip()[0].islower()
    running = [
        bool(_UNFINISHED.search(line)) or (uses_capitals and after.split()[0].islower())
        for line, after in pairwise(lines)
        if not SENTENCE_END.search(line)
    ]
    return sum(running) * 2 >= len(running)
