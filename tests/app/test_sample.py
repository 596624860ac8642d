"""The sample campaign keeps to itself, and never takes the person's words with it."""

import json

from tests.memory.helpers import texts
from tests.sync.devices import TARGET, Device, Shelf, decrypted, rounds
from tests.transfer.stores import export
from wamp_py.app import campaign
from wamp_py.memory.call import Call
from wamp_py.memory.values.sample import SAMPLE_SPACE

IN_SAMPLE = Call(space=SAMPLE_SPACE)


async def rewrite_a_card(app):
    card = (await app.memory.listing.all(IN_SAMPLE))[0]
    await app.memory.entries.revise(IN_SAMPLE, card.id, None, text="My own wording")


async def test_it_is_seeded_once_into_its_own_space_and_clears_without_a_trace(app):
    assert await app.request("sample.seed") == {"seeded": True, "alone": True}
    assert await texts(app.memory) == []
    listing = await app.request("entries.browse", space=SAMPLE_SPACE)
    assert (listing["samples"], listing["superseded"]) == (len(campaign.NOTES), 1)
    graph = await app.request("graph.draw", space=SAMPLE_SPACE)
    assert len(graph["edges"]) == len(campaign.RELATIONS)
    assert not (await app.request("privacy.health", space=SAMPLE_SPACE))["has_own_entries"]

    cleared = await app.request("sample.clear", space=SAMPLE_SPACE)

    assert not (await app.request("sample.seed"))["seeded"]
    assert not any(b"abbey" in record for record in app.storage.records.values())
    assert list(await app.memory.spaces.names(Call())) == ["default"]
    await app.request("entries.unforget", cleared, space=SAMPLE_SPACE)
    again = await app.request("entries.browse", space=SAMPLE_SPACE)
    assert again["samples"] == listing["samples"]


async def test_it_never_joins_a_store_that_is_in_use_or_was_erased(app):
    await app.record("A real memory", space="shop")
    assert await app.request("sample.seed") == {"seeded": False, "alone": False}
    await app.request("store.erase")
    assert await app.request("sample.seed") == {"seeded": False, "alone": False}


async def test_clearing_moves_what_was_added_or_rewritten_to_the_default_space(app):
    await app.request("sample.seed")
    await rewrite_a_card(app)
    await app.record("My own note", space=SAMPLE_SPACE)

    await app.request("sample.clear", space=SAMPLE_SPACE)

    assert await texts(app.memory) == ["My own note", "My own wording"]


async def test_only_the_persons_words_in_it_are_exported_and_synced():
    shelf = Shelf()
    laptop, phone = Device(shelf, "laptop"), Device(shelf, "phone")
    await laptop.app.request("sample.seed")
    link = await laptop.sync.start(TARGET)
    assert (await laptop.status())["waiting"] == (await laptop.round()).sent == 0
    assert SAMPLE_SPACE not in await decrypted(shelf, link)
    assert SAMPLE_SPACE not in str(await export(laptop.app))

    await laptop.app.record("My own note", space=SAMPLE_SPACE)
    await phone.sync.join(link)
    await rounds(laptop, phone)

    records = json.loads(await export(laptop.app))["records"]
    assert [each["text"] for each in records if each["kind"] == "entry"] == ["My own note"]
    assert await texts(phone.memory, IN_SAMPLE) == ["My own note"]
    await laptop.app.request("sample.clear", space=SAMPLE_SPACE)
    assert (await laptop.round()).sent == (await phone.round()).received == 1
    assert await phone.texts() == ["My own note"]
