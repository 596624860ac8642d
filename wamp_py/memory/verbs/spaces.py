"""Spaces keep entries apart. An id is permanent; a name is the person's to change."""

from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.memory import limits
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.memory.store import entries, marks, places, relations
from wamp_py.memory.store import spaces as stored
from wamp_py.memory.store.emptying import erase_some
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.registers import next_stamp
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.sample import SAMPLE_BATCH, SAMPLE_SPACE
from wamp_py.memory.values.space import SpaceState, new_space_id
from wamp_py.memory.values.versions import placed

SAMPLE_CARDS = Criteria(batch=SAMPLE_BATCH, superseded=True)


class Space(NamedTuple):
    id: str
    name: str
    total: int  # of its current entries


class Spaces:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def names(self, call: Call) -> dict[str, str]:
        """By id."""
        return await self._ledger.read(call, stored.names)

    async def ids(self, call: Call, prefix: str = "") -> list[str]:
        return await self._ledger.read(call, lambda view: stored.ids(view, prefix))

    async def find(self, named: str) -> str:
        """The id of the space with this id or name. A mistyped one must not pass for empty."""
        names = await self.names(Call())
        by_name = {name.casefold(): space for space, name in names.items()}
        if space := named if named in names else by_name.get(named.casefold()):
            return space
        listed = "".join(filter(str.isprintable, ", ".join(names.values())))
        raise NotFound(f'There is no space "{named}". The spaces are: {listed}.')

    async def all(self, call: Call) -> list[Space]:
        """The default space, then the others by name."""

        async def read(view: View) -> list[Space]:
            spaces = []
            for space, name in (await stored.names(view)).items():
                current = (await view.index(space=space)).admitted(view, CURRENT)
                spaces.append(Space(space, name, int(np.count_nonzero(current))))
            return sorted(spaces, key=lambda each: (each.id != DEFAULT_SPACE, each.name.casefold()))

        return await self._ledger.read(call, read)

    async def create(self, call: Call, name: str) -> str:
        """Returns its id."""
        space = new_space_id()

        async def write(plan: Plan) -> str:
            await _put_name(plan, space, await _free_name(plan, space, name))
            return space

        return await self._ledger.write(call, write)

    async def rename(self, call: Call, space: str, name: str) -> None:
        async def write(plan: Plan) -> None:
            await _require(plan, space)
            await _put_name(plan, space, await _free_name(plan, space, name))

        await self._ledger.write(call, write)

    async def fill_sample(self, cards: Sequence[Entry], linked: Sequence[RelationState]) -> None:
        """Unless its space has cards already."""

        async def write(plan: Plan) -> None:
            if (await plan.index()).admitted(plan, SAMPLE_CARDS).any():
                return
            await stored.reopen(
                plan, await stored.find(plan, SAMPLE_SPACE) or SpaceState(SAMPLE_SPACE)
            )
            for card in cards:
                await entries.put(plan, card)
            for relation in linked:
                await relations.put(plan, relation)

        await self._ledger.write(Call(space=SAMPLE_SPACE), write)

    async def clear_sample(self, call: Call, is_card: Callable[[Entry], bool]) -> None:
        """Erase its cards. Its own space goes too, whose other entries move to the default."""

        async def write(plan: Plan) -> None:
            index = await plan.index()
            held = await plan.entries(index.ids_of(np.flatnonzero(index.columns["live"])))
            held += [entry async for entry in places.binned(plan, call.space)]
            await entries.erase(plan, list(filter(is_card, held)), "erases")
            if call.space == SAMPLE_SPACE:
                for entry in filterfalse(is_card, held):
                    await entries.put(plan, placed(entry, plan.now, space=DEFAULT_SPACE), entry)
                stored.remove(plan, SAMPLE_SPACE)

        await self._ledger.write(call, write)

    async def delete(self, call: Call, space: str) -> None:
        """Erases all it holds, its bin too, a portion at a time. The default space stays, empty."""

        async def write(plan: Plan) -> bool:
            await _require(plan, space)
            if await erase_some(plan, space) >= plan.portion:
                return False
            state = await stored.find(plan, space) or SpaceState(space)
            stored.remove(plan, space)
            if space != DEFAULT_SPACE:
                await marks.put(
                    plan, [Mark("space", state.ref, "erases", plan.now, state.generation)]
                )
            elif state.name or state.stamp:
                await _put_name(plan, space, None, state)
            return True

        portions = 0
        while not await self._ledger.write(call.step(str(portions)), write, any_format=True):
            portions += 1


async def _require(view: View, space: str) -> None:
    if not await stored.find(view, space) and space not in await stored.names(view):
        raise NotFound("There is no such space. It may have been deleted.")


async def _free_name(view: View, space: str, name: str) -> str:
    name = limits.check_name(name, "The name").strip()
    for other, taken in (await stored.names(view)).items():
        if other != space and taken.casefold() == name.casefold():
            raise InvalidInput(f"A space is already named “{taken}”. Choose another name.")
    return name


async def _put_name(
    plan: Plan, space: str, name: str | None, before: SpaceState | None = None
) -> None:
    before = before or await stored.find(plan, space) or SpaceState(space)
    await stored.reopen(plan, before._replace(name=name, stamp=next_stamp(before.stamp, plan.now)))
