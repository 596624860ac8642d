"""Erasing everything on one device or on all, and shutting a device out."""

import pytest

from tests.memory.helpers import PERSON, is_stored
from tests.sync.devices import Device, decrypted, linked, rounds
from wamp_py.errors import NotAvailable
from wamp_py.sync.questions import Answer
from wamp_py.sync.rounds import Retired


async def test_erasing_this_device_leaves_the_others_and_the_link_brings_all_back():
    _, laptop, phone = await linked("laptop", "phone")
    await laptop.record("Precious")
    await rounds(laptop, phone)

    await phone.app.erase()

    assert phone.app.vault.values == {}
    await laptop.round()
    await phone.sync.join(await laptop.sync.link())
    await phone.round()
    assert await laptop.texts() == await phone.texts() == ["Precious"]


async def test_a_store_that_lost_its_entries_but_not_its_link_reads_all_again():
    _, laptop = await linked("laptop")
    await laptop.record("Precious")
    await laptop.round()

    await laptop.app.codex.database.wipe()
    await laptop.round()

    assert await laptop.texts() == ["Precious"]


async def test_erasing_all_devices_keeps_the_key_until_it_is_sent():
    shelf, laptop, phone = await linked("laptop", "phone")
    link = await laptop.sync.link()
    space = await laptop.memory.spaces.create(PERSON, "Diary")
    await laptop.memory.entries.move(PERSON, [(await laptop.record("A secret")).id], space)
    await rounds(laptop, phone)
    old = dict(shelf.files)

    await laptop.app.erase(everywhere=True)
    shelf.fault = NotAvailable("Offline.")
    await laptop.attempt()
    assert (await laptop.status())["erasing"]
    shelf.fault = None
    await laptop.round()

    assert await laptop.status() == {"linked": False}
    assert "secret" not in await decrypted(shelf, link)
    await phone.round()
    assert not is_stored(phone.app.storage, b"secret")
    assert not is_stored(phone.app.storage, b"Diary")
    await phone.record("A new start")
    shelf.files = old
    await phone.round()
    assert await phone.texts() == ["A new start"]
    assert "secret" not in await decrypted(shelf, link)


@pytest.mark.parametrize(
    ("choice", "left"), [("erase", []), ("keep_unsent", ["Unsent"]), ("keep", ["Sent", "Unsent"])]
)
async def test_a_device_that_returns_asks_about_its_unsent_entries(choice, left):
    shelf, laptop, phone = await linked("laptop", "phone")
    link = await laptop.sync.link()
    await laptop.record("Sent")
    await rounds(laptop, phone)
    await phone.record("Unsent")
    await laptop.app.erase(everywhere=True)
    await laptop.round()

    assert (await phone.attempt()).question == {"about": "everything", "entries": 2, "unsent": 1}
    assert await phone.texts() == ["Sent", "Unsent"]
    await phone.round(Answer(choice))

    tablet = Device(shelf, "tablet")
    await tablet.sync.join(link)
    await tablet.round()
    assert await phone.texts() == await tablet.texts() == left


async def test_what_was_sent_while_an_erasure_was_on_its_way_is_asked_about_too():
    _, laptop, phone = await linked("laptop", "phone")
    await laptop.app.erase(everywhere=True)
    phone.clock.advance(days=1)
    await phone.record("Written afterwards")
    await rounds(phone, laptop)

    assert (await phone.attempt()).question["unsent"] == 1


async def test_a_new_key_shuts_out_the_old_link_and_loses_no_change():
    shelf, laptop, phone, lost = await linked("laptop", "phone", "lost")
    old = await laptop.sync.link()
    await phone.record("Before")
    await rounds(phone, lost)
    await phone.record("Meanwhile")

    new = await laptop.sync.new_key()
    await laptop.record("After")
    await laptop.round()

    assert (await phone.attempt()).is_retired
    assert (await lost.attempt()).is_retired
    assert await decrypted(shelf, old) == '[{"format": 1}]'
    with pytest.raises(Retired):
        await Device(shelf, "tablet").sync.join(old)
    del shelf.files[shelf.names("retired")[0]]
    assert (await phone.attempt()).is_retired

    await phone.sync.join(new)
    await rounds(phone, laptop)
    assert await laptop.texts() == await phone.texts() == ["After", "Before", "Meanwhile"]
    assert await lost.texts() == ["Before"]
    assert [each["name"] for each in (await laptop.status())["devices"]] == ["laptop", "phone"]
