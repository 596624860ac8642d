"""Erasing everything on all devices, which begins a new generation of the folder."""

from contextlib import suppress

from wamp_py.memory.values.merge import Key, key_of
from wamp_py.memory.values.versions import EntryState
from wamp_py.memory.verbs.following import EVERYTHING
from wamp_py.packing import Damaged
from wamp_py.sync.files import portions
from wamp_py.sync.folder import DEVICE, Listing, generation_in, slot_in
from wamp_py.sync.questions import MOST_UNASKED, Answer, Question, choice_for
from wamp_py.sync.saved import Membership, Progress
from wamp_py.sync.visit import Visit


async def announce(visit: Visit, listing: Listing, membership: Membership) -> None:
    """Send an erasure that was made here. A card of the next generation is the announcement."""
    if not membership.next_generation:  # saved first, so that a retry erases nothing newer
        membership.next_generation = max(listing.generation, visit.progress.generation) + 1
        await membership.save(visit.vault, visit.name)
    await _begin(visit, membership.next_generation, membership.erased_at)
    await visit.write_card(has_left=membership.leaves)
    for name in listing.sizes:
        if generation_in(name) < membership.next_generation:
            visit.progress.drop(name, delete=True)
    await visit.delete_obsolete()


async def follow(visit: Visit, listing: Listing, answer: Answer | None) -> None:
    """Carry out an erasure that was made elsewhere. Like that one, it leaves no marks."""
    replica = visit.memory.replica
    erased_at = await _time_of_erasure(visit, listing)
    keys = await replica.keys()
    entries, unsent = await _entries(visit, keys, erased_at)
    choice = "erase"
    if unsent or entries > MOST_UNASKED:
        choice = choice_for(Question("everything", entries, len(unsent)), answer)
    if choice != "keep":
        await _pass_on(visit, erased_at or visit.memory.clock())
        kept = unsent if choice == "keep_unsent" else set()
        gone = [key for key in keys if key not in kept and key[0] != "relation"]
        for portion in portions(sorted(gone, key=lambda key: key[0] == "space")):
            await replica.drop(visit.call, portion, visit.follower)
            await visit.give_way()
        visit.outcome.received += entries - len(kept)
    await _begin(visit, listing.generation, erased_at)


async def _begin(visit: Visit, generation: int, erased_at: int) -> None:
    """Whatever is still here is owed to the new generation."""
    await visit.memory.following.register(visit.follower, "states", lambda _: visit.folder.name)
    if visit.progress.generation != generation:
        visit.progress = Progress(generation, erased_at, obsolete=list(visit.progress.files))
        await visit.save()


async def _time_of_erasure(visit: Visit, listing: Listing) -> int:
    """Zero if no card can be read yet, and then every entry counts as changed since."""
    for name in listing.sizes:
        if slot_in(name) == DEVICE and generation_in(name) == listing.generation:
            with suppress(Damaged):
                if (file := await visit.read(name)) and file.card and file.card.erased_at:
                    return file.card.erased_at
    return 0


async def _entries(visit: Visit, keys: list[Key], erased_at: int) -> tuple[int, set[Key]]:
    """How many there are, and those that whoever erased everything cannot have seen.

    The date counts as well as the notes: a folder takes files while its own program is offline.
    """
    notes = (await visit.memory.following.waiting(visit.follower)).values()
    owed = set(keys) if EVERYTHING in notes else {key for note in notes for key in note.keys}
    count, unsent = 0, set()
    for portion in portions(keys):
        for state in await visit.memory.replica.states(portion):
            if isinstance(state, EntryState):
                count += 1
                if key_of(state) in owed or state.entry.updated > erased_at:
                    unsent.add(key_of(state))
        await visit.give_way()
    return count, unsent


async def _pass_on(visit: Visit, erased_at: int) -> None:
    """To the store's other links."""
    for key in await visit.vault.items(Membership.key("")):
        if (name := key.removeprefix(Membership.key(""))) != visit.name:
            other = await Membership.load(visit.vault, name)
            other.erased_at = other.erased_at or erased_at
            await other.save(visit.vault, name)
