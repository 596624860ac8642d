"""Long work gives way to requests."""

import asyncio

from tests.transfer.stores import bring, numbered
from wamp_py.app import background
from wamp_py.app.background import Traffic
from wamp_py.transfer import job


async def test_vectors_are_made_after_an_import_and_not_during_it(app, model, monkeypatch):
    embedded, embed = [], model.embed

    async def watched(texts):
        embedded.extend(texts)
        return await embed(texts)

    async def eagerly():
        app.store.look_for_work()
        await asyncio.sleep(0)

    monkeypatch.setattr(model, "embed", watched)
    monkeypatch.setattr(app.traffic, "give_way", eagerly)
    monkeypatch.setattr(job, "SLICE_SECONDS", -1)
    await bring(app, numbered(200))
    assert embedded == []
    while await app.memory.vectors.lacking():
        await asyncio.sleep(0.01)
    assert len(embedded) == 200


async def test_a_long_request_waits_for_a_new_one_but_not_for_ever(monkeypatch):
    traffic, answered = Traffic(), asyncio.Event()

    async def other():
        with traffic.request():
            await answered.wait()

    task = asyncio.create_task(other())
    with traffic.request():
        monkeypatch.setattr(background, "RIGHT_OF_WAY_SECONDS", 0)
        await traffic.give_way()
        assert not task.done()

        monkeypatch.setattr(background, "RIGHT_OF_WAY_SECONDS", 600)
        asyncio.get_running_loop().call_later(0.02, answered.set)
        await traffic.give_way()
        assert task.done()
