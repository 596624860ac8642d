"""Two devices trade files."""

import json
import random

import pytest

from tests.support import FakeClock, LocalApp
from tests.transfer.files import fixture, ms
from tests.transfer.stores import (
    bring,
    entries,
    export,
    history,
    is_stored,
    preview,
    records,
    revise,
    texts,
    undo,
)
from wamp_py.memory.call import Call


@pytest.fixture
def clock():
    """Both devices read it, and no two things happen in the same millisecond."""
    return FakeClock(tick=2)


async def two_devices(laptop):
    entry, phone = await laptop.record("Opens at nine"), LocalApp(clock=laptop.memory.clock)
    await bring(phone, await export(laptop))
    return phone, entry["id"]


async def test_the_later_revision_wins_and_the_other_goes_to_history(app):
    phone, shop = await two_devices(app)
    await revise(app, shop, "Opens at ten")
    await revise(app, shop, "Opens at half past ten")
    await revise(phone, shop, "Opens at noon")
    from_laptop, from_phone = await export(app), await export(phone)
    assert (await bring(app, from_phone))["updated"] == 1
    assert "later version is here" in (await bring(phone, from_laptop))["reasons"][0]
    for device, file in ((app, from_phone), (phone, from_laptop)):
        assert await texts(device) == ["Opens at noon"]
        assert await history(device, shop) == [
            "Opens at half past ten",
            "Opens at nine",
            "Opens at ten",
        ]
        assert not (await bring(device, file))["changes"]


async def test_a_write_that_expects_the_displaced_version_conflicts(app):
    phone, shop = await two_devices(app)
    await revise(app, shop, "Opens at ten")
    await revise(phone, shop, "Opens at noon")
    await bring(app, await export(phone))
    result = await app.tool("revise_lore", id=shop, expected_version=2, text="Shut")
    assert result["error"]["code"] == "CONFLICT"


async def test_a_revision_made_on_a_slow_clock_still_beats_what_it_revised(app, clock):
    phone, shop = await two_devices(app)
    clock.advance(seconds=-3600)
    await revise(phone, shop, "Opens at noon")
    stale = await export(app)
    await bring(app, await export(phone))
    await bring(phone, stale)
    assert await texts(app) == await texts(phone) == ["Opens at noon"]


@pytest.mark.parametrize("seed", range(5))
async def test_devices_agree_once_they_have_traded(app, seed, seed_ids):
    seed_ids(seed)
    chance, written = random.Random(seed), {"Opens at nine"}
    phone, shop = await two_devices(app)
    for number in range(16):
        one, other = chance.sample([app, phone], 2)
        if chance.random() < 0.6:
            written.add((await revise(one, shop, f"Edit {number}")).text)
        else:
            await bring(one, await export(other))
    await bring(app, await export(phone))
    await bring(phone, await export(app))
    assert await texts(app) == await texts(phone)
    for device in (app, phone):
        assert sorted([*await texts(device), *await history(device, shop)]) == sorted(written)


async def test_undo_puts_back_what_a_merge_displaced(app):
    phone, shop = await two_devices(app)
    await revise(app, shop, "Opens at ten")
    await revise(phone, shop, "Opens at zebra o'clock")
    await revise(phone, shop, "Opens at quagga o'clock")
    other = await phone.record("Sells maps")
    await phone.memory.relations.add(Call(), shop, other["id"], "also")
    before = await records(app)
    undone = await undo(app, await bring(app, await export(phone)))
    assert undone == {"removed": 1, "restored": 1, "kept": 0}
    assert await records(app) == before
    assert not any(is_stored(app, word) for word in ("zebra", "quagga", "maps", "also"))


async def test_undo_finds_entries_that_were_moved(app):
    phone, shop = await two_devices(app)
    await revise(phone, shop, "Opens at noon")
    other = await phone.record("Sells maps")
    result = await bring(app, await export(phone))
    await app.memory.entries.move(Call(), [shop, other["id"]], "shops")
    await undo(app, result)
    assert await texts(app, "shops") == ["Opens at nine"]


