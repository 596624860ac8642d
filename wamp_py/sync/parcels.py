"""Changes that might be lost with the store when it is erased, sealed with the link's key.

The key goes with the store, so a parcel can only be opened by joining that link again.
"""

import base64
import os
from collections.abc import Iterable
from contextlib import suppress

from wamp_py.errors import InvalidInput
from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.merge import State
from wamp_py.sync.erasures import HEARD_KEY, Erasures
from wamp_py.sync.files import portions
from wamp_py.sync.folder import SyncFolder
from wamp_py.sync.saved import PARCEL_PREFIX
from wamp_py.sync.visit import Visit


async def pack(
    folder: SyncFolder, states: Iterable[State], erasure: Erasures | None
) -> dict[str, str]:
    """What to put into the vault. `erasure` is one on all devices that has yet to be sent."""
    name = f"{PARCEL_PREFIX}{folder.name}:{os.urandom(8).hex()}"
    content = {
        "states": list(map(records.to_json, states)),
        "erasure": erasure and erasure.to_json(),
    }
    return {name: base64.b64encode(await folder.seal(name, content)).decode()}


async def unpack(visit: Visit, folder: SyncFolder) -> None:
    """Into the store, which then owes them like any change of its own."""
    for name, sealed in (await visit.vault.items(f"{PARCEL_PREFIX}{folder.name}:")).items():
        content = await folder.unseal(name, base64.b64decode(sealed))
        if not visit.progress.is_joining:  # It may hold what an erasure on all devices has taken.
            await visit.vault.delete(HEARD_KEY)
            visit.progress.is_joining = True
            await visit.start_over()
        if content["erasure"]:
            await Erasures.from_json(content["erasure"]).add_to(visit.vault)
            await visit.update(erased_at=visit.memory.clock())
        states = []
        for record in content["states"]:
            with suppress(InvalidInput):  # A raw write broke a limit, so it could never be sent.
                states.append(records.from_json(checked(record)))
        for portion in portions(states):
            await visit.memory.replica.merge(visit.call, portion)
        await visit.vault.delete(name)
