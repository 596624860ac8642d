"""What assistants know, what they have added and been given, and what a prompt would get."""

from dataclasses import asdict
from typing import Any

from wamp_py.app import loop
from wamp_py.app.cards import card
from wamp_py.app.routes import App, Call, Reply, route
from wamp_py.app.routes.privacy import recent_activity
from wamp_py.learning import review
from wamp_py.memory.criteria import Criteria
from wamp_py.tools import profile

MOST_SHOWN = 6  # in each list
OWN = ("person", "import")
LATEST_NOTES = 500  # among which what was learnt is looked for


@route
async def show(app: App, call: Call) -> Reply:
    facts = profile.in_turns(await profile.facts(app.memory, call))
    notes = (await app.memory.listing.page(call, LATEST_NOTES, None, Criteria(turns=False))).entries
    # An accepted fact has the date of the message that it came from, which may be long ago.
    runs = (await review.load(app.vault, call.space)).runs
    accepted = {id_: run["at"] for run in runs for id_ in run["facts"]}
    found = {entry.id: entry for entry in (*notes, *facts)}.values()
    learnt = [each for each in found if each.id in accepted or each.writer not in OWN]
    learnt.sort(key=lambda entry: -accepted.get(entry.id, entry.updated))
    return {
        "profile": list(map(card, facts[:MOST_SHOWN])),
        "learnt": list(map(card, learnt[:MOST_SHOWN])),
    }


@route
async def given(app: App, call: Call) -> Reply:
    """The latest calls that were given entries of this space, with those that are still stored."""
    readings = [
        row
        for row in await recent_activity(app)
        if row.get("given") and call.space in (row["space"], *row["given"])
    ]
    return {"readings": [await _with_entries(app, row) for row in readings[: 2 * MOST_SHOWN]]}


@route
async def preview(app: App, call: Call, *, prompt: str) -> Reply:
    """As `context` gives it to a new conversation. Being the person's call, it is not listed."""
    if await app.memory.settings.get(call, "agents") == "none":
        return {"text": "", "entries": [], "refused": True}
    return asdict(await loop.context(app.store, call, prompt))


async def _with_entries(app: App, row: dict[str, Any]) -> Reply:
    entries = [
        card(entry) | {"space": space}
        for space, ids in row["given"].items()
        for entry in await app.memory.listing.get_many(Call(space=space), ids)
    ]
    return row | {"entries": entries}
