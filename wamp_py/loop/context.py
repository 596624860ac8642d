"""Chooses what a model should know for one prompt."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from wamp_py.errors import InvalidInput
from wamp_py.loop.exchanges import exchanges_of
from wamp_py.loop.fitting import Context, Section, fitted
from wamp_py.loop.given import fingerprint
from wamp_py.loop.prompt import Prompt
from wamp_py.loop.relevance import leaders, odds
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.verbs.recall import Hit
from wamp_py.tools import profile
from wamp_py.tools.view import ToolView

DEFAULT_TOKENS = 600
FEW = 3  # pins or facts, which are given without the cost of ranking them

PINNED = Section("Pinned", Criteria(pinned=True), 100, 600, pace=0.3)
PROFILE = Section("About the person", Criteria(tags=(profile.TAG,)), 14, 400)
# These two are kept apart, so that a thousand turns cannot crowd out one note.
NOTES = Section("Related to this message", Criteria(turns=False), 8, 750, True, pace=0.5)
TURNS = Section(
    "Said in earlier conversations", Criteria(turns=True), 4, 750, True, with_replies=True
)
LATEST = Section("Latest", Criteria(turns=False), 10, 200, is_ranked=False, after=1000)
FOR_A_PROMPT = (PINNED, PROFILE, NOTES, TURNS)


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
    withholds: Callable[[Entry], Awaitable[bool]] | None = None,
    outdated: Callable[[list[Entry]], Awaitable[dict[Ref, str]]] | None = None,
) -> tuple[Context, list[str]]:
    """The context, and the fingerprints of its entries. It reads `spaces` beside the call's own.

    It leaves out the turns of `conversation`, and the entries whose fingerprints are `given`.
    `if_cut` is a last line for a block that had no room for everything. The standing `wishes`
    have the first claim on that room. A turn that it `withholds` takes its reply with it, and
    one that is `outdated` is marked.
    """
    asked = Prompt(prompt)
    if not isinstance(tokens, int) or isinstance(tokens, bool) or tokens < 0:
        raise InvalidInput("`tokens` must be a whole number, such as 600.")
    calls = [replace(call, space=space) for space in dict.fromkeys([call.space, *spaces])]
    view = ToolView(memory, call, masks=True)
    taken: set[Ref] = set()

    async def is_allowed(entry: Entry) -> bool:
        return not (withholds and entry.session and not entry.pinned and await withholds(entry))

    async def offers_in(section: Section) -> list[list[Hit]]:
        is_news = asked.may_use_reply_to if section.with_replies else asked.learns_from
        hits = await _best(
            memory, calls, asked.query, section, lambda e: e.ref not in taken and is_news(e)
        )
        hits = [hit for hit in hits if await is_allowed(hit.entry)]
        if not section.with_replies:
            return [[hit] for hit in hits]
        exchanges = [
            [h for h in each if h.entry.ref not in taken and await is_allowed(h.entry)]
            for each in await exchanges_of(memory, call, hits, section.most)
        ]
        return [
            each for each in exchanges if each[1:] or (each and asked.learns_from(each[0].entry))
        ]

    new_wishes = [each for one in wishes if fingerprint(each := await view.shown(one)) not in given]
    digests = {wish.ref: [fingerprint(wish)] for wish in new_wishes}
    seen = set(given).union(*digests.values())
    candidates: list[tuple[Section, list[list[Hit]]]] = []
    for whole in sections:
        section = whole._replace(where=replace(whole.where, except_session=conversation))
        offers = []
        found = await offers_in(section)
        turns = [hit.entry for offer in found for hit in offer if hit.entry.session]
        newer = await outdated(turns) if outdated and turns else {}
        for offer in found:
            taken.update(hit.entry.ref for hit in offer)
            marked = (hit._replace(newer=newer.get(hit.entry.ref, hit.newer)) for hit in offer)
            hits = [await view.shown_hit(hit) for hit in marked]
            own = [fingerprint(h.entry, section.part_of(h)) for h in hits]
            if seen.issuperset(own):
                continue
            seen.update(own)
            if hits[1:] and asked.repeats(hits[0].entry):
                del hits[0]
            left_out = len(own) - len(hits)
            digests |= {hit.entry.ref: own[: left_out + at + 1] for at, hit in enumerate(hits)}
            offers.append(hits)
        candidates.append((section, offers))
    context, entries = fitted(new_wishes, candidates, tokens, if_cut)
    memory.gave(call, entries)
    return context, list({each: None for entry in entries for each in digests[entry.ref]})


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
    find = _related if section.is_searched else _ranked
    section, hits, total = section._replace(where=where), list[Hit](), 0
    for call in calls:
        [count] = await memory.listing.counts(call, where)
        hits += await find(memory, call, query, section, count) if count else ()
        total += count
    if len(calls) > 1:
        hits.sort(key=lambda hit: -hit.relevance)
    return (leaders(hits, query, total) if hits and section.is_searched else hits)[: section.most]


async def _related(
    memory: MemoryCore, call: Call, query: str, section: Section, count: int
) -> list[Hit]:
    """Most prompts are about something else, and are spared the reranker, which is slow."""
    if not query:
        return []
    search = partial(memory.recall, call, query, section.most, section.where)
    found = await search(most_reranked=0)
    if odds(found, query, count, memory.model.id) <= 0:
        return []
    return (
        await search(most_reranked=section.most_reranked) if memory.recall.reranker else found
    ).hits


async def _ranked(
    memory: MemoryCore, call: Call, query: str, section: Section, count: int
) -> list[Hit]:
    """Those that the prompt finds, and then the newest."""
    where, most, hits = section.where, section.most, []
    if query and section.is_ranked and count > FEW:
        # The reranker orders only the first few, and so cannot change which are given.
        hits = (await memory.recall(call, query, most, where, most_reranked=0)).hits
    if len(hits) >= min(count, most):
        return hits
    found = {hit.entry.id for hit in hits}
    newest = (await memory.listing.page(call, 2 * most, None, where)).entries
    newest = profile.in_turns(newest) if profile.TAG in where.tags else newest
    return hits + [Hit(entry, 0) for entry in newest if entry.id not in found]
