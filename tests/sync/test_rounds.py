"""What travels between devices, and what it costs."""

import copy

import pytest

from tests.memory.helpers import AGENT, PERSON, is_stored, record, related, texts
from tests.sync.devices import TARGET, Device, Shelf, decrypted, linked, rounds
from tests.transfer.stores import attempt, export
from wamp_py.errors import Conflict, NotFound
from wamp_py.memory.call import Call
from wamp_py.memory.store.batches import Batch
from wamp_py.memory.values.entry import NewEntry
from wamp_py.sync.link import Link
from wamp_py.sync.questions import Answer, Question
from wamp_py.sync.sending import MOST_FILES


async def fill(device, count):
    return [(await device.record(f"Note number {number}")).id for number in range(count)]


async def test_entries_history_relations_spaces_and_the_bin_travel_unreadably():
    shelf, laptop, phone = await linked("laptop", "phone")
    space = await laptop.memory.spaces.create(PERSON, "Orchard")
    there = Call(space=space)
    await laptop.record("Quinces ripen late", call=there, tags=["fruitful"])
    first, second, third = [await laptop.record(text) for text in ("Alpha", "Beta", "Gamma")]
    await laptop.memory.entries.revise(PERSON, first.id, None, text="Alpha, revised")
    await laptop.memory.relations.add(PERSON, first.id, second.id, "precedes", {})
    await laptop.memory.forget.one(AGENT, third.id)

    assert (await laptop.round()).sent == (await phone.round()).received == 5

    assert (await phone.memory.spaces.names(PERSON))[space] == "Orchard"
    assert await texts(phone.memory, there) == ["Quinces ripen late"]
    assert [r.entry.text for r in await phone.memory.history.of(PERSON, first.id)] == ["Alpha"]
    assert await related(phone.memory, first) == ["Beta"]
    assert [each.entry.text for each in await phone.memory.bin.contents(PERSON)] == ["Gamma"]
    visible = b"".join(repr(at).encode() + content for at, content in shelf.files.items())
    for secret in ("Quinces", "fruitful", "Orchard", space, first.id, "laptop"):
        assert secret.encode() not in visible
        assert secret in await decrypted(shelf, await phone.sync.link())


async def test_a_device_that_joins_sends_its_own_and_nothing_of_what_it_received():
    shelf, laptop = await linked("laptop")
    await fill(laptop, 20)
    await laptop.round()
    phone = Device(shelf, "phone")
    await phone.record("From the phone")

    await phone.sync.join(await laptop.sync.link())
    outcome = await phone.round()

    assert (outcome.sent, outcome.received) == (1, 20)
    assert (await laptop.round()).received == 1
    await phone.sync.leave()
    await phone.sync.join(await laptop.sync.link())
    assert (await phone.round()).sent == 0


async def test_an_idle_round_is_one_request_and_edits_keep_a_bucket_small():
    shelf, laptop, phone = await linked("laptop", "phone")
    entry = await laptop.record("Version 0")
    for number in range(1, 30):
        await laptop.memory.entries.revise(PERSON, entry.id, None, text=f"Version {number}")
        await laptop.round()
        assert len(shelf.state_files()) <= MOST_FILES

    assert (await phone.round()).sent == 0
    assert await phone.texts() == ["Version 29"]
    shelf.requests.clear()
    await rounds(laptop, phone)
    assert shelf.requests == [("list", 0), ("list", 0)]


async def test_two_edits_that_did_not_see_each_other_name_their_devices():
    _, laptop, phone, desk = await linked("laptop", "phone", "desk")
    entry = await laptop.record("Tea at four")
    await rounds(laptop, phone, desk)
    await laptop.memory.entries.revise(PERSON, entry.id, None, text="Tea at five")
    await phone.memory.entries.revise(PERSON, entry.id, None, text="Tea at six")
    await rounds(laptop, phone, desk)

    (current,) = await desk.memory.listing.all(PERSON)
    versions = [current, *(r.entry for r in await desk.memory.history.of(PERSON, entry.id))]
    assert current.conflicts
    assert {each.text: each.lineage.device for each in versions} == {
        "Tea at four": "",
        "Tea at five": "laptop",
        "Tea at six": "phone",
    }


