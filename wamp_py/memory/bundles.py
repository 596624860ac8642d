"""An entry with all that belongs to it, taken out of a space or put into one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.memory import schema
from wamp_py.memory.entry import Entry
from wamp_py.memory.history import revise
from wamp_py.memory.items import from_item, is_entry, to_item, without_vectors
from wamp_py.memory.relations import delete_relation, put_relation, relation_from_item
from wamp_py.memory.schema import ENTRIES, META, RELATIONS, REVISIONS, Item
from wamp_py.memory.view import Plan, View, unchanged


class Bundle(NamedTuple):
    entry: Entry
    revisions: list[Item]
    relations: list[Item]  # of each relation, the item under this entry's id

    def to_json(self) -> dict[str, Any]:
        """Without vectors, which are made again."""
        return {
            "entry": without_vectors(to_item(self.entry)),
            "revisions": [without_vectors(item) for item in self.revisions],
            "relations": self.relations,
        }

    @classmethod
    def from_json(cls, bundle: Any) -> "Bundle":
        try:
            if is_entry(bundle["entry"]):
                return cls(from_item(bundle["entry"]), bundle["revisions"], bundle["relations"])
        except (KeyError, TypeError, AttributeError):
            pass
        raise InvalidInput("That is not a forgotten entry, so it cannot be put back.")


def forgotten_partition(space: str) -> str:
    """In `app_meta`: the ids forgotten here, so that an import can flag them."""
    return f"forgotten#{space}"


async def gather(view: View, entry: Entry) -> Bundle:
    pk, prefix = schema.partition(entry.space), f"{entry.id}#"
    return Bundle(
        entry, await view.all(REVISIONS, pk, prefix), await view.all(RELATIONS, pk, prefix)
    )


def lift(plan: Plan, bundle: Bundle) -> None:
    """Remove the bundle's own items, and leave what others hold of it."""
    pk = schema.partition(bundle.entry.space)
    plan.delete(ENTRIES, pk, bundle.entry.id, unchanged(bundle.entry))
    for table, items in ((REVISIONS, bundle.revisions), (RELATIONS, bundle.relations)):
        for item in items:
            plan.delete(table, pk, item["sk"]["S"])


async def remove(plan: Plan, entries: Sequence[Entry], *, mark: bool = True) -> list[Bundle]:
    """Take entries of the call's space out, with their history and both ends of their relations."""
    bundles = [await gather(plan, entry) for entry in entries]
    for bundle in bundles:
        lift(plan, bundle)
        for item in bundle.relations:
            delete_relation(plan, relation_from_item(item))
        if mark:
            plan.put(META, schema.key(forgotten_partition(plan.call.space), bundle.entry.id))
    await _close_chains(plan, {entry.id: entry for entry in entries})
    return bundles


async def erase(plan: Plan, entries: Sequence[Entry], *, mark: bool = True) -> list[Bundle]:
    plan.erased.update(entry.id for entry in entries)
    return await remove(plan, entries, mark=mark)


async def put_back(plan: Plan, bundles: Sequence[Bundle]) -> list[Entry]:
    """Into the call's space. An entry that is there again, say from an import, is left as it is."""
    space, pk = plan.call.space, schema.partition(plan.call.space)
    taken = {entry.id for entry in await plan.entries([bundle.entry.id for bundle in bundles])}
    returning = {bundle.entry.id: bundle for bundle in bundles if bundle.entry.id not in taken}

    async def exists(entry_id: str) -> bool:
        return entry_id in returning or bool(await plan.entries([entry_id]))

    restored = []
    for entry, revisions, relations in returning.values():
        entry = replace(entry, space=space)
        if entry.superseded_by and not await exists(entry.superseded_by):
            entry = replace(entry, superseded_by=None, superseded_at=None)
        await plan.put_entry(entry)
        plan.delete(META, forgotten_partition(space), entry.id)
        for item in revisions:
            plan.put(REVISIONS, item | {"pk": {"S": pk}})
        for relation in map(relation_from_item, relations):
            if await exists(relation.source) and await exists(relation.target):
                put_relation(plan, relation)
        for older in await plan.entries(entry.supersedes):
            if older.superseded_by in (None, entry.superseded_by):
                await revise(plan, older, superseded_by=entry.id, superseded_at=entry.created)
        restored.append(entry)
    return restored


async def _close_chains(plan: Plan, gone: dict[str, Entry]) -> None:
    """What a removed entry superseded passes to its successor, or else is current again."""
    inherited: dict[str, list[str]] = {}
    olders = await plan.entries([id_ for entry in gone.values() for id_ in entry.supersedes])
    orphans = [older for older in olders if older.id not in gone and older.superseded_by in gone]
    changes: dict[str, dict[str, Any]] = {}
    for orphan in orphans:
        heir, at = orphan.superseded_by, orphan.superseded_at
        passed = set()
        while (successor := gone.get(heir or "")) and successor.id not in passed:
            passed.add(successor.id)
            heir, at = successor.superseded_by, successor.superseded_at
        changes[orphan.id] = {"superseded_by": heir, "superseded_at": at}
        if heir:
            inherited.setdefault(heir, []).append(orphan.id)
    for entry in await plan.entries(list({**changes, **inherited})):
        supersedes = tuple(dict.fromkeys([*entry.supersedes, *inherited.get(entry.id, [])]))
        await revise(plan, entry, supersedes=supersedes, **changes.get(entry.id, {}))
