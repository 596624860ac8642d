"""Finds the rows that belong to entries: those of their history and of their relations.

Each such row lies in its entry's space, under a sort key that starts with the entry's id and "#".
"""

import math
from collections import defaultdict
from collections.abc import Collection

from wamp_py.memory.store import schema
from wamp_py.memory.store.schema import Item
from wamp_py.memory.store.view import Span, View

# For more entries than this, one query over the range of their ids is quicker than one for each,
# unless they lie far apart, as those of a sync bucket do.
FEW = 16


async def rows_of(
    view: View, table: str, space: str, ids: Collection[str], prefix: str = ""
) -> dict[str, list[Item]]:
    """By id. `prefix` is what comes before the id in this table's keys."""
    wanted = set(ids)
    found: dict[str, dict[str, Item]] = defaultdict(dict)

    async def gather(span: Span, most_foreign: float = math.inf) -> bool:
        """False if it gave up, after that many rows of other entries."""
        async for item in view.query(table, schema.partition(space), span):
            sk = item["sk"]["S"]
            if (owner := _owner(item, sk.removeprefix(prefix))) in wanted:
                found[owner][sk] = item
            elif (most_foreign := most_foreign - 1) < 0:
                return False
        return True

    last = max((f"{id_}$" for id_ in wanted), default="")  # "$" comes next after "#"
    if len(wanted) <= FEW or not await gather(
        Span(first=prefix + min(wanted), last=prefix + last), 2 * len(wanted)
    ):
        for id_ in wanted:
            await gather(Span(f"{prefix}{id_}#"))
    return {id_: list(rows.values()) for id_, rows in found.items()}


def _owner(item: Item, sk: str) -> str:
    """An id that a site chose may itself hold a "#", so the key alone does not always tell."""
    for about in ("revision", "undo"):
        if owner := item.get(about, {}).get("M", {}).get("of", {}).get("S"):
            return str(owner)
    return sk.rsplit("#", 2)[0]
