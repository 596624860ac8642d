"""Review as a whole: every guess that waits for the person's decision, and their count."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from wamp_py.app.cards import card
from wamp_py.app.routes import App, Call, Reply, proposals, route
from wamp_py.app.routes.duplicates import likely_pairs
from wamp_py.learning import facts
from wamp_py.memory.criteria import WITH_SUPERSEDED

MOST_SHOWN = 30  # of each kind


@route
async def show(app: App, call: Call) -> Reply:
    """The guesses about stored entries. `learning.show` has the suggested facts."""
    found = {name: await KINDS[name](app, call) for name in ABOUT_ENTRIES}
    totals = {name: len(items) for name, items in found.items()}
    return {name: items[:MOST_SHOWN] for name, items in found.items()} | {"totals": totals}


@route
async def count(app: App, call: Call) -> Reply:
    return {"count": sum([len(await find(app, call)) for find in KINDS.values()])}


async def _suggestions(app: App, call: Call) -> list[Any]:
    return await app.store.learning.reading(call).decisions.waiting()


async def _orphans(app: App, call: Call) -> list[Any]:
    return await facts.orphans(app.store.learning.reading(call).sources)


async def _replacements(app: App, call: Call) -> list[Any]:
    pairs = await app.memory.replacements.pending(call)
    return [{"older": card(older), "newer": card(newer)} for older, newer in pairs]


async def _duplicates(app: App, call: Call) -> list[Any]:
    """A pair that may also be a replacement is asked about once, as that."""
    pending = await app.memory.replacements.pending(call)
    asked = {frozenset((older.id, newer.id)) for older, newer in pending}
    pairs = await likely_pairs(app.memory, call)
    return [pair for pair in pairs if {each["id"] for each in pair["entries"]} not in asked]


async def _conflicts(app: App, call: Call) -> list[Any]:
    where = replace(WITH_SUPERSEDED, in_conflict=True)
    return list(map(card, await app.memory.listing.all(call, where)))


KINDS: dict[str, Callable[[App, Call], Awaitable[list[Any]]]] = {
    "suggestions": _suggestions,
    "orphans": _orphans,
    "wishes": proposals.wishes,
    "project_facts": proposals.facts,
    "conflicts": _conflicts,
    "replacements": _replacements,
    "duplicates": _duplicates,
}
ABOUT_ENTRIES = ("wishes", "project_facts", "conflicts", "replacements", "duplicates")
