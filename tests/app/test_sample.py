"""The sample campaign keeps to itself, and never takes the person's words with it."""

import json

from tests.memory.helpers import texts
from tests.sync.devices import TARGET, Device, Shelf, decrypted, rounds
from tests.transfer.stores import export
from wamp_py.app import campaign
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.values.sample import SAMPLE_SPACE

IN_SAMPLE = Call(space=SAMPLE_SPACE)


async def rewrite_a_card(app):
    card = (await app.memory.listing.all(IN_SAMPLE))[0]
    await app.memory.entries.revise(IN_SAMPLE, card.id, None, text="My own wording")


async def test_it_has_a_space_of_its_own_and_clears_without_a_trace(app):
    await app.request("sample.seed")
    await app.request("sample.seed")
    assert await texts(app.memory) == []
    listing = await app.request("entries.browse", space=SAMPLE_SPACE)
    assert (listing["samples"], listing["superseded"]) == (len(campaign.NOTES), 1)
    graph = await app.request("graph.draw", space=SAMPLE_SPACE)
    assert len(graph["edges"]) == len(campaign.RELATIONS)
    assert not (await app.request("privacy.health", space=SAMPLE_SPACE))["has_own_entries"]

    await app.request("sample.clear", space=SAMPLE_SPACE)

    assert not any(b"abbey" in record for record in app.storage.records.values())
    assert list(await app.memory.spaces.names(IN_SAMPLE)) == ["default"]
    late = await app.tool("record_lore", space=SAMPLE_SPACE, text="From a tab that has not heard")
    assert "sample has been cleared" in late["error"]["message"]


async def test_it_can_be_tried_again_after_it_was_cleared_or_deleted(app):
    await app.record("A real memory")
    for removal in ("sample.clear", "spaces.delete", "sample.clear"):
        await app.request("sample.seed")
        listing = await app.request("entries.browse", space=SAMPLE_SPACE)
        assert listing["samples"] == len(campaign.NOTES)
        await app.request(removal, space=SAMPLE_SPACE)
    assert await texts(app.memory) == ["A real memory"]


async def test_clearing_moves_only_what_was_added_or_reworded(app):
    await app.request("sample.seed")
    await rewrite_a_card(app)
    _, pinned, retagged, replaced, binned, *_ = await app.memory.listing.all(IN_SAMPLE)
    await app.memory.entries.revise(IN_SAMPLE, pinned.id, None, pinned=True)
    await app.memory.entries.retag(IN_SAMPLE, [retagged.id], ["mine"])
    assert pinned.text not in str(await export(app))
    await app.tool("record_lore", space=SAMPLE_SPACE, text="My own note", supersedes=replaced.id)
    slip = await app.tool("record_lore", space=SAMPLE_SPACE, text="A slip")
    for id_ in (binned.id, slip["entry"]["id"]):
        await app.tool("forget_lore", space=SAMPLE_SPACE, id=id_)

    await app.request("sample.clear", space=SAMPLE_SPACE)

    kept = await app.memory.listing.all(Call(), WITH_SUPERSEDED)
    assert [entry.text for entry in kept] == ["My own note", "My own wording"]
    assert [each.entry.text for each in await app.memory.bin.contents(Call())] == ["A slip"]
    assert list(await app.memory.spaces.names(Call())) == ["default"]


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
