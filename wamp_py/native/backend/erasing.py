"""Erasing in commits that DynamoDB will take, so that nothing is ever too large to be erased."""

from wamp_py.memory import bundles
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.memory import Memory
from wamp_py.memory.relations import delete_relation, relation_from_item
from wamp_py.memory.schema import REVISIONS
from wamp_py.memory.view import Plan

AT_ONCE = 25  # of revisions, and of relations, which are two items each


async def shed(memory: Memory, call: Call, entry_id: str) -> None:
    """Erase an entry's history and relations, until what is left fits in one commit with it."""

    async def write(plan: Plan) -> bool:
        _, revisions, relations = await bundles.gather(plan, await plan.entry(entry_id))
        if max(len(revisions), len(relations)) <= AT_ONCE:
            return False
        for item in revisions[:AT_ONCE]:
            plan.delete(REVISIONS, item["pk"]["S"], item["sk"]["S"])
        for item in relations[:AT_ONCE]:
            delete_relation(plan, relation_from_item(item))
        return True

    while await memory.ledger.write(call, write):
        pass


async def empty_bin(memory: Memory, call: Call, *, overdue_only: bool = False) -> int:
    """An entry a commit, as they came in. Returns how many."""
    erased = 0
    for each in await memory.bin.contents(call):
        if not overdue_only or each.kept_until <= now_ms():
            erased += await memory.bin.empty(call, [each.entry.id])
    return erased
