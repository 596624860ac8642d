"""The codex view: the person reads, finds and changes entries."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wamp_py.app import campaign
from wamp_py.app.app import App
from wamp_py.app.cards import card, required, split_tags, typed_tags, whole
from wamp_py.app.consequences import consequences
from wamp_py.app.days import midnight_utc, typed_day, within
from wamp_py.app.routes import Request, route
from wamp_py.errors import Conflict, NotFound
from wamp_py.language.names import named_in
from wamp_py.memory.clock import day_of
from wamp_py.memory.criteria import NOT_CAPTURED, WITH_SUPERSEDED, Criteria
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.verbs.spaces import SAMPLE_CARDS
from wamp_py.tools import profile
from wamp_py.tools.view import let_read_in_full

PAGE = 100
MOST_MATCHES = 50
# Unrelated entries score about 0.2. Below the second of these, only the best few are worth showing.
GOOD_MATCH, POOR_MATCH = 0.5, 0.3
FEWEST_MATCHES = 5
MOST_PINNED = 200
MOST_TAGS = 100
# For any kind of site, and offered once there are too many entries to take in at a glance.
QUERIES = ("What do I prefer?", "What was decided?", "What is left to do?")
ENOUGH_TO_SEARCH = 5


@route
async def browse(app: App, request: Request) -> dict[str, Any]:
    """The best matches of a query, or else a page: pinned entries first, then the newest."""
    listing = await (_matches if request.params.get("query") else _page)(app, request)
    if request.params.get("cursor"):  # the summary came with the first page
        return listing
    return listing | await _summary(app, request)


@route
async def ids(app: App, request: Request) -> dict[str, Any]:
    """Of every entry that the filters let through."""
    found = await app.memory.listing.all(request.call, _filter(request))
    return {"ids": [entry.id for entry in found]}


@route
async def get(app: App, request: Request) -> dict[str, Any]:
    entry = await app.memory.listing.get(request.call, required(request, "id", str))
    return {"entry": whole(entry)}


@route
async def add(app: App, request: Request) -> dict[str, Any]:
    """`day` dates it, if not today. `similar` are the earlier notes that it may replace."""
    day = typed_day(request, "day")
    created = midnight_utc(day) if day and day != day_of(app.memory.clock()) else None
    draft = NewEntry(required(request, "text", str), typed_tags(request, "tags"), created)
    recorded = await app.memory.entries.record(request.call, draft)
    entry = recorded.entry
    earlier = [e for e, _ in recorded.similar if not e.session and e.created <= entry.created]
    similar = [] if recorded.duplicate else [card(each) for each in earlier]
    return {"entry": whole(entry), "duplicate": recorded.duplicate, "similar": similar}


@route
async def edit(app: App, request: Request) -> dict[str, Any]:
    """Saves what the person changed, and keeps what others changed meanwhile.

    `version` is the last that the person saw. `base` has the text and tags that they began from.
    Gives `entry`; or, with nothing written, `gone` or `theirs` for them to decide on. `theirs`
    comes with `successor` if it has been superseded, which `reinstate` then takes back. A `day`
    dates it anew.
    """
    memory, call = app.memory, request.call
    entry_id, seen = required(request, "id", str), required(request, "version", int)
    text = required(request, "text", str)
    try:
        stored = await memory.listing.get(call, entry_id)
        base = _base(request, stored)
        if text == base.text:
            text = stored.text
        is_reworded = stored.text not in (base.text, text)
        is_superseded = bool(stored.superseded_by) and not base.superseded
        if stored.version != seen and (is_reworded or is_superseded):
            newer = await memory.history.successor(call, entry_id) if is_superseded else None
            return {"theirs": whole(stored), "successor": newer and card(newer)}
        tags = None
        if "tags" in request.params:
            tags = _retagged(stored.tags, base.tags, required(request, "tags", str))
        created = midnight_utc(day) if (day := typed_day(request, "day")) else None
        entry = await memory.entries.revise(
            call, entry_id, stored.version, text=text, tags=tags, created=created
        )
        if request.params.get("reinstate") and entry.superseded_by:
            entry = await memory.history.reinstate(call.step("reinstate"), entry_id)
    except NotFound:
        return {"gone": True}
    except Conflict as conflict:
        if conflict.current is None:
            raise
        return await edit(app, request)  # it changed again since it was read
    return {"entry": whole(entry)}


@route
async def pin(app: App, request: Request) -> dict[str, Any]:
    entry_id, pinned = required(request, "id", str), required(request, "pinned", bool)
    await app.memory.entries.revise(request.call, entry_id, None, pinned=pinned)
    return {}


@route
async def in_full(app: App, request: Request) -> dict[str, Any]:
    """Lets agents read the entry with its secrets, or takes that back."""
    entry = await app.memory.listing.get(request.call, required(request, "id", str))
    allowed = required(request, "allowed", bool)
    await let_read_in_full(app.memory, request.call, entry, allowed=allowed)
    return {}


@route
async def retag(app: App, request: Request) -> dict[str, Any]:
    added, removed = typed_tags(request, "added"), typed_tags(request, "removed")
    chosen = required(request, "ids", list)
    return {"count": await app.memory.entries.retag(request.call, chosen, added, removed)}


@route
async def move(app: App, request: Request) -> dict[str, Any]:
    chosen, space = required(request, "ids", list), required(request, "to", str)
    moved = await app.memory.entries.move(request.call, chosen, space)
    apart = {"relations_apart": moved.relations, "successors_apart": moved.successors}
    return {"count": moved.entries, **apart}


@route
async def forget(app: App, request: Request) -> dict[str, Any]:
    """`undo` is the only copy that is left, for the page to hold for a few seconds."""
    memory, call, ids = app.memory, request.call, required(request, "ids", list)
    async with consequences(memory, await memory.listing.get_many(call, ids)) as told:
        undo = await memory.forget.many(call, ids)
    return {"undo": undo, **told}


@route
async def unforget(app: App, request: Request) -> dict[str, Any]:
    back = await app.memory.forget.undo(request.call, required(request, "undo", list))
    return {"count": len(back)}


class _Base(NamedTuple):
    text: str | None
    tags: Sequence[str]
    superseded: bool


def _base(request: Request, stored: Entry) -> _Base:
    match request.params.get("base"):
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


def _filter(request: Request) -> Criteria:
    return within(_kinds(request), typed_day(request, "since"), typed_day(request, "until"))


def _kinds(request: Request) -> Criteria:
    where = Criteria(tags=tuple(request.params.get("tags") or ()))
    if request.params.get("conflicts"):
        where = replace(where, in_conflict=True, superseded=True)
    if request.params.get("superseded"):
        return replace(where, superseded=True, test=lambda entry: bool(entry.superseded_by))
    is_plain_list = not (where.tags or where.in_conflict or request.params.get("query"))
    if not is_plain_list:
        return where
    # With no view of conversations, captured turns are still found by their tag or by a search.
    return replace(where, turns=False) if request.params.get("apart") else NOT_CAPTURED


async def _matches(app: App, request: Request) -> dict[str, Any]:
    query = required(request, "query", str)
    found = await app.memory.recall(request.call, query, MOST_MATCHES, _filter(request))
    hits = [
        hit
        for rank, hit in enumerate(found.hits)
        if rank < FEWEST_MATCHES or hit.relevance >= POOR_MATCH
    ]
    ids = [hit.newer for hit in hits if hit.newer]
    newer = await app.memory.listing.get_many(request.call, ids) if ids else []
    cards: dict[str | None, dict[str, Any]] = {entry.id: card(entry) for entry in newer}
    entries = [
        card(hit.entry, hit.focus)
        | {"relevance": hit.relevance, "weak": hit.relevance < GOOD_MATCH}
        | {"newer": None if hit.entry.superseded_by else cards.get(hit.newer)}
        for hit in hits
    ]
    names = named_in(query, [str(entry["text"]) for entry in entries[:FEWEST_MATCHES]])
    return {"entries": entries, "names": names, "degraded": found.degraded}


async def _page(app: App, request: Request) -> dict[str, Any]:
    call, where, listing = request.call, _filter(request), app.memory.listing
    cursor, limit = request.params.get("cursor"), request.params.get("limit", PAGE)
    all_pinned = replace(where, pinned=True, turns=None, captured=None)
    pinned = (await listing.page(call, MOST_PINNED, where=all_pinned)).entries
    page, after = await listing.by_date(call, limit, cursor, where)
    on_top = {entry.id for entry in pinned}
    entries = [entry for entry in page if entry.id not in on_top]
    shown = entries if cursor else pinned + entries
    return {"entries": [card(entry) for entry in shown], "cursor": after}


async def _summary(app: App, request: Request) -> dict[str, Any]:
    listing, call = app.memory.listing, request.call
    total, _, tags, _ = await listing.overview(call, max_pinned=0)
    ever, samples, conflicts = await listing.counts(
        call, WITH_SUPERSEDED, SAMPLE_CARDS, replace(WITH_SUPERSEDED, in_conflict=True)
    )
    turns, captured, facts = await listing.counts(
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
