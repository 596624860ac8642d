"""Only the person's Forget erases whatever it meets. All else takes only the state that it saw."""

import pytest

from tests.memory.helpers import AGENT, PERSON, is_stored
from tests.sync.devices import Device, decrypted, linked, rounds
from tests.transfer.stores import bring, export, numbered, undo
from wamp_py.memory.imports import step
from wamp_py.sync.questions import Answer

LIST = "- Allergic to penicillin\n- Likes green tea\n"


async def settle(*devices):
    await rounds(*devices, *devices, *devices)


async def named(device, text):
    return next(e for e in await device.memory.listing.all(PERSON) if e.text == text)


@pytest.mark.parametrize("has_arrived", [True, False])
@pytest.mark.parametrize("claim", ["record", "import", "relate"])
async def test_undoing_an_import_keeps_what_another_device_relies_on(claim, has_arrived):
    _, laptop, phone = await linked("laptop", "phone")
    result = await bring(laptop.app, LIST)
    await rounds(laptop, phone)
    allergy = await named(phone, "Allergic to penicillin")
    if claim == "record":
        await phone.record(allergy.text, call=AGENT)
    elif claim == "import":
        await bring(phone.app, f"- {allergy.text}\n- Ann\n")
    else:
        await phone.memory.relations.add(AGENT, (await phone.record("Ann")).id, allergy.id, "is")
    await rounds(*([phone, laptop] if has_arrived else []))

    await undo(laptop.app, result)
    await settle(laptop, phone)

    for device in (laptop, phone):
        assert set(await device.texts()) - {"Ann"} == {allergy.text}
    # A claim makes no version. A second source does, since the entry records it.
    assert (await named(phone, allergy.text)).version == allergy.version + (claim == "import")


async def test_an_import_can_be_undone_twice_though_a_device_missed_the_first_time():
    _, laptop, phone = await linked("laptop", "phone")
    first = await bring(laptop.app, LIST)
    await rounds(laptop, phone)
    await undo(laptop.app, first)
    second = await bring(laptop.app, LIST)
    await settle(laptop, phone)
    await undo(laptop.app, second)
    await settle(laptop, phone)
    assert await laptop.texts() == await phone.texts() == []


async def test_undoing_the_import_of_a_backup_spares_the_device_that_it_came_from():
    shelf, phone = await linked("phone")
    await phone.record("Made on the phone")
    laptop = Device(shelf, "laptop")
    await undo(laptop.app, await bring(laptop.app, await export(phone.app)))
    await laptop.sync.join(await phone.sync.link())
    await settle(laptop, phone)
    assert await laptop.texts() == await phone.texts() == ["Made on the phone"]


async def test_taking_back_a_run_spares_what_was_reworded_or_recorded_elsewhere():
    _, laptop, phone = await linked("laptop", "phone")
    facts = [await laptop.record(text, run="run") for text in ("Nuts", "Tea", "Oboe", "Chess")]
    await rounds(laptop, phone)
    await phone.memory.entries.revise(AGENT, facts[0].id, None, append="The EpiPen is in the bag")
    await phone.record("Tea")
    await laptop.record("Oboe")

    assert len(await laptop.memory.forget.take_back(PERSON, facts)) == 3
    await settle(laptop, phone)

    left = ["Nuts\nThe EpiPen is in the bag", "Oboe", "Tea"]
    assert await laptop.texts() == await phone.texts() == left


@pytest.mark.parametrize("is_sent", [True, False])
async def test_keeping_what_was_erased_keeps_a_third_devices_edit(is_sent):
    _, laptop, phone, tablet = await linked("laptop", "phone", "tablet")
    await bring(laptop.app, numbered(101))
    await rounds(laptop, phone, tablet)
    ids = [entry.id for entry in await laptop.memory.listing.all(PERSON)]
    await laptop.memory.forget.many(PERSON, ids)
    await tablet.memory.entries.revise(PERSON, ids[0], None, text="Edited on the tablet")
    await rounds(*([tablet] if is_sent else []), laptop)

    await phone.round(Answer("keep"))
    await settle(tablet, laptop, phone)

    for device in (laptop, phone, tablet):
        assert len(texts := await device.texts()) == 101
        assert "Edited on the tablet" in texts


