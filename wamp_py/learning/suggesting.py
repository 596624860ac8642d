"""Turns facts that were found into suggestions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from wamp_py.learning import matching
from wamp_py.learning.review import DISMISSED, Method, Review, Suggestion
from wamp_py.learning.sources import Message
from wamp_py.memory.values.space import feeds_default

MAX_SOURCES = 200


class Finding(NamedTuple):
    text: str
    topic: str | None
    sources: Sequence[Message]
    replaces: str | None = None
    """The entry or suggestion that a model says it replaces."""

    def suggestion(self, method: Method) -> Suggestion:
        return Suggestion(
            id=matching.digest(self.text),
            text=self.text,
            gist=matching.gist(self.text),
            topic=self.topic,
            sources=[source.id for source in self.sources],
            created=max(source.created for source in self.sources),
            method=method,
            replaces=self.replaces,
            from_project=all(feeds_default(source.space) for source in self.sources),
        )


def add(review: Review, found: Iterable[Suggestion]) -> None:
    """Each joins the suggestion that says the same, if there is one."""
    waiting = review.suggestions
    ids = {each.gist: each.id for each in waiting.values()}
    for new in found:
        if review.decided.get(new.id) == DISMISSED:
            continue
        if new.method != "rules":  # A model's wording takes the place of what the rules cut out.
            for each in list(waiting.values()):
                if each.method == "rules" and each.sources and {*each.sources} <= {*new.sources}:
                    del waiting[each.id]
        twin = waiting.get(ids.setdefault(new.gist, new.id), new)
        waiting[twin.id] = replace(
            twin,
            sources=list(dict.fromkeys([*twin.sources, *new.sources]))[-MAX_SOURCES:],
            created=max(twin.created, new.created),
            from_project=twin.from_project and new.from_project,
            reopened=twin.reopened or new.reopened,
        )
