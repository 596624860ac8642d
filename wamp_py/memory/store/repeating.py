"""A text that is recorded again, on a device that has not heard that its entry was erased.

The caller was told that it is stored, and the person wanted the entry gone with its history. Both
hold if the text becomes a new entry. No clocks are compared: the mark says which recording it saw.
"""

from dataclasses import replace

from wamp_py.memory.store import entries, outbox, places
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.values.entry import Entry, Ref, new_id
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.registers import next_stamp
from wamp_py.memory.values.versions import short_hash


async def note(plan: Plan, entry: Entry) -> Entry:
    if not await outbox.is_synced(plan):
        return entry
    stamp = next_stamp(entry.repeated, plan.now)
    noted = replace(entry, repeated=stamp, repeated_here=f"{stamp} {entry.lineage.wording}")
    return await entries.put(plan, noted, entry)


async def rescue(plan: Plan, erased: Entry, mark: Mark) -> None:
    """Only the device that made the recording does this, so the text is stored once."""
    stamp, _, wording = (erased.repeated_here or "").partition(" ")
    is_unseen = mark.reach == "erases" and stamp.isdecimal() and int(stamp) > mark.repeated
    is_current = wording == erased.lineage.wording and not (erased.binned_by or erased.successor)
    if is_unseen and is_current:
        anew = Entry(
            id=new_id(plan.now),
            space=erased.space,
            text=erased.text,
            tags=erased.tags,
            pinned=erased.pinned,
            type=erased.type,
            created=plan.now,
            updated=plan.now,
            author=erased.writer,
            editor=erased.writer,
            embedding=erased.embedding,
        )
        await entries.put(plan, anew)
        plan.put_setting(_setting_for(mark), [int(stamp), anew.home, anew.id])


async def withdraw(plan: Plan, mark: Mark) -> None:
    """Erase what was rescued from one erasure, if a second one had seen that recording."""
    if mark.reach == "erases" and mark.repeated and (was := await plan.setting(_setting_for(mark))):
        stamp, *ref = was
        if stamp <= mark.repeated:
            plan.put_setting(_setting_for(mark), None)
            await entries.erase(
                plan, list((await places.find(plan, [Ref(*ref)])).values()), "erases"
            )


def _setting_for(mark: Mark) -> str:
    return f"rescued#{short_hash([mark.ref, mark.generation])}"
