"""The list of spaces, and what may still be written to one that has been deleted."""

import json
from itertools import chain, count

from wamp_py.errors import NotFound
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.changes import SpaceChange
from wamp_py.memory.index.queries import Work
from wamp_py.memory.store import marks, schema
from wamp_py.memory.store.items import CLOCK, json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import META, SPACES, Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values import clocks
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import Key, revived
from wamp_py.memory.values.sample import SAMPLE_SPACE
from wamp_py.memory.values.space import SpaceState, space_ref, standard_name, was_made_by_person

# Takes the entries that arrive from another copy for a space that was deleted here.
RECOVERED_SPACE = "recovered"
_NAMES = {DEFAULT_SPACE: "Default", RECOVERED_SPACE: "Recovered", SAMPLE_SPACE: "Sample"}


async def find(view: View, space: str) -> SpaceState | None:
    item = await view.get(META, SPACES, space)
    return _from_item(item) if item else None


async def stored(view: View) -> list[SpaceState]:
    return [_from_item(item) for item in await view.all(META, SPACES)]


async def deletion(view: View, space: str) -> Mark | None:
    """The mark of a space that has been deleted, and has not been opened again."""
    if space == DEFAULT_SPACE or await find(view, space):
        return None
    key: Key = "space", space_ref(space)
    return (await marks.find(view, [key])).get(key)


async def names(view: View) -> dict[str, str]:
    """By id. A site may open any id, so the call's own space exists unless it was deleted."""
    own = view.call.space
    is_gone = own == SAMPLE_SPACE or (was_made_by_person(own) and await deletion(view, own))
    ids = [DEFAULT_SPACE, *([] if is_gone else [own]), *view.catalog.known_spaces()]
    found = {space: _unnamed(space) for space in ids}
    taken: set[str] = set()
    # Two devices can each give a space the same name. The later one is told apart by a number.
    for space in sorted(await stored(view), key=lambda each: (each.stamp, each.id)):
        name = space.name or _unnamed(space.id)
        found[space.id] = free_name(name, taken)
        taken.add(found[space.id].casefold())
    return found


async def ids(view: View, prefix: str = "") -> list[str]:
    """Those that begin so, in order. It reads no other, where `names` has to read them all."""
    listed = [item["sk"]["S"] for item in await view.all(META, SPACES, prefix)]
    return sorted({*listed, *[DEFAULT_SPACE] * DEFAULT_SPACE.startswith(prefix)})


async def with_work(view: View, work: Work, by: int = 0) -> list[str]:
    """The spaces that upkeep has to visit. Most of an app's many users need none."""
    found = view.catalog.spaces_with(work, by)
    return list(await names(view)) if found is None else found


def _unnamed(space: str) -> str:
    """What a space is called until the person names it."""
    if was_made_by_person(space):  # such an id means nothing to them
        return "Unnamed space"
    return _NAMES.get(space, standard_name(space))


def free_name(name: str, taken: set[str]) -> str:
    """`taken` holds names in their folded case."""
    choices = chain([name], (f"{name[:190]} ({number})" for number in count(2)))
    return next(choice for choice in choices if choice.casefold() not in taken)


async def refuse_if_deleted(view: View, space: str, *, whoever_made_it: bool = False) -> None:
    """A site that chose a space's id goes on using it, so as a rule that one may open again."""
    if (whoever_made_it or was_made_by_person(space)) and await deletion(view, space):
        raise NotFound(
            "This space has been deleted, so nothing was stored. "
            "Another can be opened in the memory panel."
        )


async def require(plan: Plan, space: str) -> None:
    """Make the space if it is new. Raises NotFound if it may not come back."""
    if not await plan.get(META, SPACES, space):
        await refuse_if_deleted(plan, space)
        if space == plan.call.space == SAMPLE_SPACE and plan.call.caller.kind != "import":
            raise NotFound("The sample has been cleared, so nothing was stored.")
        await reopen(plan, SpaceState(space))


async def reopen(plan: Plan, space: SpaceState) -> None:
    mark = await deletion(plan, space.id)
    put(plan, revived(space, mark, plan.now) if mark else space)


async def is_empty(view: View, space: str) -> bool:
    """Its bin too."""
    has_items = await view.first(1, schema.ENTRIES, schema.partition(space))
    return not (has_items or await has_binned(view, space))


async def has_binned(view: View, space: str) -> bool:
    return bool(await view.first(1, schema.BIN, schema.partition(space)))


def put(plan: Plan, space: SpaceState) -> None:
    item = schema.key(SPACES, space.id) | ({"name": {"S": space.name}} if space.name else {})
    clock = clocks.of_space(space)
    plan.put(META, item | ({CLOCK: json_value(clock)} if clock else {}))
    plan.changes.append(SpaceChange("changed", space.id))


def remove(plan: Plan, space: str) -> None:
    plan.delete(META, SPACES, space)
    plan.changes.append(SpaceChange("deleted", space))


def _from_item(item: Item) -> SpaceState:
    clock = json.loads(item[CLOCK]["S"]) if CLOCK in item else {}
    return SpaceState(item["sk"]["S"], item.get("name", {}).get("S"), **clock)
