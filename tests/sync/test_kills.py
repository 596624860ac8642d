"""What the simulation leaves out is killed at each step in turn, and then taken up again."""

from itertools import count

import pytest

from tests.sync.devices import TARGET, Device, Shelf, decrypted, linked, rounds
from wamp_py.sync.questions import Answer


class Killed(BaseException):
    pass


class Countdown(list):
    """In place of a shelf's log of requests. A device's own writes count as steps too."""

    def __init__(self, steps):
        self.steps = steps

    def append(self, _=None):
        self.steps -= 1
        if self.steps == 0:
            raise Killed

    def before(self, write):
        async def mortal(*arguments):
            self.append()
            return await write(*arguments)

        return mortal


async def killed(shelf, device, step, work):
    """The device after a restart, or None if the work has fewer steps."""
    storage, vault = device.app.storage, device.app.vault
    await device.app.close()
    shelf.requests = countdown = Countdown(step)
    storage.commit = countdown.before(storage.commit)
    vault.set, vault.delete = countdown.before(vault.set), countdown.before(vault.delete)
    try:
        await work()
    except Killed:
        return Device(shelf, device.sync.platform.device_name, device.clock, storage, vault)
    return None


async def starting(step):
    laptop = Device(shelf := Shelf(), "laptop")
    await laptop.record("Mine")

    async def work():
        link = await laptop.sync.start(TARGET)
        await laptop.round()
        return link

    if not (laptop := await killed(shelf, laptop, step, work)):
        return False
    phone = Device(shelf, "phone")
    await phone.sync.join(await work())
    await phone.round()
    assert await phone.texts() == ["Mine"]
    return True


async def erasing_all(step):
    shelf, laptop, phone = await linked("laptop", "phone")
    link = await laptop.sync.link()
    await laptop.record("A secret")
    await rounds(laptop, phone)
    await laptop.app.erase(everywhere=True)
    if not (laptop := await killed(shelf, laptop, step, laptop.round)):
        return False
    await phone.round()
    was_told = not await phone.texts()
    if was_told:
        phone.clock.advance(seconds=5)
        await phone.record("Afterwards")
        await phone.round()
    if (await laptop.status())["linked"]:
        await laptop.round()
    await phone.round()
    assert await laptop.status() == {"linked": False}
    assert await phone.texts() == ["Afterwards"] * was_told
    assert "secret" not in await decrypted(shelf, link)
    return True


async def following_an_erasure(step):
    shelf, laptop, phone = await linked("laptop", "phone")
    await laptop.record("A secret")
    await rounds(laptop, phone)
    await phone.record("Unsent")
    await laptop.app.erase(everywhere=True)
    await laptop.round()
    answer = Answer("keep_unsent")
    if not (phone := await killed(shelf, phone, step, lambda: phone.round(answer))):
        return False
    await phone.round(answer)
    assert await phone.texts() == ["Unsent"]
    stored = await decrypted(shelf, await phone.sync.link())
    assert "Unsent" in stored and "secret" not in stored
    return True


async def making_a_new_key(step):
    shelf, laptop, phone = await linked("laptop", "phone")
    old = await laptop.sync.link()
    await phone.record("From the phone")
    await phone.round()

    async def work():
        if await laptop.sync.link() == old:
            await laptop.sync.new_key()
        await laptop.round()

    if not (laptop := await killed(shelf, laptop, step, work)):
        return False
    await work()
    tablet = Device(shelf, "tablet")
    await tablet.sync.join(await laptop.sync.link())
    await tablet.round()
    assert await tablet.texts() == ["From the phone"]
    assert (await phone.attempt()).is_retired
    assert await decrypted(shelf, old) == '[{"format": 1}]'
    return True


@pytest.mark.parametrize("story", [starting, erasing_all, following_an_erasure, making_a_new_key])
async def test_a_kill_at_any_step_is_safe(story):
    for step in count(1):
        if not await story(step):
            break
    assert step > 8
