"""The folders of a link's earlier keys, which a lost device can still read."""

from wamp_py.errors import PermissionDenied
from wamp_py.memory.clock import DAY_MS
from wamp_py.sync import parcels
from wamp_py.sync.folder import RETIRED, Listing, SyncFolder, slot_in
from wamp_py.sync.link import Link
from wamp_py.sync.visit import Visit

# For this long every round looks there. Afterwards only those do that had something to carry.
WATCHFUL_MS = 30 * DAY_MS


class Retired(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "This link has been retired: another device made a new key, so the old link and its "
            "recovery code no longer work. The changes made here are kept. Join with the new link "
            "to send them."
        )


async def retire(visit: Visit) -> None:
    """Tell the devices that use a key which was replaced here."""
    for old in (await visit.membership()).old_links:
        folder = visit.folder_of(Link.parse(old).key.hex())
        await _mark(folder, await folder.list())


async def take_up_keys(visit: Visit) -> None:
    """Open the parcels of this key and the earlier ones. The card that names those may be late."""
    named = {key for card in visit.progress.known_cards().values() for key in card.old_keys}
    keys = sorted(named.union(visit.old_keys))
    if visit.progress.is_joining or keys != visit.old_keys:
        for key in (visit.link.key.hex(), *keys):
            await parcels.unpack(visit, visit.folder_of(key))
    if keys != visit.old_keys:
        visit.old_keys = keys
        await visit.update(old_keys=keys, rekeyed_at=visit.memory.clock())


async def empty_old_folders(visit: Visit) -> None:
    """For when the new folder has everything. A device that was offline may write to them later.

    Nothing there is read, since the lost device may have written it. The others send theirs again.
    """
    membership, now = await visit.membership(), visit.memory.clock()
    is_watchful = membership.old_links or abs(now - membership.rekeyed_at) < WATCHFUL_MS
    if not (is_watchful or visit.outcome.sent or visit.outcome.received):
        return
    for key in visit.old_keys:
        folder = visit.folder_of(key)
        if (listing := await folder.list()).sizes:
            await _mark(folder, listing)  # An old copy of the target may have been restored.
        for name in listing.sizes:
            if slot_in(name) != RETIRED:
                await folder.delete(name)
    if membership.old_links:
        await visit.update(old_links=[], old_keys=visit.old_keys, rekeyed_at=now)


async def _mark(folder: SyncFolder, listing: Listing) -> None:
    if not listing.is_retired:
        await folder.write(listing.generation, RETIRED, {"format": 1})  # which every release reads
