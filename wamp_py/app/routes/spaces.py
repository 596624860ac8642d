"""The person's spaces. Renaming and deleting apply to the open one."""

from wamp_py.app import projects
from wamp_py.app.consequences import consequences
from wamp_py.app.routes import Call, MemoryCore, Reply, route
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.space import is_project


@route
async def show(memory: MemoryCore, call: Call) -> Reply:
    """`binned` counts the open space's bin. A project has `opened`, the spaces that it may read."""
    spaces = [space._asdict() for space in await memory.spaces.all(call)]
    for space in spaces:
        if is_project(space["id"]):
            space["opened"] = await projects.opened_to(memory, space["id"])
    return {"spaces": spaces, "binned": await memory.bin.count(call)}


@route
async def create(memory: MemoryCore, call: Call, *, name: str) -> Reply:
    return {"id": await memory.spaces.create(call, name)}


@route
async def rename(memory: MemoryCore, call: Call, *, name: str) -> None:
    await memory.spaces.rename(call, call.space, name)


@route
async def open_to_project(memory: MemoryCore, call: Call, *, spaces: list[str]) -> None:
    await projects.open_to(memory, call, spaces)


@route
async def delete(memory: MemoryCore, call: Call) -> Reply:
    """Only the tab that asked opens `next`. Another tab's agent must not write there."""
    notes = await memory.listing.all(call, Criteria(superseded=True, turns=False))
    async with consequences(memory, notes) as told:
        await memory.spaces.delete(call, call.space)
    return {"next": DEFAULT_SPACE, **told}
