"""What many users' spaces cost a Python app: `python -m benchmarks.spaces [USERS]`.

The baseline is a store with the same entries in one space. Each is opened in a new process.
"""

import asyncio
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from wamp_py import HashEmbedder, open_store
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.backend.backend import Backend

ENTRIES_EACH = 5
IN_USE = 20


def fill(db, users, spaces):
    async def write():
        async with await Backend.open(db, model=HashEmbedder()) as backend:
            for user in range(users):
                drafts = [NewEntry(f"User {user} likes thing {n}") for n in range(ENTRIES_EACH)]
                await backend.memory.entries.record_many(Call(space=f"u{user % spaces}"), drafts)

    asyncio.run(write())


def use(db):
    """Processor milliseconds to open it and for one exchange, and the process's peak megabytes."""
    started = time.process_time()
    with open_store(db, model=HashEmbedder()) as store:
        opened = time.process_time()
        store.space("warm").observe([{"role": "user", "content": "I have a dog"}], accept=True)
        warm = time.process_time()
        for user in range(1, IN_USE + 1):
            space = store.space(f"u{user}")
            space.context("Which thing do I like?", conversation="chat")
            space.observe([{"role": "user", "content": "I live in Oslo"}], "chat", accept=True)
        exchange = (time.process_time() - warm) / IN_USE
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return 1000 * (opened - started), 1000 * exchange, peak


def in_new_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


if __name__ == "__main__":
    users = int(sys.argv[1]) if sys.argv[1:] else 10_000
    print("| Store | Opening, ms | An exchange, ms | Peak MB |\n| --- | --- | --- | --- |")
    with TemporaryDirectory() as folder:
        for many, spaces in ((IN_USE + 1, IN_USE + 1), (users, users), (users, 1)):
            db = Path(folder) / f"{many}-{spaces}.db"
            in_new_process(fill, db, many, spaces)
            figures = " | ".join(f"{each:,.0f}" for each in in_new_process(use, db))
            print(
                f"| {many * ENTRIES_EACH:,} entries in {spaces:,} spaces | {figures} |", flush=True
            )
