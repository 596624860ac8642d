"""Typed links between entries. Each is two items, one under the id of either end."""

import hashlib
import json
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.memory import limits, schema
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.entry import Entry
from wamp_py.memory.items import json_value
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.schema import RELATIONS, Item
from wamp_py.memory.view import Plan, View
from wamp_py.packing import to_json

Direction = Literal["out", "in", "both"]
MAX_DEPTH = 3
ID_PREFIX = "rel."


class Relation(NamedTuple):
    source: str
    target: str
    type: str
    properties: dict[str, Any]
    created: int
    author: str

    @property
    def digest(self) -> str:
        """Two entries have at most one relation of each type in each direction."""
        ends = to_json([self.source, self.target, self.type])
        return hashlib.blake2s(ends, digest_size=6).hexdigest()

    @property
    def id(self) -> str:
        return f"{ID_PREFIX}{self.digest}.{self.source}"

    def sort_keys(self) -> tuple[str, str]:
        return f"{self.source}#out#{self.digest}", f"{self.target}#in#{self.digest}"


class Related(NamedTuple):
    entry: Entry
    relation: Relation  # the last step that led to it
    direction: Literal["out", "in"]
    depth: int


def relation_items(space: str, relation: Relation) -> list[Item]:
    shared = {
        "source": {"S": relation.source},
        "target": {"S": relation.target},
        "type": {"S": relation.type},
        "properties": json_value(relation.properties),
        "created": {"N": str(relation.created)},
        "author": {"S": relation.author},
    }
    return [schema.key(schema.partition(space), sk) | shared for sk in relation.sort_keys()]


def relation_from_item(item: Item) -> Relation:
    return Relation(
        source=item["source"]["S"],
        target=item["target"]["S"],
        type=item["type"]["S"],
        properties=json.loads(item["properties"]["S"]),
        created=int(item["created"]["N"]),
        author=item["author"]["S"],
    )


def put_relation(plan: Plan, relation: Relation) -> None:
    for item in relation_items(plan.call.space, relation):
        plan.put(RELATIONS, item)


def delete_relation(plan: Plan, relation: Relation) -> None:
    for sk in relation.sort_keys():
        plan.delete(RELATIONS, schema.partition(plan.call.space), sk)


async def relations_of(view: View, entry_id: str, direction: Direction = "both") -> list[Relation]:
    """Oldest first. The other end may have been moved to another space."""
    prefix = f"{entry_id}#" if direction == "both" else f"{entry_id}#{direction}#"
    items = await view.all(RELATIONS, schema.partition(view.call.space), prefix)
    found = (relation_from_item(item) for item in items)
    own = [relation for relation in found if entry_id in (relation.source, relation.target)]
    return sorted(own, key=lambda relation: relation.created)


class Relations:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def add(
        self,
        call: Call,
        source: str,
        target: str,
        relation_type: str,
        properties: dict[str, Any] | None = None,
    ) -> str:
        """Returns its id. Adding it again replaces its properties."""
        if source == target:
            raise InvalidInput("An entry cannot be related to itself. Give two different ids.")
        relation = Relation(
            source,
            target,
            limits.check_name(relation_type, "The relation's type").strip(),
            limits.check_metadata(properties or {}, "The properties object"),
            now_ms(),
            call.caller.author,
        )

        async def write(plan: Plan) -> str:
            for end in (source, target):
                plan.require(await plan.entry(end))
            put_relation(plan, relation)
            return relation.id

        return await self._ledger.write(call, write)

    async def delete(self, call: Call, relation_id: str) -> None:
        digest, _, source = relation_id.removeprefix(ID_PREFIX).partition(".")

        async def write(plan: Plan) -> None:
            item = await plan.get(RELATIONS, schema.partition(call.space), f"{source}#out#{digest}")
            if not item:
                raise NotFound(f"No relation has the id {relation_id[:80]!r} in this space.")
            delete_relation(plan, relation_from_item(item))

        await self._ledger.write(call, write)

    async def follow(
        self,
        call: Call,
        entry_id: str,
        *,
        types: Collection[str] = (),
        direction: Direction = "out",
        depth: int = 1,
        limit: int = 5,
    ) -> list[Related]:
        """The nearest first. Each entry comes once, so cycles end."""
        if not 1 <= depth <= MAX_DEPTH:
            raise InvalidInput(f"The depth must be from 1 to the limit of {MAX_DEPTH}.")

        async def read(view: View) -> list[Related]:
            await view.entry(entry_id)
            seen, found = {entry_id}, []
            queue = [(entry_id, 1)]
            for start, distance in queue:
                steps: dict[str, Relation] = {}
                for relation in await relations_of(view, start, direction):
                    other = relation.target if relation.source == start else relation.source
                    if other not in seen and (not types or relation.type in types):
                        steps.setdefault(other, relation)
                seen.update(steps)
                for entry in await view.visible(list(steps)):
                    step = steps[entry.id]
                    found.append(
                        Related(entry, step, "out" if step.source == start else "in", distance)
                    )
                    if len(found) == limit:
                        return found
                    if distance < depth:
                        queue.append((entry.id, distance + 1))
            return found

        return await self._ledger.read(call, read)

    async def graph(
        self, call: Call, around: str | None = None, limit: int = 500
    ) -> tuple[list[Entry], list[Relation]]:
        """Up to `limit` relations, of one entry or the whole space, and the entries they join."""

        async def read(view: View) -> tuple[list[Entry], list[Relation]]:
            found = (await relations_of(view, around))[:limit] if around else []
            if not around:
                async for item in view.query(RELATIONS, schema.partition(call.space)):
                    relation = relation_from_item(item)
                    if item["sk"]["S"] == relation.sort_keys()[0]:
                        found.append(relation)
                    if len(found) == limit:
                        break
            ends = dict.fromkeys(end for each in found for end in (each.source, each.target))
            entries = await view.visible(list(ends))
            here = {entry.id for entry in entries}
            return entries, [each for each in found if here >= {each.source, each.target}]

        return await self._ledger.read(call, read)
