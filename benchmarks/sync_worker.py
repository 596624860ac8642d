"""One native join or import, in a process of its own. Prints its entries, seconds and peak MB."""

import asyncio
import json
import os
import sys
import time
from pathlib import Path

from benchmarks.processes import megabytes
from wamp_py.memory.call import Call
from wamp_py.memory.imports.step import Options
from wamp_py.native.backend.backend import Backend
from wamp_py.sync.link import Link
from wamp_py.transfer.importing import import_file
from wamp_py.transfer.job import Job
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.source import Source


async def join(backend, link):
    links = backend.store.syncing.links
    await links.join(Link.parse(link))
    return (await links.round()).received


async def restore(backend, path):
    with Path(path).open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        source = Source(path, size, lambda offset, most: os.pread(file.fileno(), most, offset))
        reading = Reading(source, Hints())
        return (await import_file(backend.memory, Call(), reading, Options(), Job()))["imported"]


async def main(verb, db, argument):
    async with await Backend.open(db, needs_model=False) as backend:
        backend.follows_writes = False
        started = time.perf_counter()
        entries = await {"join": join, "import": restore}[verb](backend, argument)
        seconds = time.perf_counter() - started
        print(json.dumps([entries, seconds, megabytes(peak=True)]))


asyncio.run(main(*sys.argv[1:]))
