"""An import's own rows in `app_meta`: its state, its journal and its claims.

None holds an entry's text. What an import displaces lies beside that entry's history, so erasing
the entry reaches it.
"""

import json
from collections import Counter
from collections.abc import AsyncIterator, Collection
from typing import Any, Literal, NamedTuple

from wamp_py.memory.call import IMPORT
from wamp_py.memory.changes import EntryChange, ImportChange
from wamp_py.memory.store import schema
from wamp_py.memory.store.entries import CLAIMED
from wamp_py.memory.store.items import json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import META, Item
from wamp_py.memory.store.view import View

BATCHES = "imports"
# What each import found here already. Undoing the earlier import that brought it then keeps it.
CLAIMS = "claims"
LEASE_MS = 10_000  # an import or an undo that commits nothing for this long has died


class Batch(NamedTuple):
    id: str
    name: str  # of the file; empty once all that it brought has been erased
    format: str
    at: int = 0
    state: Literal["importing", "done", "removing"] = "importing"
    beat: int = 0  # the time of its latest commit
    owner: str = ""  # the attempt that may write to it
    counts: dict[str, Any] = {}  # noqa: RUF012  # never changed in place
    fingerprint: str = ""  # the same for two imports of one file
    erased: int = 0  # of the entries that it added or changed

    def is_abandoned(self, now: int) -> bool:
        # Either way, since the clock may have been set back.
        return self.state != "done" and abs(now - self.beat) > LEASE_MS


class Claim(NamedTuple):
    batch: str
    at: int
    fingerprint: str
    ids: list[str]  # of entries and relations


class JournalRow(NamedTuple):
    """Something that undoing must visit. undo.py lists the kinds."""

    name: str
    kind: str
    space: str
    keys: list[Any]
    item: Item  # the whole row, which is all that a site's item has


def put_journal_row(
    plan: Plan, batch_id: str, name: str, kind: str, about: list[Any] | Item
) -> None:
    told = {"keys": json_value(about)} if isinstance(about, list) else about
    fields = {"kind": {"S": kind}, "space": {"S": plan.call.space}}
    plan.put(META, schema.key(_journal(batch_id), name) | fields | told)


async def journal(view: View, batch_id: str) -> AsyncIterator[JournalRow]:
    async for item in view.query(META, _journal(batch_id)):
        yield _journal_row(item)


async def take_journal_row(plan: Plan, batch_id: str, name: str | None = None) -> JournalRow | None:
    """Delete the row of that name, or else the first, and return it."""
    pk = _journal(batch_id)
    for item in [await plan.get(META, pk, name)] if name else await plan.first(1, META, pk):
        if item:
            plan.delete(META, pk, item["sk"]["S"])
            return _journal_row(item)
    return None


async def all_batches(view: View) -> list[Batch]:
    """The latest first."""
    found = [_batch(item) for item in await view.all(META, BATCHES)]
    return sorted(found, key=lambda batch: batch.at, reverse=True)


async def is_importing(view: View) -> bool:
    """Whether the store holds half of an import, which may yet be rolled back without a trace."""
    return any(each.state != "done" for each in await all_batches(view))


async def get_batch(view: View, batch_id: str) -> Batch | None:
    item = await view.get(META, BATCHES, batch_id)
    return _batch(item) if item else None


def put_batch(plan: Plan, batch: Batch) -> None:
    plan.put(META, schema.key(BATCHES, batch.id) | {"batch": json_value(batch._asdict())})


def delete_batch(plan: Plan, batch_id: str) -> None:
    plan.delete(META, BATCHES, batch_id)
    plan.changes.append(ImportChange(batch_id))


def delete_claim(plan: Plan, name: str) -> None:
    plan.delete(META, CLAIMS, name)


def put_claim(plan: Plan, batch: Batch, step: int, ids: Collection[str]) -> None:
    claim = Claim(batch.id, batch.at, batch.fingerprint, list(ids))
    plan.put(META, schema.key(CLAIMS, f"{batch.id}#{step:08d}") | {"value": json_value(claim)})


async def claims(view: View) -> dict[str, Claim]:
    """By name."""
    items = await view.all(META, CLAIMS)
    return {item["sk"]["S"]: Claim(*json.loads(item["value"]["S"])) for item in items}


async def erase_names(plan: Plan) -> None:
    """A file's name can say as much as its entries did, so it goes with the last of them."""
    erased = Counter(plan.erased_batches)
    for change in plan.changes if plan.call.caller != IMPORT else ():
        if isinstance(change, EntryChange) and change.event == "put_back" and change.entry.batch:
            erased[change.entry.batch.removeprefix(CLAIMED)] -= 1
    for batch_id, count in erased.items():
        if (batch := await get_batch(plan, batch_id)) and batch.name:
            put_batch(plan, without_spent_name(plan, batch._replace(erased=batch.erased + count)))


def without_spent_name(plan: Plan, batch: Batch) -> Batch:
    held = sum(batch.counts.get(name, 0) for name in ("added", "updated"))
    if batch.state != "done" or not 0 < held <= batch.erased:
        return batch
    plan.changes.append(ImportChange(batch.id))
    return batch._replace(name="")


def _journal(batch_id: str) -> str:
    return f"import#{batch_id}"


def _journal_row(item: Item) -> JournalRow:
    keys = json.loads(item["keys"]["S"]) if "keys" in item else []
    return JournalRow(item["sk"]["S"], item["kind"]["S"], item["space"]["S"], keys, item)


def _batch(item: Item) -> Batch:
    stored = json.loads(item["batch"]["S"])
    return Batch(**{name: stored[name] for name in Batch._fields if name in stored})
