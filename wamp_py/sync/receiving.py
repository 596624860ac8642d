"""Merges the files that are new, and notices those that have been lost or damaged."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast

from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import Key, State, join, key_of, revived
from wamp_py.memory.values.versions import EntryState
from wamp_py.packing import Damaged
from wamp_py.sync.deltas import applied
from wamp_py.sync.files import PORTION, File, idle_marks, is_erased_by, joined, may_erase, portions
from wamp_py.sync.folder import DEVICE, ERASURES, PROBE, Listing, generation_in, slot_in
from wamp_py.sync.questions import MOST_UNASKED, Answer, Question, choice_for
from wamp_py.sync.visit import Visit, counted


class Arrival(NamedTuple):
    """The new files of one slot, and what they hold between them."""

    files: list[File]
    states: list[State]
    marks: list[Mark]
    is_untidy: bool


class Receiving:
    def __init__(self, visit: Visit, listing: Listing, owed: set[Key]) -> None:
        self._visit = visit
        self._progress = visit.progress
        self._listed = listing.sizes
        self._owed = owed
        self._missing = {slot_in(name) for name in visit.progress.files.keys() - listing.sizes}
        self._complaints: set[str] = set()  # files that other devices cannot read
        self._partial: set[Key] = set()  # what came as a delta, and may rest on a lost file
        self.settled: set[Key] = set()  # states that the folder has just as they are here

    async def run(self, answer: Answer | None) -> None:
        """Marks are merged last, once it is known how much they would erase together."""
        marks: list[Mark] = []
        with_marks: list[Arrival] = []
        waiting: list[Arrival] = []  # small buckets, which are merged together
        new = self._new_files()
        for slot in sorted(new, key=lambda slot: (slot != DEVICE, slot)):
            arrival = await self._arrival(slot, await self._read(new[slot]))
            waiting.append(arrival._replace(files=[]) if arrival.marks else arrival)
            if arrival.marks:
                marks += arrival.marks
                with_marks.append(arrival._replace(states=[]))
            if sum(len(each.states) for each in waiting) >= PORTION:
                await self._take_in(waiting)
                waiting = []
        await self._take_in(waiting)
        if marks:
            await self._merge_marks(marks, answer)
            await self._take_in(with_marks)
        if self._progress.unsealed:
            self._progress.unsealed = 0
            await self._visit.save()
        await self._check_known_files()

    async def _arrival(self, slot: str, files: list[File]) -> Arrival:
        given = [state for file in files for state in file.states]
        states = joined(given)
        changed: list[EntryState] = []
        is_untidy = False
        if deltas := [delta for file in files for delta in file.deltas]:
            keys = list({delta.key for delta in deltas})
            self._partial.update(keys)
            here = joined(await self._visit.memory.replica.states(keys))
            changed, left = applied(deltas, [*here.values(), *given])
            early = [
                delta
                for delta in left
                if not any(delta.is_erased_by(each.get(delta.key)) for each in (here, states))
            ]
            is_untidy = len(early) < len(left)
            unread = {f.name for f in files if any(delta in early for delta in f.deltas)}
            self._visit.unreadable |= unread
            files = [file for file in files if file.name not in unread]
        is_untidy |= self._leaves_erased_text(slot, files, [*given, *changed], states)
        # A mark is kept apart from the deltas that outlive it, so that their entry is sent whole.
        live = joined([*(each for each in states.values() if not isinstance(each, Mark)), *changed])
        return Arrival(
            [file._replace(states=[], deltas=[]) for file in files],
            list(live.values()),
            [each for each in states.values() if isinstance(each, Mark)],
            is_untidy,
        )

    async def _take_in(self, arrivals: list[Arrival]) -> None:
        await self._merge([state for each in arrivals for state in each.states])
        for each in arrivals:
            self._record(each.files, each.is_untidy)
        if any(each.files for each in arrivals):
            await self._visit.save()

    def _new_files(self) -> dict[str, list[str]]:
        """By slot. Those of an earlier generation were erased, and are deleted unread."""
        progress, new = self._progress, defaultdict(list)
        for name in sorted(self._listed.keys() - {*progress.files, *progress.obsolete}):
            if generation_in(name) < progress.generation:
                progress.drop(name, delete=True)
            elif slot_in(name) not in (PROBE, ERASURES):
                new[slot_in(name)].append(name)
        return new

    async def _read(self, names: list[str]) -> list[File]:
        """Without the files that another of them covers."""
        files = []
        for name in names:
            try:
                if file := await self._visit.read(name):
                    files.append(file)
                else:  # As a rule it has been compacted into a file that was not yet listed.
                    self._visit.missing.add(name)
                    self._visit.is_stale |= name not in self._visit.missed_before
            except Damaged:
                self._visit.unreadable.add(name)
        covered = {name for file in files for name in file.covers}
        # A file names only so many of its forebears, so it takes over those of the ones it covers.
        return [file._replace(covers=sorted(covered)) for file in files if file.name not in covered]

    def _leaves_erased_text(
        self, slot: str, files: list[File], given: list[State], winners: dict[Key, State]
    ) -> bool:
        """Whoever sent an erasure compacted the files that they knew, but there may be others."""
        if not files or not any(map(may_erase, winners.values())):
            return False
        return any(is_erased_by(each, winners.get(key_of(each), each)) for each in given) or any(
            name not in files[0].covers for name in self._progress.files_in(slot)
        )

    async def _merge(self, states: Sequence[State]) -> None:
        visit = self._visit
        for portion in portions(states):
            marked = [key_of(state) for state in portion if isinstance(state, Mark)]
            here = await visit.memory.replica.states(marked) if marked else []
            merged = await visit.memory.replica.merge(visit.call, portion, visit.follower)
            await visit.refuse_if_importing()
            visit.outcome.received += counted(set(merged.changed) - idle_marks(portion, here))
            same = set(map(key_of, portion)).difference(merged.ahead, self._partial)
            self.settled |= same if self._missing else same & self._owed
            await visit.give_way()

    async def _merge_marks(self, marks: list[Mark], answer: Answer | None) -> None:
        count = 0
        for portion in portions(marks):
            count += await self._visit.memory.replica.erasures(portion)
            await self._visit.give_way()
        is_asked = count - self._progress.unsealed > MOST_UNASKED
        if is_asked and choice_for(Question("many", count), answer) != "erase":
            await self._keep(marks)
        # A space's mark comes after those of its entries, or they would be recovered first.
        await self._merge(sorted(marks, key=lambda mark: mark.subject == "space"))

    async def _keep(self, marks: list[Mark]) -> None:
        """Bring back what these would erase, on every device, as restoring a backup would."""
        memory = self._visit.memory
        for portion in portions(marks):
            by_key = {key_of(mark): mark for mark in portion}
            kept: list[State] = [
                revived(cast("EntryState", state), mark, memory.clock(), is_withdrawn=True)
                for state in await memory.replica.states(list(by_key))
                if not isinstance(state, Mark)
                and not (isinstance(state, EntryState) and state.entry.binned_by)
                and isinstance(join(state, mark := by_key[key_of(state)]), Mark)
            ]
            await memory.replica.merge(self._visit.call, kept)

    def _record(self, files: list[File], is_untidy: bool) -> None:
        progress = self._progress
        for file in files:
            progress.files[file.name] = file.size
            progress.last_wrote[file.device] = max(file.at, progress.last_wrote.get(file.device, 0))
            if file.card:
                progress.cards[file.name] = list(file.card)
                self._complaints.update(file.card.unreadable)
            for name in file.covers:
                progress.drop(name, delete=name in self._listed)
                self._visit.unreadable.discard(name)
                self._visit.missing.discard(name)
            if is_untidy and slot_in(file.name) not in progress.untidy:
                progress.untidy.append(slot_in(file.name))

    async def _check_known_files(self) -> None:
        """A listing may lag, so a file counts as lost only if it cannot be fetched either."""
        lost = {}
        for name, size in list(self._progress.files.items()):
            if self._listed.get(name, -1) not in (size, None) or name in self._complaints:
                try:
                    if not (found := await self._visit.folder.read(name)):
                        lost[name] = name in self._listed
                    elif name in self._complaints and "deltas" in found[0]:
                        lost[name] = True  # The version that one follows may never come.
                except Damaged:
                    lost[name] = True
        if lost:
            await replace_files(self._visit, lost, self.settled)


async def replace_files(visit: Visit, is_damaged: dict[str, bool], settled: set[Key]) -> None:
    """Have their buckets sent again. The damaged ones are deleted once that is done."""
    if buckets := set(map(slot_in, is_damaged)) - {DEVICE, ERASURES}:
        keys = set(await visit.memory.replica.keys()) - settled
        await visit.owe([key for key in keys if visit.folder.bucket_of(key) in buckets])
    for name, delete in is_damaged.items():
        visit.progress.drop(name, delete=delete)
        if delete:
            visit.outcome.skipped.append(f"{name} could not be read, so this device sent it again.")
    await visit.save()
