"""Folders and links of every format keep opening. Never regenerate the fixtures."""

import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path

from tests.memory.helpers import PERSON, related, texts
from tests.sync.devices import TARGET, Device, Shelf
from wamp_py.codex.store.port import Head
from wamp_py.memory.call import Call
from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.entry import Ref
from wamp_py.memory.values.merge import key_of
from wamp_py.native.backend.backend import Backend
from wamp_py.sync.erasures import carried_out
from wamp_py.sync.files import read_file
from wamp_py.sync.folder import SyncFolder, slot_in
from wamp_py.sync.link import Link, Target
from wamp_py.sync.questions import Answer
from wamp_py.sync.saved import PARCEL_PREFIX
from wamp_py.sync.status import status_of

FIXTURE = Path(__file__).with_name("fixtures") / "format-1"
LINK = Link.parse((FIXTURE / "link.txt").read_text())
ROAD = "The road runs north along the river. " * 40
ERASED = Ref("default", "1798219665959-105ace71af65a35bd4")


async def test_a_new_device_joins_it_and_gets_everything(tmp_path):
    assert LINK.target == Target("webdav://someone@localhost/memory", "a password")
    link = replace(LINK, target=Target(str(shutil.copytree(FIXTURE, tmp_path / "target"))))
    async with await Backend.open(tmp_path / "memory.db", needs_model=False) as backend:
        memory, sync, backend.follows_writes = backend.memory, backend.store.syncing.links, False
        await sync.join(link)
        outcome = await sync.round()

        assert (outcome.error, outcome.skipped, outcome.sent) == (None, [], 0)
        road, home, tea = await memory.listing.all(PERSON)
        assert (tea.text, tea.tags, tea.pinned) == ("Tea at six", ("habits",), True)
        assert (tea.metadata, tea.lineage.device, len(tea.conflicts)) == ({"cups": 2}, "Phone", 1)
        earlier = {each.entry.text for each in await memory.history.of(PERSON, tea.id)}
        assert earlier == {"Tea at four", "Tea at five"}
        assert road.text.endswith("It ends at the mill.")
        assert (await memory.history.of(PERSON, road.id))[0].entry.text.strip() == ROAD.strip()
        (replaced,) = await memory.history.replaced_by(PERSON, home.id)
        assert (replaced.text, home.text) == ("Lives in Leeds", "Lives in Zürich")
        assert await related(memory, home) == ["Tea at six"]
        spaces = {name: id_ for id_, name in (await memory.spaces.names(PERSON)).items()}
        assert await texts(memory, Call(space=spaces["Work"])) == ["The audit is in May"]
        (binned,) = await memory.bin.contents(PERSON)
        assert binned.entry.text == "An agent forgot this"
        assert (await memory.replica.states([("entry", ERASED)]))[0].reach == "erases"
        others = (await status_of(sync))["devices"][1:]
        assert {device["name"] for device in others} == {"Laptop", "Phone"}

        # An erasure compacts only its own bucket, so a state must stay in the one it was put in.
        folder = SyncFolder(link, sync.platform)
        for name in (await folder.list()).sizes:
            for state in (await read_file(folder, name, backend.store.traffic.give_way)).states:
                assert folder.bucket_of(key_of(state)) == slot_in(name)


async def test_format_2_opens_with_its_deltas_its_erasure_and_a_sealed_change(tmp_path):
    """The device has an entry from before the erasure, and a parcel under the earlier key."""
    fixture = shutil.copytree(FIXTURE.with_name("format-2"), tmp_path / "target")
    link = replace(Link.parse((fixture / "link.txt").read_text()), target=Target(str(fixture)))
    left = json.loads((fixture / "device.json").read_text())
    async with await Backend.open(tmp_path / "memory.db", needs_model=False) as backend:
        memory, sync, backend.follows_writes = backend.memory, backend.store.syncing.links, False
        await memory.replica.merge(PERSON, [records.from_json(each) for each in left["states"]])
        for name, sealed in left["vault"].items():
            await sync.vault.set(name, sealed)
        await sync.join(link)
        assert (await sync.round()).question == {"about": "everything", "entries": 2, "unsent": 1}
        assert not (await sync.round(answer=Answer("keep_unsent"))).error

        entries = sorted(await memory.listing.all(PERSON), key=lambda entry: entry.text)
        imported, kept, sealed, door, road = entries
        assert (imported.text, len(imported.holders)) == ("Allergic to penicillin", 1)
        assert (kept.text, kept.lineage.continues) == ("Erased by mistake", 1)
        assert sealed.text == "Sealed at a logout"
        assert (door.text, len(door.expunged)) == ("The door has a code", 1)
        assert road.text.endswith("It ends at the mill.")
        assert len(await memory.history.of(PERSON, road.id)) == 1


async def test_a_stored_recording_and_a_stored_source_are_still_known(storage, app):
    """A phone's store, and the mark of an erasure that saw only the first of its two recordings."""
    saved = json.loads(FIXTURE.with_name("recorded-again.json").read_text())
    storage.head = Head(*saved["head"])
    storage.records = {int(n): base64.b64decode(data) for n, data in saved["records"].items()}
    mark = records.from_json(checked(saved["mark"]))
    (before,) = await app.memory.replica.states([key_of(mark)])
    assert before.entry.repeated > mark.repeated > 0

    await app.memory.replica.merge(PERSON, [mark])

    assert await app.memory.replica.states([key_of(mark)]) == [mark]
    assert {entry.text: entry.imported_from for entry in await app.memory.listing.all(PERSON)} == {
        "Bo has the spare key": None,
        "Plays the oboe": "Hobbies",
        "Keeps two hives": "Hobbies",
    }


async def test_a_stored_card_still_warns_that_its_device_may_miss_files():
    saved, shelf = json.loads(FIXTURE.with_name("may-miss.json").read_text()), Shelf()
    shelf.files = {(folder, name): base64.b64decode(data) for folder, name, data in saved["files"]}
    phone = Device(shelf, "phone")
    await phone.sync.join(replace(Link.parse(saved["link"]), target=TARGET))
    await phone.record("The last words")

    assert await phone.app.erase() == 0
    assert await phone.app.vault.items(PARCEL_PREFIX)


async def test_a_stored_parcel_still_knows_how_its_device_dealt_with_erasures():
    """The phone carried out one erasure, kept everything at the next, and logged out offline."""
    saved, shelf = json.loads(FIXTURE.with_name("parcel-heard.json").read_text()), Shelf()
    shelf.files = {(folder, name): base64.b64decode(data) for folder, name, data in saved["files"]}
    phone = Device(shelf, "phone")
    phone.app.vault.values.update(saved["vault"])
    await phone.sync.join(Link.parse(saved["link"]))
    await phone.round()

    assert await phone.texts() == ["Kept", "Unsent"]
    assert len(await carried_out(phone.app.vault)) == 1
