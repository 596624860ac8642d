"""A long text as an edit of an earlier one, so that history grows with the changes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

SHORT_TEXT = 1000  # characters; these are always kept whole
LONGEST_CHAIN = 100  # then one is kept whole, which bounds the work of reading and any damage
MOST_COPIES = 64
SHORTEST_COPY = 24

Copy = tuple[int, int, int]  # where it goes in the new text, where it starts in the old, length


class Edit(NamedTuple):
    base: str  # the id of the revision that holds the earlier text
    copies: tuple[Copy, ...]  # in the order of the new text
    depth: int = 1  # how many edits lie between this text and a whole one

    def added(self, text: str) -> str:
        """What is left of the new text without the stretches that it copies."""
        starts = [0, *(at + length for at, _, length in self.copies)]
        ends = [*(at for at, _, _ in self.copies), len(text)]
        return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))

    def apply(self, base: str, added: str) -> str:
        pieces, written, used = [], 0, 0
        for at, start, length in self.copies:
            gap = at - written
            pieces += [added[used : used + gap], base[start : start + length]]
            written, used = at + length, used + gap
        return "".join([*pieces, added[used:]])


def edit_between(old: str, new: str, base: str, earlier: Edit | None) -> Edit | None:
    """None where `new` is better kept whole. `earlier` is the edit by which `old` is kept."""
    depth = earlier.depth + 1 if earlier else 1
    if len(new) <= SHORT_TEXT or depth > LONGEST_CHAIN:
        return None
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    copies = [
        (0, 0, head),
        *_shared_sentences(old[head : len(old) - tail], new[head : len(new) - tail], head),
        (len(new) - tail, len(old) - tail, tail),
    ]
    longest = sorted(copies, key=lambda copy: -copy[2])[:MOST_COPIES]
    kept = tuple(sorted(copy for copy in longest if copy[2] >= SHORTEST_COPY))
    return Edit(base, kept, depth) if sum(copy[2] for copy in kept) > len(new) / 4 else None


def _shared_start(one: str, other: str) -> int:
    """By halving, since comparing strings is far quicker than a loop over their characters."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def _shared_sentences(old: str, new: str, offset: int) -> Sequence[Copy]:
    sentence = re.compile(r"[^\n.。]*[\n.。]|[^\n.。]+")
    starts: dict[str, int] = {}
    for found in sentence.finditer(old):
        starts.setdefault(found[0], found.start())
    copies: list[Copy] = []
    for found in sentence.finditer(new):
        at, start, length = copies[-1] if copies else (-1, 0, 0)
        if at + length == found.start() and old.startswith(found[0], start + length):
            copies[-1] = at, start, length + len(found[0])
        elif found[0] in starts:
            copies.append((found.start(), starts[found[0]], len(found[0])))
    return [(at + offset, start + offset, length) for at, start, length in copies]
