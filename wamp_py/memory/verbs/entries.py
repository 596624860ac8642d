"""Writing entries: record, revise, retag and move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wamp_py.errors import Conflict, InvalidInput
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.search.embedding import try_embed
from wamp_py.memory.store import chains, places, relations, repeating
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.pages import expiry_after_pinning, is_from_web
from wamp_py.memory.values.versions import placed
from wamp_py.memory.verbs.recording import add_entries, close_to, supersede, twin_of
from wamp_py.models import description_of
from wamp_py.ports import Model

# What a repeat may change in the entry that it repeats.
_JOINED = ("tags", "pinned", "tab", "expires", "source", "metadata", "extra")


class Recorded(NamedTuple):
    entry: Entry
    duplicate: bool = False  # `entry` was there already
    similar: Sequence[tuple[Entry, float]] = ()
    degraded: str | None = None


class Moved(NamedTuple):
    entries: int
    # What now leads to another space. The person still sees it; agents do once the two meet again.
    relations: int = 0
    successors: int = 0


class Entries:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model

    async def prepare(
        self, call: Call, given: Sequence[NewEntry], *, embed: bool = True
    ) -> tuple[list[Entry], str | None]:
        """Checked and embedded, ready for `add`; and why they lack vectors, if they do."""
        entries = [new.to_entry(call, self._ledger.clock()) for new in given]
        if not embed:
            return entries, None
        embeddings, reason = await try_embed(self._model, [entry.text for entry in entries])
        pairs = zip(entries, embeddings, strict=True)
        degraded = (
            reason and f"Stored, but found only by keyword until the model is ready. {reason}"
        )
        return [replace(entry, embedding=embedding) for entry, embedding in pairs], degraded

    async def add(self, call: Call, prepared: Sequence[Entry]) -> list[Entry]:
        """All or none, and each a new entry."""
        return await self._ledger.write(
            call, lambda plan: add_entries(plan, prepared), note=ids_of, replay=View.entries
        )

    async def record_many(
        self, call: Call, given: Sequence[NewEntry], *, embed: bool = True
    ) -> list[Entry]:
        """`prepare` and `add` in one. Without `embed`, vectors come in the background."""
        return await self.add(call, (await self.prepare(call, given, embed=embed))[0])

    async def record(self, call: Call, given: NewEntry, supersedes: str | None = None) -> Recorded:
        """A text that is already current is not stored twice; it gains the new tags and pin."""
        (new,), degraded = await self.prepare(call, [given])

        async def write(plan: Plan) -> Recorded:
            twin = await twin_of(plan, new, given.stated())
            entry = twin or new
            if supersedes and supersedes != entry.id:
                entry = await supersede(plan, supersedes, entry, new.created)
            if twin:
                if not (new.tab or new.expires):  # what was to pass is now meant to stay
                    entry = replace(entry, tab=None, expires=None)
                tags = limits.check_tags([*twin.tags, *new.tags])
                entry = replace(entry, tags=tags, pinned=twin.pinned or new.pinned)
                entry = await _repeat(plan, twin, entry)
                if not (new.tab or new.expires or given.run):
                    entry = await repeating.note(plan, entry)
            else:
                (entry,) = await add_entries(plan, [entry])
            least = description_of(self._model).similar_cosine
            similar = await close_to(plan, replace(entry, embedding=new.embedding), least)
            return Recorded(entry, twin is not None, similar, degraded)

        async def replay(view: View, entry_id: str) -> Recorded:
            return Recorded(await view.entry(entry_id))

        return await self._ledger.write(call, write, note=lambda done: done.entry.id, replay=replay)

    async def fold_in(
        self,
        call: Call,
        prepared: Sequence[Entry],
        among: Criteria,
        fold: Callable[[Sequence[Entry]], Sequence[Entry]],
        replaces: Callable[[Entry], bool] | None = None,
    ) -> int:
        """Store entries that may repeat some `among` those here. Returns how many did.

        `fold` is given the stored entries that share a text with a new one. It returns the new
        entries that repeat none, and those that are repeated, as they should now be. With
        `replaces`, the stored entries that it picks are forgotten, and none counts as repeated.
        """

        async def write(plan: Plan) -> int:
            index = await plan.index()
            admitted = index.admitted(plan, among)
            before = {}
            if replaces:
                earlier = await plan.entries(index.ids_of(np.flatnonzero(admitted)))
                await stored.forget(plan, list(filter(replaces, earlier)))
            else:
                ids = {id_: None for new in prepared for id_ in index.with_text(new.text, admitted)}
                before = {entry.id: entry for entry in await plan.entries(list(ids))}
            after = fold(list(before.values()))
            added = await add_entries(plan, [entry for entry in after if entry.id not in before])
            for entry in (entry for entry in after if entry.id in before):
                await _repeat(plan, before[entry.id], entry)
            return len(prepared) - len(added)

        return await self._ledger.write(call, write)

    async def revise(
        self,
        call: Call,
        entry_id: str,
        expected_version: int | None,
        *,
        text: str | None = None,
        append: str | None = None,
        tags: Sequence[str] | None = None,
        pinned: bool | None = None,
        metadata: dict[str, Any] | None = None,
        created: int | None = None,
    ) -> Entry:
        """What is not given is kept. On another version, raises Conflict with the entry."""
        if text is not None and append is not None:
            raise InvalidInput("Give either text, which replaces, or append, which adds; not both.")
        changes: dict[str, Any] = {}
        if tags is not None:
            changes["tags"] = limits.check_tags(tags)
        if pinned is not None:
            changes["pinned"] = pinned
        if metadata is not None:
            changes["metadata"] = limits.check_metadata(metadata) or None
        if created is not None:
            changes["created"] = limits.check_time(created, "The date")
        if not changes and text is None and append is None:
            raise InvalidInput("There is nothing to change. Give a text, tags, metadata or a pin.")

        def text_after(entry: Entry) -> str:
            if append is None:
                return entry.text if text is None else limits.check_text(text)
            return limits.check_text(f"{entry.text}\n{limits.check_text(append)}")

        # Embedding is slow, so it comes before the write, and only for a write that may succeed.
        embedded, embedding = None, None
        if text is not None or append is not None:
            seen = await self._ledger.read(call, lambda view: view.entry(entry_id))
            if expected_version in (None, seen.version) and text_after(seen) != seen.text:
                embedded = text_after(seen)
                (embedding,), _ = await try_embed(self._model, [embedded], seen)

        async def write(plan: Plan) -> Entry:
            entry = expect(await plan.entry(entry_id), expected_version)
            vector = {"embedding": embedding} if text_after(entry) == embedded else {}
            if pinned is not None:
                changes["expires"] = expiry_after_pinning(entry, pinned, plan.now)
            return await stored.revise(plan, entry, text=text_after(entry), **changes, **vector)

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=View.entry)

    async def supersede(self, call: Call, old_id: str, new_id: str) -> None:
        """Say that one stored entry replaces another."""
        if old_id == new_id:
            raise InvalidInput("An entry cannot replace itself. Give two different ids.")

        async def write(plan: Plan) -> None:
            new = await plan.entry(new_id)
            if new.superseded_by:
                raise Conflict("That entry has been replaced itself. Choose the current one.", new)
            await stored.put(
                plan, stored.claimed(await supersede(plan, old_id, new, plan.now)), new
            )

        await self._ledger.write(call, write)

    async def retag(
        self, call: Call, ids: Sequence[str], add: Sequence[str] = (), remove: Sequence[str] = ()
    ) -> int:
        """Returns how many entries changed."""
        added = limits.check_tags(add)
        unwanted = {tag.casefold() for tag in limits.check_tags(remove)}

        async def write(plan: Plan) -> int:
            changed = 0
            for entry in await plan.visible(ids):
                kept = [tag for tag in entry.tags if tag.casefold() not in unwanted]
                if (tags := limits.check_tags([*kept, *added])) != entry.tags:
                    await stored.revise(plan, entry, tags=tags)
                    changed += 1
            return changed

        return await self._ledger.write(call, write)

    async def add_decisions(self, call: Call, decisions: Mapping[str, Sequence[str]]) -> None:
        """Add to the `reviewed` of those of these entries that exist."""

        async def write(plan: Plan) -> None:
            for entry in await plan.visible(list(decisions)):
                reviewed = tuple(sorted({*entry.reviewed, *decisions[entry.id]}))
                if reviewed != entry.reviewed:
                    await stored.put(plan, replace(entry, reviewed=reviewed), entry)

        await self._ledger.write(call, write)

    async def move(self, call: Call, ids: Sequence[str], space: str) -> Moved:
        """History and the facts that the entries superseded move along."""
        limits.check_name(space, "A space's id")

        async def write(plan: Plan) -> Moved:
            chosen = await plan.visible(ids) if space != call.space else []
            older = [
                each for each in await chains.earlier(plan, chosen) if each.space == call.space
            ]
            moving = chosen + older
            if await places.occupants(plan, space, ids_of(moving)):
                raise Conflict("That space already holds one of these entries. Nothing was moved.")
            for entry in moving:
                moved = await stored.put(plan, placed(entry, plan.now, space=space), entry)
                if is_from_web(moved) and moved.expires:  # the person means to keep it
                    await stored.revise(plan, moved, expires=None)
            linked = [
                each
                for each in await relations.of_entries(
                    plan, [replace(entry, space=space) for entry in moving]
                )
                if not each.binned_by
            ]
            successors = [e.successor.ref for e in moving if e.successor and e.superseded_by]
            others = await places.find(plan, [*successors, *(e for r in linked for e in r[:2])])
            apart = {ref for ref, other in others.items() if other.space != space}
            return Moved(
                len(chosen),
                sum(not apart.isdisjoint(each[:2]) for each in linked),
                sum(ref in apart for ref in successors),
            )

        async def replay(view: View, counts: list[int]) -> Moved:
            return Moved(*counts)

        return await self._ledger.write(call, write, replay=replay)


async def _repeat(plan: Plan, twin: Entry, wanted: Entry) -> Entry:
    """The caller is told that `twin` is stored, so it must stay, even if it gains nothing."""
    changes = {name: getattr(wanted, name) for name in _JOINED}
    if replace(twin, **changes) != twin:
        return await stored.revise(plan, twin.superseding(wanted.predecessors), **changes)
    after = stored.claimed(wanted)
    return twin if after == twin else await stored.put(plan, after, twin)


def ids_of(entries: Sequence[Entry]) -> list[str]:
    return [entry.id for entry in entries]


def expect(entry: Entry, version: int | None) -> Entry:
    if version not in (None, entry.version):
        raise Conflict(
            f"The entry is now at version {entry.version}, not {version}: someone else changed it. "
            "Read `current`, and if your change still applies, send it with that version.",
            entry,
        )
    return entry
