"""Learning with no chat model."""

from collections.abc import Sequence
from dataclasses import replace

from wamp_py.errors import NotAvailable
from wamp_py.learning import judging
from wamp_py.learning.reading import Reading
from wamp_py.learning.review import Suggestion
from wamp_py.learning.sources import Message, is_persons, words_of
from wamp_py.learning.statements import statements
from wamp_py.learning.suggesting import Finding
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry

READER = "rules"
READER_ALONE = "rules alone"
"""What was read without the sentence model is read again once that has come."""
FIRST_STEP = 200
GROWTH = 0.25
"""Each step saves the whole review, so the steps grow with what has been read."""


async def step(reading: Reading) -> int:
    """Reads some messages, and returns how many are left."""
    if not (unread := await reading.unread(READER)):
        return 0
    if is_alone := await _lacks_model(reading):
        unread = await reading.unread(READER, READER_ALONE)
    size = max(FIRST_STEP, int(GROWTH * (len(reading.shelf.messages) - len(unread))))
    await _read(reading, unread[:size], is_alone=is_alone)
    return max(0, len(unread) - size)


async def read_new(reading: Reading, turns: Sequence[Entry]) -> list[Suggestion]:
    """Reads these turns of one conversation, and nothing else that is unread."""
    ids = {turn.id for turn in turns if is_persons(turn) and statements(words_of(turn))}
    if not ids:
        return []
    # An earlier turn may have begun a role play.
    sources, call = reading.sources, replace(reading.sources.call, space=reading.space)
    whole = await sources.memory.listing.all(call, Criteria(session=turns[0].session))
    whole.sort(key=lambda turn: turn.position or 0)
    said = await sources.conversation(call, [turn.id for turn in whole])
    new = [message for message in said if message.id in ids]
    return await _read(reading, new, is_alone=await _lacks_model(reading))


async def _lacks_model(reading: Reading) -> bool:
    model = reading.sources.memory.model
    return judging.knows(model) and bool(await model.unavailable())


async def _read(reading: Reading, unread: Sequence[Message], *, is_alone: bool) -> list[Suggestion]:
    messages = await reading.as_they_stand(unread)
    model = None if is_alone else reading.sources.memory.model
    try:
        facts = await judging.facts_in([message.text for message in messages], model)
    except NotAvailable:
        return await _read(reading, unread, is_alone=True)
    findings = [
        Finding(text, topic, [message])
        for message, found in zip(messages, facts, strict=True)
        for text, topic in found
    ]
    return await reading.take(findings, "rules", READER_ALONE if is_alone else READER, messages)
