"""Entries that lack vectors are found by keyword at once, and gain them in the background."""

import asyncio
from contextlib import closing

from tests.memory.helpers import PERSON
from wamp_py import HashEmbedder, open_async_store
from wamp_py.memory.core import local_memory
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.cli import main, search
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.native.stores.by_url import open_embedder
from wamp_py.native.stores.embedders import as_model


async def add_without_vectors(db, embedder, count):
    """As an import leaves them, if it is interrupted while it makes them."""
    with closing(SqliteStorage(db)) as storage:
        memory, _ = local_memory(storage, await as_model(embedder))
        notes = [NewEntry(f"Sack {number} of oats") for number in range(count)]
        await memory.entries.record_many(PERSON, notes, embed=False)


async def test_a_running_server_makes_the_vectors_that_another_process_left(tmp_path):
    db = tmp_path / "memory.db"
    async with await open_async_store(db, model=HashEmbedder(8)) as server:
        await add_without_vectors(db, HashEmbedder(8), 100)
        result = await server.call_tool("recall_lore", {"query": "sack 42"})
        assert (result["entries"][0]["text"], "degraded" in result) == ("Sack 42 of oats", True)
        while "degraded" in await server.call_tool("recall_lore", {"query": "sack 42"}):
            await asyncio.sleep(0.05)


def test_search_answers_without_waiting_for_them(tmp_path, endpoint, capsys, monkeypatch):
    async def fill():
        embedder = open_embedder(endpoint.url)
        await add_without_vectors(db, embedder, 500)
        await embedder.close()

    db = tmp_path / "memory.db"
    asyncio.run(fill())
    monkeypatch.setattr(search, "LONGEST_WAIT_SECONDS", 0)
    assert main(["search", "sack 42", "--db", str(db), "--model", endpoint.url]) == 0
    printed = capsys.readouterr()
    assert "Sack 42 of oats" in printed.out.splitlines()[0]
    assert "500 of the entries lack vectors" in printed.err
