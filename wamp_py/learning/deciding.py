"""The person's decisions on suggestions, and taking them back.

A decision leaves a mark on each turn that the suggestion came from. The marks travel with the
turns, so another device neither learns from those again nor suggests what was dismissed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wamp_py.learning import matching, review, suggesting
from wamp_py.learning.review import CHAT_PREFIX, DISMISSED, Method, Review, Run, Suggestion
from wamp_py.learning.sources import Message, Sources
from wamp_py.memory import limits
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.ports import Vault
from wamp_py.tools import profile

SOURCE = "learning"
AUTHORS: dict[Method, str] = {"rules": "person", "model": "scribe", "agent": "tool"}
"""Accepting a model's words does not make them the person's."""
RUNS_KEPT = 10
ACCEPTED_AT_ONCE = 25
ACCEPTED_MARK, DISMISSED_MARK, KEPT_MARK = "a", "d", "k"


@dataclass(frozen=True)
class Decisions:
    vault: Vault
    sources: Sources

    async def waiting(self) -> list[Suggestion]:
        """Oldest first. It drops those whose source has gone, or was decided on elsewhere."""
        loaded = await review.load(self.vault, self._space)
        ids = [
            id_
            for each in (*loaded.suggestions.values(), *loaded.dismissed)
            for id_ in each.sources
        ]
        messages = await self.sources.get(ids)
        async with review.editing(self.vault, self._space) as current:
            current.withdraw(set(ids) - messages.keys())
            for each in list(current.suggestions.values()):
                if _is_settled(each, messages, current):
                    del current.suggestions[each.id]
            return sorted(current.suggestions.values(), key=lambda each: each.created)

    async def rivals(self, each: Suggestion, decided: Mapping[str, str]) -> list[Entry]:
        """The current entries that it would replace, or be replaced by."""
        return await self._current([decided.get(id_, id_) for id_ in each.rivals])

    async def accept(self, texts: Mapping[str, str | None], run_id: str) -> int:
        """Stores these suggestions, each in its own text or the one given. Returns how many.

        It is safe to repeat after a crash, since a fact that is there is not stored again.
        """
        chosen = [each for each in await self.waiting() if each.id in texts]
        edited = {id_: limits.check_text(text) for id_, text in texts.items() if text is not None}
        known = await profile.facts(self.sources.memory, self.sources.call)
        decided = (await review.load(self.vault, self._space)).decided
        for start in range(0, len(chosen), ACCEPTED_AT_ONCE):
            some, added = chosen[start : start + ACCEPTED_AT_ONCE], {}
            for each in some:
                text = edited.get(each.id, each.text)
                decided[each.id], is_new = await self._store(each, text, known, decided)
                if is_new:
                    added[decided[each.id]] = matching.digest(text)
            await self._settle(some, ACCEPTED_MARK, decided)
            if added:
                async with review.editing(self.vault, self._space) as current:
                    _run(current, run_id, self.sources.memory.clock())["facts"].update(added)
        return len(chosen)

    async def dismiss(self, ids: Collection[str]) -> list[Suggestion]:
        """Returns what `reopen` needs to take it back."""
        chosen = [each for each in await self.waiting() if each.id in ids]
        await self._settle(chosen, DISMISSED_MARK, dict.fromkeys(ids, DISMISSED))
        return chosen

    async def reopen(self, suggestions: Iterable[Suggestion]) -> None:
        async with review.editing(self.vault, self._space) as current:
            for each in suggestions:
                current.decided[each.id] = ""
                current.dismissed = [other for other in current.dismissed if other.id != each.id]
                suggesting.add(current, replace(each, reopened=True))
        await self.waiting()

    async def undo(self, run_id: str) -> int:
        """Erases a run's facts, bar those reworded since, and puts them up for review again."""
        memory, call = self.sources.memory, self.sources.call
        runs = (await review.load(self.vault, self._space)).runs
        run = next((run for run in runs if run["id"] == run_id), None)
        facts = await self.unchanged(run) if run else []
        await memory.forget.many(call, [fact.id for fact in facts])
        for method, author in AUTHORS.items():
            findings = [
                suggesting.Finding(fact.text, profile.topic_of(fact.tags), said)
                for fact in facts
                if fact.author == author
                if (said := list((await self.sources.get(sources_of(fact))).values()))
            ]
            await self.reopen(await suggesting.as_suggestions(memory, call, findings, method))
        async with review.editing(self.vault, self._space) as current:
            current.runs = [run for run in current.runs if run["id"] != run_id]
        return len(facts)

    async def unchanged(self, run: Run) -> list[Entry]:
        """The run's facts that are still worded as they were accepted."""
        stored = await self.sources.memory.listing.get_many(self.sources.call, list(run["facts"]))
        return [fact for fact in stored if matching.digest(fact.text) == run["facts"][fact.id]]

    async def sourceless(self, facts: Sequence[Entry]) -> list[Entry]:
        """Those that cannot return to the review, as all that they were learnt from has gone."""
        present = await self.sources.get([id_ for fact in facts for id_ in sources_of(fact)])
        return [fact for fact in facts if present.keys().isdisjoint(sources_of(fact))]

    async def orphans(self) -> list[Entry]:
        """The facts that were learnt from a turn that has gone, until the person keeps them."""
        facts = await profile.facts(self.sources.memory, self.sources.call, superseded=True)
        marks = await self._kept_marks(facts)
        return [fact for fact in facts if fact.id in marks and marks[fact.id] not in fact.reviewed]

    async def keep(self, ids: Sequence[str]) -> None:
        memory, call = self.sources.memory, self.sources.call
        marks = await self._kept_marks(await memory.listing.get_many(call, ids))
        await memory.entries.mark_reviewed(call, {id_: [mark] for id_, mark in marks.items()})

    @property
    def _space(self) -> str:
        return self.sources.call.space

    async def _store(
        self, each: Suggestion, text: str, known: list[Entry], decided: Mapping[str, str]
    ) -> tuple[str, bool]:
        """The id of the entry that now says it, and whether that is new. It updates `known`."""
        memory, call = self.sources.memory, self.sources.call
        stored = [*await self._current([each.repeats] if each.repeats else []), *known]
        if text != each.text:  # The person's own wording is never dropped as a mere repeat.
            stored = [entry for entry in stored if entry.text == text]
        if twin := suggesting.repeated(text, stored):
            return twin, False
        rivals = [
            *await self.rivals(each, decided),
            *(fact for fact in known if matching.are_rivals(text, fact.text)),
        ]
        rival = max(rivals, key=lambda entry: entry.created, default=None)
        metadata: dict[str, Any] = {"sources": each.sources[-suggesting.MAX_SOURCES :]}
        tags = profile.tags_for(each.topic)
        author = AUTHORS[each.method] if text == each.text else None
        new = NewEntry(text, tags, each.created, source=SOURCE, metadata=metadata, author=author)
        if rival and rival.created > each.created:
            recorded = await memory.entries.record(call, new)
            await memory.entries.supersede(call, recorded.entry.id, rival.id)
        else:
            recorded = await memory.entries.record(
                call, new, supersedes=rival.id if rival else None
            )
            known[:] = [
                *(fact for fact in known if not rival or fact.id != rival.id),
                recorded.entry,
            ]
        return recorded.entry.id, not recorded.duplicate

    async def _current(self, ids: Sequence[str]) -> list[Entry]:
        """These entries, or for one that has been superseded, the latest in its line."""
        current, seen = [], set[str]()
        while ids := [id_ for id_ in dict.fromkeys(ids) if id_ and id_ not in seen]:
            seen.update(ids)
            entries = await self.sources.memory.listing.get_many(self.sources.call, ids)
            current += [entry for entry in entries if not entry.superseded_by]
            ids = [entry.superseded_by for entry in entries if entry.superseded_by]
        return current

    async def _settle(self, some: list[Suggestion], mark: str, outcomes: Mapping[str, str]) -> None:
        # Noted here first: a mark that this device does not know looks like another's.
        async with review.editing(self.vault, self._space) as current:
            current.decided.update({each.id: outcomes[each.id] for each in some})
        marks = defaultdict(list)
        for each in some:
            for id_ in each.sources:
                if not id_.startswith(CHAT_PREFIX):
                    marks[id_].append(mark + each.id)
        await self.sources.memory.entries.mark_reviewed(self.sources.call, marks)
        async with review.editing(self.vault, self._space) as current:
            for each in some:
                # One that has gone meanwhile was erased with its source.
                if current.suggestions.pop(each.id, None) and mark == DISMISSED_MARK:
                    current.dismissed.append(each)

    async def _kept_marks(self, facts: Sequence[Entry]) -> dict[str, str]:
        """For each fact that has lost sources, the mark that says it is kept in spite of that."""
        turns = {fact.id: turns_behind(fact) for fact in facts}
        present = await self.sources.get([id_ for ids in turns.values() for id_ in ids])
        lost = {fact: sorted(set(ids) - present.keys()) for fact, ids in turns.items()}
        return {
            fact: KEPT_MARK + matching.digest(" ".join(ids)) for fact, ids in lost.items() if ids
        }


def sources_of(fact: Entry) -> list[str]:
    sources = (fact.metadata or {}).get("sources") if fact.source == SOURCE else None
    return [str(id_) for id_ in sources] if isinstance(sources, list) else []


def turns_behind(fact: Entry) -> list[str]:
    """Those of its sources that are entries."""
    return [id_ for id_ in sources_of(fact) if not id_.startswith(CHAT_PREFIX)]


def _is_settled(each: Suggestion, messages: Mapping[str, Message], current: Review) -> bool:
    """Whether one of its turns has a mark for it, or one that only another device can have made."""
    marks = {mark[1:] for id_ in each.sources if id_ in messages for mark in messages[id_].reviewed}
    return not each.reopened and (each.id in marks or not marks <= current.decided.keys())


def _run(current: Review, run_id: str, now: int) -> Run:
    if not current.runs or current.runs[-1]["id"] != run_id:
        current.runs = [*current.runs[1 - RUNS_KEPT :], Run(id=run_id, at=now, facts={})]
    return current.runs[-1]
