"""Writes what has changed here, a bucket at a time, and compacts the buckets that need it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wamp_py.errors import InvalidInput
from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.mark import UNDO_MS, Mark
from wamp_py.memory.values.merge import Key, State, key_of
from wamp_py.memory.values.versions import EntryState
from wamp_py.memory.verbs.following import Note, Step
from wamp_py.packing import Damaged
from wamp_py.sync.deltas import Delta, applied, delta_of
from wamp_py.sync.files import File, idle_marks, joined, may_erase, portions
from wamp_py.sync.receiving import replace_files
from wamp_py.sync.visit import Importing, Visit, counted

HOLD_MS = UNDO_MS + 2000
# In a bucket. With 128 of them, the whole folder then fits in one page of S3's listing.
MOST_FILES = 6
# How many of the files that its own sources covered a file names too. A device that finds its
# files gone, and named by none, sends their bucket again.
FOREBEARS = 48


class Sending:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._progress = visit.progress
        self.refused: dict[Key, str] = {}  # states that no other device would accept, and why

    def without_held(self, notes: Mapping[str, Note]) -> dict[str, Note]:
        """Less all that belongs to an erasure which can still be undone."""
        now, outcome = self._visit.memory.clock(), self._visit.outcome
        held = {name: note for name, note in notes.items() if 0 <= now - note.erased_at < HOLD_MS}
        outcome.held_until = min((note.erased_at + HOLD_MS for note in held.values()), default=0)
        keys = {key for note in held.values() for key in note.keys}
        return {name: note.without(keys) for name, note in notes.items() if name not in held}

    async def run(self, notes: Mapping[str, Note]) -> None:
        """A note is removed once all its buckets are sent.

        The spaces' bucket goes last, so that a space is not deleted ahead of its entries.
        """
        visit = self._visit
        owed: dict[str, dict[Key, Step | None]] = {bucket: {} for bucket in self._progress.untidy}
        done_after = defaultdict(list)
        for name, note in notes.items():
            buckets = [visit.folder.bucket_of(key) for key in note.keys]
            for bucket, key in zip(buckets, note.keys, strict=True):
                steps, step = owed.setdefault(bucket, {}), note.steps.get(key)
                earlier = steps.get(key, step)
                steps[key] = earlier and step and earlier.along_with(step)
            done_after[min(buckets, default="")].append(name)
            await visit.give_way()
        for bucket in [*sorted(owed, reverse=True), ""]:
            if bucket:
                await self._send(bucket, owed[bucket])
            if done_after[bucket]:
                await visit.memory.following.done(visit.follower, done_after[bucket])

    async def _states(self, keys: list[Key]) -> list[State]:
        visit, found = self._visit, []
        for portion in portions(keys):
            states = await self._outgoing(portion)
            now = visit.memory.clock()
            marks = (each for each in states if isinstance(each, Mark) and each.reach == "erases")
            if recent := [mark.at for mark in marks if abs(now - mark.at) < HOLD_MS]:
                # An Undo may have come first, so they are read again.
                await visit.memory.replica.publish_erasures(max(recent))
                states = await self._outgoing(portion)
            found += [state for state in states if await self._is_valid(state)]
            await visit.give_way()
        return found

    async def _outgoing(self, keys: Sequence[Key]) -> list[State]:
        if (states := await self._visit.memory.replica.outgoing(keys)) is None:
            raise Importing
        return states

    async def _is_valid(self, state: State) -> bool:
        """A raw write can leave an entry that breaks a limit. It waits, and spoils no file."""
        try:
            checked(records.to_json(state))
        except InvalidInput as error:
            self.refused[key_of(state)] = str(error)
            await self._visit.owe([key_of(state)])
            return False
        return True

    async def _send(self, bucket: str, owed: Mapping[Key, Step | None]) -> None:
        """Erased text leaves the target by compaction: the join replaces the bucket's files."""
        visit, progress = self._visit, self._progress
        states, deltas = [], []
        for state in await self._states(list(owed)):
            step = owed[key_of(state)]
            if step and isinstance(state, EntryState) and (delta := delta_of(state, step)):
                deltas.append(delta)
            else:
                states.append(state)
        keys = [*map(key_of, states), *(delta.key for delta in deltas)]
        known = progress.files_in(bucket)
        # A change that is known as a step is an ordinary edit.
        if bucket in progress.untidy or any(may_erase(s) and not owed[key_of(s)] for s in states):
            sources = await self._read(known)
        else:
            is_crowded = keys and len(known) >= MOST_FILES
            sources = await self._read(self._smaller(known) if is_crowded else [])
        names = [file.name for file in sources]
        if keys or sources:
            there = [state for file in sources for state in file.states]
            content = await self._joined(
                [*there, *states],
                [*(delta for file in sources for delta in file.deltas), *deltas],
            )
            forebears = [name for file in reversed(sources) for name in file.covers]
            await visit.write(bucket, content, names + forebears[:FOREBEARS])
            visit.outcome.sent += counted(set(keys) - idle_marks(states, there))
        for name in names:
            progress.drop(name, delete=True)
        progress.untidy = [each for each in progress.untidy if each != bucket]
        await visit.save()
        await visit.delete_obsolete(names)

    async def _joined(self, states: list[State], deltas: list[Delta]) -> records.Fields:
        """A delta stays as it is if the version that it follows is in another file."""
        changed, left = applied(deltas, states)
        # The marks come last, since it may take a delta for an entry to outlive one.
        whole = joined(sorted([*states, *changed], key=lambda state: isinstance(state, Mark)))
        written: list[records.Fields] = []
        for portion in portions(list(whole.values())):
            written += map(records.to_json, portion)
            await self._visit.give_way()
        kept = [each.written for each in left if not each.is_erased_by(whole.get(each.key))]
        return {"states": written} | ({"deltas": kept} if kept else {})

    def _smaller(self, names: list[str]) -> list[str]:
        """Up to the first file that dwarfs them, so that small edits leave large files alone."""
        sizes, chosen = self._progress.files, list[str]()
        for name in sorted(names, key=sizes.__getitem__):
            if len(chosen) >= 2 and sizes[name] > 2 * sum(sizes[each] for each in chosen):
                break
            chosen.append(name)
        return chosen

    async def _read(self, names: list[str]) -> list[File]:
        files = []
        for name in names:
            try:
                file = await self._visit.read(name)
            except Damaged:
                file = None
                await replace_files(self._visit, {name: True}, set())
            if file:
                files.append(file)
            else:
                self._visit.is_stale = True
        return files
