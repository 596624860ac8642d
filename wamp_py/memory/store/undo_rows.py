"""What an entry was before an import changed it.

The row lies beside the entry's history, so it moves with the entry and is erased with it.
"""

from dataclasses import replace
from typing import NamedTuple

from wamp_py.memory.store import schema
from wamp_py.memory.store.items import from_item, to_item
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import REVISIONS
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.registers import BINNED
from wamp_py.memory.values.versions import short_hash, version_id


class UndoRow(NamedTuple):
    before: Entry | None  # None if the entry has changed again since the import
    moved: bool  # by the import. A move that the person made later is not taken back


def put(plan: Plan, batch: str, before: Entry, after: Entry) -> None:
    item = to_item(replace(before, embedding=None))
    if before.text == after.text:
        del item["text"]
    about = {"of": after.id, "batch": batch, "became": _fingerprint(after), "space": after.space}
    about |= {"binned_by": before.binned_by} if before.binned_by else {}
    members = {name: {"S": value} for name, value in about.items()} | {"before": {"M": item}}
    plan.put(REVISIONS, schema.key(*_key(after, batch)) | {"undo": {"M": members}})


async def find(view: View, batch: str, entry: Entry) -> UndoRow | None:
    if not (row := await view.get(REVISIONS, *_key(entry, batch))):
        return None
    about = row["undo"]["M"]
    if about["became"]["S"] != _fingerprint(entry):
        return UndoRow(None, False)
    before = from_item({"text": {"S": entry.text}} | about["before"]["M"])
    moved = before.space != about["space"]["S"] == entry.space
    return UndoRow(replace(before, binned_by=about.get("binned_by", {}).get("S")), moved)


def delete(plan: Plan, batch: str, entry: Entry) -> None:
    plan.delete(REVISIONS, *_key(entry, batch))


def _key(entry: Entry, batch: str) -> tuple[str, str]:
    return schema.partition(entry.space), f"{entry.id}#undo#{batch}"


def _fingerprint(entry: Entry) -> str:
    return short_hash([version_id(entry), entry.lineage.stamps.get(BINNED)])
