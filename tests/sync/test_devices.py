"""What the person is shown of a link, and that nothing keeps them from managing it."""

import asyncio
from dataclasses import replace

import pytest

from tests.memory.helpers import PERSON
from tests.sync.devices import Device, Shelf, ShelfDriver, linked, rounds
from wamp_py.errors import Conflict
from wamp_py.sync.drivers.http import Busy, CredentialsRefused
from wamp_py.sync.link import Target

SERVER = Target("webdav://me@cloud.test/memory", "old")
HUB = Target("webdav://browser@127.0.0.1:9267/sync/0123456789abcdef", "old")


class Guarded(ShelfDriver):
    def __init__(self, shelf, target, folder):
        super().__init__(shelf, folder)
        self.password = target.password

    async def list(self):
        if self.password != self.shelf.password:
            raise CredentialsRefused("It refused the credentials.")
        return await super().list()


async def behind_a_password(target, *names):
    shelf = Shelf()
    shelf.password = target.password
    devices = [Device(shelf, name) for name in names]
    for device in devices:
        device.sync.platform.driver = lambda target, folder: Guarded(shelf, target, folder)
    link = await devices[0].sync.start(target)
    for device in devices:
        await device.sync.join(link)
        await device.round()
    return shelf, *devices


async def names_on(device):
    return sorted(each["name"] for each in (await device.status())["devices"])


async def test_a_device_takes_the_new_link_after_the_password_was_changed_first():
    shelf, laptop, phone = await behind_a_password(SERVER, "laptop", "phone")
    await phone.record("Waits")
    shelf.password = "new"
    await laptop.app.request("sync.new_key", {"password": "new"})
    assert "join with the new link" in (await phone.attempt()).error["message"]
    stranger = Device(shelf, "stranger")
    other = await stranger.sync.start(replace(SERVER, password="new"))
    await stranger.round()
    with pytest.raises(Conflict, match="linked already"):
        await phone.sync.join(other)

    link = (await laptop.sync.link()).text()
    for route in ("sync.inspect", "sync.join"):
        await phone.app.request(route, {"link": link})
    await rounds(phone, laptop)

    assert await laptop.texts() == ["Waits"]


async def test_a_paired_browser_makes_no_key_and_pairs_anew_once_it_is_revoked():
    shelf, _, browser = await behind_a_password(HUB, "hub", "browser")
    with pytest.raises(Conflict, match="paired with the hub"):
        await browser.sync.new_key()

    shelf.password = "new"
    assert "hub has ended this pairing" in (await browser.attempt()).error["message"]
    hub = Device(shelf, "hub")
    pairing = await hub.sync.start(replace(HUB, password="new"))
    await hub.round()
    await browser.sync.join(pairing)
    await browser.round()


async def test_two_devices_of_one_name_are_told_apart_and_a_dead_one_can_be_removed():
    _, first, second, third = await linked("Chrome", "Chrome", "Chrome")
    await rounds(first, second, third)
    assert await names_on(first) == ["Chrome", "Chrome (2)", "Chrome (3)"]
    assert (await first.sync.device()).name == "Chrome"

    await first.app.request("sync.remove_device", {"id": (await third.sync.device()).id})
    await rounds(second, first)

    assert await names_on(first) == await names_on(second) == ["Chrome", "Chrome (2)"]


async def test_the_sample_does_not_count_as_changes_to_send():
    shelf = Shelf()
    page = Device(shelf, "page")
    await page.app.request("sample.seed")
    for number in range(4):
        await page.record(f"Note {number}")
    await page.sync.start(SERVER)
    assert (await page.status())["waiting"] == 4
    shelf.fault = Conflict("It takes nothing.")
    await page.attempt()
    await page.app.request("sample.clear", space="wamp-py-sample")
    assert (await page.status())["waiting"] == 4


async def test_a_new_key_counts_one_note_as_one_change_and_what_was_long_forgotten_as_none():
    shelf, laptop, phone = await linked("laptop", "phone")
    ids = [(await laptop.record(f"Note {number}")).id for number in range(9)]
    await rounds(laptop, phone)
    await laptop.memory.forget.many(PERSON, ids[4:])
    assert ((await laptop.round()).sent, (await phone.round()).received) == (5, 5)

    new, tablet = await laptop.sync.new_key(), Device(shelf, "tablet")
    assert (await laptop.round()).sent == 4
    await tablet.sync.join(new)
    assert (await tablet.round()).received == 4
    await phone.record("Waits")
    assert (await phone.attempt()).is_retired
    assert (await phone.status())["waiting"] == 1
    assert (await phone.app.request("store.erase", {"may_lose": 0}))["unsent"] == 1
    assert await phone.app.erase() == 1


@pytest.mark.parametrize("route", ["sync.pause", "sync.leave", "store.erase"])
async def test_the_person_does_not_wait_behind_a_request_that_hangs(route, monkeypatch):
    _, laptop = await linked("laptop")
    is_hanging = asyncio.Event()

    async def hang(_):
        monkeypatch.undo()
        is_hanging.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(ShelfDriver, "list", hang)
    round_ = asyncio.create_task(laptop.app.request("sync.round"))
    await is_hanging.wait()

    async with asyncio.timeout(30):
        await laptop.app.request(route, {"paused": True})
        assert (await round_)["error"]["code"] == "CANCELLED"


async def test_no_round_runs_by_itself_while_the_server_has_asked_for_quiet():
    shelf, laptop = await linked("laptop")
    await laptop.record("Waits")
    shelf.fault = Busy("https://cloud.test/", 600)
    await laptop.attempt()
    assert not await laptop.app.store.syncing._is_due("own")
    laptop.clock.advance(seconds=601)
    assert await laptop.app.store.syncing._is_due("own")
