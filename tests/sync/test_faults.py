"""Whatever happens to the target, nothing is lost and nothing comes back."""

import pytest

from tests.memory.helpers import PERSON
from tests.sync.devices import Device, ShelfDriver, decrypted, linked, rounds
from wamp_py.errors import NotAvailable, StorageFull
from wamp_py.sync import folder

SPOILERS = {
    "flipped": lambda content: content[:20] + bytes([content[20] ^ 1]) + content[21:],
    "truncated": lambda content: content[:-5],
    "emptied": lambda content: b"",
}


@pytest.mark.parametrize("how", SPOILERS)
async def test_a_damaged_file_is_skipped_and_reported_and_then_replaced(how):
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("First")
    await laptop.round()
    (spoilt,) = shelf.state_files()
    shelf.files[spoilt] = SPOILERS[how](shelf.files[spoilt])
    await phone.record("Second")

    outcome = await phone.attempt()
    assert spoilt[1] in outcome.error["message"]
    assert spoilt[1] in outcome.skipped[0]

    assert "sent it again" in (await laptop.round()).skipped[0]
    assert (await phone.round()).skipped == []
    assert await phone.texts() == await laptop.texts() == ["First", "Second"]
    assert spoilt not in shelf.files


async def test_renamed_and_foreign_files_are_reported_and_left_alone():
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("First")
    await laptop.round()
    for place, name in shelf.state_files():
        shelf.files[place, "9" + name[1:]] = shelf.files.pop((place, name))
    shelf.files[place, "holiday.jpg"] = shelf.files[place, ".DS_Store"] = b"not ours"
    foreign = set(shelf.state_files())

    await laptop.round()
    outcome = await phone.round()

    assert await phone.texts() == ["First"]
    assert len(outcome.skipped) == len(foreign) - 1
    assert foreign <= shelf.files.keys()


async def test_one_files_content_under_anothers_name_is_not_read():
    shelf, laptop, phone = await linked("laptop", "phone")
    for text in ("First", "Second"):
        await laptop.record(text)
        await laptop.round()
    *_, one, other = shelf.state_files()
    shelf.files[one], shelf.files[other] = shelf.files[other], shelf.files[one]

    assert len((await phone.attempt()).skipped) == 2


async def test_an_emptied_target_is_filled_again():
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("First")
    await rounds(laptop, phone)
    shelf.files.clear()

    await phone.round()

    tablet = Device(shelf, "tablet")
    await tablet.sync.join(await phone.sync.link())
    await rounds(tablet, laptop)
    assert await tablet.texts() == await laptop.texts() == ["First"]


async def test_an_old_copy_of_the_target_undoes_nothing():
    shelf, laptop, phone = await linked("laptop", "phone")
    secret, kept = await laptop.record("A secret"), await laptop.record("Draft")
    await rounds(laptop, phone)
    old = dict(shelf.files)
    await laptop.memory.forget.many(PERSON, [secret.id])
    await laptop.memory.entries.revise(PERSON, kept.id, None, text="Final")
    await laptop.round()
    shelf.files = old

    await rounds(laptop, phone)

    assert await laptop.texts() == await phone.texts() == ["Final"]
    assert "secret" not in await decrypted(shelf, await laptop.sync.link())


async def test_a_target_that_takes_no_writes_still_gives_and_loses_nothing():
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("First")
    await laptop.round()
    await phone.record("Second")
    shelf.fault = StorageFull("The target is full.")

    assert (await phone.attempt()).error["message"] == "The target is full."
    assert await phone.texts() == ["First", "Second"]
    assert (await phone.status())["waiting"] == 1

    shelf.fault = None
    await rounds(phone, laptop)
    assert await laptop.texts() == ["First", "Second"]


async def test_a_newer_format_is_refused_and_left_untouched(monkeypatch):
    shelf, laptop, phone = await linked("laptop", "phone")
    with monkeypatch.context() as newer:
        newer.setattr(folder, "FORMAT", folder.FORMAT + 1)
        await laptop.sync.rename_device("updated laptop")
        await laptop.round()
    await phone.record("Waits")
    before = dict(shelf.files)

    assert "newer sync format" in (await phone.attempt()).error["message"]
    with pytest.raises(NotAvailable, match="newer sync format"):
        await Device(shelf, "tablet").sync.join(await phone.sync.link())
    assert shelf.files == before


async def test_an_entry_that_breaks_a_limit_waits_and_holds_up_no_other():
    _, laptop, phone = await linked("laptop", "phone")
    entry = await laptop.record("Soon too long")
    await laptop.record("Sound")
    update = {
        "TableName": "codex",
        "Key": {"pk": {"S": "codex#default"}, "sk": {"S": entry.id}},
        "UpdateExpression": "SET #text = :text",
        "ExpressionAttributeNames": {"#text": "text"},
        "ExpressionAttributeValues": {":text": {"S": "x" * 200_000}},
    }
    await laptop.app.dispatch("UpdateItem", update)

    assert entry.id in (await laptop.attempt()).error["message"]
    await phone.round()
    assert await phone.texts() == ["Sound"]

    await laptop.memory.forget.many(PERSON, [entry.id])
    await laptop.round()
    assert (await laptop.status())["waiting"] == 0


async def test_a_listed_file_that_is_not_given_out_fails_the_round_until_it_is_replaced(
    monkeypatch,
):
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("First")
    await laptop.round()
    ((_, hidden),), get = shelf.state_files(), ShelfDriver.get

    async def get_others(driver, name):
        return None if name == hidden else await get(driver, name)

    monkeypatch.setattr(ShelfDriver, "get", get_others)

    assert hidden in (await phone.attempt()).error["message"]
    await rounds(laptop, phone)
    assert await phone.texts() == ["First"]


async def test_a_file_that_syncthing_is_still_fetching_is_not_foreign():
    shelf, laptop = await linked("laptop")
    ((place, name),) = shelf.files
    shelf.files |= {(place, f"{start}{name}.tmp"): b"" for start in ("~syncthing~", ".syncthing.")}
    assert (await laptop.round()).skipped == []
