"""The life of a link on servers that people really use. They run in `make soak` alone."""

import asyncio
import os
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

import pytest

from tests.memory.helpers import PERSON
from tests.sync import hosts
from tests.sync.devices import Device, Shelf
from tests.sync.test_drivers import driver_for
from tests.transfer.stores import bring, numbered
from wamp_py.errors import InvalidInput, NotFound
from wamp_py.native.sync.platform import NativePlatform
from wamp_py.sync.folder import SyncFolder

pytestmark = [
    pytest.mark.soak,
    pytest.mark.skipif(not os.environ.get("WAMP_PY_SOAK"), reason="It needs `make hosts`."),
]


async def until(condition, *devices):
    """Syncthing takes a while, and a round may meet only some of the files."""
    async with asyncio.timeout(120):
        while True:
            errors = [(await device.attempt()).error for device in devices]
            if not any(errors) and await condition():
                return
            await asyncio.sleep(0.5)


async def join(device, link, target):
    async with asyncio.timeout(120):
        while True:
            with suppress(NotFound):
                return await device.sync.join(replace(link, target=target))
            await asyncio.sleep(0.5)


@pytest.mark.parametrize("host", [hosts.nginx, hosts.apache, hosts.minio, hosts.syncthing])
async def test_two_devices_share_forget_change_the_key_and_erase_all(host, tmp_path):
    async with AsyncExitStack() as stack:
        here, there = stack.enter_context(host())
        platform = NativePlatform(tmp_path)
        stack.push_async_callback(platform.close)
        laptop, phone = Device(Shelf(), "laptop"), Device(Shelf(), "phone")
        laptop.sync.platform.driver = phone.sync.platform.driver = platform.driver

        async def both_have(count):
            return len(await laptop.texts()) == len(await phone.texts()) == count

        async def is_gone(word, link):
            folder = SyncFolder(replace(link, target=there), platform)
            files = [await folder.read(name) for name in (await folder.list()).sizes]
            return word not in str(files)

        await bring(laptop.app, numbered(80))
        secret = await laptop.record("A secret")
        old = await laptop.sync.start(here)
        await laptop.round()
        await join(phone, old, there)
        await until(lambda: both_have(81), phone)

        await phone.memory.forget.many(PERSON, [secret.id])
        await until(lambda: both_have(80), phone, laptop)
        await until(lambda: is_gone("secret", old), phone, laptop)

        new = await laptop.sync.new_key()
        await phone.record("Written meanwhile")
        await phone.attempt()
        await until(lambda: is_gone("states", old), laptop)
        await join(phone, new, there)
        await until(lambda: both_have(81), phone, laptop)

        await laptop.app.erase(everywhere=True)
        await laptop.round()
        await until(lambda: both_have(0), phone)
        await until(lambda: is_gone("meanwhile", new), phone)


async def test_minio_names_a_wrong_region(tmp_path):
    with hosts.minio() as (target, _):
        wrong = replace(target, address=target.address.replace("eu-north-1", "us-west-2"))
        async with driver_for(wrong, tmp_path) as driver:
            with pytest.raises(InvalidInput, match=r"not in the region us-west-2.*eu-north-1"):
                await driver.list()
