"""When a round runs by itself."""

import asyncio

import pytest

from tests.memory.helpers import PERSON
from tests.sync.devices import decrypted, linked
from wamp_py.app import syncing


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    monkeypatch.setattr(syncing, "LOOK_SECONDS", 0.01)
    monkeypatch.setattr(syncing, "FOLDER_SECONDS", 3600)


async def until(condition):
    async with asyncio.timeout(30):
        while not await condition():
            await asyncio.sleep(0.01)


async def test_a_change_is_sent_and_an_erasure_follows_once_its_undo_has_lapsed():
    shelf, laptop = await linked("laptop")
    link, rounds = await laptop.sync.link(), laptop.app.store.syncing

    async def is_stored():
        return "secret" in await decrypted(shelf, link)

    async def is_held():
        return (await laptop.status())["last"]["held_until"]

    async def is_gone():
        return not await is_stored()

    rounds.start()
    entry = await laptop.record("A secret")
    await until(is_stored)
    await laptop.memory.forget.many(PERSON, [entry.id])
    await until(is_held)
    assert await is_stored()
    laptop.clock.advance(seconds=30)
    await until(is_gone)
    await laptop.app.close()


async def test_nothing_is_requested_while_all_is_quiet_or_sync_is_paused():
    shelf, laptop = await linked("laptop")
    rounds = laptop.app.store.syncing
    shelf.requests.clear()

    async def has_asked():
        return shelf.requests

    rounds.start()
    await until(has_asked)
    await asyncio.sleep(0.2)
    await laptop.app.request("sync.pause", {"paused": True})
    await laptop.record("Waits")
    await asyncio.sleep(0.2)
    assert shelf.requests == [("list", 0)]

    shelf.requests.clear()
    await laptop.app.request("sync.pause", {"paused": False})
    await until(has_asked)
    await laptop.app.close()
