"""Fits the chosen entries into a budget of tokens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote

from wamp_py.loop import block
from wamp_py.loop.tokens import estimated_tokens
from wamp_py.memory.clock import day_of
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.verbs.recall import Hit
from wamp_py.ranking.passages import SENTENCE_END

WISHES = "Standing wishes"
SHORTEST_EXCERPT = 40
A_SENTENCE = 60  # tokens. It is given whole or not at all, since half of one may say the opposite
AROUND_A_TEXT = 36  # tokens, for a heading, the date, whose words they are, and quotes
_WHOSE = {"person": "person", "import": "import", "tool": "agent", "scribe": "agent"}


class Section(NamedTuple):
    """Sections take turns at the room, so that a long one leaves some to the others."""

    title: str
    where: Criteria
    most: int  # entries
    longest: int  # characters of each
    is_searched: bool = False  # it holds only entries that are relevant to the prompt
    is_ranked: bool = True  # by the prompt, if there is one; otherwise the newest come first
    after: int = 0  # the round in which its first entry gets room
    pace: float = 1  # the rounds from one of its entries to the next
    most_reranked: int | None = None  # of its candidates in each space
    with_replies: bool = False  # each of the person's turns is followed by how it was answered

    def part_of(self, hit: Hit) -> int:
        return hit.focus // self.longest if self.is_searched else 0


@dataclass(frozen=True)
class ContextEntry:
    id: str
    text: str  # as the block has it: masked, and cut if it is long
    whose: str  # person, assistant, agent, site or import
    section: str
    space: str
    created: int
    version: int
    relevance: float  # 0 if it was not ranked
    may_be_outdated: bool


@dataclass(frozen=True)
class Context:
    """`text` goes in front of the person's message. It is empty if there is nothing to say."""

    text: str
    entries: list[ContextEntry]

    def __str__(self) -> str:
        return self.text


def fitted(
    wishes: Sequence[Entry],
    candidates: Sequence[tuple[Section, Sequence[Sequence[Hit]]]],
    tokens: int,
    if_cut: str,
) -> tuple[Context, list[Entry]]:
    """The context, and the entries that it has room for. Wishes come first, and are never cut.

    A candidate is one entry, or the turns of an exchange, each of which needs those before it.
    """
    head = [block.WISHES, block.DATA_AFTER_WISHES] if wishes else [block.DATA]
    room = tokens - estimated_tokens("\n".join([block.OPENING, *head, if_cut, block.CLOSING]))
    queue = []
    for section, some in candidates:
        ahead = accumulate(map(len, some), initial=0)
        queue += [
            (section.after + at * section.pace, section, hits)
            for at, hits in zip(ahead, some, strict=False)
        ]
    offered = sum(len(hits) for *_, hits in queue)
    share = room // min(3, offered or 1) - AROUND_A_TEXT  # so that no entry takes all the room
    offers = [[(_shown(Hit(wish, 0), wish.text, WISHES), wish)] for wish in wishes]
    for _, s, hits in sorted(queue, key=lambda each: each[0]):
        offers.append([(_shown(h, _excerpt(h, s.longest, share), s.title), h.entry) for h in hits])

    titles = [WISHES, *(section.title for section, _ in candidates)]
    of_exchanges = {section.title for section, _ in candidates if section.with_replies}
    kept: dict[str, list[ContextEntry]] = {title: [] for title in titles}
    entries = []
    for offer in offers:
        for shown, entry in offer:
            there = kept[shown.section]
            has_heading = there or shown.section == WISHES
            lines = [_line(shown)] if has_heading else [block.heading(shown.section), _line(shown)]
            if (cost := estimated_tokens("\n".join(lines))) > room:
                break
            place = len(there)
            if shown.section in of_exchanges and offer[0][0].whose == "assistant":
                # Below another's question it would read as the answer to that.
                place = next((at for at, e in enumerate(there) if e.whose != "assistant"), place)
            there.insert(place, shown)
            entries.append(entry)
            room -= cost
    chosen = [each for some in kept.values() for each in some]
    notes = [if_cut] if if_cut and len(chosen) < len(wishes) + offered else []
    return Context(text_of(chosen, notes), chosen), entries


def text_of(
    entries: Sequence[ContextEntry], notes: Sequence[str] = (), *, ids: bool = False
) -> str:
    """With `ids`, a model that has the tools can cite an entry or change it."""
    items = defaultdict(list)
    for entry in entries:
        items[entry.section].append(_line(entry, ids=ids))
    return block.written(items, notes, wishes=items.pop(WISHES, ()))


def role_of(entry: Entry) -> object:
    return (entry.metadata or {}).get("role") if entry.session else None


def _line(entry: ContextEntry, *, ids: bool = False) -> str:
    about = [entry.whose, *["may be outdated"] * entry.may_be_outdated]
    # An id that came with an import or a raw write may hold anything.
    about += [f"id {quote(entry.id, errors='replace')}", f"version {entry.version}"] * ids
    return block.item(day_of(entry.created), ", ".join(about), entry.text)


def _shown(hit: Hit, text: str, section: str) -> ContextEntry:
    entry = hit.entry
    role = None if entry.is_reworded_by_agent else role_of(entry)
    spoke = "person" if role == "user" else "assistant" if role == "assistant" else None
    return ContextEntry(
        entry.id,
        text,
        "person" if section == WISHES else spoke or _WHOSE.get(entry.writer, "site"),
        section,
        entry.space,
        entry.created,
        entry.version,
        round(hit.relevance, 3),
        bool(hit.newer),
    )


def _excerpt(hit: Hit, characters: int, tokens: int) -> str:
    """Of a long text, the passage that matches the prompt, in whole sentences if they fit."""
    whole = hit.entry.text
    if len(whole) <= characters and estimated_tokens(whole) <= A_SENTENCE:
        return whole
    start = hit.focus if len(whole) > characters or estimated_tokens(whole) > tokens else 0
    ends = SENTENCE_END.finditer(whole, earliest := max(0, start - characters // 3), start)
    start = max((each.end() for each in ends), default=start if earliest else 0)
    text = whole[start : start + characters]
    while len(text) > SHORTEST_EXCERPT and estimated_tokens(text) > tokens:
        text = text[: len(text) * 4 // 5]
    if start + len(text) < len(whole):
        ends = SENTENCE_END.finditer(text, len(text) // 3)
        text = text[: max((each.end() for each in ends), default=None)].rstrip()
    return "…" * bool(start) + text + "…" * (start + len(text) < len(whole))
