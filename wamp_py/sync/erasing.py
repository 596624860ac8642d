"""Erasing everything on all devices, which begins a new generation of the folder."""

import os
from collections.abc import AsyncIterator
from typing import NamedTuple, cast, get_args

from wamp_py.errors import NotAvailable
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.mark import Mark, mark_of, with_reach
from wamp_py.memory.values.merge import Key, State, fingerprint, key_of
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState
from wamp_py.packing import Damaged
from wamp_py.sync import erasures
from wamp_py.sync.erasures import Erasures, Standing
from wamp_py.sync.files import GiveWay, cards_in, portions
from wamp_py.sync.folder import ERASURES, Listing, generation_in, slot_in
from wamp_py.sync.questions import MOST_UNASKED, Answer, Question, choice_for
from wamp_py.sync.saved import OWN, Membership, Progress
from wamp_py.sync.visit import Visit

# A folder's files arrive in any order. After this long, a list of erasures counts as lost.
PATIENCE_MS = 3600 * 1000

Seen = dict[Key, str]  # the fingerprints of states


class Holdings(NamedTuple):
    """What this store has, as an erasure sees it."""

    entries: dict[Standing, Seen]
    old_spaces: Seen
    others: Seen  # the other spaces, and the relations
    marks: list[Mark]  # for what was forgotten, in place of those that the erasure took


async def begin(erasure: Erasures, memory: MemoryCore, give_way: GiveWay) -> None:
    """Add an erasure of all that the store has."""
    erasure.ids.add(os.urandom(8).hex())
    async for state in _states(memory, give_way):
        erasure.see(state)


async def announce(visit: Visit, listing: Listing, membership: Membership) -> None:
    """Send an erasure that was made here. Any file of the next generation announces it."""
    if not (generation := membership.next_generation):  # saved, so a retry erases nothing newer
        generation = max(listing.generation, visit.progress.generation) + 1
        await visit.update(next_generation=generation)
    if visit.progress.generation != generation:  # The lists that it deletes live on in its own.
        for _, listed in (await _new_lists(visit, listing)).values():
            await listed.add_to(visit.vault)
    await _begin(visit, generation)
    await publish(visit)
    await visit.write_card(has_left=membership.leaves)
    for name in listing.sizes:
        if generation_in(name) < generation:
            visit.progress.drop(name, delete=True)
    await visit.delete_obsolete()


async def publish(visit: Visit) -> None:
    """Put the list of erasures where it is missing, for the devices that are away or have left."""
    listed = visit.progress.erasure_ids()
    # The person's own folder may hold what another link's erasure took. A pairing's never does.
    if visit.name == OWN and (listed or visit.progress.generation == 1):
        return
    if not await erasures.carried_out(visit.vault) <= listed:
        written = (await Erasures.load(visit.vault)).to_json()
        visit.progress.erasures[await visit.write(ERASURES, written, [])] = written["ids"]
        await visit.save()


async def follow(visit: Visit, listing: Listing, answer: Answer | None) -> bool:
    """Carry out the erasures that were made elsewhere. Returns whether `answer` was used."""
    progress = visit.progress
    is_member = listing.generation > progress.generation  # so it is asked about all that it has
    files = await _new_lists(visit, listing)
    if not (files or is_member or progress.is_joining):
        return False
    if not files and listing.generation > 1:
        await _wait_for_list(visit, listing)
    found = Erasures()
    for _, listed in files.values():
        found.include(listed)
    was_asked = False
    if is_member or not found.ids <= await erasures.heard(visit.vault):
        was_asked = await _carry_out(visit, found, answer, is_member=is_member)
    if is_member:
        await _begin(visit, listing.generation)
    progress = visit.progress
    for name, (size, listed) in files.items():
        progress.files[name], progress.erasures[name] = size, sorted(listed.ids)
    progress.is_joining, progress.waits_since = False, 0
    await visit.save()
    return was_asked


