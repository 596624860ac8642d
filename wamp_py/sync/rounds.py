"""One round: list the folder, merge what is new, and send what is owed.

A round may stop at any step. What is owed is in memory's outbox until it is at the target, a file
is recorded only after it is merged, and a file is deleted only once another holds all it did.
"""

from wamp_py.errors import InvalidInput, NotAvailable, NotFound
from wamp_py.memory.verbs.following import EVERYTHING, Note
from wamp_py.sync import erasing, rekeying
from wamp_py.sync.folder import DEVICE, Listing, slot_in
from wamp_py.sync.questions import Answer
from wamp_py.sync.receiving import Receiving
from wamp_py.sync.rekeying import Retired
from wamp_py.sync.sending import Sending
from wamp_py.sync.visit import Visit

MOST_LOOKS = 3  # at a folder that other devices keep changing


async def listing_of(visit: Visit) -> Listing:
    listing = await visit.folder.list()
    if listing.is_retired:
        raise Retired
    # Filling a new folder in its place would part this device from the others.
    if visit.progress.files and not listing.sizes and visit.folder.is_target_gone():
        raise NotFound(
            "The target's folder has been moved or deleted. Run `wamp-py sync join --folder PATH` "
            "with the link, and the path where it is now or is to be filled again."
        )
    return listing


async def run_round(visit: Visit, answer: Answer | None, *, waits_for_undo: bool) -> bool:
    """Raises unless all was sent and received, apart from erasures that wait for their Undo.

    Returns whether the link stays, which it does not once it has told of erasing everywhere.
    """
    await rekeying.retire(visit)
    await rekeying.take_up_keys(visit)
    membership = await visit.membership()
    if membership.erased_at:
        await erasing.announce(visit, await listing_of(visit), membership)
        if membership.leaves:
            await rekeying.empty_old_folders(visit)
            return False
        await visit.update(erased_at=0, next_generation=0)
    await visit.refuse_if_importing()
    if await visit.memory.following.label(visit.follower) != visit.folder.name:
        await visit.start_over()
    for _ in range(MOST_LOOKS):
        visit.look_again()
        listing = await listing_of(visit)
        if await erasing.follow(visit, listing, answer):
            answer = None
        sending = Sending(visit)
        await _exchange(visit, listing, sending, answer, waits_for_undo)
        if not visit.is_stale:
            break
    _report(visit, listing, sending)
    await rekeying.empty_old_folders(visit)
    return True


async def _exchange(
    visit: Visit, listing: Listing, sending: Sending, answer: Answer | None, waits_for_undo: bool
) -> None:
    earlier = await _notes(visit)
    receiving = Receiving(visit, listing, {key for note in earlier.values() for key in note.keys})
    await receiving.run(answer)
    await erasing.publish(visit)
    await visit.take_a_free_name()
    await visit.write_card()

    notes = await _notes(visit)
    owed = sending.without_held(notes) if waits_for_undo else dict(notes)
    await visit.confirm(key for note in owed.values() for key in note.keys)
    # A later note may tell of a change that was made after the merge.
    for name in earlier.keys() & owed.keys():
        owed[name] = owed[name].without(receiving.settled)
    await sending.run(owed)
    await visit.delete_obsolete()


async def _notes(visit: Visit) -> dict[str, Note]:
    """With `EVERYTHING` spelt out. That comes before receiving, or all would be sent back."""
    following = visit.memory.following
    notes = await following.waiting(visit.follower)
    if everything := [name for name, note in notes.items() if note == EVERYTHING]:
        await visit.owe(await visit.memory.replica.keys())
        await following.done(visit.follower, everything)
        return await following.waiting(visit.follower)
    return notes


def _report(visit: Visit, listing: Listing, sending: Sending) -> None:
    skipped, unread = visit.outcome.skipped, visit.unreadable | visit.missing
    skipped += [
        f"{name} is listed, but the target does not give it out."
        if name in visit.missing
        else f"{name} is damaged, cut short or ahead of a file that it needs, and was skipped."
        for name in sorted(unread)
    ]
    skipped += [
        f"{name!r:.120} is a foreign or renamed file, and was skipped." for name in listing.foreign
    ]
    if names := sorted(name for name in unread if slot_in(name) != DEVICE):
        raise NotAvailable(
            f"Skipped {len(names)} missing, damaged or unfinished file{'s' * (len(names) > 1)} at "
            "the target; all else was sent and received. A device that has read such a file "
            f"replaces it in its next round. If none has, delete it: {visit.folder.name}/{names[0]}"
        )
    for (_, ref), reason in sending.refused.items():
        raise InvalidInput(
            f"All was sent but {ref.id}, which no other device would accept: {reason} "
            "Record what it says anew, and forget it."
        )
