"""This device's id and name. A copy of the store's file is another device."""

import hashlib
import os
from collections.abc import Collection
from typing import NamedTuple

from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.ports import Vault
from wamp_py.sync.ports import Platform
from wamp_py.sync.saved import PREFIX

KEY = f"{PREFIX}device"


class Device(NamedTuple):
    id: str
    name: str
    store: str  # the identity of the store's file

    def told_apart(self, taken: Collection[str]) -> "Device":
        names = (f"{self.name[:190]} ({number})" for number in range(2, len(taken) + 3))
        return self._replace(name=next(name for name in names if name not in taken))


async def load(vault: Vault, platform: Platform) -> Device:
    identity, stored = platform.store_identity, await vault.get(KEY)
    if not stored:
        stored = {"seed": os.urandom(8).hex()}
        await vault.set(KEY, stored)
    name = stored["name"] if stored.get("named_at") == identity else platform.device_name
    seed = f"{stored['seed']}/{identity}".encode()
    return Device(hashlib.blake2s(seed, digest_size=6).hexdigest(), name, identity)


async def save_name(vault: Vault, device: Device) -> None:
    await vault.set(KEY, await vault.get(KEY) | {"name": device.name, "named_at": device.store})


async def sign_edits(memory: MemoryCore, device: Device) -> None:
    if await memory.settings.get(Call(), "device") != device.name:
        await memory.settings.set(Call(), "device", device.name)
