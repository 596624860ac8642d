"""Chooses what a model should know for one prompt, within a budget of tokens."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.loop import block
from wamp_py.loop.given import fingerprint
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.clock import day_of
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.verbs.recall import Hit
from wamp_py.tools import profile
from wamp_py.tools.view import ToolView

DEFAULT_TOKENS = 600
FLOOR = 0.5  # of relevance, which few entries reach for a prompt that is about something else
_WHOSE = {"person": "person", "import": "import", "tool": "agent", "scribe": "agent"}


class Section(NamedTuple):
    title: str
    where: Criteria
    most: int  # entries
    longest: int  # characters of each
    floor: float | None = None  # with one, it holds only entries that are relevant to the prompt
    is_ranked: bool = True  # by the prompt, if there is one; otherwise the newest come first
    after: int = 0  # it gets room only once the other sections have had this many entries each


WISHES = "Standing wishes"
PINNED = Section("Pinned", Criteria(pinned=True), 100, 600)
PROFILE = Section("About the person", Criteria(tags=(profile.TAG,)), 12, 300)
RELATED = Section("Related to this message", CURRENT, 5, 500, FLOOR)
LATEST = Section("Latest", Criteria(turns=False), 10, 200, is_ranked=False, after=1000)
FOR_A_PROMPT = (PINNED, PROFILE, RELATED)


@dataclass(frozen=True)
class ContextEntry:
    id: str
    text: str  # as the block has it: masked, and cut if it is long
    space: str
    section: str
    created: int


@dataclass(frozen=True)
class Context:
    """`text` goes in front of the person's message. It is empty if there is nothing to say."""

    text: str
    entries: list[ContextEntry]


class _Candidate(NamedTuple):
    turn: int  # sections take turns, so that a long one leaves the others room
    section: Section
    hit: Hit


async def choose(
    memory: MemoryCore,
    call: Call,
    prompt: str,
    tokens: int,
    sections: Sequence[Section] = FOR_A_PROMPT,
    *,
    spaces: Sequence[str] = (),
    conversation: str | None = None,
    given: Collection[str] = (),
    if_cut: str = "",
    wishes: Sequence[Entry] = (),
) -> tuple[Context, list[str]]:
    """The context, and the fingerprints of its entries. It reads `spaces` beside the call's own.

    It leaves out the turns of `conversation`, and the entries whose fingerprints are `given`.
    `if_cut` is a last line for a block that had no room for everything. The standing `wishes`
    have the first claim on that room.
    """
    if not isinstance(prompt, str):
        raise InvalidInput("The prompt must be a string: the text of the person's message.")
    if not isinstance(tokens, int) or isinstance(tokens, bool) or tokens < 0:
        raise InvalidInput("`tokens` must be a whole number, such as 600.")
    calls = [replace(call, space=space) for space in dict.fromkeys([call.space, *spaces])]
    view = ToolView(memory, call, masks=True)
    query = block.without_blocks(prompt).strip()[-limits.MAX_QUERY_CHARACTERS :]

    def is_news(entry: Entry) -> bool:
        """The model has this conversation's turns, and the prompt itself, in front of it."""
        return not entry.session or (entry.session != conversation and entry.text != query)

    candidates: list[_Candidate] = []
    new_wishes = [each for one in wishes if fingerprint(each := await view.shown(one)) not in given]
    seen = {*given, *map(fingerprint, new_wishes)}
    for section in sections:
        hits = await _best(memory, calls, query, section, is_news)
        for hit in [await view.shown_hit(hit) for hit in hits]:
            if (mark := fingerprint(hit.entry)) not in seen:
                seen.add(mark)
                turn = sum(each.section is section for each in candidates)
                candidates.append(_Candidate(section.after + turn, section, hit))
    return _fitted(new_wishes, candidates, sections, tokens, if_cut)


async def _best(
    memory: MemoryCore,
    calls: Sequence[Call],
    query: str,
    section: Section,
    is_news: Callable[[Entry], bool],
) -> list[Hit]:
    """The section's entries from all the spaces, best first."""
    test = section.where.test
    where = replace(section.where, test=lambda entry: is_news(entry) and (not test or test(entry)))
    hits: list[Hit] = []
    for call in calls:
        found = []
        if query and section.is_ranked and any(await memory.listing.counts(call, where)):
            found = (await memory.recall(call, query, section.most, where)).hits
        if section.floor is not None:
            hits += [hit for hit in found if hit.relevance >= section.floor]
        elif len(found) < section.most:
            ranked = {hit.entry.id for hit in found}
            newest = (await memory.listing.page(call, 2 * section.most, None, where)).entries
            newest = profile.in_turns(newest) if profile.TAG in where.tags else newest
            hits += [*found, *(Hit(entry, 0) for entry in newest if entry.id not in ranked)]
        else:
            hits += found
    if len(calls) > 1:
        hits.sort(key=lambda hit: -hit.relevance)
    return hits[: section.most]


def _fitted(
    wishes: Sequence[Entry],
    candidates: Sequence[_Candidate],
    sections: Sequence[Section],
    tokens: int,
    if_cut: str,
) -> tuple[Context, list[str]]:
    head = f"{block.WISHES}\n{block.DATA_AFTER_WISHES}" if wishes else block.DATA
    room = tokens - block.estimated_tokens(f"{block.OPENING}\n{head}\n{if_cut}\n{block.CLOSING}")
    wished: list[tuple[str, Entry]] = []
    for wish in wishes:
        line = block.item(day_of(wish.created), "person", wish.text)
        if (cost := block.estimated_tokens(f"\n{line}")) <= room:
            wished.append((line, wish))
            room -= cost
    share = room // min(3, len(candidates) or 1)  # so that no entry takes all the room
    kept: dict[str, list[tuple[str, str, Entry]]] = {section.title: [] for section in sections}
    for _, section, hit in sorted(candidates, key=lambda each: each.turn):
        text = _excerpt(hit, section.longest, share)
        line = block.item(day_of(hit.entry.created), _whose(hit), text)
        heading = "" if kept[section.title] else f"\n{block.heading(section.title)}"
        if (cost := block.estimated_tokens(f"{heading}\n{line}")) <= room:
            kept[section.title].append((line, text, hit.entry))
            room -= cost
    chosen = [(WISHES, wish.text, wish) for _, wish in wished]
    chosen += [(title, text, entry) for title, some in kept.items() for _, text, entry in some]
    notes = [if_cut] if if_cut and len(chosen) < len(wishes) + len(candidates) else []
    lines = {title: [line for line, *_ in some] for title, some in kept.items()}
    context = Context(
        block.written(lines, notes, [line for line, _ in wished]),
        [ContextEntry(e.id, text, e.space, title, e.created) for title, text, e in chosen],
    )
    return context, [fingerprint(entry) for *_, entry in chosen]


def _excerpt(hit: Hit, characters: int, tokens: int) -> str:
    whole = hit.entry.text
    start = min(hit.focus, max(0, len(whole) - characters))
    text = whole[start : start + characters]
    while len(text) > 40 and block.estimated_tokens(text) > tokens:
        text = text[: len(text) * 4 // 5]
    return "…" * bool(start) + text + "…" * (start + len(text) < len(whole))


def _whose(hit: Hit) -> str:
    entry = hit.entry
    role = (entry.metadata or {}).get("role") if entry.session else None
    spoke = "person" if role == "user" else "assistant" if role == "assistant" else None
    return (spoke or _WHOSE.get(entry.writer, "site")) + (", may be outdated" if hit.newer else "")
