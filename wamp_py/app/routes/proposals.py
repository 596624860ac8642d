"""What agents propose and only the person decides: standing wishes, and facts from projects."""

from dataclasses import replace
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import required, whole
from wamp_py.app.routes import Request, route
from wamp_py.errors import Conflict
from wamp_py.loop import standing
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.space import is_project
from wamp_py.tools import profile


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    """Those of the open space. The default space also shows those of every project."""
    memory, open_space = app.memory, request.call.space
    found: dict[str, list[dict[str, Any]]] = {"wishes": [], "facts": []}
    for space, name in (await memory.spaces.names(request.call)).items():
        if space == open_space or (open_space == DEFAULT_SPACE and is_project(space)):
            call = replace(request.call, space=space)
            where = {"space": space, "project": name if is_project(space) else None}
            wishes = await standing.proposed(memory, app.vault, call)
            facts = await profile.facts(memory, call) if is_project(space) else []
            found["wishes"] += [whole(entry) | where for entry in wishes]
            found["facts"] += [whole(entry) | where for entry in facts]
    return found


@route
async def wish(app: App, request: Request) -> dict[str, Any]:
    """Makes an entry a standing wish in the wording `text`, or ends that."""
    call, entry = await _as_seen(app, request)
    decide = standing.approve if required(request, "yes", bool) else standing.withdraw
    await decide(app.memory, app.vault, call, entry)
    app.emit("changed", {"spaces": [call.space]})
    return {}


@route
async def fact(app: App, request: Request) -> dict[str, Any]:
    """Moves a fact about the person to the default space, or leaves it as the project's note."""
    call, entry = await _as_seen(app, request)
    if required(request, "yes", bool):
        await app.memory.entries.move(call, [entry.id], DEFAULT_SPACE)
    else:
        await app.memory.entries.retag(call, [entry.id], remove=[profile.TAG])
    return {}


async def _as_seen(app: App, request: Request) -> tuple[Call, Entry]:
    call = replace(request.call, space=request.params.get("space") or request.call.space)
    entry = await app.memory.listing.get(call, required(request, "id", str))
    if required(request, "yes", bool) and entry.text != required(request, "text", str):
        raise Conflict("It was reworded a moment ago. Read it again, and then decide.")
    return call, entry
