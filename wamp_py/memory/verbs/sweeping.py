"""Erases what has run out: expired entries, the bin's 30 days, relations that lost an end."""

from functools import partial

import numpy as np

from wamp_py.memory.call import Call
from wamp_py.memory.index.columns import NEVER
from wamp_py.memory.limits import LATEST_MS
from wamp_py.memory.store import entries, marks, places, relations, spaces
from wamp_py.memory.store.batches import all_batches
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import VISITS, View
from wamp_py.memory.values.mark import mark_of
from wamp_py.memory.verbs.bin import Bin

# Long enough for the Undo of its other end, or for that end to arrive from another device.
DORMANT_MS = 3600 * 1000


class Sweeping:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def __call__(self) -> int | None:
        """Returns when the next entry expires, if one will."""
        ledger = self._ledger
        # On DynamoDB expired entries are only hidden, since finding them would take a scan.
        if ledger.catalog.is_in_memory:
            for space in await ledger.read(Call(), lambda v: spaces.with_work(v, "expiry", v.now)):
                while await ledger.write(Call(space=space), _expire, any_format=True):
                    pass
        for space in await ledger.read(Call(), lambda view: spaces.with_work(view, "bin")):
            await Bin(ledger).empty(Call(space=space), overdue_only=True)
        while await ledger.write(Call(), _end_dormant, any_format=True):
            pass
        upcoming = await ledger.read(Call(), _next_expiry)
        await ledger.write(Call(), partial(_note_visit, expiring=bool(upcoming)), any_format=True)
        return upcoming


async def _expire(plan: Plan) -> bool:
    index, calendar = await plan.index(), await plan.calendar()
    expires = index.columns["expires"]
    past = np.flatnonzero(index.columns["live"] & (expires <= plan.now))
    due = [index.ids[row] for row in past.tolist() if calendar.has_passed(int(expires[row]))]
    await entries.erase(plan, await plan.entries(due[: plan.portion]), "sweeps", forgotten=False)
    return len(due) > plan.portion


async def _next_expiry(view: View) -> int | None:
    """It may lie in the past, if the clock has only just jumped over it."""
    expiring = view.catalog.spaces_with("expiry", LATEST_MS) or ()
    indexes = [await view.index(space=space) for space in expiring]
    times = (index.columns["expires"][index.columns["live"]] for index in indexes)
    soonest = min((int(each.min(initial=NEVER)) for each in times), default=NEVER)
    return None if soonest == NEVER else soonest


async def _end_dormant(plan: Plan) -> bool:
    refs = await relations.take_dormant(plan, plan.now - DORMANT_MS, plan.portion // 2)
    linked = await relations.find(plan, refs)
    ends = {end for relation in linked.values() for end in (relation.source, relation.target)}
    missing = ends - set(await places.find(plan, ends))
    erased = {
        mark.ref for mark in (await marks.find(plan, [("entry", r) for r in missing])).values()
    }
    dead = [each for each in linked.values() if erased & {each.source, each.target}]
    await relations.remove(plan, dead)
    await marks.put(plan, (mark_of(each, "sweeps", plan.now, forgotten=False) for each in dead))
    return bool(refs)


async def _note_visit(plan: Plan, expiring: bool) -> None:
    """Only while something is waiting, so that merely reading a store does not write to it."""
    if visits := (await plan.calendar()).with_today():
        bins = [
            await spaces.has_binned(plan, space) for space in await spaces.with_work(plan, "bin")
        ]
        if expiring or any(bins) or await all_batches(plan):
            plan.put_setting(VISITS, visits)
