"""One round: list the folder, merge what is new, and send what is owed.

A round may stop at any step. What is owed is in memory's outbox until it is at the target, a file
is recorded only after it is merged, and a file is deleted only once another holds all it did.
"""

from wamp_py.errors import InvalidInput, NotAvailable, PermissionDenied
from wamp_py.memory.verbs.following import EVERYTHING, Note
from wamp_py.sync import erasing
from wamp_py.sync.folder import DEVICE, Listing, slot_in
from wamp_py.sync.questions import Answer
from wamp_py.sync.receiving import Receiving
from wamp_py.sync.saved import Progress
from wamp_py.sync.sending import Sending
from wamp_py.sync.visit import Visit

MOST_LOOKS = 3  # at a folder that other devices keep changing


class Retired(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "This link has been retired: another device made a new key. The changes made here "
            "are kept. Join with the new link to send them."
        )


async def listing_of(visit: Visit) -> Listing:
    listing = await visit.folder.list()
    if listing.is_retired:
        raise Retired
    return listing


async def run_round(visit: Visit, answer: Answer | None, *, waits_for_undo: bool) -> None:
    """Raises unless all was sent and received, apart from erasures that wait for their Undo."""
    await visit.refuse_if_importing()
    await _register(visit)
    for _ in range(MOST_LOOKS):
        visit.is_stale = False
        visit.unreadable.clear()
        listing = await listing_of(visit)
        if listing.generation > visit.progress.generation:
            await erasing.follow(visit, listing, answer)
            answer = None
        sending = Sending(visit)
        await _exchange(visit, listing, sending, answer, waits_for_undo)
        if not visit.is_stale:
            break
    _report(visit, listing, sending)


async def _register(visit: Visit) -> None:
    """A store that has not been following this folder has all of it to read, and to send."""
    following = visit.memory.following
    if await following.label(visit.follower) != visit.folder.name:
        visit.progress = Progress(visit.progress.generation, visit.progress.erased_at)
        await visit.save()
        await following.register(visit.follower, "states", lambda _: visit.folder.name)


async def _exchange(
    visit: Visit, listing: Listing, sending: Sending, answer: Answer | None, waits_for_undo: bool
) -> None:
    earlier = await _notes(visit)
    receiving = Receiving(visit, listing, {key for note in earlier.values() for key in note.keys})
    await receiving.run(answer)
    await visit.write_card()

    notes = await _notes(visit)
    owed = sending.without_held(notes) if waits_for_undo else {n: notes[n].keys for n in notes}
    # A later note may tell of a change that was made after the merge.
    for name in earlier.keys() & owed.keys():
        owed[name] = [key for key in owed[name] if key not in receiving.settled]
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
    skipped = visit.outcome.skipped
    skipped += [f"{name} is damaged or cut short, and was skipped." for name in visit.unreadable]
    skipped += [
        f"{name!r:.120} is a foreign or renamed file, and was skipped." for name in listing.foreign
    ]
    if unread := sorted(name for name in visit.unreadable if slot_in(name) != DEVICE):
        raise NotAvailable(
            f"Skipped {len(unread)} damaged or unfinished file{'s' * (len(unread) > 1)} at the "
            "target; all else was sent and received. A device that has read such a file replaces "
            f"it in its next round. If none has, delete it: {visit.folder.name}/{unread[0]}"
        )
    for (_, ref), reason in sending.refused.items():
        raise InvalidInput(
            f"All was sent but {ref.id}, which no other device would accept: {reason} "
            "Record what it says anew, and forget it."
        )
