"""What agents propose and only the person decides: standing wishes, and facts from projects."""

from dataclasses import replace
from typing import Any

from wamp_py.app.cards import whole
from wamp_py.app.routes import App, Call, MemoryCore, route
from wamp_py.errors import Conflict
from wamp_py.loop import standing
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.space import is_project
from wamp_py.tools import profile


async def wishes(app: App, call: Call) -> list[Any]:
    return [
        whole(entry) | where
        for each, where in await _spaces(app, call)
        for entry in await standing.proposed(app.memory, app.vault, each)
    ]


async def facts(app: App, call: Call) -> list[Any]:
    return [
        whole(entry) | where
        for each, where in await _spaces(app, call)
        if is_project(each.space)
        for entry in await profile.facts(app.memory, each)
    ]


@route
async def wish(
    app: App, call: Call, *, id: str, yes: bool, text: str = "", space: str = ""
) -> None:
    """Makes an entry a standing wish in the wording `text`, or ends that."""
    call = replace(call, space=space or call.space)
    entry = await _as_seen(app.memory, call, id, text if yes else None)
    decide = standing.approve if yes else standing.withdraw
    await decide(app.memory, app.vault, call, entry)
    app.emit("changed", {"spaces": [call.space]})


@route
async def fact(
    memory: MemoryCore, call: Call, *, id: str, yes: bool, text: str = "", space: str = ""
) -> None:
    """Moves a fact about the person to the default space, or leaves it as the project's note."""
    call = replace(call, space=space or call.space)
    entry = await _as_seen(memory, call, id, text if yes else None)
    if yes:
        await memory.entries.move(call, [entry.id], DEFAULT_SPACE)
    else:
        await memory.entries.retag(call, [entry.id], remove=[profile.TAG])


async def _spaces(app: App, call: Call) -> list[tuple[Call, dict[str, Any]]]:
    """The open space. The default space's Review also shows what waits in every project."""
    return [
        (replace(call, space=space), {"space": space, "project": is_project(space) and name})
        for space, name in (await app.memory.spaces.names(call)).items()
        if space == call.space or (call.space == DEFAULT_SPACE and is_project(space))
    ]


async def _as_seen(memory: MemoryCore, call: Call, entry_id: str, text: str | None) -> Entry:
    entry = await memory.listing.get(call, entry_id)
    if text not in (None, entry.text):
        raise Conflict("It was reworded a moment ago. Read it again, and then decide.")
    return entry
