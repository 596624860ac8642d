"""Every version that an entry has had, and the facts before and after it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wamp_py.errors import NotFound
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.store import chains, history, places
from wamp_py.memory.store import entries as stored
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Embedding, Entry, Ref
from wamp_py.memory.values.versions import (
    SET_ASIDE,
    Revision,
    archived,
    oldest_first,
    revised,
    settled,
    whole,
)
from wamp_py.memory.verbs.recording import succeed

MOST_CHANGES = 200  # so that a long history does not slow every prompt


class Change(NamedTuple):
    """A note as it was until it was superseded or reworded."""

    before: Entry
    at: int
    now: str  # the id of the entry that holds since
    text: str = ""  # what that says, if it is the same entry


class History:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def of(
        self, call: Call, entry_id: str, limit: int | None = None, after: str | None = None
    ) -> list[Revision]:
        """The earlier versions, newest first: up to `limit`, from the one `after` that id."""

        async def read(view: View) -> list[Revision]:
            _, known = await history.state_of(view, await view.entry(entry_id))
            newest_first = oldest_first(known)[::-1]
            ids = [each.id for each in newest_first]
            page = newest_first[ids.index(after) + 1 if after in ids else 0 :][:limit]
            return list(whole(reversed(page), known))[::-1]

        return await self._ledger.read(call, read)

    async def replaced_by(self, call: Call, entry_id: str) -> list[Entry]:
        """The entries of its space that this one superseded, and those they did, nearest first."""

        async def read(view: View) -> list[Entry]:
            older = await chains.earlier(view, [await view.entry(entry_id)])
            return [each for each in older if each.space == call.space and view.sees(each)]

        return await self._ledger.read(call, read)

    async def changes(self, call: Call, since: int, longest: int) -> list[Change]:
        """Of the latest notes of up to so many characters, those that have changed since then."""

        async def read(view: View) -> list[Change]:
            index = await view.index()
            every, current = (
                index.admitted(view, Criteria(turns=False, superseded=each))
                for each in (True, False)
            )
            rows = np.flatnonzero(every & ~current & (index.columns["superseded_at"] > since))
            found = [
                Change(each, each.superseded_at or each.updated, each.superseded_by or "")
                for each in await view.entries(index.ids_of(rows[-MOST_CHANGES:]))
            ]
            changed = sorted(await history.changed_since(view, since, MOST_CHANGES))
            notes = [e for e in await view.visible(changed) if len(e.text) <= longest]
            for now, known in await history.states_of(view, [e for e in notes if not e.session]):
                earlier = whole((each for each in oldest_first(known) if each.was_current), known)
                found += [Change(each.entry, each.replaced, now.id, now.text) for each in earlier]
            return [each for each in found if len(each.before.text) <= longest]

        return await self._ledger.read(call, read)

    async def successor(self, call: Call, entry_id: str) -> Entry | None:
        """The entry that supersedes this one. Only the person is shown one in another space."""

        async def read(view: View) -> Entry | None:
            entry = await view.entry(entry_id)
            if not (entry.successor and entry.superseded_by):
                return None
            found = await places.find_one(view, entry.successor.ref)
            if not found or found.binned_by:  # the chain goes on past it
                return next(iter(await view.visible([entry.superseded_by])), None)
            return found if found.space == call.space or not call.caller.is_agent else None

        return await self._ledger.read(call, read)

    async def find(self, call: Call, entry_id: str) -> Entry | None:
        """For the person: also in the bin, or in a space that it has been moved to."""
        return await self._ledger.read(call, lambda view: places.find_by_id(view, entry_id))

    async def as_it_was(self, call: Call, entry: Entry, version: int, updated: int) -> Entry | None:
        """Copies of a store number their versions separately, so `updated` is needed too."""

        async def read(view: View) -> Entry | None:
            _, known = await history.state_of(view, entry)
            stood = (each for each in known.values() if each.was_current)
            wanted = (e for e in stood if (e.entry.version, e.entry.updated) == (version, updated))
            return next((each.entry for each in whole(wanted, known)), None)

        is_current = (entry.version, entry.updated) == (version, updated)
        return entry if is_current else await self._ledger.read(call, read)

    async def resting_on(self, call: Call, later: Sequence[Entry]) -> list[Entry]:
        """For the person: the entries of any space that these superseded, and those they did."""
        return await self._ledger.read(call, lambda view: chains.earlier(view, later))

    async def as_now(self, call: Call, entries: Sequence[Entry]) -> dict[Ref, Entry]:
        """For the person: those that are still stored, wherever they are."""
        refs = [entry.ref for entry in entries]
        return await self._ledger.read(call, lambda view: places.find(view, refs))

    async def restore(self, call: Call, entry_id: str, revision_id: str) -> Entry:
        """An earlier text and its tags become a new version, so restoring loses nothing."""

        async def write(plan: Plan) -> Entry:
            entry = await plan.entry(entry_id)
            old = await _version(plan, entry, revision_id)
            wording = {"text": old.text, "writer": old.writer, "client": old.client}
            return await stored.revise(plan, entry, tags=old.tags, **wording)

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=View.entry)

    async def settle(self, call: Call, entry_id: str, revision_id: str | None = None) -> Entry:
        """End a conflict between two edits: keep the current text, or take this revision's."""

        async def write(plan: Plan) -> Entry:
            entry = await plan.entry(entry_id)
            chosen = await _version(plan, entry, revision_id) if revision_id else entry
            after = settled(entry, chosen.text, chosen.writer, call.caller.author, plan.now)
            return await stored.put_version(plan, after, entry)

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=View.entry)

    async def set_aside(
        self, call: Call, entry_id: str, text: str, tags: Sequence[str] | None = None
    ) -> None:
        """Keep a text in the entry's history, without making it the current one.

        Giving up the same draft again adds nothing.
        """
        changes = {"text": limits.check_text(text), "client": call.caller.client}

        async def write(plan: Plan) -> None:
            entry = await plan.entry(entry_id)
            typed = entry.tags if tags is None else limits.check_tags(tags)
            _, known = await history.state_of(plan, entry)
            drafts = whole((each for each in known.values() if not each.was_current), known)
            if any((each.entry.text, each.entry.tags) == (text, tuple(typed)) for each in drafts):
                return
            draft = revised(
                entry, call.caller.author, plan.now, why=SET_ASIDE, tags=typed, **changes
            )
            draft = replace(draft, edit=None, version=entry.version)
            history.put(plan, entry, archived(draft, plan.now, entry))
            await stored.put(plan, stored.claimed(entry), entry)

        await self._ledger.write(call, write)

    async def reinstate(self, call: Call, entry_id: str) -> Entry:
        """Make a superseded entry current again, beside the one that replaced it."""

        async def write(plan: Plan) -> Entry:
            return await succeed(plan, await plan.entry(entry_id), None)

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=View.entry)


async def as_they_stood(view: View, ids: Collection[str], moment: int) -> list[Entry]:
    """Those of these entries that had another text at that moment, as they were then.

    Each has the vector of its present text.
    """
    changed = await history.changed_since(view, moment)
    found = []
    for now, known in await history.states_of(view, await view.entries(sorted(changed & set(ids)))):
        stood = [
            each
            for each in oldest_first(known)
            if each.was_current and each.entry.updated <= moment < each.replaced
        ]
        for then in whole(stood[-1:], known):
            if then.entry.text != now.text:
                vector = now.embedding and Embedding(now.embedding.model, now.embedding.vector)
                found.append(replace(then.entry, superseded_by=now.superseded_by, embedding=vector))
    return found


async def _version(view: View, entry: Entry, revision_id: str) -> Entry:
    _, known = await history.state_of(view, entry)
    for revision in whole([known[revision_id]] if revision_id in known else [], known):
        return revision.entry
    raise NotFound("That version is not in the entry's history.")
