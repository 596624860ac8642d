"""Takes erased text out of what the vault keeps beside memory."""

from wamp_py.errors import StorageFull
from wamp_py.memory.changes import ChangeSet, SpaceChange
from wamp_py.ports import Vault


async def scrub(vault: Vault, changes: ChangeSet) -> None:
    """Runs before a commit, in case of a crash; and after it, for what was read in between."""
    deleted = [each.space for each in changes.of(SpaceChange) if each.event == "deleted"]
    if not (erased := changes.erased) and not deleted:
        return
    from wamp_py.learning import review  # all are kept out of the start-up time
    from wamp_py.loop import given, standing
    from wamp_py.scribe import saved

    try:
        for space in deleted:
            await saved.discard(vault, space)
            await review.discard(vault, space)
            await given.discard(vault, space)
        if erased:
            await standing.scrub(vault, erased)
            emptied = await saved.scrub(vault, erased, erased.values())
            await review.scrub(vault, {*erased, *emptied})
    except StorageFull:
        for key in [*await vault.items(saved.PREFIX), *await vault.items(review.PREFIX)]:
            await vault.delete(key)
