"""The storage port on SQLite."""

import random
import re
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from wamp_py import HashEmbedder, InvalidInput, Memory, NotAvailable, StorageFull, open_store
from wamp_py.codex.store.port import Commit, Head
from wamp_py.native.sqlite import SqliteStorage

FIRST, SECOND = Head(1, "store", 1), Head(1, "store", 2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "memory.db"


@pytest.fixture
def storage(path):
    with closing(SqliteStorage(path)) as storage:
        yield storage


async def test_a_commit_applies_only_on_the_head_that_it_expects(storage, path):
    assert await storage.commit(Commit(None, FIRST, {1: b"one"}, put_segments={0: b"cache"}))
    with closing(SqliteStorage(path)) as other:
        assert not await other.commit(Commit(None, FIRST, {1: b"lost"}))
        assert await other.read(0, 9) == (FIRST, [(1, b"one")])
        assert await other.segment(0) == b"cache"
        assert await other.commit(Commit(FIRST, SECOND, {2: b"two"}, wipe=True))
    assert await storage.read(0, 9) == (SECOND, [(2, b"two")])
    assert await storage.segment(0) is None


def test_a_new_file_is_its_owners_alone(storage, path):
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_erased_bytes_are_in_no_file(storage, path):
    """Churn makes SQLite move rows between pages, which is where stale copies come from."""
    chance = random.Random(1)
    head, kept, erased = None, [], set()
    for batch in range(200):
        removed = [kept.pop(chance.randrange(len(kept))) for _ in range(len(kept) // 30)]
        numbers = range(batch * 40, batch * 40 + 40)
        put = {n: b"<%d>" % n * chance.choice([2, 5, 20, 40, 300]) for n in numbers}
        assert await storage.commit(Commit(head, head := Head(1, "store", batch), put, removed))
        kept += numbers
        erased.update(removed)
    on_disk = b"".join(file.read_bytes() for file in path.parent.iterdir())
    found = {int(number) for number in re.findall(rb"<(\d+)>", on_disk)}
    assert len(erased) > 5000
    assert found == set(kept)


async def test_a_write_that_finds_no_room_loses_nothing(storage):
    await storage.commit(Commit(None, FIRST, {1: b"one" * 1000}))
    storage._db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size
    with pytest.raises(StorageFull, match="no room"):
        await storage.commit(Commit(FIRST, SECOND, {2: bytes(100_000)}, [1]))
    assert await storage.read(0, 9) == (FIRST, [(1, b"one" * 1000)])


def test_other_files_are_refused_and_left_as_they_were(tmp_path):
    notes, foreign = tmp_path / "notes.txt", tmp_path / "other.db"
    notes.write_text("Buy milk.\n" * 200)
    with closing(sqlite3.connect(foreign)) as other:
        other.execute("CREATE TABLE records (name)")
    for path, cause in ((notes, "not a wamp-py store"), (foreign, "another program's")):
        before = path.read_bytes()
        with pytest.raises(InvalidInput, match=cause):
            SqliteStorage(path)
        assert path.read_bytes() == before
    with pytest.raises(InvalidInput, match="is a folder"):
        SqliteStorage(tmp_path)


async def test_a_truncated_file_is_called_damaged(storage, path):
    await storage.commit(Commit(None, FIRST, {1: bytes(100_000)}))
    storage.close()
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(NotAvailable, match="damaged"):
        await SqliteStorage(path).read(0, 9)


async def test_a_value_that_is_not_bytes_comes_back_empty(storage, path):
    await storage.commit(Commit(None, FIRST, {1: b"one"}))
    with closing(sqlite3.connect(path)) as editor, editor:
        editor.execute("UPDATE records SET value = 7")
    assert await storage.read(0, 9) == (FIRST, [(1, b"")])


def test_a_killed_process_loses_no_acknowledged_write(path):
    writer = f"""
import wamp_py
store = wamp_py.open_store({str(path)!r}, model=wamp_py.HashEmbedder())
while True:
    print(*store.store_memories([wamp_py.Memory("pair")] * 2), flush=True)
"""
    command = [sys.executable, "-c", writer]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    acknowledged = set()
    for process in writers:
        with process:
            lines = [process.stdout.readline() for _ in range(10)]
            process.kill()
            acknowledged.update("".join([*lines, process.stdout.read()]).split())
    with open_store(path, model=HashEmbedder()) as store:
        stored = {memory.id for memory in store.query_graph("MATCH (m) RETURN m")}
    assert len(acknowledged) >= 60
    assert acknowledged <= stored
    assert len(stored) % 2 == 0


def test_a_closed_store_has_its_caches(path):
    with open_store(path, model=HashEmbedder()) as store:
        store.store_memories([Memory(f"note {number}") for number in range(100)])
    with closing(sqlite3.connect(path)) as file:
        assert file.execute("SELECT count(*) FROM segments").fetchone() == (1,)
    with open_store(path, model=HashEmbedder()) as store:
        assert store.search_similar("note 42")[0].content == "note 42"


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_file_that_is_gone_is_neither_read_nor_written(path, is_replaced):
    with open_store(path, model=HashEmbedder(8)) as memory:
        memory.store_memory("Deleted with its file")
        path.unlink()
        if is_replaced:
            open_store(path, model=HashEmbedder(8)).close()
        for call in (memory.search_similar, memory.store_memory):
            with pytest.raises(NotAvailable, match="deleted, moved or replaced"):
                call("Deleted")
