"""Memory as the lore tools see it from another site: the granted spaces as one, secrets masked.

It has only the verbs that those tools use, so a tool that comes to need another fails at once.
Masking here, before a long text is cut into parts, leaves no secret to be read in halves.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wamp_py.errors import Conflict, InvalidInput, PermissionDenied
from wamp_py.language.secrets import MASK, mask_text
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.verbs.entries import Recorded
from wamp_py.memory.verbs.forgetting import Forgotten
from wamp_py.memory.verbs.listing import Overview, Page
from wamp_py.memory.verbs.recall import Found


class GrantedMemory:
    """What is new goes into the call's space, which is the first of `spaces`."""

    def __init__(self, memory: MemoryCore, spaces: Sequence[str]) -> None:
        self._memory = memory
        self._spaces = spaces
        self.model = memory.model
        self.entries = self.listing = self.forget = self.relations = self

    async def recall(self, call: Call, query: str, limit: int, where: Criteria) -> Found:
        found = [await self._memory.recall(each, query, limit, where) for each in self._calls(call)]
        hits = sorted((hit for each in found for hit in each.hits), key=lambda hit: -hit.relevance)
        degraded = next((each.degraded for each in found if each.degraded), None)
        return Found([hit._replace(entry=_masked(hit.entry)) for hit in hits[:limit]], degraded)

    async def get(self, call: Call, entry_id: str) -> Entry:
        return _masked(await self._memory.listing.get(await self._at(call, entry_id), entry_id))

    async def page(self, call: Call, limit: int, cursor: str | None, where: Criteria) -> Page:
        listing = self._memory.listing
        pages = [await listing.page(each, limit, cursor, where) for each in self._calls(call)]
        entries = _newest_first([entry for page in pages for entry in page.entries])
        has_more = len(entries) > limit or any(page.cursor for page in pages)
        return Page([*map(_masked, entries[:limit])], entries[limit - 1].id if has_more else None)

    async def overview(self, call: Call, where: Criteria) -> Overview:
        parts = [await self._memory.listing.overview(each, where) for each in self._calls(call)]
        tags = sum((Counter(dict(part.tags)) for part in parts), Counter[str]())
        return Overview(
            total=sum(part.total for part in parts),
            pinned=[*map(_masked, _newest_first([e for part in parts for e in part.pinned]))],
            tags=[(mask_text(tag), count) for tag, count in tags.most_common()],
            lacking_vectors=sum(part.lacking_vectors for part in parts),
        )

    async def record(self, call: Call, given: NewEntry, supersedes: str | None) -> Recorded:
        """An entry goes where the one that it supersedes is."""
        call = await self._at(call, supersedes) if supersedes else call
        done = await self._memory.entries.record(call, given, supersedes)
        similar = [(_masked(entry), cosine) for entry, cosine in done.similar]
        return done._replace(entry=_masked(done.entry), similar=similar)

    async def revise(self, call: Call, entry_id: str, version: int | None, **changes: Any) -> Entry:
        if MASK in (changes.get("text") or ""):
            raise InvalidInput(f"{MASK} would overwrite a secret. Use `append`, or leave it out.")
        call = await self._at(call, entry_id)
        try:
            return _masked(await self._memory.entries.revise(call, entry_id, version, **changes))
        except Conflict as conflict:
            raise _with_masks(conflict) from None

    async def one(
        self, call: Call, entry_id: str, version: int | None, *, with_earlier: bool
    ) -> Forgotten:
        call = await self._at(call, entry_id)
        try:
            done = await self._memory.forget.one(call, entry_id, version, with_earlier=with_earlier)
        except Conflict as conflict:
            raise _with_masks(conflict) from None
        return done._replace(current_again=[*map(_masked, done.current_again)])

    async def delete(self, call: Call, relation_id: str) -> None:
        raise PermissionDenied("From this site, only entries can be forgotten.")

    def _calls(self, call: Call) -> list[Call]:
        return [replace(call, space=space) for space in self._spaces]

    async def _at(self, call: Call, entry_id: str) -> Call:
        """The call, in the granted space that holds this entry, if one does."""
        for each in self._calls(call)[1:]:
            if await self._memory.listing.get_many(each, [entry_id]):
                return each
        return call


def _masked(entry: Entry) -> Entry:
    return replace(entry, text=mask_text(entry.text), tags=tuple(map(mask_text, entry.tags)))


def _with_masks(conflict: Conflict) -> Conflict:
    current = conflict.current
    return Conflict(str(conflict), _masked(current) if isinstance(current, Entry) else None)


def _newest_first(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.id, reverse=True)
