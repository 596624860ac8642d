"""Devices in one process, with a target in memory that counts requests."""

import json
from contextlib import nullcontext

from tests.memory.helpers import record, texts
from tests.support import FakeClock, LocalApp
from wamp_py.errors import NotAvailable
from wamp_py.native.sync.platform import NativeCipher
from wamp_py.sync.folder import SyncFolder
from wamp_py.sync.link import Target
from wamp_py.sync.saved import OWN
from wamp_py.sync.status import status_of
from wamp_py.testing import HashingModel

TARGET = Target("webdav://localhost/memory")
FOLDER = Target("/memory")  # which a program carries to the other devices, sooner or later


class Shelf:
    """The target. `files` is keyed by folder and name."""

    def __init__(self):
        self.files = {}
        self.requests = []  # the verb, and the bytes that it moved
        self.fault = None  # raised by each write
        self.is_down = False  # so that not even a listing works

    def names(self, slot=""):
        return [at for at in self.files if slot in at[1]]

    def state_files(self):
        return [at for at in self.files if "device" not in at[1]]


class ShelfDriver:
    def __init__(self, shelf, folder):
        self.shelf, self.folder = shelf, folder

    async def list(self):
        if self.shelf.is_down:
            raise NotAvailable("The target is down.")
        self.shelf.requests.append(("list", 0))
        return {n: len(c) for (folder, n), c in self.shelf.files.items() if folder == self.folder}

    async def get(self, name):
        content = self.shelf.files.get((self.folder, name))
        self.shelf.requests.append(("get", len(content or b"")))
        return content

    async def put(self, name, content):
        if self.shelf.fault:
            raise self.shelf.fault
        self.shelf.requests.append(("put", len(content)))
        self.shelf.files[self.folder, name] = content

    async def delete(self, name):
        if self.shelf.fault:
            raise self.shelf.fault
        self.shelf.requests.append(("delete", 0))
        self.shelf.files.pop((self.folder, name), None)


class ShelfPlatform:
    cipher = NativeCipher()

    def __init__(self, shelf, name):
        self.shelf = shelf
        self.device_name = self.store_identity = name

    def driver(self, target, folder):
        return ShelfDriver(self.shelf, folder)

    def lock(self):
        return nullcontext()

    async def close(self):
        pass


class Device:
    """Its rounds run only when a test asks."""

    def __init__(self, shelf, name, clock=None, storage=None, vault=None):
        self.clock = clock or FakeClock(tick=1)
        self.app = LocalApp(storage, HashingModel(8), vault, clock=self.clock)
        self.app.store.sync_platform = lambda: ShelfPlatform(shelf, name)
        self.app.store.start_sync = lambda: None
        self.memory, self.sync = self.app.memory, self.app.store.syncing.links

    async def record(self, text, **fields):
        return await record(self.memory, text, **fields)

    async def texts(self):
        return sorted(await texts(self.memory))

    async def status(self):
        return await status_of(self.sync)

    async def attempt(self, answer=None, name=OWN, waits_for_undo=False):
        return await self.sync.round(name, answer, waits_for_undo=waits_for_undo)

    async def round(self, *arguments, **options):
        outcome = await self.attempt(*arguments, **options)
        assert not outcome.error, outcome.error
        return outcome


async def linked(*names, target=TARGET):
    """A shelf, and devices that have all joined through it."""
    shelf = Shelf()
    first, *others = (Device(shelf, name) for name in names)
    link = await first.sync.start(target)
    await first.round()
    for other in others:
        await other.sync.join(link)
        await other.round()
    return shelf, first, *others


async def rounds(*devices):
    for device in devices:
        await device.round()


async def decrypted(shelf, link):
    """All that the link's folder holds, as one text."""
    folder = SyncFolder(link, ShelfPlatform(shelf, ""))
    contents = [await folder.read(name) for name in (await folder.list()).sizes]
    return json.dumps([content for content, _ in contents], ensure_ascii=False)
