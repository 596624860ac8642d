"""An entry's earlier versions, as items of `codex_revisions`."""

import json
import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from wamp_py.memory.store import adoptions, format1, parts, schema
from wamp_py.memory.store.items import CLOCK, attributes_of, json_value, without_clock
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import REVISIONS, Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values import clocks
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.implied import Implied
from wamp_py.memory.values.versions import EntryState, Revision

# What reading a row raises if a raw request has spoilt it.
SPOILT = (KeyError, ValueError, TypeError, IndexError, AttributeError)


def put(plan: Plan, owner: Entry, revisions: Sequence[Revision]) -> None:
    adoptions.note(plan, owner.ref, revisions)
    plan.archived[owner.ref] += (revision.id for revision in revisions)
    for revision in revisions:
        about = {"of": {"S": owner.id}, "replaced": {"N": str(revision.replaced)}}
        for name in ("merged_from", "batch"):
            about |= {name: {"S": value}} if (value := getattr(revision, name)) else {}
        about[CLOCK] = json_value(clocks.of_revision(revision))
        key = schema.key(schema.partition(owner.space), f"{owner.id}#{revision.id}")
        plan.put(REVISIONS, attributes_of(revision.entry) | key | {"revision": {"M": about}})


def delete(plan: Plan, owner: Entry, revision_ids: Iterable[str]) -> None:
    for revision_id in revision_ids:
        plan.delete(REVISIONS, schema.partition(owner.space), f"{owner.id}#{revision_id}")


async def state_of(view: View, entry: Entry) -> EntryState:
    (state,) = await states_of(view, [entry])
    return state


async def states_of(
    view: View, entries: Sequence[Entry], spoilt: list[object] | None = None
) -> list[EntryState]:
    """The entries with their histories. A row that cannot be read is added to `spoilt`."""
    states = []
    for space, grouped in groupby(entries, key=lambda entry: entry.space):
        some = list(grouped)
        rows = await parts.rows_of(view, REVISIONS, space, [entry.id for entry in some])
        states += [from_rows(entry, rows.get(entry.id, ()), spoilt).state for entry in some]
    return states


def from_rows(entry: Entry, rows: Iterable[Item], spoilt: list[object] | None) -> Implied:
    current, old = {}, []
    for row in (row for row in rows if "revision" in row):
        try:
            revision = _from_item(row)
        except SPOILT:
            if spoilt is not None:
                spoilt.append(row)
            continue
        if format1.is_revision(row):
            old.append(revision)
        else:
            current[revision.id] = revision
    state = EntryState(entry, current)
    return format1.with_revisions(state, old) if old else Implied(state, {})


async def changed_since(view: View, moment: int, most_read: float = math.inf) -> set[str]:
    """The ids of the entries in the call's space that have had another version since then.

    It reads the revisions of the newest entries first.
    """
    changed = set()
    async for row in view.query(REVISIONS, schema.partition(view.call.space), reverse=True):
        if (most_read := most_read - 1) < 0:
            break
        about = row.get("revision", {}).get("M", {})
        if "of" in about and float(about.get("replaced", {}).get("N", 0)) > moment:
            changed.add(about["of"].get("S"))
    return changed


def _from_item(item: Item) -> Revision:
    about = item["revision"]["M"]
    attributes = {name: value for name, value in item.items() if name != "revision"}
    revision = Revision(
        id=item["sk"]["S"].removeprefix(f"{about['of']['S']}#"),
        entry=without_clock(attributes | {"sk": about["of"]}),
        replaced=int(about["replaced"]["N"]),
        merged_from=about.get("merged_from", {}).get("S"),
        batch=about.get("batch", {}).get("S"),
    )
    return (
        clocks.into_revision(revision, json.loads(about[CLOCK]["S"]))
        if CLOCK in about
        else revision
    )
