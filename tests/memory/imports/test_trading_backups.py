"""Two devices change different things, and each imports the other's backup."""

import json

import pytest

from tests.memory.helpers import AGENT, PERSON, record, related, texts
from tests.support import FakeClock, LocalApp
from tests.transfer.stores import bring, export, records, undo
from wamp_py.memory.call import Call


@pytest.fixture
def phone():
    return LocalApp(clock=FakeClock(offset=5000))


async def shared(app, phone, *given):
    entries = [await record(app.memory, text) for text in given]
    await bring(phone, await export(app))
    return entries


async def trade(app, phone):
    ours, theirs = await export(app), await export(phone)
    await bring(app, theirs)
    await bring(phone, ours)
    return app.memory, phone.memory


async def test_a_pin_does_not_undo_an_edit(app, phone):
    (shop,) = await shared(app, phone, "Opens at nine")
    await app.memory.entries.revise(PERSON, shop.id, None, text="Opens at ten", tags=["hours"])
    await phone.memory.entries.revise(PERSON, shop.id, None, pinned=True, tags=["shop"])
    for memory in await trade(app, phone):
        entry = await memory.listing.get(PERSON, shop.id)
        assert (entry.text, entry.pinned, entry.conflicts) == ("Opens at ten", True, ())
        assert set(entry.tags) == {"hours", "shop"}


async def test_a_pin_does_not_make_a_superseded_fact_current(app, phone):
    (oslo,) = await shared(app, phone, "Lives in Oslo")
    await record(app.memory, "Lives in Bern", oslo.id)
    await phone.memory.entries.revise(PERSON, oslo.id, None, pinned=True)
    for memory in await trade(app, phone):
        assert await texts(memory) == ["Lives in Bern"]


async def test_two_edits_of_one_text_are_flagged_until_the_person_settles_them(app, phone):
    (shop,) = await shared(app, phone, "Opens at nine")
    await app.memory.entries.revise(PERSON, shop.id, None, text="Opens at ten")
    await phone.memory.entries.revise(AGENT, shop.id, None, text="Opens at noon")
    await trade(app, phone)
    shown = await app.request("history.show", {"id": shop.id})
    (rival,) = [each for each in shown["history"] if each["conflict"]]
    assert (shown["entry"]["text"], rival["text"]) == ("Opens at noon", "Opens at ten")
    await app.request("history.settle", {"id": shop.id, "revision": rival["revision"]})
    for memory in await trade(app, phone):
        entry = await memory.listing.get(PERSON, shop.id)
        assert (entry.text, entry.writer, entry.conflicts) == ("Opens at ten", "person", ())


async def test_a_moved_entry_is_in_one_space_with_the_others_edit(app, phone):
    (shop,) = await shared(app, phone, "Opens at nine")
    await app.memory.entries.move(PERSON, [shop.id], "shops")
    await phone.memory.entries.revise(PERSON, shop.id, None, text="Opens at ten")
    for memory in await trade(app, phone):
        assert await texts(memory) == []
        assert await texts(memory, Call(space="shops")) == ["Opens at ten"]


@pytest.mark.parametrize("caller", [PERSON, AGENT], ids=["erased", "binned"])
async def test_a_deleted_relation_does_not_return(app, phone, caller):
    inn, ale = await record(app.memory, "The inn"), await record(app.memory, "Its ale")
    relation = await app.memory.relations.add(PERSON, inn.id, ale.id, "serves")
    await bring(phone, await export(app))
    await app.memory.relations.delete(caller, relation)
    for memory in await trade(app, phone):
        assert await related(memory, inn) == []
    assert [each.relation.id for each in await phone.memory.bin.relations(PERSON)] == [relation]


async def test_what_the_file_marks_as_forgotten_goes_to_the_bin_until_undo(app, phone):
    (okapi,) = await shared(app, phone, "An okapi")
    await app.memory.forget.one(PERSON, okapi.id)
    backup, before = await export(app), await records(phone)
    assert b"okapi" not in backup
    result = await bring(phone, backup)
    assert (result["removed"], await texts(phone.memory)) == (1, [])
    await undo(phone, result)
    assert await records(phone) == before


async def test_an_entry_restored_on_purpose_outlives_an_older_backups_mark(app):
    okapi, with_it = await record(app.memory, "An okapi"), await export(app)
    await app.memory.forget.one(PERSON, okapi.id)
    without = await export(app)
    await bring(app, with_it)
    await bring(app, without)
    assert await texts(app.memory) == ["An okapi"]


async def test_a_text_edited_in_the_file_by_hand_is_taken(app):
    shop = await record(app.memory, "Opens at nine")
    await app.memory.entries.revise(PERSON, shop.id, None, text="Opens at ten")
    await app.memory.entries.move(PERSON, [shop.id], "shops")
    await bring(app, (await export(app)).replace(b"at ten", b"at noon"))
    assert await texts(app.memory, Call(space="shops")) == ["Opens at noon"]


async def test_a_backup_of_format_1_restores_whatever_the_size_of_its_history(app, monkeypatch):
    monkeypatch.setattr("wamp_py.transfer.readers.backup._READ_AT_ONCE", 50_000)
    wordings = ["".join(f"Line {n} of the log.\n" for n in range(size)) for size in range(1, 400)]
    *earlier, last = [
        {"text": text, "updated": number, "version": number, "replaced": number + 1}
        for number, text in enumerate(wordings, 1)
    ]
    entry = {"kind": "entry", "space": "default", "id": "log", "created": 1, **last}
    backup = {"format": "wamp-py", "version": 1, "records": [entry | {"revisions": earlier}]}
    await bring(app, json.dumps(backup))
    other = LocalApp()
    await bring(other, await export(app))
    history = await other.memory.history.of(PERSON, "log")
    assert [each.entry.text for each in reversed(history)] == wordings[:-1]
