"""The codex view: the person reads, finds and changes entries."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wamp_py.app import campaign
from wamp_py.app.cards import card, split_tags, whole
from wamp_py.app.consequences import consequences
from wamp_py.app.days import midnight_utc, typed_day, within
from wamp_py.app.routes import Call, MemoryCore, Reply, Request, route
from wamp_py.errors import Conflict, NotFound
from wamp_py.language.names import named_in
from wamp_py.memory.clock import day_of
from wamp_py.memory.criteria import NOT_CAPTURED, WITH_SUPERSEDED, Criteria
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.verbs.spaces import SAMPLE_CARDS
from wamp_py.ranking.fusion import GOOD_MATCH, POOR_MATCH
from wamp_py.tools import profile
from wamp_py.tools.view import let_read_in_full

PAGE = 100
MOST_MATCHES = 50
FEWEST_MATCHES = 5  # shown even if they are poor ones
MOST_PINNED = 200
MOST_TAGS = 100
# For any kind of site, and offered once there are too many entries to take in at a glance.
QUERIES = ("What do I prefer?", "What was decided?", "What is left to do?")
ENOUGH_TO_SEARCH = 5


@route
async def browse(
    memory: MemoryCore,
    request: Request,
    *,
    query: str = "",
    cursor: str | None = None,
    limit: int = PAGE,
) -> Reply:
    """The best matches of a query, or else a page: pinned entries first, then the newest."""
    memory, call, where = memory, request.call, _filter(request.params)
    if query:
        return await _matches(memory, call, where, query) | await _summary(memory, call)
    page = await _page(memory, call, where, cursor, limit)
    return page if cursor else page | await _summary(memory, call)


@route
async def ids(memory: MemoryCore, request: Request) -> Reply:
    """Of every entry that the filters let through."""
    found = await memory.listing.all(request.call, _filter(request.params))
    return {"ids": [entry.id for entry in found]}


@route
async def get(memory: MemoryCore, call: Call, *, id: str) -> Reply:
    return {"entry": whole(await memory.listing.get(call, id))}


@route
async def add(memory: MemoryCore, call: Call, *, text: str, tags: str = "", day: str = "") -> Reply:
    """`day` dates it, if not today. `similar` are the earlier notes that it may replace."""
    date = typed_day(day)
    created = midnight_utc(date) if date and date != day_of(memory.clock()) else None
    recorded = await memory.entries.record(call, NewEntry(text, split_tags(tags), created))
    entry = recorded.entry
    earlier = [e for e, _ in recorded.similar if not e.session and e.created <= entry.created]
    similar = [] if recorded.duplicate else [card(each) for each in earlier]
    return {"entry": whole(entry), "duplicate": recorded.duplicate, "similar": similar}


@route
async def edit(
    memory: MemoryCore,
    call: Call,
    *,
    id: str,
    version: int,
    text: str,
    tags: str | None = None,
    day: str = "",
    base: Any = None,
    reinstate: bool = False,
) -> Reply:
    """Saves what the person changed, and keeps what others changed meanwhile.

    `version` is the last that the person saw. `base` has the text and tags that they began from.
    Gives `entry`; or, with nothing written, `gone` or `theirs` for them to decide on. `theirs`
    comes with `successor` if it has been superseded, which `reinstate` then takes back. A `day`
    dates it anew.
    """
    created = midnight_utc(date) if (date := typed_day(day)) else None
    while True:
        try:
            stored = await memory.listing.get(call, id)
            began = _base(base, stored)
            wording = stored.text if text == began.text else text
            is_reworded = stored.text not in (began.text, wording)
            is_superseded = bool(stored.superseded_by) and not began.superseded
            if stored.version != version and (is_reworded or is_superseded):
                newer = await memory.history.successor(call, id) if is_superseded else None
                return {"theirs": whole(stored), "successor": newer and card(newer)}
            merged = None if tags is None else _retagged(stored.tags, began.tags, tags)
            entry = await memory.entries.revise(
                call, id, stored.version, text=wording, tags=merged, created=created
            )
            if reinstate and entry.superseded_by:
                entry = await memory.history.reinstate(call.step("reinstate"), id)
            return {"entry": whole(entry)}
        except NotFound:
            return {"gone": True}
        except Conflict as conflict:
            if conflict.current is None:  # otherwise it changed again since it was read
                raise


@route
async def pin(memory: MemoryCore, call: Call, *, id: str, pinned: bool) -> None:
    await memory.entries.revise(call, id, None, pinned=pinned)


@route
async def in_full(memory: MemoryCore, call: Call, *, id: str, allowed: bool) -> None:
    """Lets agents read the entry with its secrets, or takes that back."""
    entry = await memory.listing.get(call, id)
    await let_read_in_full(memory, call, entry, allowed=allowed)


@route
async def retag(
    memory: MemoryCore, call: Call, *, ids: list[str], added: str = "", removed: str = ""
) -> Reply:
    return {"count": await memory.entries.retag(call, ids, split_tags(added), split_tags(removed))}


@route
async def move(memory: MemoryCore, call: Call, *, ids: list[str], to: str) -> Reply:
    moved = await memory.entries.move(call, ids, to)
    apart = {"relations_apart": moved.relations, "successors_apart": moved.successors}
    return {"count": moved.entries, **apart}


@route
async def forget(memory: MemoryCore, call: Call, *, ids: list[str]) -> Reply:
    """`undo` is the only copy that is left, for the page to hold for a few seconds."""
    async with consequences(memory, await memory.listing.get_many(call, ids)) as told:
        undo = await memory.forget.many(call, ids)
    return {"undo": undo, **told}


@route
async def unforget(memory: MemoryCore, call: Call, *, undo: list[Any]) -> Reply:
    return {"count": len(await memory.forget.undo(call, undo))}


class _Base(NamedTuple):
    text: str | None
    tags: Sequence[str]
    superseded: bool


def _base(given: Any, stored: Entry) -> _Base:
    match given:
        case {"text": str(text), "tags": list(tags), **rest}:
            return _Base(text, [str(tag) for tag in tags], bool(rest.get("superseded_by")))
    return _Base(None, stored.tags, False)


def _retagged(stored: Sequence[str], before: Sequence[str], typed: str) -> list[str]:
    """The stored tags, less those that the person took out of the field, plus those they put in."""
    after = split_tags(typed)
    # A tag that holds a comma comes back from the field in pieces.
    kept = [tag for tag in before if set(split_tags(tag)) <= set(after)]
    pieces = {piece for tag in kept for piece in split_tags(tag)}
    remaining = [tag for tag in stored if tag in kept or tag not in before]
    return [*remaining, *(tag for tag in after if tag not in pieces)]


def _filter(params: dict[str, Any]) -> Criteria:
    return within(_kinds(params), typed_day(params.get("since")), typed_day(params.get("until")))


def _kinds(params: dict[str, Any]) -> Criteria:
    where = Criteria(tags=tuple(params.get("tags") or ()))
    if params.get("conflicts"):
        where = replace(where, in_conflict=True, superseded=True)
    if params.get("superseded"):
        return replace(where, superseded=True, test=lambda entry: bool(entry.superseded_by))
    is_plain_list = not (where.tags or where.in_conflict or params.get("query"))
    if not is_plain_list:
        return where
    # With no view of conversations, captured turns are still found by their tag or by a search.
    return replace(where, turns=False) if params.get("apart") else NOT_CAPTURED


async def _matches(memory: MemoryCore, call: Call, where: Criteria, query: str) -> Reply:
    found = await memory.recall(call, query, MOST_MATCHES, where)
    hits = [
        hit
        for rank, hit in enumerate(found.hits)
        if rank < FEWEST_MATCHES or hit.relevance >= POOR_MATCH
    ]
    ids = [hit.newer for hit in hits if hit.newer]
    newer = await memory.listing.get_many(call, ids) if ids else []
    cards: dict[str | None, dict[str, Any]] = {entry.id: card(entry) for entry in newer}
    entries = [
        card(hit.entry, hit.focus)
        | {"relevance": hit.relevance, "weak": hit.relevance < GOOD_MATCH}
        | {"newer": None if hit.entry.superseded_by else cards.get(hit.newer)}
        for hit in hits
    ]
    names = named_in(query, [str(entry["text"]) for entry in entries[:FEWEST_MATCHES]])
    return {"entries": entries, "names": names, "degraded": found.degraded}


async def _page(
    memory: MemoryCore, call: Call, where: Criteria, cursor: str | None, limit: int
) -> Reply:
    all_pinned = replace(where, pinned=True, turns=None, captured=None)
    pinned = (await memory.listing.page(call, MOST_PINNED, where=all_pinned)).entries
    page, after = await memory.listing.page(call, limit, cursor, where)
    on_top = {entry.id for entry in pinned}
    entries = [entry for entry in page if entry.id not in on_top]
    shown = entries if cursor else pinned + entries
    return {"entries": [card(entry) for entry in shown], "cursor": after}


async def _summary(memory: MemoryCore, call: Call) -> Reply:
    total, _, tags, _ = await memory.listing.overview(call, max_pinned=0)
    ever, samples, conflicts = await memory.listing.counts(
        call, WITH_SUPERSEDED, SAMPLE_CARDS, replace(WITH_SUPERSEDED, in_conflict=True)
    )
    turns, captured, facts = await memory.listing.counts(
        call, Criteria(turns=True), Criteria(captured=True), Criteria(tags=(profile.TAG,))
    )
    general = QUERIES if total >= ENOUGH_TO_SEARCH else ()
    return {
        "total": total,
        "superseded": ever - total,
        "turns": turns,
        "captured": captured,
        "facts": facts,
        "samples": samples,
        "conflicts": conflicts,
        "tags": [{"tag": tag, "count": count} for tag, count in tags[:MOST_TAGS]],
        "suggestions": campaign.QUERIES if samples else general,
    }
