"""The five lore tools."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from wamp_py.errors import InvalidInput, PermissionDenied
from wamp_py.language.secrets import mask_json
from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.memory.metadata_filters import matcher
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.relation import ID_PREFIX
from wamp_py.memory.verbs.listing import cursor_after
from wamp_py.ranking.question import asks_for_profile
from wamp_py.tools import profile
from wamp_py.tools.results import (
    MAX_RESULT,
    Result,
    fitted,
    part,
    present,
    relevance,
    standing,
)
from wamp_py.tools.view import ToolView

COMMONEST_TAGS = 12
NOTES_AFTER, TURNS_AFTER = "after:", "turns:"  # a cursor begins with one of these

Arguments = dict[str, Any]


async def record_lore(view: ToolView, args: Arguments) -> Result:
    draft = NewEntry(
        args["text"],
        args["tags"] or (),
        args["when"],
        bool(args["pinned"]),
        metadata=args.get("metadata"),
    )
    done = await view.record(draft, args["supersedes"])
    similar = [view.excerpt(entry) | relevance(cosine) for entry, cosine in done.similar]
    notes = present(duplicate=done.duplicate, degraded=done.degraded)
    return fitted("similar", similar, {"entry": view.excerpt(done.entry), **notes})


async def recall_lore(view: ToolView, args: Arguments) -> Result:
    where = replace(_criteria(args), as_of=args["as_of"])
    if where == CURRENT and asks_for_profile(args["query"]):
        facts = profile.in_turns(await _facts(view))[: args["limit"]]
        if facts:
            return fitted("entries", [view.excerpt(fact) | relevance(1) for fact in facts], {})
    hits, degraded, _ = await view.recall(args["query"], args["limit"], where)
    entries = [view.excerpt(hit.entry, hit.focus) | standing(hit) for hit in hits]
    return fitted("entries", entries, present(degraded=degraded))


async def list_lore(view: ToolView, args: Arguments) -> Result:
    if args["id"]:
        entry, rest = part(view.as_json(await view.get(args["id"])), args["offset"])
        return {"entries": [entry], **rest}
    if args["offset"]:
        raise InvalidInput("`offset` goes with `id`. To get the next page, pass `cursor`.")
    cursor, where = args["cursor"], _criteria(args)
    if cursor and not re.fullmatch(
        f"{NOTES_AFTER}.{{1,290}}|{TURNS_AFTER}.{{0,290}}", cursor, re.DOTALL
    ):
        raise InvalidInput("That `cursor` is not from list_lore. Leave it out to start again.")
    # Captured turns follow everything else, on pages of their own, unless tags are asked for.
    notes = where if where.tags else replace(where, captured=False)
    turns = replace(where, captured=True)
    prefix = TURNS_AFTER if cursor and cursor.startswith(TURNS_AFTER) else NOTES_AFTER
    after = cursor and cursor.removeprefix(prefix)
    page = await view.page(args["limit"], after, turns if prefix == TURNS_AFTER else notes)
    if not (page.entries or cursor or where.tags):
        prefix, page = TURNS_AFTER, await view.page(args["limit"], None, turns)
    beside = {} if cursor else await _orientation(view, where)
    if fault := view.memory.model.fault:
        beside["degraded"] = f"The list is complete, but recall goes by keywords for now. {fault}"
    result = fitted("entries", [view.excerpt(entry) for entry in page.entries], beside)
    if page.cursor or len(result["entries"]) < len(page.entries):
        result["cursor"] = prefix + cursor_after(page.entries[len(result["entries"]) - 1])
    elif prefix == NOTES_AFTER and not where.tags and (await view.page(1, None, turns)).entries:
        result["cursor"] = TURNS_AFTER
    return result


async def revise_lore(view: ToolView, args: Arguments) -> Result:
    entry = await view.revise(
        args["id"],
        args["expected_version"],
        text=None if args["append"] and not args["text"] else args["text"],
        append=args["append"],
        tags=args["tags"],
        pinned=args["pinned"],
        metadata=args.get("metadata"),
    )
    return {"entry": view.excerpt(entry)}


async def forget_lore(view: ToolView, args: Arguments) -> Result:
    if args["id"].startswith(ID_PREFIX):
        if view.is_site:
            raise PermissionDenied("From this site, only entries can be forgotten.")
        await view.memory.relations.delete(view.call, args["id"])
        return {}
    earlier, current = await view.forget(
        args["id"], args["expected_version"], with_earlier=bool(args["with_earlier"])
    )
    current_again = [view.excerpt(entry) for entry in current]
    return fitted("current_again", current_again, present(earlier_forgotten=earlier))


def filters_test(args: Arguments) -> Callable[[Entry], bool] | None:
    matches = matcher(args.get("filters") or [], shown=mask_json)
    return (lambda entry: matches(entry.metadata)) if args.get("filters") else None


def _criteria(args: Arguments) -> Criteria:
    since, until = args["since"], args["until"]
    if since is not None and until is not None and since > until:
        raise InvalidInput("`since` is later than `until`, so no entry could match. Swap them.")
    return Criteria(
        tags=tuple(args["tags"] or ()), since=since, until=until, test=filters_test(args)
    )


async def _facts(view: ToolView) -> list[Entry]:
    return (await view.page(profile.MOST_FACTS, None, Criteria(tags=(profile.TAG,)))).entries


async def _orientation(view: ToolView, where: Criteria) -> Result:
    overview = await view.overview(where)
    if where.test:  # which the index cannot count by
        total = len((await view.page(overview.total or 1, None, where)).entries)
        overview = overview._replace(total=total, pinned=list(filter(where.test, overview.pinned)))
    tags = [{"tag": tag, "count": count} for tag, count in overview.tags[:COMMONEST_TAGS]]
    pinned = [view.excerpt(entry) for entry in overview.pinned]
    about = profile.summary(await _facts(view), MAX_RESULT * 5 // 16)
    return fitted(
        "pinned", pinned, {"total": overview.total, "tags": tags, **about}, MAX_RESULT * 5 // 8
    )
