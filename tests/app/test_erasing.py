"""Erase everything: nothing that began before it lands after it."""

import asyncio
import json

import pytest

from tests.memory.helpers import is_stored
from tests.support import ORIGIN, LocalApp, Refused
from wamp_py.app.routes import handle


@pytest.mark.parametrize("engine", ["the same", "another tab's"])
async def test_a_call_that_is_still_embedding_stores_nothing(app, model, engine):
    await app.request("grants.allow", {"capabilities": ["write"]})
    embed, started, go_on = model.embed, asyncio.Event(), asyncio.Event()

    async def slowly(texts):
        started.set()
        await go_on.wait()
        return await embed(texts)

    model.embed = slowly
    memories = [{"text": f"Zebra {number}"} for number in range(40)]
    calls = [
        asyncio.create_task(app.tool("record_lore", text="Zebra from an agent")),
        asyncio.create_task(app.request("entries.add", {"text": "Zebra from the person"})),
        asyncio.create_task(
            app.request("wamp.contribute_memory", {"memories": memories, "source": "s"})
        ),
    ]
    await started.wait()
    await asyncio.sleep(0.01)
    await (app if engine == "the same" else LocalApp(app.storage, vault=app.vault)).request(
        "store.erase"
    )
    await app.request("grants.allow", {"capabilities": ["write"]})
    go_on.set()
    from_agent, *others = await asyncio.gather(*calls, return_exceptions=True)
    assert "erased" in from_agent["error"]["message"]
    assert all(isinstance(each, Refused) for each in others)
    assert not is_stored(app.storage, b"Zebra")
    await app.record("Written afterwards")


async def test_a_request_that_is_sent_again_after_an_erase_stores_nothing(app):
    await app.request("store.erase")
    message = json.dumps({"id": "1", "method": "entries.add", "params": {"text": "A zebra"}})
    reply, _ = await handle(app, message, origin=ORIGIN, waited=60_000)
    assert "erased" in json.loads(reply)["error"]["message"]


async def test_a_clock_that_is_set_back_does_not_stop_writing(app, clock):
    await app.request("store.erase")
    clock.advance(days=-1)
    assert (await app.record("Still works"))["text"] == "Still works"


@pytest.mark.parametrize(("keep_switch", "after"), [(True, "read"), (False, "write")])
async def test_the_panels_erase_keeps_what_agents_may_do(app, keep_switch, after):
    await app.request("privacy.allow_agents", {"agents": "read"})
    await app.request("store.erase", {"keep_switch": keep_switch})
    assert (await app.request("privacy.show"))["agents"] == after
