"""What a space held before an import, and the ways in which a draft is found among it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wamp_py.memory.imports.batches import IMPORT
from wamp_py.memory.imports.step import Inventory, Step
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.repeats import is_repeat
from wamp_py.transfer.findings import Draft, Earlier
from wamp_py.transfer.reading import KEY_LENGTH


class Match(NamedTuple):
    """What has become of a draft here. It is empty, and so false, for one that is new."""

    entries: Sequence[Entry] = ()  # those in the bin too
    is_erased: bool = False  # wholly or in part

    def __bool__(self) -> bool:
        return bool(self.entries) or self.is_erased

    @property
    def live(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.binned_by]


class Holdings:
    """An imported entry's id ends in its draft's key, so it is known again even once edited."""

    def __init__(self, space: str, before: Inventory) -> None:
        self.space = space
        self._before = before
        self._live = {*before.ids, *before.moved}
        self._forgotten = set(before.forgotten)
        self._by_key = {
            id_[-KEY_LENGTH:]: id_ for id_ in (*before.forgotten, *before.moved, *before.ids)
        }
        self._by_file: dict[str, list[str]] | None = None
        self._past: dict[int, list[Entry]] | None = None  # the versions of edited entries, by date

    def id_ending_in(self, key: str) -> str | None:
        return self._by_key.get(key)

    def is_live(self, entry_id: str | None) -> bool:
        return entry_id in self._live

    def candidates(self, draft: Draft) -> Iterator[str]:
        """The ids that matching may look up, so that a chunk's can be fetched at once."""
        own = self._by_key.get(draft.key)
        if self.is_live(own) and not draft.identity:
            return
        if draft.home and draft.home.id and self.is_live(draft.home.id):
            yield draft.home.id
        yield from filter(None, [own, *(self._by_key.get(each.key) for each in draft.earlier)])
        yield from self._before.with_text(draft.text)

    async def with_id(self, step: Step, entry_id: str | None) -> Match:
        if not entry_id or not (entry_id in self._live or entry_id in self._forgotten):
            return Match()
        found = await step.find([entry_id], self.space)
        return Match(list(found.values()), is_erased=not found)

    async def with_key(self, step: Step, key: str) -> Match:
        return await self.with_id(step, self._by_key.get(key))

    async def from_release(self, step: Step, draft: Draft) -> Match:
        """The entries that release 0.1 made of the draft. Parts count only if all are known."""
        found = [(each, await self._as_earlier(step, each)) for each in draft.earlier]
        has_all_parts = all(match for each, match in found if each.is_part)
        matches = [match for each, match in found if has_all_parts or not each.is_part]
        entries = {entry.id: entry for match in matches for entry in match.entries}
        return Match(list(entries.values()), any(match.is_erased for match in matches))

    async def from_file(self, step: Step, path: str) -> Match:
        """The one entry that was imported from the note at this path of a zip."""
        if self._by_file is None:
            by_file = defaultdict(list)
            ids = [*self._before.outside_chats, *self._before.moved]
            async for entry in step.each(ids, self.space):
                if (entry.author, entry.source) == (IMPORT.author, "markdown"):
                    by_file[str((entry.metadata or {}).get("file"))].append(entry.id)
            self._by_file = by_file
        notes = self._by_file.get(path, ())
        return await self.with_id(step, notes[0] if len(notes) == 1 else None)

    async def with_text(self, step: Step, draft: Draft) -> Match:
        """An entry that says the same, and has the draft's date if the draft has one."""
        ids = [id_ for text in draft.wordings for id_ in self._before.with_text(text)]
        stored = (await step.find(ids, self.space)).values() if ids else ()
        return Match([entry for entry in stored if _repeats(draft, entry)][:1])

    async def with_past_text(self, step: Step, draft: Draft) -> Match:
        """An entry of the draft's date that said the same before it was edited."""
        if self._past is None:
            past = defaultdict[int, list[Entry]](list)
            async for entry in step.each(list(self._live), self.space):
                past[entry.created] += await step.versions(entry) if entry.version > 1 else []
            self._past = past
        ids = (each.id for each in self._past.get(draft.created or 0, ()) if _repeats(draft, each))
        return await self.with_id(step, next(ids, None))

    async def _as_earlier(self, step: Step, earlier: Earlier) -> Match:
        match = await self.with_key(step, earlier.key)
        return match._replace(entries=[e for e in match.entries if _has_all(e, earlier.beside)])


def _repeats(draft: Draft, entry: Entry) -> bool:
    stated = {} if draft.created is None else {"created": draft.created}
    return any(is_repeat(entry, text, stated) for text in draft.wordings)


def _has_all(entry: Entry, wanted: Sequence[str]) -> bool:
    """Whether each is a value of the entry's metadata, or the end of a path there."""
    values = [f"/{value}" for value in (entry.metadata or {}).values()]
    return all(any(value.endswith(f"/{each}") for value in values) for each in wanted)
