"""A vector or graph store as a copy of the codex, brought up to date from the outbox."""

import asyncio
import os
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import ClassVar, TypeVar

from wamp_py.errors import InvalidInput, NotAvailable, NotFound, WampError
from wamp_py.memory import relations, schema
from wamp_py.memory.call import Call
from wamp_py.memory.entry import Entry
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.schema import META, RELATIONS
from wamp_py.memory.view import Plan, View
from wamp_py.native.api.protocols import GraphStore, OutsideStore, VectorStore
from wamp_py.native.api.values import Memory, Relation
from wamp_py.native.backend import outbox
from wamp_py.native.backend.outbox import Ends, Owed
from wamp_py.ports import Model

K = TypeVar("K")
V = TypeVar("V")

# In `app_meta`: for each role, the label of the store that fills it, `<codex>/<copy>/<model>`.
MIRRORS = "mirrors"


def as_memory(entry: Entry, relevance: float | None = None) -> Memory:
    return Memory(
        entry.text,
        entry.metadata or {},
        entry.type,
        id=entry.id,
        space=entry.space,
        embedding=entry.embedding.vector.tolist() if entry.embedding else None,
        relevance=relevance,
    )


async def note_changes(plan: Plan) -> None:
    """For every mirror that the codex has, whether or not this process was told of it."""
    roles = [item["sk"]["S"] for item in await plan.all(META, MIRRORS)]
    for owed in await outbox.touched_by(plan) if roles else ():
        for role in roles:
            if role == GraphMirror.role:
                outbox.note(plan, role, owed)
            elif owed.entries:
                outbox.note(plan, role, owed._replace(relations=()))


class Mirror(ABC):
    role: ClassVar[str]
    store: OutsideStore

    def __init__(self, ledger: Ledger) -> None:
        self.has_failed = False
        self._ledger = ledger
        self._lock = asyncio.Lock()

    async def sync(self) -> None:
        async with self._lock:
            self.has_failed = True
            try:
                await self._claim()
                is_graph = isinstance(self, GraphMirror)
                async for owed in outbox.owed_to(self._ledger, self.role, relations=is_graph):
                    await self._refresh(owed)
            except WampError:
                raise
            except Exception as error:  # anyone's store
                raise NotAvailable(f"The {self.role} store failed: {error!r}.") from error
            self.has_failed = False

    async def _claim(self) -> None:
        """Start a fresh copy, unless the store holds the very one that the outbox is kept for."""

        async def read(view: View) -> tuple[str, str]:
            item = await view.get(META, MIRRORS, self.role)
            model = await view.setting("model") if isinstance(self, VectorMirror) else ""
            return item["label"]["S"] if item else "", model

        async def register(plan: Plan) -> str:
            before, model = await read(plan)
            label = (
                f"{before.partition('/')[0] or os.urandom(8).hex()}/{os.urandom(4).hex()}/{model}"
            )
            item = schema.key(MIRRORS, self.role) | {"label": {"S": label}}
            plan.put(
                META, item, None if before else {"ConditionExpression": "attribute_not_exists(sk)"}
            )
            outbox.note(plan, self.role, outbox.EVERYTHING)
            return label

        held = await self.store.label()
        expected, model = await self._ledger.read(Call(), read)
        if held is not None and not (expected and held.split("/")[0] == expected.split("/")[0]):
            raise InvalidInput(
                f"The {self.role} store holds memories that did not come from this codex, and was "
                "left as it is. Name another collection or database, or empty that one."
            )
        if held != expected or expected.split("/", 2)[2] != model:
            await self._reset(await self._ledger.write(Call(), register))

    async def _reset(self, label: str) -> None:
        await self.store.reset(label)

    async def _refresh(self, owed: Owed) -> None:
        async def read(view: View) -> dict[str, Memory | None]:
            model = await view.setting("model")
            entries = await view.entries(owed.entries)
            held = {each.id: as_memory(each) for each in entries if self._holds(each, model)}
            return {id: held.get(id) for id in owed.entries}

        async def write(memories: Mapping[str, Memory | None]) -> None:
            if present := [memory for memory in memories.values() if memory]:
                await self.store.store_memories(present)
            for id in (id for id, memory in memories.items() if not memory):
                await self.store.delete_memory(id, space=owed.space)

        await self._copy(owed.space, read, write)

    async def _copy(
        self,
        space: str,
        read: Callable[[View], Awaitable[dict[K, V]]],
        write: Callable[[Mapping[K, V]], Awaitable[None]],
    ) -> None:
        """Until the codex stands still: a slow write may have landed on top of a newer one."""
        written: dict[K, V] = {}
        while (now := await self._ledger.read(Call(space=space), read)) != written:
            await write({k: v for k, v in now.items() if k not in written or written[k] != v})
            written = now

    @abstractmethod
    def _holds(self, entry: Entry, model: str) -> bool: ...


class VectorMirror(Mirror):
    role = "vector"
    store: VectorStore

    def __init__(self, ledger: Ledger, store: VectorStore, model: Model) -> None:
        super().__init__(ledger)
        self.store = store
        self._model = model

    async def _reset(self, label: str) -> None:
        is_the_stores_model = label.endswith(f"/{self._model.id}")
        await self.store.reset(label, self._model.dimensions if is_the_stores_model else None)

    def _holds(self, entry: Entry, model: str) -> bool:
        return bool(entry.embedding and entry.embedding.model == model and not entry.superseded_by)


class GraphMirror(Mirror):
    role = "graph"
    store: GraphStore

    def __init__(self, ledger: Ledger, store: GraphStore) -> None:
        super().__init__(ledger)
        self.store = store

    def _holds(self, entry: Entry, model: str) -> bool:
        return True

    async def _refresh(self, owed: Owed) -> None:
        async def read(view: View) -> dict[Ends, Relation | None]:
            return {ends: await _relation(view, ends) for ends in owed.relations}

        async def write(found: Mapping[Ends, Relation | None]) -> None:
            for ends, relation in found.items():
                if relation:
                    await self._relate(relation)
                else:
                    await self.store.delete_relation(*ends, space=owed.space)

        await super()._refresh(owed)
        await self._copy(owed.space, read, write)

    async def _relate(self, relation: Relation) -> None:
        try:
            await self.store.create_relation(relation)
        except NotFound:
            # An end is in a later note, or was moved to another space and left the relation idle.
            await super()._refresh(Owed(relation.space, [relation.source, relation.target]))
            with suppress(NotFound):
                await self.store.create_relation(relation)


async def _relation(view: View, ends: Ends) -> Relation | None:
    key, _ = relations.Relation(*ends, {}, 0, "").sort_keys()
    item = await view.get(RELATIONS, schema.partition(view.call.space), key)
    if not item:
        return None
    return Relation(*ends, relations.relation_from_item(item).properties, space=view.call.space)
