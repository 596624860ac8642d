"""Typed links between entries."""

from collections.abc import AsyncIterator, Collection, Sequence
from typing import Any, Literal, NamedTuple

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.store import entries, marks, places, states
from wamp_py.memory.store import relations as stored
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.mark import Mark, mark_of
from wamp_py.memory.values.merge import in_generation_of, key_of, revived, unbinned
from wamp_py.memory.values.registers import BINNED, restamped
from wamp_py.memory.values.relation import PROPERTIES, RelationState
from wamp_py.memory.verbs import undoing
from wamp_py.memory.verbs.undoing import Undo

Direction = Literal["out", "in", "both"]
MAX_DEPTH = 3
PAGE = 50  # of an entry's relations. Within a page the oldest comes first


class Related(NamedTuple):
    entry: Entry
    relation: RelationState  # the last step that led to it
    direction: Literal["out", "in"]
    depth: int = 1


class Graph(NamedTuple):
    entries: list[Entry]
    relations: list[RelationState]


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
        kind = limits.check_name(relation_type, "The relation's type").strip()
        checked = limits.check_metadata(properties or {}, "The properties object")

        async def write(plan: Plan) -> str:
            one, other = await plan.entry(source), await plan.entry(target)
            plan.require(one)
            plan.require(other)
            await entries.claim(plan, [one, other])
            relation = RelationState(
                one.ref, other.ref, kind, checked, plan.now, call.caller.author
            )
            await relate(plan, relation)
            return relation.id

        return await self._ledger.write(call, write)

    async def delete(self, call: Call, relation_id: str) -> Undo:
        """To the bin if an agent asks. Otherwise it is erased, and the result can put it back."""

        async def write(plan: Plan) -> Undo:
            relation = await _named(plan, relation_id)
            if call.caller.is_agent:
                stamps = restamped(relation.stamps, [BINNED], plan.now)
                binned = relation._replace(binned_by=call.caller.signature, stamps=stamps)
                await stored.put(plan, binned, relation)
                return undoing.of_states([])
            await stored.remove(plan, [relation])
            await marks.put(plan, [mark_of(relation, "erases", plan.now)])
            return undoing.of_states([relation])

        return await self._ledger.write(call, write, note=lambda _: undoing.of_states([]))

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
            seen, found = {entry_id}, []
            queue = [(await view.entry(entry_id), 1)]
            for start, distance in queue:
                async for step in _steps(view, start, direction, types):
                    if step.entry.id not in seen and step.entry.space == call.space:
                        seen.add(step.entry.id)
                        found.append(step._replace(depth=distance))
                        if len(found) == limit:
                            return found
                        queue += [(step.entry, distance + 1)] if distance < depth else []
            return found

        return await self._ledger.read(call, read)

    async def of(self, call: Call, entry_id: str, limit: int = 500) -> list[Related]:
        """An entry's relations. Only the person is shown those that lead to another space."""

        async def read(view: View) -> list[Related]:
            found: list[Related] = []
            async for step in _steps(view, await view.entry(entry_id), "both"):
                if step.entry.space == call.space or not call.caller.is_agent:
                    found.append(step)
                if len(found) == limit:
                    break
            return sorted(found, key=lambda step: step.relation.created)

        return await self._ledger.read(call, read)

    async def graph(
        self, call: Call, limit: int | None = 500, among: Sequence[str] | None = None
    ) -> Graph:
        """Up to `limit` relations within the space or `among` some entries, and their ends."""

        async def read(view: View) -> Graph:
            graph = Graph([], [])
            ends: dict[object, Entry] = {}
            for source in [""] if among is None else filter(None, among):
                async for page in stored.pages(view, PAGE, source, "out"):
                    linked = [half.relation for half in page if half.is_outgoing]
                    ids = {end.id for each in linked for end in each[:2] if end not in ends}
                    wanted = sorted(ids if among is None else ids.intersection(among))
                    ends |= {entry.ref: entry for entry in await view.visible(wanted)}
                    graph.relations.extend(
                        r for r in linked if r.source in ends and r.target in ends
                    )
                    if limit and len(graph.relations) >= limit:
                        break
            shown = graph.relations[:limit]
            return Graph(list({end: ends[end] for r in shown for end in r[:2]}.values()), shown)

        return await self._ledger.read(call, read)

    async def get_many(self, call: Call, ids: Sequence[str]) -> list[RelationState]:
        """Those that exist, with both ends in the call's space."""

        async def read(view: View) -> list[RelationState]:
            halves = await stored.in_space(view, call.space, ids)
            linked = [half.relation for half in halves if not half.relation.binned_by]
            ends = await view.entries([end.id for each in linked for end in each[:2]])
            return [each for each in linked if {entry.ref for entry in ends} >= set(each[:2])]

        return await self._ledger.read(call, read)


async def relate(plan: Plan, relation: RelationState) -> None:
    """Write a relation over whatever was there before: itself, in the bin or not, or its mark."""
    before = (await states.find(plan, [key_of(relation)])).get(key_of(relation))
    if isinstance(before, RelationState):
        relation = in_generation_of(relation._replace(stamps=before.stamps), before)
    relation = relation._replace(stamps=restamped(relation.stamps, [PROPERTIES], plan.now))
    if isinstance(before, Mark):
        relation = revived(relation, before, plan.now)
    elif isinstance(before, RelationState) and before.binned_by:
        relation = unbinned(relation, 0, plan.now)
    await states.put(plan, relation, before)


async def _named(view: View, relation_id: str) -> RelationState:
    halves = await stored.in_space(view, view.call.space, [relation_id])
    if not halves and not view.call.caller.is_agent:  # its source may be in another space
        async for page in stored.pages(view, 10 * PAGE):
            halves += [half for half in page if half.relation.id == relation_id]
    if not halves or halves[0].relation.binned_by:
        raise NotFound(f"No relation has the id {relation_id[:80]!r} in this space.")
    return halves[0].relation


async def _steps(
    view: View, start: Entry, direction: Direction, types: Collection[str] = ()
) -> AsyncIterator[Related]:
    """To each entry that can be seen, in any space. No more is read than is asked for."""
    async for page in stored.pages(view, PAGE, start.id, direction):
        own = [half.relation for half in page if half.end == start.ref]
        own = sorted((r for r in own if not types or r.type in types), key=lambda r: r.created)
        ends = [relation.other_end(start.ref) for relation in own]
        others = {entry.ref: entry for entry in await view.entries([end.id for end in ends])}
        others |= await places.find(view, [end for end in ends if end not in others])
        for relation, end in zip(own, ends, strict=True):
            if end in others and view.sees(others[end]):
                yield Related(others[end], relation, "out" if end == relation.target else "in")
