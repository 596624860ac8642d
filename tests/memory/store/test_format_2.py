"""A store of format 2 and a backup with clocks. Every later release must open them.

They were written once, by `write_fixtures` under `WAMP_PY_WRITE_FIXTURE=1`. Never make them again.
"""

import json
import os
import shutil
from contextlib import closing

import pytest

from tests.memory.helpers import AGENT, PERSON, record, related, send, texts
from tests.memory.store.test_migrations import FIXTURES, named
from tests.support import FakeClock, LocalApp
from tests.transfer.stores import bring, export, preview, records
from wamp_py.memory.call import Call
from wamp_py.memory.clock import system_clock
from wamp_py.memory.values import records as record_format
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.testing import HashingModel

STORE, BACKUP = FIXTURES / "format-2.db", FIXTURES / "backup-with-clocks.json"
LOG = "The road north runs along the river for many miles. " * 25


async def write_fixtures(monkeypatch):
    monkeypatch.setattr(record_format, "SPELT_OUT", 3000)  # so that a small history goes on
    with closing(SqliteStorage(STORE)) as storage:
        clock = FakeClock(tick=2)
        app, phone = LocalApp(storage, HashingModel(8), clock=clock), LocalApp(clock=clock).memory
        memory = app.memory
        shop, log = await record(memory, "Opens at nine"), await record(memory, LOG)
        for day in range(5):
            await memory.entries.revise(AGENT, log.id, None, append=f"Day {day}: rain")
        await send(memory, phone)
        await memory.entries.revise(PERSON, shop.id, None, text="Opens at ten", tags=["hours"])
        await phone.entries.revise(AGENT, shop.id, None, text="Opens at noon", pinned=True)
        await send(phone, memory)
        ship, port = await record(memory, "The ship"), await record(memory, "Its port")
        await memory.relations.add(PERSON, ship.id, port.id, "sails_from", {"berth": 2})
        await memory.relations.delete(
            AGENT, await memory.relations.add(PERSON, shop.id, port.id, "in")
        )
        await memory.entries.move(PERSON, [ship.id], "away")
        oslo = await record(memory, "Lives in Oslo")
        await memory.forget.one(AGENT, (await record(memory, "Lives in Bern", oslo.id)).id)
        await bring(app, "- An okapi\n- A giraffe\n")
        await memory.forget.one(PERSON, (await named(memory, "An okapi")).id)
        BACKUP.write_bytes(await export(app))
        await app.close()


@pytest.fixture
def clock():
    """On the day that the fixtures were written."""
    written = json.loads(BACKUP.read_bytes())["exported"] if BACKUP.exists() else system_clock()
    return FakeClock(written + 60_000 - system_clock())


async def assert_whole(app):
    memory = app.memory
    assert await records(app) == json.loads(BACKUP.read_bytes())["records"]
    shop = await named(memory, "Opens at noon")
    assert (shop.writer, shop.pinned, shop.tags, len(shop.conflicts)) == (
        "tool",
        True,
        ("hours",),
        1,
    )
    log = next(entry for entry in await memory.listing.all(PERSON) if entry.text.startswith(LOG))
    history = await memory.history.of(PERSON, log.id)
    assert [each.entry.text.count("rain") for each in history] == [4, 3, 2, 1, 0]
    ship = await named(memory, "The ship", Call(space="away"))
    await memory.entries.move(Call(space="away"), [ship.id], "default")
    assert await related(memory, ship) == ["Its port"]
    assert "Lives in Oslo" in await texts(memory)
    assert (await preview(app, "- An okapi\n- A giraffe\n"))["forgotten"] == 1


async def test_the_store_opens_whole(tmp_path, clock, monkeypatch):
    if os.environ.get("WAMP_PY_WRITE_FIXTURE") and not STORE.exists():
        await write_fixtures(monkeypatch)
    monkeypatch.setattr(record_format, "SPELT_OUT", 3000)
    with closing(SqliteStorage(shutil.copy(STORE, tmp_path))) as storage:
        app = LocalApp(storage, HashingModel(8), clock=clock)
        await assert_whole(app)
        assert (await app.request("bin.restore"))["count"] == 2
        assert "Lives in Oslo" not in await texts(app.memory)
        await app.close()


async def test_the_backup_restores_whole(app, monkeypatch):
    monkeypatch.setattr(record_format, "SPELT_OUT", 3000)
    await bring(app, BACKUP.read_bytes())
    await assert_whole(app)
