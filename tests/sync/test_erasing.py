"""Erasing everything on one device or on all, and shutting a device out."""

from dataclasses import replace

import pytest

from tests.memory.helpers import PERSON, is_stored
from tests.sync.devices import FOLDER, TARGET, Device, decrypted, linked, rounds
from tests.transfer.stores import bring, export
from wamp_py.errors import NotAvailable
from wamp_py.sync.questions import Answer
from wamp_py.sync.rekeying import Retired
from wamp_py.sync.saved import PARCEL_PREFIX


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


async def erase_all(device):
    await device.app.erase(everywhere=True)
    await device.round()


async def test_a_clock_that_is_ahead_does_not_make_new_entries_old():
    _, laptop, phone = await linked("laptop", "phone")
    await laptop.record("Old")
    await rounds(laptop, phone)
    laptop.clock.advance(days=2)
    await laptop.app.erase(everywhere=True)
    await phone.record("Written afterwards")
    await rounds(phone, laptop)

    assert (await phone.attempt()).question == {"about": "everything", "entries": 2, "unsent": 1}
    await phone.round(Answer("keep_unsent"))
    assert await phone.texts() == ["Written afterwards"]


async def test_the_eraser_says_that_it_has_left_and_joining_again_makes_nothing_new():
    _, laptop, phone = await linked("laptop", "phone")
    link = await laptop.sync.link()
    await laptop.record("Old")
    await rounds(laptop, phone)
    await erase_all(laptop)
    shown = await laptop.app.request("sync.show")
    assert (shown["linked"], shown["has_erased_all"]) == (False, True)

    await laptop.sync.join(link)
    await rounds(laptop, phone, laptop)

    assert await laptop.texts() == await phone.texts() == []
    assert "has_erased_all" not in await laptop.app.request("sync.show")


@pytest.mark.parametrize("then", ["nothing", "another erasure", "a new key", "a new link"])
async def test_a_device_that_had_left_brings_nothing_erased_back(then):
    _, laptop, phone = await linked("laptop", "phone")
    link, forgotten = await laptop.sync.link(), await laptop.record("Forgotten")
    await laptop.record("Erased with the rest")
    await rounds(laptop, phone)
    await phone.sync.leave()
    await phone.memory.entries.revise(PERSON, forgotten.id, None, text="Forgotten, and edited")
    await laptop.memory.forget.many(PERSON, [forgotten.id])
    await erase_all(laptop)
    if then == "a new link":
        link = await laptop.sync.start(TARGET)
    else:
        await laptop.sync.join(link)
    if then == "another erasure":
        await erase_all(laptop)
        await laptop.sync.join(link)
    elif then == "a new key":
        link = await laptop.sync.new_key()
    await laptop.round()

    await phone.sync.join(link)
    await rounds(phone, laptop)

    assert await laptop.texts() == await phone.texts() == []


async def test_a_newcomer_and_a_restored_backup_are_left_alone_by_an_earlier_erasure():
    shelf, laptop = await linked("laptop")
    link = await laptop.sync.link()
    await laptop.record("In the backup")
    backup = await export(laptop.app)
    await erase_all(laptop)
    tablet = Device(shelf, "tablet")
    await tablet.record("Its own")
    await bring(tablet.app, backup)

    await tablet.sync.join(link)
    await tablet.round()

    assert await tablet.texts() == ["In the backup", "Its own"]


async def test_an_erasure_is_not_judged_before_its_list_has_arrived():
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("Old")
    await rounds(laptop, phone)
    await erase_all(laptop)
    late = {at: shelf.files.pop(at) for at in shelf.names("erasures")}

    assert "has not reached" in (await phone.attempt()).error["message"]
    shelf.files |= late
    await phone.round()
    assert await phone.texts() == []


async def test_an_erasure_that_waits_goes_along_to_the_new_link():
    _, laptop, phone = await linked("laptop", "phone")
    await laptop.record("Old")
    await rounds(laptop, phone)
    new = await phone.sync.new_key()
    await phone.round()
    await laptop.app.erase(everywhere=True)
    assert (await laptop.attempt()).is_retired

    await laptop.sync.join(new)
    await rounds(laptop, phone)

    assert await laptop.texts() == await phone.texts() == []


async def test_erasing_this_device_first_sends_what_is_waiting():
    _, laptop, phone = await linked("laptop", "phone")
    secret = await laptop.record("A secret")
    await rounds(laptop, phone)
    await phone.record("The last words")
    await phone.memory.forget.many(PERSON, [secret.id])

    assert await phone.app.request("store.erase") == {"unsent": 0}

    assert phone.app.vault.values == {}
    await laptop.round()
    assert await laptop.texts() == ["The last words"]


