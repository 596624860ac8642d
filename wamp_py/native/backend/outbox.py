"""What is owed to whatever follows the codex, noted in the same transaction as the write.

A note only names entries and relations. Whoever acts on it reads what the codex holds by then, so
notes can be acted on twice, in any order and by any process, and a crash loses nothing.
"""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import NamedTuple

from wamp_py.memory import schema
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.entry import new_id
from wamp_py.memory.items import json_value
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.relations import relation_from_item
from wamp_py.memory.schema import ENTRIES, META, RELATIONS, Item
from wamp_py.memory.spaces import space_names
from wamp_py.memory.view import Plan, View

NAMES_A_NOTE = 100

Ends = tuple[str, str, str]  # a relation's source, target and type


class Owed(NamedTuple):
    space: str = ""
    entries: Sequence[str] = ()
    relations: Sequence[Ends] = ()


EVERYTHING = Owed()


def partition(follower: str) -> str:
    return f"owed#{follower}"


def note(plan: Plan, follower: str, owed: Owed) -> None:
    key = schema.key(partition(follower), new_id(now_ms()))
    plan.put(META, key | {"owed": json_value(owed)})


def read_note(item: Item) -> Owed:
    space, entries, relations = json.loads(item["owed"]["S"])
    return Owed(space, entries, [tuple(ends) for ends in relations]) if space else EVERYTHING


def in_notes(space: str, entries: Iterable[str], relations: Iterable[Ends] = ()) -> list[Owed]:
    ids, ends = list(entries), list(dict.fromkeys(relations))
    return [
        Owed(space, ids[start : start + NAMES_A_NOTE], ends[start : start + NAMES_A_NOTE])
        for start in range(0, max(len(ids), len(ends)), NAMES_A_NOTE)
    ]


async def touched_by(plan: Plan) -> list[Owed]:
    """The entries and relations that a plan writes or removes."""
    entries: dict[str, list[str]] = defaultdict(list)
    relations: dict[str, list[Ends]] = defaultdict(list)
    for (table, pk, sk), action in plan.actions.items():
        space = pk.removeprefix(schema.PARTITION_PREFIX)
        if table == ENTRIES and "ConditionCheck" not in action:
            entries[space].append(sk)
        elif table == RELATIONS:
            item = action["Put"]["Item"] if "Put" in action else await plan.get(table, pk, sk)
            relations[space] += [_ends(item)] if item else []
    return [
        owed
        for space in {**entries, **relations}
        for owed in in_notes(space, entries[space], relations[space])
    ]


async def oldest(view: View, follower: str) -> Item | None:
    return await anext(view.query(META, partition(follower), page=1), None)


async def owed_to(ledger: Ledger, follower: str, *, relations: bool = False) -> AsyncIterator[Owed]:
    """Oldest first. A note is removed when the loop comes back for the next."""

    async def remove(plan: Plan) -> None:
        assert item
        plan.delete(META, partition(follower), item["sk"]["S"])

    while item := await ledger.read(Call(), lambda view: oldest(view, follower)):
        owed = read_note(item)
        for part in await _everything(ledger, relations) if owed == EVERYTHING else [owed]:
            yield part
        await ledger.write(Call(), remove)


async def _everything(ledger: Ledger, with_relations: bool) -> list[Owed]:
    async def read(view: View) -> list[Owed]:
        notes = []
        for space in await space_names(view):
            pk = schema.partition(space)
            notes += in_notes(space, [item["sk"]["S"] async for item in view.query(ENTRIES, pk)])
            if with_relations:
                notes += in_notes(space, (), map(_ends, await view.all(RELATIONS, pk)))
        return notes

    return await ledger.read(Call(), read)


def _ends(item: Item) -> Ends:
    relation = relation_from_item(item)
    return relation.source, relation.target, relation.type
