"""Turns facts that were found into suggestions, each set against what is already known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wamp_py.learning import matching
from wamp_py.learning.review import DISMISSED, Method, Review, Suggestion
from wamp_py.learning.sources import Message
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.tools import profile

NOTES = Criteria(turns=False)
NEAREST_NOTES = 5
MAX_SOURCES = 20


class Finding(NamedTuple):
    text: str
    topic: str | None
    sources: Sequence[Message]
    replaces: str | None = None
    """The entry or suggestion that a model says it replaces."""


async def as_suggestions(
    memory: MemoryCore, call: Call, findings: Sequence[Finding], method: Method
) -> list[Suggestion]:
    """With the entries that each repeats or rivals."""
    ever = await profile.facts(memory, call, superseded=True) if findings else []
    facts = [fact for fact in ever if not fact.superseded_by]
    has_notes = bool(findings) and (await memory.listing.overview(call, NOTES, 0)).total > len(
        facts
    )
    suggestions = []
    for text, topic, sources, replaces in findings:
        created = max(source.created for source in sources)
        if repeated(text, [old for old in ever if old.superseded_by and old.created >= created]):
            continue  # It was learnt before, and has been replaced since.
        hits = (await memory.recall(call, text, NEAREST_NOTES, NOTES)).hits if has_notes else []
        known = [*facts, *(hit.entry for hit in hits)]
        rivals = [entry.id for entry in known if matching.are_rivals(text, entry.text)]
        suggestion = Suggestion(
            id=matching.digest(text),
            text=text,
            topic=topic,
            sources=[source.id for source in sources],
            created=created,
            method=method,
            repeats=repeated(text, known),
            rivals=list(dict.fromkeys([replaces, *rivals] if replaces else rivals)),
        )
        suggestions.append(suggestion)
    return suggestions


def repeated(text: str, known: Sequence[Entry]) -> str | None:
    """The id of an entry to which the text adds nothing."""
    return next((entry.id for entry in known if matching.repeats(text, entry.text)), None)


def add(review: Review, new: Suggestion) -> None:
    """Joins it to a suggestion that says the same, and ties it to those that it rivals."""
    waiting = review.suggestions
    if review.decided.get(new.id) == DISMISSED:
        return
    if new.method != "rules":  # A model's wording takes the place of what the rules cut out.
        for each in list(waiting.values()):
            if each.method == "rules" and set(each.sources) <= set(new.sources):
                del waiting[each.id]
    same = (each for each in waiting.values() if matching.repeats(new.text, each.text))
    if twin := waiting.get(new.id) or next(same, None):
        new = replace(
            twin,
            sources=list(dict.fromkeys([*twin.sources, *new.sources])),
            created=max(twin.created, new.created),
            rivals=list(dict.fromkeys([*twin.rivals, *new.rivals])),
        )
    waiting[new.id] = new
    for other in waiting.values():
        if other is not new and (
            other.id in new.rivals or matching.are_rivals(new.text, other.text)
        ):
            new.rivals = list(dict.fromkeys([*new.rivals, other.id]))
            other.rivals = list(dict.fromkeys([*other.rivals, new.id]))