@pytest.mark.parametrize("has_new_key", [False, True])
async def test_what_cannot_be_sent_waits_sealed_for_the_next_join(has_new_key):
    shelf, laptop, phone = await linked("laptop", "phone")
    link = await laptop.sync.link()
    await phone.record("The last words")
    shelf.fault = NotAvailable("Offline.")

    assert await phone.app.request("store.erase") == {"unsent": 1}
    await phone.app.request("store.erase")

    ((name, sealed),) = phone.app.vault.values.items()
    assert name.startswith(PARCEL_PREFIX)
    assert "last" not in str(sealed)
    assert not is_stored(phone.app.storage, b"last")
    shelf.fault = None
    link = await laptop.sync.new_key() if has_new_key else link
    await laptop.round()
    await phone.sync.join(link)
    await rounds(phone, laptop)
    assert await laptop.texts() == await phone.texts() == ["The last words"]
    assert not await phone.app.vault.items(PARCEL_PREFIX)


async def test_the_panel_erases_no_more_unsent_changes_than_the_person_was_told_of():
    shelf, phone = await linked("phone")
    await phone.record("One")
    shelf.fault = NotAvailable("Offline.")

    refusal = await phone.app.request("store.erase", {"may_lose": 0})
    assert refusal == {"is_refused": True, "unsent": 1}
    await phone.record("Two")
    assert (await phone.app.request("store.erase", {"may_lose": 1}))["is_refused"]
    assert await phone.texts() == ["One", "Two"]

    assert await phone.app.request("store.erase", {"may_lose": 2}) == {"unsent": 2}
    assert (await phone.texts(), phone.app.vault.values) == ([], {})


@pytest.mark.parametrize("cleaner", ["laptop", "phone"])
async def test_a_file_that_reaches_the_old_folder_late_is_deleted_unread(cleaner):
    shelf, laptop, phone, lost = await linked("laptop", "phone", "lost")
    old, before = await laptop.sync.link(), dict(shelf.files)
    await lost.record("Written with the old key")
    await lost.round()
    late = {at: shelf.files.pop(at) for at in shelf.files.keys() - before}
    new = await laptop.sync.new_key()
    await laptop.round()
    await phone.sync.join(new)
    await rounds(phone, laptop)
    shelf.files |= late

    await (laptop if cleaner == "laptop" else phone).round()

    assert "old key" not in await decrypted(shelf, old)
    assert await laptop.texts() == await phone.texts() == []


@pytest.mark.parametrize("params", [{}, {"may_lose": 0}])
@pytest.mark.parametrize("carried", [["laptop", "phone"], ["laptop"], ["phone"]])
async def test_a_device_that_has_not_heard_of_a_new_key_loses_nothing_by_erasing(carried, params):
    """The `carried` devices have the target as a folder, and any other reaches it as a server."""
    shelf, laptop, phone = await linked("laptop", "phone")
    old = await laptop.sync.link()
    for device in (laptop, phone):
        if device.sync.platform.device_name in carried:
            await device.sync.join(replace(old, target=FOLDER))
    await rounds(laptop, phone)
    before = dict(shelf.files)
    new = await laptop.sync.new_key()
    await laptop.round()
    after, shelf.files = shelf.files, before

    await phone.record("The last words")
    await rounds(phone, phone)
    assert await phone.app.request("store.erase", params) == {"unsent": 0}
    assert "last" not in str(phone.app.vault.values)
    shelf.files |= after
    await laptop.round()
    assert await decrypted(shelf, old) == '[{"format": 1}]'

    await phone.sync.join(new)
    await rounds(phone, laptop)
    assert await laptop.texts() == ["The last words"]


@pytest.mark.parametrize("is_offline", [False, True])
async def test_what_reaches_a_server_just_before_its_folder_is_retired_is_not_lost(is_offline):
    shelf, laptop, phone = await linked("laptop", "phone")
    new = await laptop.sync.new_key()
    await phone.record("The last words")
    await phone.round()
    shelf.is_down = is_offline

    await phone.app.erase()
    shelf.is_down = False
    await laptop.round()

    await phone.sync.join(new)
    await rounds(phone, laptop)
    assert await laptop.texts() == ["The last words"]


async def test_the_panel_seals_what_a_retired_folder_took_and_never_passed_on():
    _, laptop, phone = await linked("laptop", "phone")
    new = await laptop.sync.new_key()
    await phone.record("The last words")
    await rounds(phone, laptop)

    assert await phone.app.request("store.erase", {"may_lose": 0}) == {"unsent": 0}

    await phone.sync.join(new)
    await rounds(phone, laptop)
    assert await laptop.texts() == ["The last words"]


