"""Reads the person's messages into their review: what the rules and the models have in common."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from wamp_py.language.words import terms
from wamp_py.learning import dismissals, matching, review, suggesting
from wamp_py.learning.deciding import Decisions
from wamp_py.learning.review import Method
from wamp_py.learning.rewriting import MAX_KNOWN, Batch
from wamp_py.learning.sources import Message, Sources
from wamp_py.learning.suggesting import Finding
from wamp_py.ports import Vault
from wamp_py.tools import profile


@dataclass
class Shelf:
    """A space's messages as they were last listed, so that each step need not list them again."""

    fingerprint: object = None
    read: int = 0
    """The size of the record of what was read. It shrinks only when something is erased."""
    messages: dict[str, Message] = field(default_factory=dict)
    """By their keys, without those that any device has learnt from."""
    dismissed: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    vault: Vault
    sources: Sources
    shelf: Shelf

    @property
    def space(self) -> str:
        return self.sources.call.space

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.vault, self.sources)

    async def unread(self, *readers: str) -> list[Message]:
        """Those that none of these readers has seen, and that no device has learnt from."""
        shelf, fingerprint = self.shelf, await self.sources.fingerprint()
        current = await review.load(self.vault, self.space)
        read_before, shelf.read = shelf.read, sum(map(len, current.read.values()))
        if fingerprint != shelf.fingerprint or shelf.read < read_before:
            said = await self.sources.all()
            shelf.messages = {review.key_of(each.id): each for each in said if not each.reviewed}
            shelf.dismissed, shelf.fingerprint = dismissals.marked_in(said), fingerprint
        read = current.keys_read(readers)
        return [message for key, message in shelf.messages.items() if key not in read]

    async def as_they_stand(self, messages: Sequence[Message]) -> list[Message]:
        """Looks them up again, as they may have been erased, edited or decided on since."""
        found = list((await self.sources.get([message.id for message in messages])).values())
        if found != list(messages):
            self.shelf.fingerprint = None
        return [message for message in found if not message.reviewed]

    async def batch(self, messages: Sequence[Message], *, with_suggestions: bool) -> Batch:
        """With the known facts that share the most words with the messages."""
        facts = await profile.facts(self.sources.memory, self.sources.call)
        known = {fact.id: fact.text for fact in facts if len(fact.text) <= matching.MAX_FACT}
        if with_suggestions:
            waiting = (await review.load(self.vault, self.space)).suggestions.values()
            known |= {each.id: each.text for each in waiting if each.method != "rules"}
        said = {term for message in messages for term in terms(message.text[:2000])}
        nearest = sorted(known, key=lambda id_: -len(said.intersection(terms(known[id_]))))
        return Batch(messages, {id_: known[id_] for id_ in nearest[:MAX_KNOWN]})

    async def take(
        self, findings: Sequence[Finding], method: Method, reader: str, read: Collection[Message]
    ) -> list[str]:
        """Saves the suggestions together with what was read. Returns the ids of the new ones."""
        memory, call = self.sources.memory, self.sources.call
        wanted = await dismissals.without_dismissed(
            findings, self.shelf.dismissed, await review.load(self.vault, self.space), memory.model
        )
        suggestions = await suggesting.as_suggestions(memory, call, wanted, method)
        if not await self.sources.get([message.id for message in read]):
            return []  # The space or the store was erased, and nothing may be written after that.
        async with review.editing(self.vault, self.space) as current:
            before = set(current.suggestions)
            for each in suggestions:
                suggesting.add(current, each)
            current.note_read(reader, [message.id for message in read])
        return [each.id for each in await self.decisions.waiting() if each.id not in before]

    async def accept_if_automatic(self, run_id: str) -> int:
        current = await review.load(self.vault, self.space)
        ids = [each.id for each in current.suggestions.values() if not each.reopened]
        if not (current.automatic and ids):
            return 0
        return await self.decisions.accept(dict.fromkeys(ids), run_id)