@pytest.mark.parametrize("eraser_first", [True, False])
@pytest.mark.parametrize("then", ["nothing", "merge again", "unmerge"])
async def test_erasing_a_duplicate_reaches_the_history_it_was_merged_into(then, eraser_first):
    shelf, laptop, phone = await linked("laptop", "phone")
    texts = "The door has a code, 4711", "The door has a code", "A door with a code"
    secret, kept, third = [await laptop.record(text) for text in texts]
    await rounds(laptop, phone)
    merged = await laptop.memory.duplicates.merge(PERSON, kept.id, [secret.id])
    if then == "merge again":
        await laptop.memory.duplicates.merge(PERSON, third.id, [kept.id])
    elif then == "unmerge":
        await rounds(laptop, phone)
        await laptop.memory.duplicates.unmerge(PERSON, merged.undo)
        await rounds(laptop, phone)

    await phone.memory.forget.many(PERSON, [secret.id])
    await settle(*((phone, laptop) if eraser_first else (laptop, phone)))

    assert not any(is_stored(each.app.storage, b"code, 4711") for each in (laptop, phone))
    assert "code, 4711" not in await decrypted(shelf, await laptop.sync.link())
    assert b'"The door has a code"' in await export(phone.app)


async def test_a_restored_entry_replaces_the_same_fact_on_every_device():
    _, laptop, phone = await linked("laptop", "phone")
    old, new = await laptop.record("I live in Oslo"), await laptop.record("I live in Bern")
    backup = await export(laptop.app)
    await laptop.memory.entries.supersede(PERSON, old.id, new.id)
    await rounds(laptop, phone)
    await laptop.memory.forget.many(PERSON, [new.id])
    await rounds(laptop, phone)

    await bring(laptop.app, backup)
    await settle(laptop, phone)

    assert await laptop.texts() == await phone.texts() == ["I live in Bern"]


@pytest.mark.parametrize("days_ahead", [0, 2, -2])
@pytest.mark.parametrize("is_sent_first", [True, False])
async def test_a_recording_outlives_an_erasure_that_had_not_seen_it(is_sent_first, days_ahead):
    _, laptop, phone, tablet = await linked("laptop", "phone", "tablet")
    laptop.clock.advance(seconds=days_ahead * 86_400)
    old = await laptop.record("The key is under the gnome")
    await laptop.memory.entries.revise(PERSON, old.id, None, text="Bo has the spare key")
    await settle(laptop, phone, tablet)

    await laptop.memory.forget.many(PERSON, [old.id])
    await phone.record("Bo has the spare key", call=AGENT)
    await rounds(*([phone, tablet] if is_sent_first else []))
    await settle(laptop, phone, tablet)

    for device in (laptop, phone, tablet):
        assert await device.texts() == ["Bo has the spare key"]
        assert not is_stored(device.app.storage, b"gnome")


async def test_an_erasure_takes_the_recordings_that_it_has_seen():
    _, laptop, phone = await linked("laptop", "phone")
    phone.clock.advance(seconds=2 * 86_400)
    entry = await laptop.record("Bo has the spare key")
    await rounds(laptop, phone)
    await phone.record(entry.text, call=AGENT)
    await rounds(phone, laptop)
    assert (await named(laptop, entry.text)).version == entry.version

    await laptop.memory.forget.many(PERSON, [entry.id])
    await settle(laptop, phone)

    assert await laptop.texts() == await phone.texts() == []


async def test_a_second_erasure_takes_the_recording_that_outlived_the_first():
    shelf, laptop, phone, tablet = await linked("laptop", "phone", "tablet")
    entry = await laptop.record("Bo has the spare key")
    await rounds(laptop, phone, tablet)
    await laptop.memory.forget.many(PERSON, [entry.id])
    await phone.record(entry.text, call=AGENT)
    await rounds(phone, tablet)
    await tablet.memory.forget.many(PERSON, [entry.id])

    await settle(laptop, phone, tablet)

    assert not any(is_stored(each.app.storage, b"spare") for each in (laptop, phone, tablet))
    assert "spare" not in await decrypted(shelf, await laptop.sync.link())


async def test_undoing_an_import_that_named_no_holders_only_bins_what_it_did_not_see(monkeypatch):
    """Release 0.1 named none, so it cannot be told whether another device relies on an entry."""
    _, laptop, phone = await linked("laptop", "phone")
    monkeypatch.setattr(step, "held_by", lambda _: ())
    result = await bring(laptop.app, LIST)
    await rounds(laptop, phone)
    await phone.record("Likes green tea")
    await rounds(phone, laptop)
    allergy = await named(phone, "Allergic to penicillin")
    await phone.memory.entries.revise(PERSON, allergy.id, None, text="Allergic to nuts")

    await undo(laptop.app, result)
    await settle(laptop, phone)

    for device in (laptop, phone):
        assert await device.texts() == ["Likes green tea"]
        (binned,) = await device.memory.bin.contents(PERSON)
        assert binned.entry.text == "Allergic to nuts"
