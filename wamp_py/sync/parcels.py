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
from wamp_py.ports import Vault
from wamp_py.sync.erasures import HEARD_KEY, Erasures, heard
from wamp_py.sync.files import portions
from wamp_py.sync.folder import SyncFolder
from wamp_py.sync.saved import PARCEL_PREFIX
from wamp_py.sync.visit import Visit


async def pack(
    vault: Vault, folder: SyncFolder, states: Iterable[State], *, is_erasing: bool
) -> dict[str, str]:
    """What to put into the vault. `is_erasing` if an erasure on all devices has yet to be sent."""
    name = f"{PARCEL_PREFIX}{folder.name}:{os.urandom(8).hex()}"
    content = {
        "states": list(map(records.to_json, states)),
        "erasure" if is_erasing else "carried_out": (await Erasures.load(vault)).to_json(),
        "heard": sorted(await heard(vault)),
    }
    return {name: base64.b64encode(await folder.seal(name, content)).decode()}


async def unpack(visit: Visit, folder: SyncFolder) -> None:
    """Into the store, which then owes them like any change of its own."""
    for name, sealed in (await visit.vault.items(f"{PARCEL_PREFIX}{folder.name}:")).items():
        content = await folder.unseal(name, base64.b64decode(sealed))
        visit.progress.is_joining = True
        if "heard" in content:  # Otherwise it may hold old entries that the person chose to keep.
            visit.progress.unsealed += len(content["states"])
        await visit.start_over()
        # An erasure is settled only if both the store and the parcel have been through it.
        settled = set(content.get("heard", ()))
        if (here := await visit.vault.get(HEARD_KEY)) is not None:
            settled.intersection_update(here)
        await visit.vault.set(HEARD_KEY, sorted(settled))
        if owed := content.get("erasure"):
            await Erasures.from_json(owed).add_to(visit.vault)
            await visit.update(erased_at=visit.memory.clock())
        elif (done := content.get("carried_out")) and settled.issuperset(done["ids"]):
            await Erasures.from_json(done).add_to(visit.vault)
        states = []
        for record in content["states"]:
            with suppress(InvalidInput):  # A raw write broke a limit, so it could never be sent.
                states.append(records.from_json(checked(record)))
        for portion in portions(states):
            await visit.memory.replica.merge(visit.call, portion)
        await visit.vault.delete(name)
