"""Knows a dismissed fact again, in the same words or in others."""

from collections.abc import Iterable, Sequence

from wamp_py.errors import NotAvailable
from wamp_py.learning import matching
from wamp_py.learning.deciding import ACCEPTED_MARK, DISMISSED_MARK
from wamp_py.learning.judging import embed_all
from wamp_py.learning.review import DISMISSED, Review
from wamp_py.learning.sources import Message
from wamp_py.learning.statements import statements
from wamp_py.learning.suggesting import Finding
from wamp_py.models import description_of
from wamp_py.ports import Model

LOOSER_THAN_A_DUPLICATE = 0.09


def marked_in(messages: Iterable[Message]) -> dict[str, str]:
    """By suggestion, the text of what any device has dismissed from these messages.

    A mark holds no text, so the rules find it again. It is empty for a model's wording.
    """
    dismissed: dict[str, str] = {}
    for message in messages:
        ids = [mark[1:] for mark in message.reviewed if mark.startswith(DISMISSED_MARK)]
        if ids := [id_ for id_ in ids if ACCEPTED_MARK + id_ not in message.reviewed]:
            texts = {matching.digest(each.text): each.text for each in statements(message.text)}
            dismissed |= {id_: texts.get(id_) or dismissed.get(id_, "") for id_ in ids}
    return dismissed


async def without_dismissed(
    findings: Sequence[Finding], marked: dict[str, str], current: Review, model: Model
) -> list[Finding]:
    standing = {
        id_: text
        for id_, text in (marked | {each.id: each.text for each in current.dismissed}).items()
        if current.decided.get(id_, DISMISSED) == DISMISSED
    }
    texts = list(filter(None, standing.values()))
    left = [
        each
        for each in findings
        if matching.digest(each.text) not in standing
        if not any(matching.repeats(each.text, text) for text in texts)
    ]
    if not (left and texts) or await model.unavailable():
        return left
    try:
        cosines = await embed_all(model, [e.text for e in left]) @ (await embed_all(model, texts)).T
    except NotAvailable:
        return left
    is_near = cosines >= description_of(model).duplicate_cosine - LOOSER_THAN_A_DUPLICATE
    return [
        each
        for each, row in zip(left, is_near, strict=True)
        if not any(matching.may_reword(each.text, texts[at]) for at in row.nonzero()[0])
    ]
