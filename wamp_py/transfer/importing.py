"""Preview and import. A file is checked from end to end before any of it is stored."""

import asyncio
import hashlib
import os
from contextlib import suppress
from typing import Any

from wamp_py.errors import StorageFull, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.imports.runs import Batch
from wamp_py.memory.imports.step import Options
from wamp_py.transfer.comparison import Contents
from wamp_py.transfer.job import Job
from wamp_py.transfer.passes import Pass
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.report import Report

Result = dict[str, Any]


async def preview(
    memory: MemoryCore, call: Call, reading: Reading, options: Options, job: Job
) -> Result:
    """What `import_file` would report, with a sample. Nothing is written."""
    checked, contents = await check(reading, job)
    await memory.imports.wait(job.wait)
    report = await Pass(memory, call.space, options, job).run(
        reading, contents, checked.entries_read
    )
    sample = report.samples["read" if report.comparison.is_new else "new"]
    return report.to_json() | {"sample": sample, "forgottenSample": report.samples["forgotten"]}


async def check(reading: Reading, job: Job) -> tuple[Report, Contents]:
    """The first pass, which needs no store. Raises InvalidInput for a file that cannot be read."""
    report, contents = Report(), Contents(reading)
    for finding in reading.skim():
        report.note(finding)
        contents.note(finding)
        job.show("checking", done=reading.source.progress, entries=report.entries_read)
        await job.give_way()
    report.require_something()
    return await check(reading, job) if reading.must_repeat() else (report, contents)


async def import_file(
    memory: MemoryCore, call: Call, reading: Reading, options: Options, job: Job
) -> Result:
    """All of the file or, after any failure, none of it."""
    checked, contents = await check(reading, job)
    # A retry of the request finds the batch of its first attempt.
    seed = call.request.encode() if call.request else os.urandom(16)
    batch_id = hashlib.blake2s(seed, digest_size=8).hexdigest()
    name, fingerprint = reading.source.name[:200], f"{checked.fingerprint:08x}"
    wanted = Batch(
        batch_id, name, checked.format, owner=os.urandom(8).hex(), fingerprint=fingerprint
    )
    batch = None
    while not batch:
        await memory.imports.wait(job.wait)
        batch = await memory.imports.begin(call, wanted)
    if batch.state == "done":
        return Report().to_json() | batch.counts | {"batch": batch.id, "format": batch.format}
    job.show("importing", done=0, entries=0)
    try:
        second = Pass(memory, call.space, options, job, batch)
        result = (await second.run(reading, contents, checked.entries_read)).to_json()
        job.check()
        # Without the reasons and names, which quote the file.
        counts = {name: value for name, value in result.items() if isinstance(value, int)}
        await memory.imports.end(call.space, batch, counts, keep=result["changes"])
    except (Exception, asyncio.CancelledError) as error:
        job.show("removing")
        with suppress(WampError):  # upkeep tries again, and the first failure is the one to report
            await memory.imports.remove(batch.id)
        if isinstance(error, StorageFull):
            raise StorageFull(f"The file does not fit, so none of it was kept. {error}") from error
        raise
    return result | {"batch": batch.id if result["changes"] else None}