async def test_a_device_that_erases_itself_before_it_has_filled_its_new_folder_keeps_all_sealed():
    shelf, laptop = await linked("laptop")
    await laptop.record("Precious")
    await laptop.sync.new_key()
    shelf.fault = NotAvailable("Offline.")

    assert await laptop.app.erase() == 1


async def test_a_sealed_change_is_sent_though_the_card_that_names_its_key_comes_late():
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("Sent")
    new = await laptop.sync.new_key()
    await laptop.round()
    await phone.record("The last words")
    await phone.app.erase()
    late = {at: shelf.files.pop(at) for at in shelf.names("device")}

    await phone.sync.join(new)
    await phone.round()
    shelf.files |= late
    await rounds(phone, phone)
    assert await phone.texts() == ["Sent", "The last words"]


async def test_what_an_unanswered_erasure_took_from_the_target_counts_as_unsent():
    _, laptop, phone = await linked("laptop", "phone")
    await phone.record("Old")
    await rounds(phone, laptop)
    await laptop.app.erase(everywhere=True)
    await phone.record("Written afterwards")
    await rounds(phone, laptop)

    assert (await phone.app.request("store.erase", {"may_lose": 0}))["unsent"] == 1
    assert (await phone.status())["waiting"] == 1


async def test_an_entry_goes_though_its_duplicate_was_forgotten_before_the_erasure():
    _, laptop, phone = await linked("laptop", "phone")
    kept, other = await laptop.record("A secret"), await laptop.record("A secret too")
    await rounds(laptop, phone)
    await phone.memory.duplicates.merge(PERSON, kept.id, [other.id])
    await laptop.memory.forget.many(PERSON, [other.id])
    await erase_all(laptop)

    await phone.round(Answer("erase"))

    assert not is_stored(phone.app.storage, b"secret")


@pytest.mark.parametrize(("old", "unsent"), [(2, ["Unsent"]), (101, [])])
async def test_a_device_that_erased_itself_is_not_asked_about_a_later_erasure(old, unsent):
    shelf, laptop, phone = await linked("laptop", "phone", target=FOLDER)
    link = await laptop.sync.link()
    for number in range(old):
        await phone.record(f"Old {number}")
    await rounds(phone, laptop)
    for text in unsent:
        await phone.record(text)
    shelf.is_down = True
    await phone.app.erase()
    shelf.is_down = False
    await erase_all(laptop)

    await phone.sync.join(link)
    await phone.round()

    assert await phone.texts() == unsent
    assert "Old" not in await decrypted(shelf, link)


@pytest.mark.parametrize("unsent", [[], ["Unsent"]])
async def test_the_answer_to_keep_everything_outlasts_a_logout(unsent):
    shelf, laptop, phone = await linked("laptop", "phone")
    link = await laptop.sync.link()
    await laptop.record("Kept")
    await rounds(laptop, phone)
    other = await phone.record("Unsent")
    await erase_all(laptop)
    shelf.fault = NotAvailable("Offline.")
    await phone.attempt(Answer("keep"))
    await phone.memory.forget.many(PERSON, [] if unsent else [other.id])
    await phone.app.erase()
    shelf.fault = None

    await phone.sync.join(link)
    await phone.round()

    assert await phone.texts() == ["Kept", *unsent]


@pytest.mark.parametrize("has_erased_itself", [False, True])
async def test_an_edit_made_while_away_brings_no_erased_text_back_unasked(has_erased_itself):
    shelf, laptop, phone = await linked("laptop", "phone")
    link, entry = await laptop.sync.link(), await laptop.record("A secret")
    await rounds(laptop, phone)
    await phone.memory.entries.revise(PERSON, entry.id, None, text="Reworded")
    shelf.is_down = True
    await (phone.app.erase() if has_erased_itself else phone.sync.leave())
    shelf.is_down = False
    await erase_all(laptop)

    await phone.sync.join(link)

    assert (await phone.attempt()).question == {"about": "everything", "entries": 1, "unsent": 1}
    assert "secret" not in await decrypted(shelf, link)


async def test_a_device_that_erased_itself_is_not_asked_about_what_was_forgotten_since():
    _, laptop, phone = await linked("laptop", "phone", target=FOLDER)
    ids = [(await phone.record(f"Note {number}")).id for number in range(202)]
    await rounds(phone, laptop)
    await phone.app.erase()
    await laptop.memory.forget.many(PERSON, ids[:101])
    await laptop.round()

    await phone.sync.join(await laptop.sync.link())
    await phone.round()

    assert await phone.texts() == await laptop.texts()
    await laptop.memory.forget.many(PERSON, ids[101:])
    await laptop.round()
    assert (await phone.attempt()).question == {"about": "many", "entries": 101, "unsent": 0}
