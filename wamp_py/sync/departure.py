"""What a store owes its links before it is erased."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from wamp_py.errors import WampError
from wamp_py.memory.values.merge import Key, State, key_of
from wamp_py.memory.verbs.following import EVERYTHING
from wamp_py.sync import erasing, parcels
from wamp_py.sync.erasures import Erasures
from wamp_py.sync.files import portions
from wamp_py.sync.links import Sync
from wamp_py.sync.saved import OWN, Membership, Outcome, Progress
from wamp_py.sync.visit import counted, follower_of

LAST_SEND_SECONDS = 5


async def send_all(sync: Sync) -> None:
    """For a few seconds, and even if nothing waits, since the target may have lost a file.

    A hub's pairings come first: they may have something for the person's link.
    """
    with suppress(WampError, TimeoutError):
        async with asyncio.timeout(LAST_SEND_SECONDS):
            for name in sorted(await sync.names(), key=lambda name: name == OWN):
                outcome = await sync.round(name, waits_for_undo=False)
                if not outcome.error and (await Progress.load(sync.vault, name)).unconfirmed:
                    await sync.round(name, waits_for_undo=False)


async def unsent(sync: Sync, name: str = OWN) -> list[Key]:
    """The states that the link's folder lacks."""
    following, replica = sync.memory.following, sync.memory.replica
    if name not in await sync.names():
        return []
    notes = (await following.waiting(follower_of(name))).values()
    # What reached an erased generation has been deleted unread, and only its list tells what.
    is_erased = (await Progress.load(sync.vault, name)).waits_since
    has_begun = await following.label(follower_of(name)) == (await sync.folder(name)).name
    if is_erased or EVERYTHING in notes or not has_begun:
        return await replica.shared(await replica.keys())
    return await replica.shared(list({key: None for note in notes for key in note.keys}))


@asynccontextmanager
async def alone(sync: Sync, *, keeps_unsent: bool) -> AsyncIterator[int]:
    """Around erasing only this store, which nothing may prevent. Gives how much is unsent.

    An empty store is never read as a wish to delete, so the device just leaves.
    """
    count, parcel = 0, dict[str, str]()
    with suppress(WampError):  # The store may be unreadable.
        for name in await sync.names():
            await sync.say_farewell(name)
        owed = await unsent(sync)
        states = await _states(sync, owed)
        count = counted([key_of(state) for state in states])
        sealed = [
            *(states if keeps_unsent else ()),
            *await _states(sync, await _unconfirmed(sync, owed, keeps_unsent=keeps_unsent)),
        ]
        is_erasing = keeps_unsent and (await Membership.load(sync.vault, OWN)).erased_at
        if sealed or is_erasing:
            folder = await sync.folder()
            parcel = await parcels.pack(sync.vault, folder, sealed, is_erasing=bool(is_erasing))
        for name in list(parcel):
            await sync.vault.set(name, parcel[name])
            del parcel[name]
    with suppress(WampError):  # so that no round fills it again
        for name in await sync.names():
            await sync.vault.delete(Membership.key(name))
    yield count
    for name, value in parcel.items():  # There was no room for it before.
        await sync.vault.set(name, value)


async def _unconfirmed(sync: Sync, owed: list[Key], *, keeps_unsent: bool) -> list[Key]:
    """Apart from those that are `owed`, what was sent and may not stay at the target."""
    last = await Outcome.load(sync.vault, OWN)
    is_asked = last.question and last.question["about"] == "everything"
    is_all = last.is_retired or (is_asked and keeps_unsent)
    buckets = set((await Progress.load(sync.vault, OWN)).unconfirmed)
    if not (is_all or buckets):
        return []
    folder, keys = await sync.folder(), set(await sync.memory.replica.keys()).difference(owed)
    return sorted(key for key in keys if is_all or folder.bucket_of(key) in buckets)


async def _states(sync: Sync, keys: list[Key]) -> list[State]:
    return [state for some in portions(keys) for state in await sync.memory.replica.states(some)]


@asynccontextmanager
async def everywhere(sync: Sync) -> AsyncIterator[None]:
    """Around erasing on all devices. Each link's next round tells the others.

    The person's link then ends, as all keys do. A hub's pairings go on.
    """
    async with sync.alone():
        erasure = await Erasures.load(sync.vault)
        with suppress(WampError):  # The others then ask about all that they have.
            await erasing.begin(erasure, sync.memory, lambda: asyncio.sleep(0))
        await erasure.save(sync.vault)
        for name in await sync.names():
            owed = {"erased_at": sync.memory.clock(), "next_generation": 0, "leaves": name == OWN}
            await Membership.update(sync.vault, name, is_paused=False, **owed)
        yield
