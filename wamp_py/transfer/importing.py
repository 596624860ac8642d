"""Preview and import. A file is checked from end to end before any of it is stored."""

import asyncio
import hashlib
import os
from dataclasses import replace
from typing import Any

from wamp_py.errors import StorageFull
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.memory import Memory
from wamp_py.memory.view import Plan
from wamp_py.transfer.batches import IMPORT, Batch, all_batches, drop_batch, get_batch, put_batch
from wamp_py.transfer.job import Job
from wamp_py.transfer.passes import Pass, held_batch
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.recovery import recover
from wamp_py.transfer.report import Report
from wamp_py.transfer.step import Options
from wamp_py.transfer.undo import remove_batch

Result = dict[str, Any]

POLL_SECONDS = 0.25


async def preview(
    memory: Memory, call: Call, reading: Reading, options: Options, job: Job
) -> Result:
    """What `import_file` would report, with a sample. Nothing is written."""
    report = await Pass(memory, call.space, options, job).run(reading)
    report.require_something()
    if reading.must_repeat():
        report = await Pass(memory, call.space, options, job).run(reading)
    return report.to_json() | {"sample": report.sample, "forgottenSample": report.forgotten_sample}


async def check(reading: Reading, job: Job) -> Report:
    """The first pass, which needs no store. Raises InvalidInput for a file that cannot be read."""
    report = Report()
    for finding in reading:
        report.note(finding)
        job.show("checking", done=reading.source.progress, entries=report.entries_read)
        await job.give_way()
    report.require_something()
    reading.must_repeat()
    return report


async def import_file(
    memory: Memory, call: Call, reading: Reading, options: Options, job: Job
) -> Result:
    """All of the file or, after any failure, none of it."""
    checked = await check(reading, job)
    # A retry of the request finds the batch of its first attempt.
    seed = call.request.encode() if call.request else os.urandom(16)
    batch_id = hashlib.blake2s(seed, digest_size=8).hexdigest()
    wanted = Batch(
        batch_id, reading.source.name[:200], checked.format, at=0, owner=os.urandom(8).hex()
    )
    batch = await _begin(memory, wanted, job)
    if batch.state == "done":
        return Report().to_json() | batch.counts | {"batch": batch.id}
    try:
        second = Pass(memory, call.space, options, job, batch)
        result = (await second.run(reading, checked.entries_read)).to_json()
        job.check()
        # With a request id, it shows in the recent activity.
        ending = Call(IMPORT, call.space, request=batch.owner, action="import")
        await memory.ledger.write(ending, lambda plan: _end(plan, batch, result))
    except (Exception, asyncio.CancelledError) as error:
        job.show("removing")
        await remove_batch(memory, batch.id)
        if isinstance(error, StorageFull):
            raise StorageFull(f"The file does not fit, so none of it was kept. {error}") from error
        raise
    return result | {"batch": batch.id if result["changes"] else None}


async def _begin(memory: Memory, wanted: Batch, job: Job) -> Batch:
    """One import runs at a time: a second would count on entries that the first may take back."""

    async def claim(plan: Plan) -> Batch | None:
        if any(batch.state != "done" for batch in await all_batches(plan)):
            return None
        if earlier := await get_batch(plan, wanted.id):
            return earlier
        batch = replace(wanted, at=now_ms(), beat=now_ms())
        put_batch(plan, batch)
        return batch

    while not (await recover(memory) and (batch := await memory.ledger.write(Call(IMPORT), claim))):
        job.show("waiting")
        job.check()
        await asyncio.sleep(POLL_SECONDS)
    job.show("importing", done=0, entries=0)
    return batch


async def _end(plan: Plan, batch: Batch, result: Result) -> None:
    stored = await held_batch(plan, batch)
    # Without the reasons, which quote the file.
    counts = {name: value for name, value in result.items() if not isinstance(value, list)}
    if result["changes"]:
        put_batch(plan, replace(stored, state="done", counts=counts), over=stored)
    else:
        await drop_batch(plan, batch.id)
