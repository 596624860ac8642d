"""What format 1 left in a store. A full or read-only one cannot be migrated, and must still work.

This module and `migrations` are the only ones that know an old format.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from wamp_py.memory.store import parts, schema
from wamp_py.memory.store.items import CLOCK
from wamp_py.memory.store.places import BINNED_PREFIX
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import BIN, META, Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values.implied import Implied, with_lineage
from wamp_py.memory.values.versions import EntryState, Revision

# Where it kept a binned entry's history and relations, in `codex_bin`.
BUNDLES = ("revisions#", "relations#")


def is_revision(row: Item) -> bool:
    """Whether the row is a revision without a clock."""
    return "revision" in row and CLOCK not in row["revision"].get("M", {CLOCK: None})


def with_revisions(state: EntryState, old: Sequence[Revision]) -> Implied:
    """The state with such revisions added, as their migration would leave them."""
    entry = state.entry
    (implied, history), ids = with_lineage(entry, old)
    if not (entry.lineage.replaces or entry.lineage.changed):  # or its lineage is its own already
        stamps = {**implied.lineage.stamps, **entry.lineage.stamps}
        entry = replace(implied, lineage=implied.lineage._replace(stamps=stamps))
    return Implied(EntryState(entry, {**history, **state.history}), ids)


async def erase_from_bin(plan: Plan, space: str, ids: Sequence[str]) -> None:
    """Their bundles, and the copy that stayed in the bin if an import brought the entry back."""
    pk = schema.partition(space)
    if not await plan.first(1, BIN, pk):
        return
    for key in await plan.get_many(BIN, pk, [BINNED_PREFIX + id_ for id_ in ids]):
        plan.delete(BIN, pk, key)
    for prefix in BUNDLES:
        for rows in (await parts.rows_of(plan, BIN, space, ids, prefix)).values():
            for row in rows:
                plan.delete(BIN, pk, row["sk"]["S"])


def forgotten_partition(space: str) -> str:
    """Its list of forgotten ids. They have no dates, so they only serve to warn an import."""
    return f"forgotten#{space}"


async def forgotten_ids(view: View, space: str, among: Sequence[str] | None = None) -> list[str]:
    pk = forgotten_partition(space)
    if among is not None:
        return list(await view.get_many(META, pk, among))
    return [item["sk"]["S"] for item in await view.all(META, pk)]


def interest_of(follower: str) -> Literal["entries", "graph"]:
    """It had two followers, and did not store what they follow."""
    return "graph" if follower == "graph" else "entries"
