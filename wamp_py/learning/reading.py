"""Reads the person's messages into their review: what the rules and the models have in common."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from wamp_py.language.words import terms
from wamp_py.learning import dismissals, forgetting, review, suggesting
from wamp_py.learning.deciding import DECIDED, Decisions
from wamp_py.learning.review import Method, Suggestion
from wamp_py.learning.rewriting import MAX_KNOWN, Batch
from wamp_py.learning.sources import Message, Sources, as_themselves, message_of
from wamp_py.learning.statements import MAX_FACT
from wamp_py.learning.suggesting import Finding
from wamp_py.memory.criteria import Criteria
from wamp_py.ports import Vault
from wamp_py.tools import profile

TURNS = Criteria(turns=True)
DECIDED_ON = Criteria(turns=True, reviewed=True)


@dataclass
class Shelf:
    """A review's messages as they were last listed, so that each step need not list them again."""

    fingerprint: object = None
    read: int = 0
    """The size of the record of what was read. It shrinks only when something is erased."""
    conversations: dict[tuple[str, ...], list[Message]] = field(default_factory=dict)
    """By their space and the ids of their turns."""
    messages: dict[str, Message] = field(default_factory=dict)
    """Oldest first and by their keys, without those that any device has learnt from."""


@dataclass(frozen=True)
class Reading:
    vault: Vault
    sources: Sources
    shelf: Shelf
    space: str
    """The caller's. A model is shown the messages of no other."""

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.vault, self.sources)

    async def unread(self, *readers: str) -> list[Message]:
        """Those that none of these readers has seen, and that no device has learnt from."""
        current = await review.load(self.vault, self.space)
        await self._restock(sum(map(len, current.read.values())))
        read = current.keys_read([*readers, DECIDED])
        return [message for key, message in self.shelf.messages.items() if key not in read]

    async def as_they_stand(self, messages: Sequence[Message]) -> list[Message]:
        """Looks them up again, as they may have been erased, edited or decided on since."""
        found = await self.sources.get([message.id for message in messages])
        for id_ in (message.id for message in messages):
            if id_ not in found or found[id_].reviewed:
                self.shelf.messages.pop(review.key_of(id_), None)
        undecided = (message for message in found.values() if not message.reviewed)
        forgotten = (await review.load(self.vault, self.space)).forgotten
        return forgetting.without_forgotten(undecided, forgotten)

    async def batch(self, messages: Sequence[Message], *, with_suggestions: bool) -> Batch:
        """With the known facts that share the most words with the messages."""
        facts = await profile.facts(self.sources.memory, self.sources.call)
        known = {fact.id: fact.text for fact in facts if len(fact.text) <= MAX_FACT}
        if with_suggestions:
            waiting = (await review.load(self.vault, self.space)).suggestions.values()
            known |= {e.id: e.text for e in waiting if e.method != "rules" and not e.from_project}
        said = {term for message in messages for term in terms(message.text[:2000])}
        nearest = sorted(known, key=lambda id_: -len(said.intersection(terms(known[id_]))))
        return Batch(messages, {id_: known[id_] for id_ in nearest[:MAX_KNOWN]})

    async def take(
        self, findings: Sequence[Finding], method: Method, reader: str, read: Collection[Message]
    ) -> list[Suggestion]:
        """Saves the suggestions together with what was read. Returns those that still wait."""
        found = await self._undismissed([each.suggestion(method) for each in findings])
        if not await self.sources.get([message.id for message in read]):
            return []  # The space or the store was erased, and nothing may be written after that.
        gists = {each.gist for each in found}
        async with review.editing(self.vault, self.space) as current:
            suggesting.add(current, found)
            current.note_read(reader, [message.id for message in read])
            ids = {each.id for each in current.suggestions.values() if each.gist in gists}
        return await self.decisions.waiting(ids)

    async def accept_if_automatic(self, run_id: str) -> int:
        current = await review.load(self.vault, self.space)
        ids = [each.id for each in current.suggestions.values() if not each.needs_person]
        if not (current.automatic and ids):
            return 0
        return await self.decisions.accept(dict.fromkeys(ids), run_id)

    async def _undismissed(self, found: list[Suggestion]) -> list[Suggestion]:
        if not found:
            return []
        memory, marked = self.sources.memory, dict[str, str]()
        for call in await self.sources.calls():
            turns = await memory.listing.all(call, DECIDED_ON)
            marked |= dismissals.marked_in(map(message_of, reversed(turns)))
        current = await review.load(self.vault, self.space)
        return await dismissals.without_dismissed(found, marked, current, memory.model)

    async def _restock(self, read: int) -> None:
        """Reads again the conversations that have gained or lost a turn."""
        shelf, sources, listing = self.shelf, self.sources, self.sources.memory.listing
        calls, chat = await sources.calls(), list(as_themselves(await sources.chat()))
        fingerprint = [await listing.counts(call, TURNS) for call in calls], chat
        has_shrunk, shelf.read = read < shelf.read, read
        if fingerprint == shelf.fingerprint and not has_shrunk:
            return
        conversations = {}
        for call in calls:
            for ids in await listing.conversations(call):
                if (known := shelf.conversations.get(key := (call.space, *ids))) is None:
                    known = await sources.conversation(call, ids)
                conversations[key] = known
        said = [*(message for each in conversations.values() for message in each), *chat]
        said.sort(key=lambda message: message.created)
        shelf.conversations, shelf.fingerprint = conversations, fingerprint
        shelf.messages = {review.key_of(each.id): each for each in said if not each.reviewed}
