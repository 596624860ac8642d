"""Writes what has changed here, a bucket at a time, and compacts the buckets that need it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wamp_py.errors import InvalidInput
from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.mark import UNDO_MS, Mark
from wamp_py.memory.values.merge import Key, State, key_of
from wamp_py.memory.verbs.following import Note
from wamp_py.packing import Damaged
from wamp_py.sync.files import File, joined, may_erase, portions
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

    def without_held(self, notes: Mapping[str, Note]) -> dict[str, Sequence[Key]]:
        """Each note's keys, less all that belongs to an erasure which can still be undone."""
        now, outcome = self._visit.memory.clock(), self._visit.outcome
        held = {name: note for name, note in notes.items() if 0 <= now - note.erased_at < HOLD_MS}
        outcome.held_until = min((note.erased_at + HOLD_MS for note in held.values()), default=0)
        keys = {key for note in held.values() for key in note.keys}
        return {
            name: [key for key in note.keys if key not in keys]
            for name, note in notes.items()
            if name not in held
        }

    async def run(self, notes: Mapping[str, Sequence[Key]]) -> None:
        """A note is removed once all its buckets are sent.

        The spaces' bucket goes last, so that a space is not deleted ahead of its entries.
        """
        visit = self._visit
        owed: dict[str, dict[Key, None]] = {bucket: {} for bucket in self._progress.untidy}
        done_after = defaultdict(list)
        for name, keys in notes.items():
            buckets = [visit.folder.bucket_of(key) for key in keys]
            for bucket, key in zip(buckets, keys, strict=True):
                owed.setdefault(bucket, {})[key] = None
            done_after[min(buckets, default="")].append(name)
            await visit.give_way()
        for bucket in [*sorted(owed, reverse=True), ""]:
            if bucket:
                await self._send(bucket, await self._states(list(owed[bucket])))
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

    async def _send(self, bucket: str, states: list[State]) -> None:
        """Erased text leaves the target by compaction: the join replaces the bucket's files."""
        visit, progress = self._visit, self._progress
        known = progress.files_in(bucket)
        if bucket in progress.untidy or any(map(may_erase, states)):
            sources = await self._read(known)
        else:
            is_crowded = states and len(known) >= MOST_FILES
            sources = await self._read(self._smaller(known) if is_crowded else [])
        names = [file.name for file in sources]
        if states or sources:
            whole = joined([*(state for file in sources for state in file.states), *states])
            written: list[records.Fields] = []
            for portion in portions(list(whole.values())):
                written += map(records.to_json, portion)
                await visit.give_way()
            forebears = [name for file in reversed(sources) for name in file.covers]
            await visit.write(bucket, {"states": written}, names + forebears[:FOREBEARS])
            visit.outcome.sent += counted([key_of(state) for state in states])
        for name in names:
            progress.drop(name, delete=True)
        progress.untidy = [each for each in progress.untidy if each != bucket]
        await visit.save()
        await visit.delete_obsolete(names)

    def _smaller(self, names: list[str]) -> list[str]:
        """Without the files that dwarf the rest, so that small edits never rewrite a large one."""
        sizes = self._progress.files
        chosen = sorted(names, key=sizes.__getitem__)
        while len(chosen) > 2 and sizes[chosen[-1]] > 2 * sum(sizes[n] for n in chosen[:-1]):
            chosen.pop()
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
