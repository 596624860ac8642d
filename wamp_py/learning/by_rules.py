"""Learning with no chat model."""

from wamp_py.errors import NotAvailable
from wamp_py.learning.judging import Judge
from wamp_py.learning.reading import Reading
from wamp_py.learning.statements import statements
from wamp_py.learning.suggesting import Finding

READER = "rules"
READER_ALONE = "rules alone"
"""What was read without the sentence model is read again once that has come."""
STEP = 200


async def step(reading: Reading, judge: Judge) -> int:
    """Reads some messages, and returns how many are left."""
    if not (unread := await reading.unread(READER)):
        return 0
    is_alone = bool(await reading.sources.memory.model.unavailable())
    if is_alone:
        unread = await reading.unread(READER, READER_ALONE)
    messages = await reading.as_they_stand(unread[:STEP])
    picked = [(each, message) for message in messages for each in statements(message.text)]
    settled = [each for each, _ in picked]
    try:
        settled = settled if is_alone else await judge.settle(settled)
    except NotAvailable:
        if not await reading.sources.memory.model.unavailable():
            raise
        return len(unread)
    pairs = zip(settled, picked, strict=True)
    findings = [Finding(each.text, each.topic, [said]) for each, (_, said) in pairs if each.topic]
    await reading.take(findings, "rules", READER_ALONE if is_alone else READER, messages)
    return max(0, len(unread) - STEP)
