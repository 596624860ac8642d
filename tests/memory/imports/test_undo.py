"""Taking an import back erases only what nobody else has come to rely on."""

import asyncio

import pytest

from tests.memory.helpers import AGENT, PERSON, is_stored, record, send, texts
from tests.support import LocalApp
from tests.transfer.stores import attempt, bring, export, numbered, total, undo
from wamp_py.errors import NotAvailable
from wamp_py.memory.call import Call
from wamp_py.memory.imports.undo import Removal
from wamp_py.memory.store.batches import LEASE_MS
from wamp_py.transfer import job

LIST = "- Allergic to peanuts\n- Plays the oboe\n"


@pytest.fixture(autouse=True)
def give_way_often(monkeypatch, small_steps):
    monkeypatch.setattr(job, "SLICE_SECONDS", -1)


async def under_way(app, content, **params):
    task = asyncio.create_task(attempt(app, content, **params))
    while not await app.memory.listing.all(Call(space=params.get("space", "default"))):
        await asyncio.sleep(0)
    return task


async def named(memory, text):
    return next(entry for entry in await memory.listing.all(PERSON) if entry.text == text)


async def test_what_an_agent_was_told_is_stored_outlives_a_killed_import(app, clock):
    task, server = await under_way(app, LIST + numbered(300)), LocalApp(clock=clock)
    server.storage.head, server.storage.records = app.storage.head, dict(app.storage.records)
    await task
    assert (await server.tool("record_lore", text="Allergic to peanuts"))["duplicate"]
    clock.advance(seconds=LEASE_MS / 1000 + 1)
    await server.memory.imports.recover()
    assert await texts(server.memory) == ["Allergic to peanuts"]


@pytest.mark.parametrize("claim", ["record", "relate", "supersede"])
async def test_undo_keeps_what_an_agent_has_claimed(app, claim):
    result, memory = await bring(app, LIST), app.memory
    peanuts = await named(memory, "Allergic to peanuts")
    if claim == "record":
        await record(memory, peanuts.text, call=AGENT)
    elif claim == "relate":
        await memory.relations.add(AGENT, (await record(memory, "Ann")).id, peanuts.id, "is")
    else:
        await record(memory, "Has outgrown the allergy", peanuts.id)
    assert await undo(app, result) == {"removed": 1, "restored": 0, "kept": 1}
    assert (await memory.listing.get(PERSON, peanuts.id)).text == peanuts.text


async def test_what_a_later_import_holds_too_goes_with_the_last_of_them(app):
    first, second = await bring(app, LIST), await bring(app, "- Allergic to peanuts\n- Sings\n")
    await undo(app, first)
    assert sorted(await texts(app.memory)) == ["Allergic to peanuts", "Sings"]
    await undo(app, second)
    assert await texts(app.memory) == []


async def test_a_later_import_that_added_nothing_claims_too_unless_it_is_the_same_file(app):
    first = await bring(app, LIST)
    await bring(app, LIST)
    await bring(app, "- Plays the oboe\n")
    await undo(app, first)
    assert await texts(app.memory) == ["Plays the oboe"]


async def test_undo_erases_its_entries_from_the_bin(app):
    result = await bring(app, LIST)
    await app.memory.forget.one(AGENT, (await named(app.memory, "Plays the oboe")).id)
    assert (await undo(app, result))["removed"] == 2
    assert not is_stored(app.storage, b"oboe")


async def test_undo_reaches_other_devices_but_spares_what_they_changed(app):
    phone = LocalApp().memory
    shop = await record(app.memory, "Opens at nine")
    await app.memory.following.register("sync", "states", str)
    elsewhere = LocalApp()
    await bring(elsewhere, await export(app))
    await elsewhere.memory.entries.revise(PERSON, shop.id, None, text="Opens at noon")
    await bring(elsewhere, LIST)
    result = await bring(app, await export(elsewhere))
    await send(app.memory, phone)
    await phone.entries.revise(PERSON, (await named(phone, "Plays the oboe")).id, None, pinned=True)
    await undo(app, result)
    await send(app.memory, phone)
    await send(phone, app.memory)
    assert sorted(await texts(app.memory)) == sorted(await texts(phone))
    assert sorted(await texts(phone)) == ["Opens at nine", "Plays the oboe"]


@pytest.mark.parametrize("made_by", ["person", "site"])
async def test_an_import_under_way_does_not_bring_its_deleted_space_back(app, made_by):
    space = await app.memory.spaces.create(PERSON, "Trip") if made_by == "person" else "trip"
    task = await under_way(app, numbered(300), space=space)
    await app.memory.spaces.delete(PERSON, space)
    assert "deleted" in (await task)["error"]["message"]
    assert list(await app.memory.spaces.names(PERSON)) == ["default"]


async def test_a_files_name_goes_with_the_last_of_its_entries(app):
    await bring(app, LIST)  # from a file named "memories"
    first, last = await app.memory.listing.all(PERSON)
    await app.memory.forget.undo(PERSON, await app.memory.forget.many(PERSON, [first.id]))
    await app.memory.forget.one(PERSON, first.id)
    await app.memory.forget.one(AGENT, last.id)
    assert is_stored(app.storage, b"memories")
    await app.memory.bin.empty(PERSON)
    assert not is_stored(app.storage, b"memories")
    assert "memories" not in str(await app.request("wire.show"))


async def test_a_rollback_that_cannot_write_blocks_neither_reading_nor_exporting(app, storage):
    await record(app.memory, "Was here first")
    task = await under_way(app, numbered(300))
    working = storage.commit

    async def fail(commit):
        raise NotAvailable("The disk is read-only.")

    storage.commit = fail
    assert "read-only" in (await task)["error"]["message"]
    app.memory.clock.advance(seconds=LEASE_MS / 1000 + 1)
    reopened = LocalApp(storage, clock=app.memory.clock)
    assert b"Was here first" in await export(reopened)
    assert (await reopened.tool("recall_lore", query="here first"))["entries"]
    storage.commit = working
    await reopened.memory.imports.recover()
    assert await total(reopened) == 1


async def test_a_slow_remover_leaves_the_retry_of_that_import_alone(app):
    first = await bring(app, LIST, id="request")
    (batch,) = await app.memory.imports.all(PERSON)
    await undo(app, first)
    assert (await bring(app, LIST, id="request"))["batch"] == batch.id
    await Removal(app.memory._ledger, batch).run()
    assert len(await texts(app.memory)) == len(await app.memory.imports.all(PERSON)) + 1 == 2
