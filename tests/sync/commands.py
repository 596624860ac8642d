"""`wamp-py sync` and a native store, each in a process of its own."""

import json
import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "wamp_py"]
# Run apart from the test, since a browser test cannot start an event loop.
SCRIPT = """
import asyncio, json, sys
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.backend.backend import Backend

async def main(db, verb, *texts):
    async with await Backend.open(db, needs_model=False) as backend:
        memory, backend.follows_writes = backend.memory, False
        if verb == "record":
            for text in texts:
                await memory.entries.record(Call(), NewEntry(text))
        entries = await memory.listing.all(Call())
        if verb == "erase":
            await memory.forget.many(Call(), [e.id for e in entries if e.text in texts])
        print(json.dumps(sorted(entry.text for entry in entries)))

asyncio.run(main(*sys.argv[1:]))
"""


class Computer:
    def __init__(self, db, **environment):
        self.db = db
        ours = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
        self.environment = ours | environment

    def attempt(self, *words, **options):
        command = [*COMMAND, "sync", *map(str, words), "--db", self.db]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, **options
        )

    def sync(self, *words, **options):
        done = self.attempt(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def running(self, *words, **options):
        command = [*COMMAND, *words, "--db", self.db]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        return subprocess.Popen(command, env=self.environment, text=True, **pipes, **options)

    def texts(self, verb="list", *texts):
        command = [sys.executable, "-c", SCRIPT, self.db, verb, *texts]
        return json.loads(subprocess.check_output(command, env=self.environment))

    def record(self, *texts):
        self.texts("record", *texts)

    def erase(self, *texts):
        self.texts("erase", *texts)