async def test_an_erasure_waits_for_its_undo_and_then_leaves_the_target():
    shelf, laptop, phone = await linked("laptop", "phone")
    link, entry = await laptop.sync.link(), await laptop.record("The hidden key")
    await rounds(laptop, phone)
    await laptop.memory.entries.revise(PERSON, entry.id, None, pinned=True)
    await laptop.memory.forget.many(PERSON, [entry.id])

    assert (await laptop.round(waits_for_undo=True)).held_until
    await phone.round()
    assert await phone.texts() == ["The hidden key"]
    assert (await laptop.status())["waiting"] == 1

    laptop.clock.advance(seconds=30)
    await laptop.round(waits_for_undo=True)
    assert "hidden" not in await decrypted(shelf, link)
    await phone.round()
    assert not is_stored(phone.app.storage, b"hidden")


async def test_an_undo_holds_even_if_a_command_has_sent_the_erasure():
    _, laptop, phone = await linked("laptop", "phone")
    entry = await laptop.record("Keep me")
    await rounds(laptop, phone)
    undo = await laptop.memory.forget.many(PERSON, [entry.id])
    await rounds(laptop, phone)

    await laptop.memory.forget.undo(PERSON, undo)
    await rounds(laptop, phone, laptop)

    assert await laptop.texts() == await phone.texts() == ["Keep me"]


@pytest.mark.parametrize("finder", ["phone", "newcomer"])
async def test_text_that_an_erasure_missed_is_removed_by_whoever_finds_it(finder):
    shelf, laptop, phone = await linked("laptop", "phone")
    link, entry = await laptop.sync.link(), await laptop.record("A secret")
    await rounds(laptop, phone)
    earlier = dict(shelf.files)
    await phone.memory.entries.revise(PERSON, entry.id, None, text="A secret, reworded")
    await phone.round()
    late = {at: shelf.files.pop(at) for at in shelf.files.keys() - earlier}
    await laptop.memory.forget.many(PERSON, [entry.id])
    await laptop.round()  # and it never runs another
    shelf.files |= late

    device = phone if finder == "phone" else Device(shelf, finder)
    await device.sync.join(link)
    await device.round()

    assert "secret" not in await decrypted(shelf, link)


async def test_a_device_that_was_away_for_a_year_brings_nothing_back():
    shelf, laptop, phone = await linked("laptop", "phone")
    entry = await laptop.record("Old secret")
    await rounds(laptop, phone)
    await phone.memory.entries.revise(PERSON, entry.id, None, text="Old secret, reworded")
    await laptop.memory.forget.many(PERSON, [entry.id])
    await laptop.round()
    for device in (laptop, phone):
        device.clock.advance(days=365)
        await device.memory.sweep()

    await rounds(phone, laptop)

    assert await laptop.texts() == await phone.texts() == []
    assert "secret" not in await decrypted(shelf, await laptop.sync.link())


@pytest.mark.parametrize(("choice", "left"), [("erase", 9), ("keep", 110)])
async def test_erasing_over_a_hundred_waits_for_the_person(choice, left):
    _, laptop, phone = await linked("laptop", "phone")
    ids = await fill(laptop, 110)
    await rounds(laptop, phone)
    await laptop.memory.forget.many(PERSON, ids[:101])
    await laptop.round()

    await phone.attempt()
    question = Question(**(await phone.status())["last"]["question"])
    assert question == Question("many", 101)
    assert (await phone.attempt(Answer(choice, Question("many", 100)))).question
    assert len(await phone.texts()) == 110

    await phone.round(Answer(choice, question))
    await laptop.round()
    assert len(await phone.texts()) == len(await laptop.texts()) == left


async def test_a_second_link_is_refused_and_the_same_one_is_not():
    shelf, laptop = await linked("laptop")
    stranger = Device(shelf, "stranger")
    other = await stranger.sync.start(TARGET)
    await stranger.round()

    with pytest.raises(Conflict, match="linked already"):
        await laptop.sync.join(other)
    with pytest.raises(Conflict, match="linked already"):
        await laptop.sync.start(TARGET)
    await laptop.sync.join(await laptop.sync.link())


