"""What agents forgot. It waits here, since a misled agent must not be able to destroy a memory."""

from collections.abc import Sequence
from typing import NamedTuple

from wamp_py.errors import NotFound, PermissionDenied
from wamp_py.memory import schema
from wamp_py.memory.bundles import Bundle, erase, put_back, remove
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.entry import Entry
from wamp_py.memory.items import from_item
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.schema import BIN, Item
from wamp_py.memory.view import Plan, View

KEPT_MS = 30 * 24 * 3600 * 1000


class Binned(NamedTuple):
    entry: Entry
    forgotten: int
    forgotten_by: str

    @property
    def kept_until(self) -> int:
        return self.forgotten + KEPT_MS


async def forget(plan: Plan, entries: Sequence[Entry]) -> list[Bundle]:
    """To the bin if an agent asks, else erased."""
    if plan.call.caller.is_agent:
        return await send_to_bin(plan, entries)
    await _drop_older_copies(plan, entries)
    return await erase(plan, entries)


async def send_to_bin(plan: Plan, entries: Sequence[Entry]) -> list[Bundle]:
    """What was only meant for one tab is erased instead."""
    await _drop_older_copies(plan, entries)
    plan.erased.update(entry.id for entry in entries if entry.tab)
    bundles = await remove(plan, entries)
    pk = schema.partition(plan.call.space)
    about = {"forgotten": {"N": str(now_ms())}, "forgotten_by": {"S": plan.call.caller.author}}
    for bundle in (bundle for bundle in bundles if not bundle.entry.tab):
        parts, entry_id = bundle.to_json(), bundle.entry.id
        plan.put(BIN, schema.key(pk, f"entry#{entry_id}") | {"item": {"M": parts["entry"]}} | about)
        for kind in ("revisions", "relations"):
            for item in parts[kind]:
                plan.put(BIN, schema.key(pk, f"{kind}#{item['sk']['S']}") | {"item": {"M": item}})
    return bundles


async def binned(view: View, space: str | None = None) -> list[Binned]:
    return [
        Binned(from_item(item["item"]["M"]), int(item["forgotten"]["N"]), item["forgotten_by"]["S"])
        for item in await view.all(BIN, schema.partition(space or view.call.space), "entry#")
    ]


async def take_from_bin(plan: Plan, entry_id: str) -> Bundle | None:
    pk = schema.partition(plan.call.space)
    head = await plan.get(BIN, pk, f"entry#{entry_id}")
    if not head:
        return None
    parts: list[list[Item]] = [[head]]
    parts += [await plan.all(BIN, pk, f"{kind}#{entry_id}#") for kind in ("revisions", "relations")]
    for rows in parts:
        for row in rows:
            plan.delete(BIN, pk, row["sk"]["S"])
    (entry,), revisions, relations = ([row["item"]["M"] for row in rows] for rows in parts)
    return Bundle(from_item(entry), revisions, relations)


async def _drop_older_copies(plan: Plan, entries: Sequence[Entry]) -> None:
    """An import can bring back an entry that is still in the bin."""
    keys = [f"entry#{entry.id}" for entry in entries]
    for key in await plan.get_many(BIN, schema.partition(plan.call.space), keys):
        await take_from_bin(plan, key.removeprefix("entry#"))


class Bin:
    """Only the person reaches it."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def contents(self, call: Call) -> list[Binned]:
        """The latest forgotten first."""
        found = await self._ledger.read(_as_person(call), binned)
        return sorted(found, key=lambda each: each.forgotten, reverse=True)

    async def restore(self, call: Call, ids: Sequence[str]) -> list[str]:
        async def write(plan: Plan) -> list[str]:
            bundles = [await take_from_bin(plan, entry_id) for entry_id in ids]
            if None in bundles:
                raise NotFound("That entry is no longer in the bin.")
            return [entry.id for entry in await put_back(plan, list(filter(None, bundles)))]

        return await self._ledger.write(_as_person(call), write)

    async def empty(
        self, call: Call, ids: Sequence[str] | None = None, *, overdue_only: bool = False
    ) -> int:
        """Erase these entries, or all. Returns how many."""

        async def write(plan: Plan) -> int:
            for each in await binned(plan):
                is_due = not overdue_only or each.kept_until <= now_ms()
                if is_due and (ids is None or each.entry.id in ids):
                    await take_from_bin(plan, each.entry.id)
                    plan.erased.add(each.entry.id)
            return len(plan.erased)

        return await self._ledger.write(_as_person(call), write)


def _as_person(call: Call) -> Call:
    if call.caller.is_agent:
        raise PermissionDenied("Only the person can open the bin, in the memory panel.")
    return call
