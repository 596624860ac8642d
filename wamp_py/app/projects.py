"""What an agent in a project reads beside it: the default space, and what is opened to it."""

from collections.abc import Sequence

from wamp_py.errors import InvalidInput
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.space import is_project

OPENED = "opened_to_projects"  # the setting that lists, for each project, the spaces opened to it


async def beside(memory: MemoryCore, space: str) -> list[str]:
    return [DEFAULT_SPACE, *await opened_to(memory, space)] if is_project(space) else []


async def opened_to(memory: MemoryCore, project: str) -> list[str]:
    return list((await memory.settings.get(Call(), OPENED) or {}).get(project, ()))


async def open_to(memory: MemoryCore, call: Call, spaces: Sequence[str]) -> None:
    """Let agents in the call's project read these spaces, and no others but the default."""
    known = await memory.spaces.names(call)
    if not is_project(call.space) or not all(str(each) in known for each in spaces):
        raise InvalidInput("Only a space that exists can be opened, and only to a project.")
    await memory.settings.update(call, OPENED, lambda was: (was or {}) | {call.space: [*spaces]})