async def test_a_link_whose_key_opens_nothing_does_not_join():
    shelf, _ = await linked("laptop")
    phone = Device(shelf, "phone")

    with pytest.raises(NotFound, match="holds nothing"):
        await phone.sync.join(Link.new(TARGET))
    assert await phone.status() == {"linked": False}


async def test_copies_of_one_store_are_two_devices():
    shelf, laptop = await linked("laptop")
    storage, vault = copy.deepcopy((laptop.app.storage, laptop.app.vault))
    twin = Device(shelf, "twin", storage=storage, vault=vault)
    await laptop.record("One")
    await twin.record("Two")

    await rounds(laptop, twin, laptop)

    assert await laptop.texts() == await twin.texts() == ["One", "Two"]
    assert [each["name"] for each in (await laptop.status())["devices"]] == ["laptop", "twin"]
    await twin.sync.leave()
    await laptop.round()
    assert len((await laptop.status())["devices"]) == 1
    assert await twin.texts() == ["One", "Two"]


async def test_a_tabs_own_entries_and_unfinished_imports_stay():
    _, laptop, phone = await linked("laptop", "phone")
    await laptop.memory.entries.record(Call(tab="t"), NewEntry("For this tab", tab="t"))
    await rounds(laptop, phone)
    assert not is_stored(phone.app.storage, b"this tab")

    await laptop.memory.imports.begin(PERSON, Batch("b", "notes.md", "markdown"))
    assert "import is under way" in (await laptop.attempt()).error["message"]


async def test_what_comes_through_one_link_is_owed_to_the_others():
    shelf, hub, laptop = await linked("hub", "laptop")
    browser = Device(shelf, "browser")
    pairing = await hub.sync.start(TARGET, "hub:1")
    await hub.round(name="hub:1")
    await browser.sync.join(pairing)
    entry = await browser.record("Through the hub")

    async def relay(source, destination):
        await source.round()
        for name in ("own", "hub:1", "own"):
            await hub.round(name=name)
        await destination.round()

    await relay(browser, laptop)
    assert await laptop.texts() == ["Through the hub"]
    await laptop.memory.forget.many(PERSON, [entry.id])
    await relay(laptop, browser)
    assert await browser.texts() == []
    assert "Through" not in await decrypted(shelf, pairing)

    await browser.record("Until all is erased")
    await relay(browser, laptop)
    await laptop.app.erase(everywhere=True)
    await relay(laptop, browser)
    assert await browser.texts() == await hub.texts() == []


async def test_a_store_without_a_link_has_nothing_to_run():
    with pytest.raises(NotFound, match="not linked"):
        await Device(Shelf(), "laptop").attempt()


async def test_undoing_an_import_leaves_the_same_spaces_on_every_device():
    _, laptop, phone = await linked("laptop", "phone")
    other = Device(Shelf(), "other")
    for space in ("made", "named"):
        await other.memory.entries.record(Call(space=space), NewEntry(f"Imported to {space}"))
        await other.memory.spaces.rename(PERSON, space, space.upper())
    await laptop.memory.entries.record(Call(space="named"), NewEntry("Already here"))
    result = await attempt(laptop.app, await export(other.app))
    await rounds(laptop, phone)

    await laptop.memory.imports.undo(result["batch"])
    await rounds(laptop, phone)

    for each in (laptop, phone):
        names = await each.memory.spaces.names(PERSON)
        assert names == {"default": "Default", "made": "MADE", "named": "named"}


async def test_receiving_a_forgotten_chain_sends_nothing_back():
    _, laptop, phone = await linked("laptop", "phone")
    last = None
    for number in range(120):  # more than one merge takes
        last = (await record(laptop.memory, f"Weighs {number} kg", last)).id
    await rounds(laptop, phone)
    await laptop.memory.forget.one(AGENT, last, with_earlier=True)
    await laptop.round()

    assert (await phone.round()).sent == 0
    assert await phone.texts() == []
