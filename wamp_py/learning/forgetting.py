"""Keeps a fact that was forgotten from being learnt again from the messages that said it.

The review holds only a digest of the fact's words. A later message may state it anew.
"""

from collections.abc import Callable, Iterable, Mapping

from wamp_py.language.sentences import sentences
from wamp_py.learning import matching
from wamp_py.learning.review import Review
from wamp_py.learning.sources import Message
from wamp_py.learning.statements import MAX_FACT

MOST_FORGOTTEN = 5000


def note(review: Review, texts: Iterable[str], now: int) -> None:
    facts = [text for text in texts if len(text) <= MAX_FACT][-MOST_FORGOTTEN:]
    new = dict.fromkeys(filter(None, map(matching.trace, facts)), now)
    review.forgotten = dict([*review.forgotten.items(), *new.items()][-MOST_FORGOTTEN:])
    lengths = _lengths(new)
    for each in list(review.suggestions.values()):
        if not new.keys().isdisjoint(matching.traces_in(each.text, lengths)):
            del review.suggestions[each.id]


def without_forgotten(messages: Iterable[Message], forgotten: Mapping[str, int]) -> list[Message]:
    """Each without its sentences that state a fact which has been forgotten since."""
    says_one = detector(forgotten)

    def cleared(message: Message) -> Message:
        if not says_one(message.text, message.created):
            return message
        kept = (each for each in sentences(message.text) if not says_one(each, message.created))
        text = " ".join(kept)
        return message._replace(text="" if says_one(text, message.created) else text)

    return list(map(cleared, messages))


def detector(forgotten: Mapping[str, int]) -> Callable[[str, int], bool]:
    """Tells whether what was said at some time states a fact which has been forgotten since."""
    lengths = _lengths(forgotten)

    def says_one(text: str, at: int) -> bool:
        traces = matching.traces_in(text, lengths) if lengths else ()
        return any(forgotten.get(each, at - 1) >= at for each in traces)

    return says_one


def _lengths(traces: Iterable[str]) -> set[int]:
    return {int(trace.partition(":")[0]) for trace in traces}
