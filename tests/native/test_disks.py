"""A file gives back what was erased, and can be read and exported when it cannot be written."""

import asyncio
import shutil
from contextlib import asynccontextmanager, closing

import pytest

from tests.memory.helpers import AGENT, PERSON, record
from tests.support import LocalApp
from tests.transfer.stores import attempt, numbered, total
from wamp_py import HashEmbedder, open_store
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native import sqlite
from wamp_py.native.cli import main
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.testing import HashingModel

MB = 2**20


@pytest.fixture
def db(tmp_path):
    return tmp_path / "memory.db"


@asynccontextmanager
async def app_on(db, clock):
    with closing(SqliteStorage(db)) as storage:
        storage._db.execute("PRAGMA synchronous = OFF")  # thousands of commits follow
        app = LocalApp(storage, HashingModel(), clock=clock)
        yield app
        await app.close()


async def test_erasing_gives_the_room_back(db, clock):
    async with app_on(db, clock) as app:
        long = [NewEntry(f"{number} " + "word " * 10_000) for number in range(60)]
        entries = await app.memory.entries.record_many(PERSON, long, embed=False)
        assert db.stat().st_size > 2 * MB
        await app.memory.forget.many(PERSON, [entry.id for entry in entries])
        assert db.stat().st_size < MB / 4


async def test_adding_and_erasing_leaves_little_once_the_receipts_expire(db, clock):
    cycles = 600
    async with app_on(db, clock) as app:
        with closing(SqliteStorage(db)) as second:
            lagging = LocalApp(second, clock=clock)
            kept, gone = await record(app.memory, "Kept"), await record(app.memory, "Gone")
            assert await total(lagging) == 2
            await lagging.close()
            await app.memory.forget.one(PERSON, gone.id)
            for number in range(cycles):
                entry = await record(app.memory, f"Note {number}", call=Call(request=f"a{number}"))
                await app.memory.forget.one(Call(request=f"f{number}"), entry.id)
            clock.advance(seconds=3601)
            await app.store.pack()
            # An engine that slept through the erasures has no tombstones left to learn them from.
            assert await lagging.memory.listing.all(PERSON) == [kept]
        (records,) = app.storage._db.execute("SELECT count(*) FROM records").fetchone()
    assert records < 300
    assert db.stat().st_size < 1.5 * MB


async def test_an_import_stops_short_of_a_full_disk_and_is_rolled_back(db, clock, monkeypatch):
    def small_disk(_):
        return shutil._ntuple_diskusage(MB, 0, MB - db.stat().st_size)

    async with app_on(db, clock) as app:
        await record(app.memory, "Was here first")
        monkeypatch.setattr(sqlite.shutil, "disk_usage", small_disk)
        assert (await attempt(app, numbered(2000)))["error"]["code"] == "STORAGE_FULL"
        assert await total(app) == 1


@pytest.mark.parametrize("fault", ["PRAGMA query_only = ON", "PRAGMA max_page_count = 1"])
async def test_an_overdue_bin_does_not_stop_a_store_that_cannot_be_written(
    db, clock, tmp_path, monkeypatch, fault
):
    clock.advance(days=-70)
    async with app_on(db, clock) as app:
        await record(app.memory, "Precious")
        await app.memory.forget.one(AGENT, (await record(app.memory, "Overdue")).id)
        await app.memory.settings.set(PERSON, "visits", [clock() + n * 6e8 for n in range(10)])
    prepare = SqliteStorage._prepare
    monkeypatch.setattr(SqliteStorage, "_prepare", lambda s: (prepare(s), s._db.execute(fault)))
    backup = tmp_path / "backup.json"
    assert await asyncio.to_thread(main, ["export", str(backup), "--db", str(db)]) == 0
    assert "Precious" in backup.read_text()


@pytest.mark.parametrize("store", ["zero bytes", "never written to", "emptied"])
def test_an_empty_store_does_not_replace_a_good_backup(db, tmp_path, capsys, store):
    backup, empty = tmp_path / "backup.json", tmp_path / "empty.db"
    with open_store(db, model=HashEmbedder(8)) as memory:
        memory.store_memory("Precious")
    assert main(["export", str(backup), "--db", str(db)]) == 0
    good = backup.read_bytes()
    empty.touch()
    if store == "never written to":
        SqliteStorage(empty).close()
    elif store == "emptied":
        open_store(empty, model=HashEmbedder(8)).close()
    assert main(["export", str(backup), "--db", str(empty)]) == 1
    assert "--db" in capsys.readouterr().err
    assert backup.read_bytes() == good
    assert store != "zero bytes" or empty.stat().st_size == 0


@pytest.mark.parametrize("name", ["memory.db", "notes.md", "notes.csv"])
def test_an_export_replaces_neither_a_store_nor_entries_with_none(db, tmp_path, capsys, name):
    file, empty = tmp_path / name, tmp_path / "empty.db"
    with open_store(db, model=HashEmbedder(8)) as memory:
        memory.store_memory("Precious")
    open_store(empty, model=HashEmbedder(8)).close()
    if file != db:
        for store in (empty, empty, db):
            assert main(["export", str(file), "--db", str(store)]) == 0
    assert main(["export", str(file), "--db", str(empty)]) == 1
    assert "left as it is" in capsys.readouterr().err
    assert b"Precious" in file.read_bytes()
