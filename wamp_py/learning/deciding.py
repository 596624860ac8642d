"""The person's decisions on suggestions, and taking them back.

A decision is noted on each turn that the suggestion came from. Decisions travel with the
turns, so another device neither learns from those again nor suggests what was dismissed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from wamp_py.learning import matching, review, suggesting
from wamp_py.learning.facts import OBSERVED, SOURCE, Known, sources_of
from wamp_py.learning.review import CHAT_PREFIX, DISMISSED, Method, Review, Run, Suggestion
from wamp_py.learning.sources import Message, Sources
from wamp_py.memory import limits
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.values.holders import is_claimed
from wamp_py.ports import Vault
from wamp_py.tools import profile

AUTHORS: dict[Method, str] = {"rules": "person", "model": "scribe", "agent": "tool"}
"""Accepting a model's words does not make them the person's."""
ACCEPTANCE, DISMISSAL = "a", "d"
DECIDED = "decided"
"""As a reader, it has the messages of the scribe's chat that can carry no decision."""
RUNS_KEPT = 10
SOURCES_KEPT = 20
WRITTEN_AT_ONCE = 100

T = TypeVar("T")


@dataclass(frozen=True)
class Decisions:
    vault: Vault
    sources: Sources

    async def waiting(self, among: Collection[str] | None = None) -> list[Suggestion]:
        """Oldest first. It drops those that are known, decided on elsewhere, or without source."""
        loaded = await review.load(self.vault, self._space)
        chosen = [e for e in loaded.suggestions.values() if among is None or e.id in among]
        if not chosen:
            return []
        ids = [id_ for each in chosen for id_ in each.sources]
        messages = await self.sources.get(ids)
        known = await Known.of(self.sources.memory, self.sources.call)
        async with review.editing(self.vault, self._space) as current:
            current.withdraw(set(ids) - messages.keys())
            for each in chosen:
                is_known = known.saying(each.gist, each.created)
                if not each.reopened and (is_known or _is_settled(each, messages, current)):
                    current.suggestions.pop(each.id, None)
            left = (current.suggestions.get(each.id) for each in chosen)
            return sorted(filter(None, left), key=lambda each: each.created)

    async def rivals(self, some: Sequence[Suggestion]) -> dict[str, Entry]:
        """By suggestion, the current entry that it may replace. Only the person says if it does."""
        memory, call = self.sources.memory, self.sources.call
        decided = (await review.load(self.vault, self._space)).decided
        guesses = await memory.replacements.rivals_of(call, [each.text for each in some])
        rivals = {}
        for each, guessed in zip(some, guesses, strict=True):
            ids = [decided.get(each.replaces, each.replaces)] if each.replaces else []
            named = await memory.listing.get_many(call, ids) if ids else []
            for entry in reversed([*named, *guessed]):
                if entry.created <= each.created and not entry.superseded_by:
                    rivals[each.id] = entry
        return rivals

    async def accept(
        self, texts: Mapping[str, str | None], run_id: str, replaces: Mapping[str, str] = {}
    ) -> int:
        """Stores these suggestions, each in its own text or the one given. Returns how many.

        One supersedes an entry only if `replaces` names it. It is safe to repeat after a crash,
        since a fact that is there is no longer suggested.
        """
        memory, call = self.sources.memory, self.sources.call
        edited = {id_: limits.check_text(text) for id_, text in texts.items() if text is not None}
        chosen = await self.waiting(texts)
        known = await Known.of(memory, call)
        # The review is saved whole, so it is saved a few times however many there are.
        for some in _in_parts(chosen, max(WRITTEN_AT_ONCE, len(chosen) // 10)):
            said = await self.sources.get([id_ for each in some for id_ in each.sources])
            new = {e.id: _fact(e, edited.get(e.id, e.text), said, run_id) for e in some}
            there = {id_: known.ids.get(fact.text) for id_, fact in new.items()}
            stored: dict[str, Entry] = {}
            for id_ in new.keys() & replaces.keys():
                stored[id_] = (await memory.entries.record(call, new[id_], replaces[id_])).entry
            others = [id_ for id_ in new if id_ not in stored and not there[id_]]
            for ids in _in_parts(others, WRITTEN_AT_ONCE):
                facts = await memory.entries.record_many(call, [new[id_] for id_ in ids])
                stored.update(zip(ids, facts, strict=True))
            outcomes = {id_: stored[id_].id if id_ in stored else str(there[id_]) for id_ in new}
            await self._settle(some, ACCEPTANCE, outcomes)
            async with review.editing(self.vault, self._space) as current:
                for fact in stored.values():
                    run = _run(current, run_id, memory.clock())
                    run["facts"][fact.id] = matching.digest(fact.text)
        return len(chosen)

    async def dismiss(self, ids: Collection[str]) -> list[Suggestion]:
        """Returns what `reopen` needs to take it back."""
        chosen = await self.waiting(set(ids))
        await self._settle(chosen, DISMISSAL, {each.id: DISMISSED for each in chosen})
        return chosen

    async def reopen(self, suggestions: Iterable[Suggestion]) -> None:
        reopened = {each.id: replace(each, reopened=True) for each in suggestions}
        async with review.editing(self.vault, self._space) as current:
            current.decided |= dict.fromkeys(reopened, "")
            current.dismissed = [each for each in current.dismissed if each.id not in reopened]
            suggesting.add(current, reopened.values())
        await self.waiting(reopened)

    async def undo(self, run_id: str) -> int:
        """Moves a run's unchanged facts back into the review. Returns how many."""
        runs = (await review.load(self.vault, self._space)).runs
        run = next((run for run in runs if run["id"] == run_id), None)
        facts = await self.unchanged(run) if run else []
        present = await self.sources.get([id_ for fact in facts for id_ in sources_of(fact)])
        await self.reopen(_suggestion(fact, present) for fact in facts)  # first, to lose nothing
        gone = await self.sources.memory.forget.take_back(self.sources.call, facts)
        async with review.editing(self.vault, self._space) as current:
            current.runs = [run for run in current.runs if run["id"] != run_id]
        return len(gone)

    async def unchanged(self, run: Run) -> list[Entry]:
        """The run's facts that nobody has reworded or claimed since."""
        stored = await self.sources.memory.listing.get_many(self.sources.call, list(run["facts"]))
        return [
            fact
            for fact in stored
            if matching.digest(fact.text) == run["facts"][fact.id] and not is_claimed(fact.holders)
        ]

    @property
    def _space(self) -> str:
        return self.sources.call.space

    async def _settle(
        self, some: list[Suggestion], decision: str, outcomes: dict[str, str]
    ) -> None:
        ids = [id_ for each in some for id_ in each.sources]
        # Noted here first: a decision that this device does not know looks like another's.
        async with review.editing(self.vault, self._space) as current:
            current.decided |= outcomes
            current.note_read(DECIDED, (id_ for id_ in ids if id_.startswith(CHAT_PREFIX)))
        messages = await self.sources.get(ids)
        decisions: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for each in some:
            for id_ in each.sources:
                if id_ in messages and not id_.startswith(CHAT_PREFIX):
                    decisions[messages[id_].space][id_].append(decision + each.id)
        for space, there in decisions.items():
            await self.sources.memory.entries.add_decisions(
                replace(self.sources.call, space=space), there
            )
        async with review.editing(self.vault, self._space) as current:
            for each in some:
                # One that has gone meanwhile was erased with its source.
                was_there = current.suggestions.pop(each.id, None)
                if was_there and each.sources and decision == DISMISSAL:
                    current.dismissed.append(each)


def _fact(each: Suggestion, text: str, said: Mapping[str, Message], run_id: str) -> NewEntry:
    may_expire = any(said[id_].may_expire for id_ in each.sources if id_ in said)
    return NewEntry(
        text,
        profile.tags_for(each.topic),
        each.created,
        source=SOURCE,
        metadata={"sources": each.sources[-SOURCES_KEPT:]}
        | ({OBSERVED: True} if may_expire else {}),
        author=AUTHORS[each.method] if text == each.text else None,
        run=run_id,
    )


def _suggestion(fact: Entry, present: Collection[str]) -> Suggestion:
    return Suggestion(
        id=matching.digest(fact.text),
        text=fact.text,
        gist=matching.gist(fact.text),
        topic=profile.topic_of(fact.tags),
        sources=[id_ for id_ in sources_of(fact) if id_ in present],
        created=fact.created,
        method=next((method for method, by in AUTHORS.items() if by == fact.author), "agent"),
    )


def _is_settled(each: Suggestion, messages: Mapping[str, Message], current: Review) -> bool:
    """Whether one of its turns has a decision on it, or one that another device must have made."""
    turns = [messages[id_] for id_ in each.sources if id_ in messages]
    decided = {decision[1:] for turn in turns for decision in turn.reviewed}
    return each.id in decided or not all(id_ in current.decided for id_ in decided)


def _run(current: Review, run_id: str, now: int) -> Run:
    if not current.runs or current.runs[-1]["id"] != run_id:
        current.runs = [*current.runs[1 - RUNS_KEPT :], Run(id=run_id, at=now, facts={})]
    return current.runs[-1]


def _in_parts(items: Sequence[T], size: int) -> list[list[T]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]
