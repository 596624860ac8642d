"""Missing vectors on DynamoDB, where looking for them would mean reading every entry."""

from functools import partial

from wamp_py.memory import schema
from wamp_py.memory.call import Call
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.schema import ENTRIES, META, VECTOR_ATTRIBUTE
from wamp_py.memory.upkeep import AT_ONCE, give_vectors
from wamp_py.memory.view import Plan, View
from wamp_py.native.backend import outbox
from wamp_py.ports import Model

FOLLOWER = "embedding"


def unembedded(plan: Plan) -> list[outbox.Owed]:
    """The entries that a plan writes without a vector."""
    spaces: dict[str, list[str]] = {}
    for (table, pk, sk), action in plan.actions.items():
        if table == ENTRIES and "Put" in action and VECTOR_ATTRIBUTE not in action["Put"]["Item"]:
            spaces.setdefault(pk.removeprefix(schema.PARTITION_PREFIX), []).append(sk)
    return [owed for space, ids in spaces.items() for owed in outbox.in_notes(space, ids)]


async def waiting(view: View, space: str, at_most: int) -> list[str] | None:
    """The ids that may lack a vector; None if there are more than `at_most`."""
    ids: list[str] = []
    async for item in view.query(META, outbox.partition(FOLLOWER)):
        owed = outbox.read_note(item)
        ids += owed.entries if owed.space == space else ()
        if owed == outbox.EVERYTHING or len(ids) > at_most:
            return None
    return ids


async def embed_owed(ledger: Ledger, model: Model) -> None:
    """Raises NotAvailable."""
    if await ledger.read(Call(), lambda view: view.setting("model")) != model.id:
        return  # another process has moved the store on to its model
    async for owed in outbox.owed_to(ledger, FOLLOWER):
        for start in range(0, len(owed.entries), AT_ONCE):
            read = partial(View.entries, ids=owed.entries[start : start + AT_ONCE])
            await give_vectors(ledger, model, await ledger.read(Call(space=owed.space), read))
