"""The entries that lack vectors on DynamoDB, where looking for them would mean reading them all."""

from collections import defaultdict

from wamp_py.memory.changes import ChangeSet, EntryChange
from wamp_py.memory.store import outbox
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import META
from wamp_py.memory.store.view import View

FOLLOWER = "embedding"


def note(plan: Plan) -> None:
    """Note the entries that a plan writes without a vector."""
    spaces = defaultdict(list)
    for change in ChangeSet(plan.call, plan.changes).of(EntryChange):
        if change.needs_vector:
            spaces[change.space].append(change.entry.id)
    for space, ids in spaces.items():
        outbox.add(plan, FOLLOWER, outbox.in_notes(space, ids))


async def noted(view: View, space: str, at_most: int) -> list[str] | None:
    """The ids that may lack a vector; None if there are more than `at_most`."""
    ids: list[str] = []
    async for item in view.query(META, outbox.partition(FOLLOWER)):
        waiting = outbox.from_item(item)
        ids += waiting.entries if waiting.space == space else ()
        if waiting == outbox.EVERYTHING or len(ids) > at_most:
            return None
    return ids