async def test_undo_keeps_what_was_edited_since(app):
    phone, shop = await two_devices(app)
    await revise(phone, shop, "Opens at noon")
    other = await phone.record("Sells maps")
    result = await bring(app, await export(phone))
    await revise(app, shop, "Opens at noon, I checked")
    await revise(app, other["id"], "Sells old maps")
    assert (await undo(app, result))["kept"] == 2
    assert await texts(app) == ["Opens at noon, I checked", "Sells old maps"]


async def test_erasing_a_merged_entry_leaves_nothing_for_undo_to_bring_back(app):
    phone, shop = await two_devices(app)
    await revise(phone, shop, "Opens at noon")
    result = await bring(app, await export(phone))
    await app.memory.forget.one(Call(), shop)
    assert not is_stored(app, "Opens at")
    await undo(app, result)
    assert await texts(app) == []


async def test_it_replaces_only_when_asked_and_that_can_be_undone(app):
    shop = await app.record("Opens at nine")
    backup = await export(app)
    await revise(app, shop["id"], "Opens at ten")
    later = await app.record("Has moved", supersedes=shop["id"])
    await app.memory.relations.add(Call(), later["id"], shop["id"], "explains")
    await app.record("In another space", space="other")
    before = await records(app)
    assert not (await bring(app, backup))["changes"]

    assert (await preview(app, backup, replace=True))["removed"] == 1
    result = await bring(app, backup, replace=True)
    assert await texts(app) == ["Opens at nine"]
    assert await texts(app, "other") == ["In another space"]
    assert [each.entry.text for each in await app.memory.bin.contents(Call())] == ["Has moved"]

    await undo(app, result)
    assert await records(app) == before
    assert await app.memory.bin.contents(Call()) == []


async def test_emptying_the_bin_erases_what_a_replacement_removed(app):
    await app.record("An okapi")
    result = await bring(app, "A giraffe", replace=True)
    await app.memory.bin.empty(Call())
    assert not is_stored(app, "okapi")
    await undo(app, result)
    assert await texts(app) == []


@pytest.mark.parametrize("own_format", [True, False])
async def test_the_preview_flags_what_was_forgotten_here(app, own_format):
    file = fixture("mcp-memory.jsonl")
    await bring(app, file)
    file = await export(app) if own_format else file
    shop = next(entry for entry in await entries(app) if entry["text"].startswith("Harbour"))
    await app.memory.forget.one(Call(), shop["id"])

    seen = await preview(app, file)
    assert (seen["forgotten"], seen["forgottenSample"][0]["text"]) == (1, shop["text"])
    assert not (await bring(app, file, skipForgotten=True))["changes"]
    result = await bring(app, file)
    assert (result["imported"], result["forgotten"], result["relations"]) == (1, 1, 1)


async def test_erasing_an_entry_that_came_back_from_a_file_clears_its_copy_in_the_bin(app):
    entry = await app.record("An okapi")
    backup = await export(app)
    await app.tool("forget_lore", id=entry["id"])
    await bring(app, backup)
    await app.memory.forget.one(Call(), entry["id"])
    assert not is_stored(app, "okapi")


@pytest.mark.parametrize("name", ["table.csv", "list.txt", "chatgpt.json", "mcp-memory.jsonl"])
async def test_another_products_file_adds_nothing_the_second_time_even_after_edits(app, name):
    first = await bring(app, fixture(name))
    await revise(app, (await entries(app))[0]["id"], "Corrected")
    second = await bring(app, fixture(name))
    assert (second["changes"], second["present"]) == (False, first["imported"])
    assert (await bring(app, fixture(name), space="other"))["imported"] == first["imported"]


async def test_the_same_text_is_new_only_on_another_date(app):
    await app.record("Went sailing", when="2024-03-25")
    rows = [{"text": "Went sailing ", "date": day} for day in (None, "2024-03-25", "2024-04-01")]
    assert (await bring(app, json.dumps(rows)))["imported"] == 1
    assert [entry["created"] for entry in await entries(app)] == [ms(2024, 4, 1), ms(2024, 3, 25)]
