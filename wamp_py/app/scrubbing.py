"""Takes erased text out of what the vault keeps beside memory."""

from collections import defaultdict

from wamp_py.errors import StorageFull
from wamp_py.memory.changes import ChangeSet, EntryChange, MarkChange, SpaceChange
from wamp_py.memory.values.entry import Ref
from wamp_py.ports import Vault


async def scrub(vault: Vault, changes: ChangeSet) -> None:
    """Runs before a commit, in case of a crash; and after it, for what was read in between."""
    deleted = [each.space for each in changes.of(SpaceChange) if each.event == "deleted"]
    left = [e for e in changes.of(EntryChange) if e.event in ("erased", "reverted", "moved_out")]
    if not (erased := changes.erased) and not deleted and not left:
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
            # A fact that is taken back lives on as a suggestion, and its message must stay.
            swept = {ref for ref, is_wished in _marks(changes).items() if not is_wished}
            back = {e.entry.id for e in left if e.ref in swept and e.entry.source == "learning"}
            gone = {id_: text for id_, text in erased.items() if id_ not in back}
            for space, emptied in (await saved.scrub(vault, gone, gone.values())).items():
                await review.scrub(vault, space, emptied)
        for space in {each.space for each in left}:
            await review.scrub(vault, space, {each.entry.id for each in left})
    except StorageFull:
        for key in [*await vault.items(saved.PREFIX), *await vault.items(review.PREFIX)]:
            await vault.delete(key)


def forgotten_notes(changes: ChangeSet) -> dict[str, list[str]]:
    """By space, the texts that somebody chose to have forgotten, other than those of turns."""
    wished, texts = _marks(changes), defaultdict(list)
    for event, ref, space, entry in changes.of(EntryChange):
        if not entry.session and (event == "binned" or (event == "erased" and wished.get(ref))):
            texts[space].append(entry.text)
    return texts


def _marks(changes: ChangeSet) -> dict[Ref, bool]:
    """For each thing that was erased, whether that was somebody's wish."""
    return {each.mark.ref: each.mark.forgotten for each in changes.of(MarkChange)}
