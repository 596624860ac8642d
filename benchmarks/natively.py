"""Every native interface against Chroma: `python -m benchmarks.natively DATA [ENTRIES ...]`.

The entries are people's messages in LongMemEval, and the queries are LoCoMo's questions. Chroma
is given the same model file and tokenizer, one text to a run, with onnxruntime's own threads.
"""

import asyncio
import gzip
import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import recall_sets
from benchmarks.chroma import Chroma
from benchmarks.processes import megabytes
from benchmarks.rows import Row, print_rows, timed
from tests.native.hub.running import RunningHub
from tests.native.mcp.clients import call, over_http, over_stdio
from wamp_py import Memory, SearchParams, open_store
from wamp_py.native.app import REST_SECONDS
from wamp_py.native.model_files import DEFAULT_MODEL, find_file, find_weights

SIZES = 1_000, 10_000
QUERIES, PROCESSES = 101, 7
LONGEST_MESSAGE = 300  # characters
RESULTS = 5


def measure(data, size):
    os.environ["PEER_MODEL"] = str(find_weights(DEFAULT_MODEL))
    os.environ["PEER_TOKENIZER"] = str(find_file(DEFAULT_MODEL, ["tokenizer.json"]))
    texts = messages(data / "longmemeval/tuning.jsonl.gz", size)
    questions = (q.query for each in recall_sets.locomo(data / "locomo") for q in each.questions)
    asked = iter(dict.fromkeys(questions))  # each once, so that no cache can answer
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = list(_importing(folder, texts))
        rows += _one_shot(folder, asked)
        chroma = Chroma(folder / "chroma")
        rows += _from_python(folder, chroma, asked)
        rows += asyncio.run(_through_servers(folder / "memory.db", chroma, asked))
    return [row._replace(measure=f"{size:,}: {row.measure}") for row in rows]


def messages(path, count):
    found = {}
    with gzip.open(path) as lines:
        for data in map(json.loads, lines):
            said = (turn for turns in data["haystack_sessions"] for turn in turns)
            texts = (turn["content"].strip() for turn in said if turn["role"] == "user")
            found |= dict.fromkeys(text for text in texts if 0 < len(text) <= LONGEST_MESSAGE)
            if len(found) >= count:
                return list(found)[:count]
    raise SystemExit(f"{path} has only {len(found):,} such messages.")


def _importing(folder, texts):
    file = folder / "messages.json"
    file.write_text(json.dumps([{"text": text} for text in texts]), encoding="utf-8")
    theirs = _process("benchmarks.chroma", "import", folder / "chroma", file)
    ours = _process("wamp_py", "import", file, "--db", folder / "memory.db")
    yield Row("`wamp-py import`, with vectors (ms)", ours, 0.6, theirs)
    with open_store(folder / "library.db") as store:
        ours = _ms(store.store_memories, [Memory(text) for text in texts])
    yield Row("`store_memories` (ms)", ours, 0.6, _ms(Chroma(folder / "library").add, texts))


def _one_shot(folder, asked):
    db, theirs = ("--db", folder / "memory.db"), ("benchmarks.chroma", "search", folder / "chroma")
    commands = {
        "`wamp-py search`": lambda query: ("search", query),
        "The same, `--no-reranker`": lambda query: ("search", query, "--no-reranker"),
        "`wamp-py briefing`": lambda _: ("briefing",),
    }
    for title, words in commands.items():
        queries = [next(asked) for _ in range(PROCESSES)]
        pairs = [(_process("wamp_py", *words(q), *db), _process(*theirs, q)) for q in queries]
        yield timed(f"{title}, against a new process's search", *zip(*pairs, strict=True), 1)
    ours = _process("wamp_py", "export", folder / "backup.json", *db)
    theirs = _process("benchmarks.chroma", "export", folder / "chroma", folder / "all.json")
    yield Row("`wamp-py export` (ms)", ours, 1, theirs)


def _from_python(folder, chroma, asked):
    def against(title, ours, theirs, target=None):
        queries = [next(asked) for _ in range(QUERIES // (1 if target else 3))]
        pairs = [(_ms(ours, query), _ms(theirs, query)) for query in queries]
        return timed(title, *zip(*pairs, strict=True), target)

    def search(query):
        return store.search_similar(query, SearchParams(limit=RESULTS))

    def observe(text):
        return store.observe([{"role": "user", "content": text}], "chat")

    with open_store(folder / "memory.db", reranker=False) as store:
        yield against("`search_similar`, no reranker", search, chroma.search, 1.5)
    with open_store(folder / "memory.db") as store:
        yield against("`search_similar`", search, chroma.search)
        yield against("`context`, against a search", store.context, chroma.search)
    with open_store(folder / "library.db") as store:
        add = Chroma(folder / "library").add
        yield against("`store_memory`", store.store_memory, lambda text: add([text]), 1)
        yield against("`observe`, against adding", observe, lambda text: add([text]), 1)


async def _through_servers(db, chroma, asked):
    """Round trips without the reranker, against Chroma's search within this process."""

    async def against(title, recall):
        pairs = []
        for query in [next(asked) for _ in range(QUERIES // 3)]:
            started = time.perf_counter()
            await recall(query)
            pairs.append((1000 * (time.perf_counter() - started), _ms(chroma.search, query)))
        return timed(f"{title}, no reranker", *zip(*pairs, strict=True), None)

    def through(client):
        return lambda query: call(client, "recall_lore", query=query)

    async with over_stdio("--db", db, "--no-reranker") as client:
        rows = [await against("`recall_lore` over MCP's stdio", through(client))]
    with closing(RunningHub(db, "--no-reranker")) as hub:
        async with over_http(hub.mcp, hub.agents_token) as client:
            rows.append(await against("`recall_lore` through the hub", through(client)))
    async with over_stdio("--db", db) as client:
        await call(client, "recall_lore", query=next(asked))
        busy = _server_mb(db)
        await asyncio.sleep(REST_SECONDS + 2)
        return [
            *rows,
            Row("An idle MCP server, against a busy one (MB)", _server_mb(db), None, busy),
        ]


def _server_mb(db):
    """Resident, on Linux."""
    children = [p.read_text().split() for p in Path("/proc/self/task").glob("*/children")]
    folders = [Path("/proc", child) for some in children for child in some]
    (server,) = (each for each in folders if str(db) in (each / "cmdline").read_text())
    return megabytes(server.name)


def _process(*words):
    command = [sys.executable, "-m", *map(str, words)]
    return _ms(lambda: subprocess.run(command, check=True, capture_output=True))


def _ms(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    for entries in map(int, sys.argv[2:] or SIZES):
        print_rows(measure(Path(sys.argv[1]), entries))
