"""The person's spaces. Renaming and deleting apply to the open one."""

from typing import Any

from wamp_py.app import projects
from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.consequences import consequences
from wamp_py.app.routes import Request, route
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.space import is_project


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    """`binned` counts the open space's bin. A project has `opened`, the spaces that it may read."""
    spaces = [
        space._asdict()
        | (
            {"opened": await projects.opened_to(app.memory, space.id)}
            if is_project(space.id)
            else {}
        )
        for space in await app.memory.spaces.all(request.call)
    ]
    return {"spaces": spaces, "binned": await app.memory.bin.count(request.call)}


@route
async def create(app: App, request: Request) -> dict[str, Any]:
    return {"id": await app.memory.spaces.create(request.call, required(request, "name", str))}


@route
async def rename(app: App, request: Request) -> dict[str, Any]:
    await app.memory.spaces.rename(request.call, request.call.space, required(request, "name", str))
    return {}


@route
async def open_to_project(app: App, request: Request) -> dict[str, Any]:
    await projects.open_to(app.memory, request.call, required(request, "spaces", list))
    return {}


@route
async def delete(app: App, request: Request) -> dict[str, Any]:
    """Only the tab that asked opens `next`. Another tab's agent must not write there."""
    notes = await app.memory.listing.all(request.call, Criteria(superseded=True, turns=False))
    async with consequences(app.memory, notes) as told:
        await app.memory.spaces.delete(request.call, request.call.space)
    return {"next": DEFAULT_SPACE, **told}
