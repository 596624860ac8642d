"""An import's own rows in `app_meta`: its state, and a journal of what undoing must put back.

Neither holds an entry's text. What a merge displaces lies in that entry's history, and what a
replacement removes lies in the bin, so erasing reaches both.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from wamp_py.memory import schema
from wamp_py.memory.call import Caller, now_ms
from wamp_py.memory.items import json_value
from wamp_py.memory.schema import META, Item
from wamp_py.memory.view import Plan, View

IMPORT = Caller("import")
BATCHES = "imports"
# An import or an undo commits at least this often. One that is silent for a whole lease has died.
HEARTBEAT_MS = 1000
LEASE_MS = 10_000
ROWS = 80  # in one transaction: DynamoDB takes 100, and bookkeeping needs a few


@dataclass(frozen=True)
class Batch:
    id: str
    name: str  # of the file
    format: str
    at: int
    state: Literal["importing", "done", "removing"] = "importing"
    beat: int = 0  # the time of its latest commit
    owner: str = ""  # the attempt that may write to it
    counts: dict[str, Any] = field(default_factory=dict)

    @property
    def is_abandoned(self) -> bool:
        # Either way, since the clock may have been set back.
        return self.state != "done" and abs(now_ms() - self.beat) > LEASE_MS


def journal_partition(batch_id: str) -> str:
    return f"import#{batch_id}"


async def all_batches(view: View) -> list[Batch]:
    """The latest first."""
    found = [_batch(item) for item in await view.all(META, BATCHES)]
    return sorted(found, key=lambda batch: batch.at, reverse=True)


async def get_batch(view: View, batch_id: str) -> Batch | None:
    item = await view.get(META, BATCHES, batch_id)
    return _batch(item) if item else None


def put_batch(plan: Plan, batch: Batch, over: Batch | None = None) -> None:
    item = schema.key(BATCHES, batch.id) | {"batch": json_value(asdict(batch))}
    plan.put(META, item, _unchanged(over) if over else None)


async def drop_batch(plan: Plan, batch_id: str) -> bool:
    """With its journal; what it imported stays. False while rows remain for another plan."""
    async for row in plan.query(META, journal_partition(batch_id), page=ROWS + 1):
        if len(plan.actions) == ROWS:
            return False
        plan.delete(META, journal_partition(batch_id), row["sk"]["S"])
    plan.delete(META, BATCHES, batch_id)
    return True


def _batch(item: Item) -> Batch:
    stored = json.loads(item["batch"]["S"])
    return Batch(**{name: stored[name] for name in Batch.__dataclass_fields__ if name in stored})


def _unchanged(batch: Batch) -> dict[str, Any]:
    return {
        "ConditionExpression": "#batch = :read",
        "ExpressionAttributeNames": {"#batch": "batch"},
        "ExpressionAttributeValues": {":read": json_value(asdict(batch))},
    }
