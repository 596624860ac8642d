"""An edit of a large entry costs what it changes."""

import os

from tests.memory.helpers import PERSON, states_of
from tests.sync.devices import Device, ShelfDriver, decrypted, linked, rounds
from wamp_py.memory.values.merge import is_same
from wamp_py.sync import folder


async def append(device, entry, line=None):
    line = line or f"Did {os.urandom(12).hex()}"
    await device.memory.entries.revise(PERSON, entry.id, None, append=line)


async def journal(*devices):
    entry = await devices[0].record("Journal")
    for _ in range(150):
        await append(devices[0], entry)
    await rounds(*devices)
    return entry


async def are_alike(*devices):
    first, *others = [(await states_of(device.memory))[0] for device in devices]
    return all(is_same(first, other) for other in others)


async def test_each_appended_line_sends_under_4_kb_and_the_others_send_nothing_back():
    shelf, laptop, phone = await linked("laptop", "phone")
    entry = await journal(laptop, phone)
    for number in range(14):  # so that small files are compacted too
        shelf.requests.clear()
        await append(writer := (laptop, phone)[number % 2], entry)
        await writer.round()
        assert sum(size for verb, size in shelf.requests if verb == "put") < 4000
        assert (await (phone, laptop)[number % 2].round()).sent == 0

    tablet = Device(shelf, "tablet")
    await tablet.sync.join(await laptop.sync.link())
    assert (await tablet.round()).sent == 0
    assert await are_alike(laptop, phone, tablet)


async def test_a_line_does_not_rewrite_two_large_files_of_a_similar_size(monkeypatch):
    monkeypatch.setattr(folder, "BUCKETS", 1)
    shelf, laptop = await linked("laptop")
    for _ in range(2):
        entry = await journal(laptop)
    for _ in range(10):
        shelf.requests.clear()
        await append(laptop, entry)
        await laptop.round()
        assert sum(size for verb, size in shelf.requests if verb == "put") < 4000


async def test_a_delta_waits_for_the_file_that_it_follows():
    shelf, laptop, phone = await linked("laptop", "phone")
    entry = await journal(laptop)
    late = {at: shelf.files[at] for at in shelf.state_files()}
    await append(laptop, entry)
    await laptop.round()
    for at in late:
        del shelf.files[at]

    assert (await phone.attempt()).error
    shelf.files |= late
    await phone.round()
    assert await are_alike(laptop, phone)


async def test_a_delta_that_an_erasure_missed_leaves_the_target():
    shelf, laptop, phone = await linked("laptop", "phone")
    entry, before = await journal(laptop, phone), dict(shelf.files)
    await append(phone, entry, "A secret")
    await phone.round()
    late = {at: shelf.files.pop(at) for at in shelf.files.keys() - before}
    await laptop.memory.forget.many(PERSON, [entry.id])
    await laptop.round()
    shelf.files |= late

    await laptop.round()

    assert "secret" not in await decrypted(shelf, await laptop.sync.link())


async def test_a_delta_whose_version_never_comes_is_replaced_by_the_whole_entry(monkeypatch):
    shelf, laptop, phone = await linked("laptop", "phone")
    entry, listing = await journal(laptop), ShelfDriver.list
    ((_, hidden),) = (at for at in shelf.state_files() if len(shelf.files[at]) > 2000)
    await append(laptop, entry)
    await laptop.round()

    async def without_it(driver):
        return {name: size for name, size in (await listing(driver)).items() if name != hidden}

    monkeypatch.setattr(ShelfDriver, "list", without_it)
    assert (await phone.attempt()).error
    await rounds(laptop, phone)
    assert await are_alike(laptop, phone)
