"""Memory as one call of a tool sees it: several spaces as one, and secrets masked for an agent.

Masking here, before a long text is cut into parts, leaves no secret to be read in halves.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from wamp_py.errors import PermissionDenied
from wamp_py.language.secrets import mask_json, mask_text
from wamp_py.language.unmasking import ANY_MASK, unmasked
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.verbs.entries import Recorded
from wamp_py.memory.verbs.forgetting import Forgotten
from wamp_py.memory.verbs.listing import Overview, Page, cursor_after
from wamp_py.memory.verbs.recall import Found, Hit
from wamp_py.memory.verbs.relations import Related
from wamp_py.tools.results import Result, shown

IN_FULL = "in_full"  # the setting that lists the entries that the person lets agents read unmasked


def masked(entry: Entry) -> Entry:
    """The same object, if it holds no secret."""
    told = (entry.text, entry.tags, entry.type, entry.source, entry.metadata)
    if (safe := mask_json(told)) == told:
        return entry
    text, tags, type_, source, metadata = safe
    return replace(entry, text=text, tags=tags, type=type_, source=source, metadata=metadata)


async def is_read_in_full(memory: MemoryCore, call: Call, entry: Entry) -> bool:
    return list(entry.ref) in (await memory.settings.get(call, IN_FULL) or ())


async def let_read_in_full(memory: MemoryCore, call: Call, entry: Entry, *, allowed: bool) -> None:
    def change(listed: list[list[str]] | None) -> list[list[str]]:
        others = [ref for ref in listed or () if ref != list(entry.ref)]
        return [*others, list(entry.ref)] if allowed else others

    await memory.settings.update(call, IN_FULL, change)


class ToolView:
    """What is new goes into the call's space. The spaces `beside` it are read with it.

    A site that calls through the extension was granted all of them, and may change them too. It
    sees what its agent is given, so for it every entry is masked.
    """

    def __init__(
        self,
        memory: MemoryCore,
        call: Call,
        beside: Sequence[str] = (),
        *,
        masks: bool = False,
        shows_all: bool = False,
    ) -> None:
        """With `masks`, also the person's own call is masked, as it is made for a model.

        With `shows_all`, results have both an entry's tags and its metadata.
        """
        self.shows_all = shows_all
        self.memory = memory
        self.call = call
        self.spaces = list(dict.fromkeys([call.space, *beside]))
        self._calls = [replace(call, space=space) for space in self.spaces]
        self._masks = masks or call.caller.is_agent
        self.is_site = bool(call.caller.origin)
        self.met: dict[str, Entry] = {}  # every entry that has passed through `shown`, by id

    def as_json(self, entry: Entry) -> dict[str, Any]:
        return entry.to_json() | ({"metadata": entry.metadata or {}} if self.shows_all else {})

    def excerpt(self, entry: Entry, focus: int = 0) -> Result:
        return shown(self.as_json(entry), focus)

    async def shown(self, entry: Entry) -> Entry:
        self.met[entry.id] = entry
        if not self._masks or (safe := masked(entry)) is entry:
            return entry
        in_full = not self.is_site and await is_read_in_full(self.memory, self.call, entry)
        return entry if in_full else safe

    async def shown_hit(self, hit: Hit) -> Hit:
        if (entry := await self.shown(hit.entry)) is hit.entry:
            return hit
        focus = len(mask_text(hit.entry.text[: hit.focus]))
        return hit._replace(entry=entry, focus=focus if focus < len(entry.text) else 0)

    async def recall(self, query: str, limit: int, where: Criteria) -> Found:
        if prompt := await self._prompt_in_hand():
            test = where.test or bool
            where = replace(where, test=lambda entry: entry.id != prompt.id and test(entry))
        found = [await self.memory.recall(call, query, limit, where) for call in self._calls]
        hits = [hit for each in found for hit in each.hits]
        if len(found) > 1:
            hits.sort(key=lambda hit: -hit.relevance)
        degraded = next((each.degraded for each in found if each.degraded), None)
        return Found([await self.shown_hit(hit) for hit in hits[:limit]], degraded)

    async def get(self, entry_id: str) -> Entry:
        return await self.shown(await self.memory.listing.get(await self._at(entry_id), entry_id))

    async def get_many(self, ids: Collection[str]) -> list[Entry]:
        found = [await self.memory.listing.get_many(call, list(ids)) for call in self._calls]
        return await self._all_shown(entry for some in found for entry in some)

    async def page(self, limit: int, cursor: str | None, where: Criteria) -> Page:
        pages = [await self.memory.listing.page(call, limit, cursor, where) for call in self._calls]
        entries = _newest_first(entry for page in pages for entry in page.entries)
        has_more = len(entries) > limit or any(page.cursor for page in pages)
        cursor = cursor_after(entries[limit - 1]) if has_more else None
        return Page(await self._all_shown(entries[:limit]), cursor)

    async def overview(self, where: Criteria) -> Overview:
        parts = [await self.memory.listing.overview(call, where) for call in self._calls]
        tags = sum((Counter(dict(part.tags)) for part in parts), Counter[str]())
        return Overview(
            total=sum(part.total for part in parts),
            pinned=await self._all_shown(_newest_first(e for part in parts for e in part.pinned)),
            tags=[(mask_text(tag), count) for tag, count in tags.most_common()],
            lacking_vectors=sum(part.lacking_vectors for part in parts),
        )

    async def related(self, entry_id: str, **walk: Any) -> list[Related]:
        steps = await self.memory.relations.follow(await self._at(entry_id), entry_id, **walk)
        return [
            step._replace(
                entry=await self.shown(step.entry),
                relation=step.relation._replace(
                    type=mask_text(step.relation.type),
                    properties=mask_json(step.relation.properties),
                ),
            )
            for step in steps
        ]

    async def record(self, given: NewEntry, supersedes: str | None = None) -> Recorded:
        """An entry goes where the one that it supersedes is."""
        call = await self._to_change(supersedes) if supersedes else self.call
        if supersedes and ANY_MASK.search(given.text):
            earlier = await self.memory.listing.get(call, supersedes)
            given = replace(given, text=self._with_secrets(given.text, earlier))
        done = await self.memory.entries.record(call, given, supersedes)
        similar = [(await self.shown(entry), cosine) for entry, cosine in done.similar]
        return done._replace(entry=await self.shown(done.entry), similar=similar)

    async def revise(
        self, entry_id: str, version: int, text: str | None, tags: list[str] | None, **changes: Any
    ) -> Entry:
        call = await self._to_change(entry_id)
        if ANY_MASK.search(f"{text}{tags}"):
            stored = await self.memory.listing.get(call, entry_id)
            if stored.version <= version:  # or the write is a retry, or is refused as a conflict
                text = text and self._with_secrets(text, stored)
                hidden = [tag for tag in stored.tags if mask_text(tag) != tag]
                tags = tags and [
                    real
                    for tag in tags
                    for real in [each for each in hidden if mask_text(each) == tag] or [tag]
                ]
        revise = self.memory.entries.revise
        return await self.shown(
            await revise(call, entry_id, version, text=text, tags=tags, **changes)
        )

    async def forget(self, entry_id: str, version: int | None, *, with_earlier: bool) -> Forgotten:
        call = await self._to_change(entry_id)
        done = await self.memory.forget.one(call, entry_id, version, with_earlier=with_earlier)
        return done._replace(current_again=await self._all_shown(done.current_again))

    async def _prompt_in_hand(self) -> Entry | None:
        """The one that this client is answering: its hook stored it, and it would come first."""
        if not (client := self.call.caller.client):
            return None
        latest = await self.memory.listing.page(self.call, 1, None, Criteria(captured=True))
        return next((e for e in latest.entries if e.client == client and "user" in e.tags), None)

    def _with_secrets(self, text: str, earlier: Entry) -> str:
        """An agent's wording, with what was masked in the `earlier` one put back.

        It may have read that before the person let it read the entry in full.
        """
        was_masked = self._masks and masked(earlier) is not earlier
        return unmasked(text, earlier.text) if was_masked else text

    async def _all_shown(self, entries: Iterable[Entry]) -> list[Entry]:
        return [await self.shown(entry) for entry in entries]

    async def _at(self, entry_id: str) -> Call:
        """The call, in the first space that holds this entry."""
        for call in self._calls if len(self._calls) > 1 else ():
            if await self.memory.listing.get_many(call, [entry_id]):
                return call
        return self.call

    async def _to_change(self, entry_id: str) -> Call:
        call = await self._at(entry_id)
        if call.space != self.call.space and not self.is_site:
            raise PermissionDenied(
                "That entry is not this project's, so from here it can only be read. Record what "
                "is true now as a new entry, and tell the person, who can change it in their "
                "memory's page."
            )
        return call


def _newest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.created, entry.id), reverse=True)