async def _carry_out(
    visit: Visit, found: Erasures, answer: Answer | None, *, is_member: bool
) -> bool:
    """Returns whether the person was asked. Like the erasure itself, it leaves no new marks."""
    here = await _holdings(visit, found)
    forgotten, old, changed, new = (here.entries[each] for each in get_args(Standing))
    if not (is_member or here.marks or old or changed):
        await found.add_to(visit.vault)
        return False
    new |= changed
    total = len(forgotten) + len(old) + len(new)
    is_asked, choice = bool(new) or total > MOST_UNASKED, "erase"
    if visit.progress.unsealed and not is_member:  # The old ones have been erased twice over.
        is_asked, choice = bool(changed), "keep_unsent"
    if is_asked:
        if not answer:  # Until one comes, these are the changes that wait.
            await visit.owe(new)
        choice = choice_for(Question("everything", total, len(new)), answer)
    gone: Seen = {}
    if choice != "keep":
        gone = old | here.old_spaces | (new | here.others if choice == "erase" else {})
        await _pass_on(visit, found)
    if not is_member:  # The folder may have some of them, if another device has kept them.
        await visit.start_over()
    # Before the marks, since one may change the entry that its duplicate was merged into.
    await _drop(visit, {key: seen for key, seen in gone.items() if key[0] != "space"})
    if choice != "keep" or len(forgotten) <= MOST_UNASKED:
        for some in portions(here.marks):
            await visit.memory.replica.merge(visit.call, some)
        visit.outcome.received += len(forgotten)
    await _drop(visit, {key: seen for key, seen in gone.items() if key[0] == "space"})
    visit.outcome.received += sum(key[0] == "entry" for key in gone)
    await (found.note_as_heard if choice == "keep" else found.add_to)(visit.vault)
    return is_asked


async def _drop(visit: Visit, gone: Seen) -> None:
    for portion in portions(list(gone)):
        seen = {key: gone[key] for key in portion}
        await visit.memory.replica.drop(visit.call, seen, visit.follower)
        await visit.give_way()


async def _begin(visit: Visit, generation: int) -> None:
    """Whatever is still here is owed to the new generation."""
    await visit.register()
    if visit.progress.generation != generation:
        visit.progress = Progress(generation, obsolete=list(visit.progress.files))
        await visit.save()


async def _new_lists(visit: Visit, listing: Listing) -> dict[str, tuple[int, Erasures]]:
    """By the file's name, with its size."""
    progress, found = visit.progress, {}
    for name in listing.in_slot(ERASURES, max(listing.generation, progress.generation)):
        if name not in progress.files and name not in progress.obsolete:
            try:
                if not (file := await visit.folder.read(name)):
                    raise Damaged
                found[name] = file[1], Erasures.from_json(file[0])
            except (Damaged, KeyError, TypeError, ValueError):
                visit.unreadable.add(name)
    return found


async def _wait_for_list(visit: Visit, listing: Listing) -> None:
    """Raises while it may yet come. Without it, an old entry would pass for a new one."""
    cards = await cards_in(visit.folder, listing, visit.give_way)
    is_promised = not cards or any(card.knows_erasures for card in cards)
    is_promised |= any(slot_in(name) == ERASURES for name in visit.unreadable)
    progress, now = visit.progress, visit.memory.clock()
    progress.waits_since = progress.waits_since or now
    if is_promised and abs(now - progress.waits_since) < PATIENCE_MS:
        await visit.save()
        raise NotAvailable(
            "Everything was once erased on all devices, and the list of what that took has not "
            "reached the target yet. Sync goes on when it has, or after an hour."
        )


async def _holdings(visit: Visit, found: Erasures) -> Holdings:
    here = Holdings({each: {} for each in get_args(Standing)}, {}, {}, [])
    async for state in _states(visit.memory, visit.give_way):
        is_erased = isinstance(state, Mark) and state.reach == "erases"
        if not is_erased and found.was_forgotten(state):
            here.marks.append(_mark_for(state, visit.memory.clock()))
        if isinstance(state, EntryState):
            here.entries[found.standing_of(state)][key_of(state)] = fingerprint(state)
        elif isinstance(state, SpaceState) and found.has_seen_space(state):
            here.old_spaces[key_of(state)] = fingerprint(state)
        elif isinstance(state, SpaceState | RelationState):
            here.others[key_of(state)] = fingerprint(state)
    return here


def _mark_for(state: State, now: int) -> Mark:
    if isinstance(state, EntryState):
        return mark_of(state.entry, "erases", now)
    return with_reach(cast("Mark", state), "erases")


async def _pass_on(visit: Visit, found: Erasures) -> None:
    """To the store's other links. What the person has answered here is not asked again there."""
    if others := [name for name in await Membership.names(visit.vault) if name != visit.name]:
        erasure = await Erasures.load(visit.vault)
        erasure.seen |= found.seen
        await begin(erasure, visit.memory, visit.give_way)
        await erasure.save(visit.vault)
        for name in others:
            now = visit.memory.clock()
            await Membership.update(visit.vault, name, erased_at=now, next_generation=0)


async def _states(memory: MemoryCore, give_way: GiveWay) -> AsyncIterator[State]:
    for portion in portions(await memory.replica.keys()):
        for state in await memory.replica.states(portion):
            yield state
        await give_way()
