"""Learning with the person's chat model: a job of batches, each saved as soon as it is answered."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Protocol

from wamp_py.errors import NotAvailable
from wamp_py.learning import review, rewriting
from wamp_py.learning.reading import Reading
from wamp_py.learning.review import Job
from wamp_py.learning.rewriting import Batch, Prompt
from wamp_py.learning.sources import Message

READER = "model"
MAX_UNUSABLE = 3
WATCH_SECONDS = 0.5


class TooLarge(NotAvailable):
    """The model refused a request for its size."""


class Rewriter(Protocol):
    @property
    def id(self) -> str:
        """Differs for another model or another server."""

    @property
    def characters(self) -> int:
        """How much text a batch may hold."""

    async def facts(self, prompt: Callable[[], Awaitable[Prompt]]) -> list[Any] | None:
        """What it suggests, or None if its answer cannot be read. Raises NotAvailable.

        `prompt` is called for each try, as a message may have been erased during a wait.
        """


class Estimate(NamedTuple):
    messages: int
    characters: int
    requests: int


async def unread(reading: Reading, *others: str) -> list[Message]:
    """The messages that no model has given an answer to."""
    own = (each for each in await reading.unread(READER, *others) if each.space == reading.space)
    return list(filter(rewriting.is_worth_sending, own))


async def estimate(reading: Reading, rewriter: Rewriter) -> Estimate:
    messages = await unread(reading, rewriter.id)
    characters = sum(min(len(message.text), rewriting.MAX_MESSAGE) for message in messages)
    requests = sum(1 for _ in rewriting.in_batches(messages, rewriter.characters))
    return Estimate(len(messages), characters, requests)


async def begin(reading: Reading, rewriter: Rewriter, messages: int) -> None:
    """The person has agreed to send up to that many messages to this model."""
    job = Job(
        id=secrets.token_hex(8), reader=rewriter.id, total=messages, done=0, unusable=0, problem=""
    )
    async with review.editing(reading.vault, reading.space) as current:
        current.job = job


async def cancel(reading: Reading) -> None:
    async with review.editing(reading.vault, reading.space) as current:
        current.job = None


async def step(reading: Reading, rewriter: Rewriter) -> Job | None:
    """Sends one batch. Returns the job, or None once it is over."""
    job = (await review.load(reading.vault, reading.space)).job
    if job is None:
        return None
    if job["reader"] != rewriter.id:
        return await _update(reading, job, problem="The model has been changed. Start anew.")
    left = (await unread(reading, rewriter.id))[: job["total"] - job["done"]]
    if not left:
        await cancel(reading)
        return None
    job = await _update(reading, job, problem="") or job
    messages = next(rewriting.in_batches(left, rewriter.characters))
    try:
        read, facts = await _unless_cancelled(
            reading, job, lambda: _send(reading, rewriter, messages)
        )
    except NotAvailable as error:
        return await _update(reading, job, problem=str(error))
    unusable = job["unusable"] + 1 if facts is None else 0
    problem = "The model's answers cannot be read. Choose another." * (unusable >= MAX_UNUSABLE)
    return await _update(reading, job, done=job["done"] + read, unusable=unusable, problem=problem)


async def _send(
    reading: Reading, rewriter: Rewriter, messages: list[Message]
) -> tuple[int, list[Any] | None]:
    """How many of the messages were dealt with, and the answer."""
    batch = Batch([], {})

    async def prompt() -> Prompt:
        nonlocal batch
        batch = await reading.batch(await reading.as_they_stand(messages), with_suggestions=True)
        return batch.prompt()

    try:
        facts = await rewriter.facts(prompt)
    except TooLarge:
        if len(messages) == 1:
            raise
        return await _send(reading, rewriter, messages[: len(messages) // 2])
    reader = rewriter.id if facts is None else READER  # Another model may do better.
    await asyncio.shield(reading.take(batch.findings(facts or []), "model", reader, batch.messages))
    return len(messages), facts


async def _unless_cancelled(
    reading: Reading, job: Job, send: Callable[[], Awaitable[tuple[int, list[Any] | None]]]
) -> tuple[int, list[Any] | None]:
    """Watches the vault, since another tab, an erase or another process may end the job."""
    sending = asyncio.ensure_future(send())
    try:
        while not (await asyncio.wait([sending], timeout=WATCH_SECONDS))[0]:
            current = (await review.load(reading.vault, reading.space)).job
            if not current or current["id"] != job["id"]:
                return 0, []
        return sending.result()
    finally:
        sending.cancel()


async def _update(reading: Reading, job: Job, **changes: Any) -> Job | None:
    async with review.editing(reading.vault, reading.space) as current:
        if not current.job or current.job["id"] != job["id"]:
            return None
        current.job.update(changes)  # type: ignore[typeddict-item]
        return current.job
