"""Chooses what a model should know for one prompt."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import dropwhile, islice, takewhile

from wamp_py.errors import InvalidInput
from wamp_py.language.own_words import tells_of_self
from wamp_py.language.words import terms
from wamp_py.loop import block
from wamp_py.loop.fitting import Context, Section, fitted, role_of
from wamp_py.loop.given import fingerprint
from wamp_py.loop.relevance import is_clear, relevant
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.verbs.recall import Hit
from wamp_py.tools import profile
from wamp_py.tools.view import ToolView

DEFAULT_TOKENS = 600
FEW = 3  # pins or facts, which are given without the cost of ranking them
FLOOR = 0.5  # of relevance, which few entries reach for a prompt that is about something else


PINNED = Section("Pinned", Criteria(pinned=True), 100, 600, pace=0.3)
PROFILE = Section("About the person", Criteria(tags=(profile.TAG,)), 14, 400)
# These two are kept apart, so that a thousand turns cannot crowd out one note.
NOTES = Section("Related to this message", Criteria(turns=False), 5, 750, FLOOR, pace=0.5)
TURNS = Section(
    "Said in earlier conversations", Criteria(turns=True), 4, 750, FLOOR + 0.05, with_replies=True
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

    taken: set[Ref] = set()

    asked = set(terms(query))

    def says_no_more(entry: Entry) -> bool:
        text = entry.text
        if not query or len(text) > len(query) or not asked >= set(terms(text)):
            return False
        # "I'm vegan" has no term that "a vegan dinner" lacks, and yet it says more.
        return not tells_of_self(text) or text.rstrip(".!").casefold() in query.casefold()

    def may_have_reply(entry: Entry) -> bool:
        return entry.session != conversation and (not says_no_more(entry) or is_clear(query))

    def is_news(entry: Entry) -> bool:
        """The model has this conversation's turns, and the prompt itself, in front of it."""
        is_at_hand = entry.session and (entry.session == conversation or says_no_more(entry))
        return not is_at_hand and entry.ref not in taken

    new_wishes = [each for one in wishes if fingerprint(each := await view.shown(one)) not in given]
    seen = {*given, *map(fingerprint, new_wishes)}
    candidates: list[tuple[Section, list[Hit]]] = []
    for section in sections:
        if section.with_replies:  # the very same question, asked before, has a reply too
            found = await _best(memory, calls, query, section, may_have_reply)
            found = _on_their_own(found, query)
            pairs = [each for hit in found for each in (hit, *await _reply_to(memory, call, hit))]
            best = [*{h.entry.text: h for h in pairs if is_news(h.entry)}.values()][: section.most]
        else:
            best = await _best(memory, calls, query, section, is_news)
        taken.update(hit.entry.ref for hit in best)
        hits = []
        for hit in [await view.shown_hit(hit) for hit in best]:
            if (digest := fingerprint(hit.entry)) not in seen:
                seen.add(digest)
                hits.append(hit)
        candidates.append((section, hits))
    context, entries = fitted(new_wishes, candidates, tokens, if_cut)
    memory.gave(call, entries)
    return context, list(map(fingerprint, entries))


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
        [count] = await memory.listing.counts(call, where)
        found = []
        if query and section.is_ranked and count > (FEW if section.floor is None else 0):
            found = (
                await memory.recall(
                    call, query, section.most, where, most_reranked=section.most_reranked
                )
            ).hits
        hits += found
        if section.floor is None and len(found) < min(count, section.most):
            ranked = {hit.entry.id for hit in found}
            newest = (await memory.listing.page(call, 2 * section.most, None, where)).entries
            newest = profile.in_turns(newest) if profile.TAG in where.tags else newest
            hits += [Hit(entry, 0) for entry in newest if entry.id not in ranked]
    if len(calls) > 1:
        hits.sort(key=lambda hit: -hit.relevance)
    if hits and section.floor is not None:
        hits = relevant(hits, query, section.floor)
    return hits[: section.most]


def _on_their_own(hits: Sequence[Hit], query: str) -> list[Hit]:
    """Ranking lifts the turns around a good match. Those count only if they share a word too."""
    asked = set(terms(query))
    best = {hit.entry.session: hit for hit in reversed(hits)}
    return [h for h in hits if h is best[h.entry.session] or asked & set(terms(h.entry.text))]


async def _reply_to(memory: MemoryCore, call: Call, hit: Hit) -> list[Hit]:
    """The last thing that the assistant said after this turn of the person's, if anything."""
    if role_of(asked := hit.entry) != "user":
        return []
    since = Criteria(session=asked.session, since=asked.created)
    turns = await memory.listing.all(replace(call, space=asked.space), since)
    turns.sort(key=lambda turn: (turn.created, turn.position or 0))
    later = dropwhile(lambda turn: turn.id != asked.id, turns)
    replies = takewhile(lambda turn: role_of(turn) != "user", islice(later, 1, None))
    return [Hit(reply, hit.relevance) for reply in replies][-1:]
