"""Every version that an entry has had."""

import zlib
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, NamedTuple

from wamp_py.errors import NotFound
from wamp_py.memory import schema
from wamp_py.memory.call import Call
from wamp_py.memory.entry import Entry
from wamp_py.memory.items import from_item, to_item
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.schema import REVISIONS, Item
from wamp_py.memory.view import Plan, View
from wamp_py.packing import to_json


class Revision(NamedTuple):
    id: str
    entry: Entry  # as it was; its `editor` made it
    replaced: int  # when it stopped being the current version
    merged_from: str | None = None  # the id it had, if it was a duplicate merged into this entry


def revision_of(entry: Entry, replaced: int, merged_from: str | None = None) -> Revision:
    # Two devices can each make a version 2, so the number alone does not name it.
    content = zlib.crc32(to_json([entry.text, entry.tags, entry.updated, merged_from]))
    return Revision(f"{entry.version:08d}#{content:08x}", entry, replaced, merged_from)


def revision_item(revision: Revision) -> Item:
    entry = revision.entry
    return to_item(entry) | {
        "sk": {"S": f"{entry.id}#{revision.id}"},
        "revision": {
            "M": {"of": {"S": entry.id}, "replaced": {"N": str(revision.replaced)}}
            | ({"merged_from": {"S": revision.merged_from}} if revision.merged_from else {})
        },
    }


def revision_from_item(item: Item) -> Revision:
    about = item["revision"]["M"]
    as_entry = {name: value for name, value in item.items() if name != "revision"}
    return Revision(
        id=item["sk"]["S"].removeprefix(f"{about['of']['S']}#"),
        entry=from_item(as_entry | {"sk": about["of"]}),
        replaced=int(about["replaced"]["N"]),
        merged_from=about.get("merged_from", {}).get("S"),
    )


async def revisions(view: View, entry_id: str | None = None) -> AsyncIterator[Revision]:
    """One entry's, or the whole space's. Other rows under an entry's prefix are passed over."""
    prefix = f"{entry_id}#" if entry_id else ""
    async for item in view.query(REVISIONS, schema.partition(view.call.space), prefix):
        if "revision" in item:
            revision = revision_from_item(item)
            if entry_id in (None, revision.entry.id):
                yield revision


async def revise(plan: Plan, entry: Entry, **changes: Any) -> Entry:
    """Plan the entry's next version, and keep this one in its history."""
    revised = entry.revised(plan.call, **changes)
    plan.put(REVISIONS, revision_item(revision_of(entry, revised.updated)))
    await plan.put_entry(revised, over=entry)
    return revised


async def replay_entry(view: View, entry_id: str) -> Entry:
    return await view.entry(entry_id)


class History:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def of(self, call: Call, entry_id: str) -> list[Revision]:
        """The earlier versions, newest first."""

        async def read(view: View) -> list[Revision]:
            await view.entry(entry_id)
            found = [revision async for revision in revisions(view, entry_id)]
            return sorted(found, key=lambda each: (each.replaced, each.id), reverse=True)

        return await self._ledger.read(call, read)

    async def replaced_by(self, call: Call, entry_id: str) -> list[Entry]:
        """The entries that this one superseded, and those they did, nearest first."""

        async def read(view: View) -> list[Entry]:
            return await predecessors(view, [await view.entry(entry_id)])

        return await self._ledger.read(call, read)

    async def restore(self, call: Call, entry_id: str, revision_id: str) -> Entry:
        """An earlier text and its tags become a new version, so restoring loses nothing."""

        async def write(plan: Plan) -> Entry:
            entry = await plan.entry(entry_id)
            async for revision in revisions(plan, entry_id):
                if revision.id == revision_id:
                    old = revision.entry
                    return await revise(
                        plan, entry, text=old.text, tags=old.tags, embedding=old.embedding
                    )
            raise NotFound("That version is not in the entry's history.")

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=replay_entry)

    async def reinstate(self, call: Call, entry_id: str) -> Entry:
        """Make a superseded entry current again, beside the one that replaced it."""

        async def write(plan: Plan) -> Entry:
            entry = await plan.entry(entry_id)
            for successor in await plan.entries([entry.superseded_by or ""]):
                others = tuple(each for each in successor.supersedes if each != entry.id)
                await plan.put_entry(replace(successor, supersedes=others), over=successor)
            return await revise(plan, entry, superseded_by=None, superseded_at=None)

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=replay_entry)


async def predecessors(view: View, entries: list[Entry]) -> list[Entry]:
    seen, found = {entry.id for entry in entries}, []
    while entries:
        later = {entry.id for entry in entries}
        ids = [id_ for entry in entries for id_ in entry.supersedes if id_ not in seen]
        entries = [entry for entry in await view.entries(ids) if entry.superseded_by in later]
        seen.update(ids)
        found += entries
    return found
