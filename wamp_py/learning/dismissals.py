"""Knows a dismissed fact again, in the same words or in others."""

from collections.abc import Iterable, Sequence

from wamp_py.errors import NotAvailable
from wamp_py.learning import matching
from wamp_py.learning.deciding import ACCEPTANCE, DISMISSAL
from wamp_py.learning.judging import embed_all
from wamp_py.learning.review import DISMISSED, Review, Suggestion
from wamp_py.learning.sources import Message
from wamp_py.learning.statements import statements
from wamp_py.models import description_of
from wamp_py.ports import Model

LOOSER_THAN_A_DUPLICATE = 0.09
KNOWN_IN_OTHER_WORDS = 500  # the latest dismissals


def marked_in(messages: Iterable[Message]) -> dict[str, str]:
    """By suggestion, the text of what any device has dismissed from these messages.

    A decision holds no text, so the rules find it again. It is empty for a model's wording.
    """
    dismissed: dict[str, str] = {}
    for message in messages:
        ids = [decision[1:] for decision in message.reviewed if decision.startswith(DISMISSAL)]
        if ids := [id_ for id_ in ids if ACCEPTANCE + id_ not in message.reviewed]:
            texts = {matching.digest(text): text for text in statements(message.text)}
            dismissed |= {id_: texts.get(id_) or dismissed.get(id_, "") for id_ in ids}
    return dismissed


async def without_dismissed(
    found: Sequence[Suggestion], marked: dict[str, str], current: Review, model: Model
) -> list[Suggestion]:
    standing = {
        id_: text
        for id_, text in (marked | {each.id: each.text for each in current.dismissed}).items()
        if current.decided.get(id_, DISMISSED) == DISMISSED
    }
    texts = list(filter(None, standing.values()))
    gists = set(map(matching.gist, texts))
    left = [each for each in found if each.id not in standing and each.gist not in gists]
    reworded = await _reworded([each.text for each in left], texts[-KNOWN_IN_OTHER_WORDS:], model)
    return [each for each in left if each.text not in reworded]


async def _reworded(new: Sequence[str], dismissed: Sequence[str], model: Model) -> set[str]:
    roots = {text: matching.roots(text) for text in (*new, *dismissed)} if dismissed else {}
    pairs = [
        (ours, theirs)
        for theirs in dismissed
        for ours in new
        if 2 * len(roots[ours] & roots[theirs]) >= len(roots[ours])
        and matching.may_reword(ours, theirs)
    ]
    texts = list({text for pair in pairs for text in pair})
    try:
        vectors = dict(zip(texts, await embed_all(model, texts), strict=True))
    except NotAvailable:
        return set()
    least = description_of(model).duplicate_cosine - LOOSER_THAN_A_DUPLICATE
    return {ours for ours, theirs in pairs if vectors[ours] @ vectors[theirs] >= least}
