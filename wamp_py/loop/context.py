"""Chooses what a model should know for one prompt."""

import re
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from wamp_py.errors import InvalidInput
from wamp_py.language.own_words import is_role_play, tells_of_self
from wamp_py.language.words import terms
from wamp_py.loop import block
from wamp_py.loop.fitting import Context, Section, fitted, role_of
from wamp_py.loop.given import fingerprint
from wamp_py.loop.relevance import is_clear, leaders, odds
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.turns import stood_before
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
    if not isinstance(prompt, str):
        raise InvalidInput("The prompt must be a string: the text of the person's message.")
    if not isinstance(tokens, int) or isinstance(tokens, bool) or tokens < 0:
        raise InvalidInput("`tokens` must be a whole number, such as 600.")
    calls = [replace(call, space=space) for space in dict.fromkeys([call.space, *spaces])]
    view = ToolView(memory, call, masks=True)
    query = block.without_blocks(prompt).strip()[-limits.MAX_QUERY_CHARACTERS :]

    taken: set[Ref] = set()
    asked = set(terms(query))

    def says_no_more(entry: Entry) -> bool:
        text = entry.text
        if not query or len(text) > len(query) or not asked >= set(terms(text)):
            return False
        # "I'm vegan" has no term that "a vegan dinner" lacks, and yet it says more.
        # Only a clause that begins with it states it: "Do I have a cat?" does not.
        stated = rf"(^|[^\w ]) *{re.escape(text.rstrip('.!'))}"
        return not tells_of_self(text) or bool(re.search(stated, query, re.IGNORECASE))

    def is_repeated(said: Entry) -> bool:
        """Then its reply can do without it. A "yes" to a narrower question cannot."""
        return says_no_more(said) and (tells_of_self(said.text) or asked == set(terms(said.text)))

    def may_have_reply(entry: Entry) -> bool:
        """The very same question, asked before, has a reply too."""
        return entry.ref not in taken and (not says_no_more(entry) or is_clear(query))

    def is_news(entry: Entry) -> bool:
        """The model has the prompt itself in front of it."""
        return not (entry.session and says_no_more(entry)) and entry.ref not in taken

    async def is_allowed(entry: Entry) -> bool:
        return not (withholds and entry.session and not entry.pinned and await withholds(entry))

    async def offers_in(section: Section) -> list[list[Hit]]:
        wanted = may_have_reply if section.with_replies else is_news
        hits = await _best(memory, calls, query, section, wanted)
        hits = [hit for hit in hits if await is_allowed(hit.entry)]
        if not section.with_replies:
            return [[hit] for hit in hits]
        exchanges = [
            [h for h in each if h.entry.ref not in taken and await is_allowed(h.entry)]
            for each in await _exchanges(memory, call, hits, section.most)
        ]
        return [each for each in exchanges if each[1:] or (each and is_news(each[0].entry))]

    new_wishes = [each for one in wishes if fingerprint(each := await view.shown(one)) not in given]
    digests = {wish.ref: [fingerprint(wish)] for wish in new_wishes}
    seen = {*given, *map(fingerprint, new_wishes)}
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
            if hits[1:] and is_repeated(hits[0].entry):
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


async def _exchanges(
    memory: MemoryCore, call: Call, hits: Sequence[Hit], most: int
) -> list[list[Hit]]:
    """The hits with the turns that belong to them, each turn once, until there are `most`."""
    found = {hit.entry.ref: hit for hit in hits}
    exchanges: list[dict[Ref, Entry]] = []
    for hit in hits:
        turns = {turn.ref: turn for turn in await _exchange_of(memory, call, hit.entry)}
        found = {ref: Hit(turn, hit.relevance) for ref, turn in turns.items()} | found
        if joined := next((each for each in exchanges if each.keys() & turns), None):
            joined |= turns
        elif sum(map(len, exchanges)) < most:
            exchanges.append(turns)
    return [[found[t.ref] for t in sorted(each.values(), key=_when)] for each in exchanges]


def _when(turn: Entry) -> tuple[int, int]:
    return turn.created, turn.position or 0


async def _exchange_of(memory: MemoryCore, call: Call, said: Entry) -> list[Entry]:
    """A turn of the person's, after the one that began its role play and before its last reply."""
    if role_of(said) != "user":
        return [said]
    turns = await memory.listing.all(
        replace(call, space=said.space), Criteria(session=said.session)
    )
    rest, play = iter(sorted(turns, key=_when)), list[Entry]()
    for turn in takewhile(lambda turn: turn.id != said.id, rest):
        if role_of(turn) == "user":
            play = (play or [turn]) if is_role_play(turn.text, was=bool(play)) else []
    replies = [*takewhile(lambda turn: role_of(turn) != "user", rest)]
    own = [reply for reply in replies if not stood_before(reply, replies[0])]
    return [*(play if is_role_play(said.text, was=True) else ()), said, *own[-1:]]
