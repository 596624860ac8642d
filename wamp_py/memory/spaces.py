"""Spaces keep entries apart. An id is permanent; a name is the person's to change."""

import os
from typing import NamedTuple

import numpy as np

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.memory import limits, schema
from wamp_py.memory.bin import binned
from wamp_py.memory.bundles import forgotten_partition
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.filters import EVERYTHING
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.schema import BIN, ENTRIES, META, RELATIONS, REVISIONS
from wamp_py.memory.view import SPACES, Plan, View

DEFAULT_NAME = "Default"


class Space(NamedTuple):
    id: str
    name: str
    total: int  # of its current entries


async def space_names(view: View) -> dict[str, str]:
    """By id. A site may open any id, so the call's own space always exists."""
    names = {DEFAULT_SPACE: DEFAULT_NAME}
    for space in (view.call.space, *view.catalog.known_spaces()):
        names.setdefault(space, space)
    for item in await view.all(META, SPACES):
        space = item["sk"]["S"]
        names[space] = item.get("name", {}).get("S") or names.get(space, space)
    return names


class Spaces:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def all(self, call: Call) -> list[Space]:
        """The default space, then the others by name."""

        async def read(view: View) -> list[Space]:
            spaces = []
            for space, name in (await space_names(view)).items():
                current = (await view.index(space=space)).admitted(call, EVERYTHING)
                spaces.append(Space(space, name, int(np.count_nonzero(current))))
            return sorted(spaces, key=lambda each: (each.id != DEFAULT_SPACE, each.name.casefold()))

        return await self._ledger.read(call, read)

    async def create(self, call: Call, name: str) -> str:
        """Returns its id."""
        space = os.urandom(6).hex()

        async def write(plan: Plan) -> str:
            await _put_name(plan, space, name)
            return space

        return await self._ledger.write(call, write)

    async def rename(self, call: Call, space: str, name: str) -> None:
        async def write(plan: Plan) -> None:
            await _require(plan, space)
            await _put_name(plan, space, name)

        await self._ledger.write(call, write)

    async def delete(self, call: Call, space: str) -> None:
        """Erases all it holds, its bin too. The default space stays, empty."""

        async def write(plan: Plan) -> None:
            pk = schema.partition(space)
            plan.erased.update(each.entry.id for each in await binned(plan, space))
            held = [(table, pk) for table in (ENTRIES, REVISIONS, RELATIONS, BIN)]
            for table, partition in [*held, (META, forgotten_partition(space))]:
                async for item in plan.query(table, partition):
                    plan.delete(table, partition, item["sk"]["S"])
                    if table == ENTRIES:
                        plan.erased.add(item["sk"]["S"])
            if not plan.actions:
                await _require(plan, space)
            plan.delete(META, SPACES, space)

        await self._ledger.write(call, write)


async def _require(view: View, space: str) -> None:
    if space not in await space_names(view):
        raise NotFound("That space no longer exists.")


async def _put_name(plan: Plan, space: str, name: str) -> None:
    name = limits.check_name(name, "The name").strip()
    for other, taken in (await space_names(plan)).items():
        if other != space and taken.casefold() == name.casefold():
            raise InvalidInput(f"A space is already named “{taken}”. Choose another name.")
    plan.put(META, schema.key(SPACES, space) | {"name": {"S": name}})
