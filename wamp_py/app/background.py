"""Keeps long work out of the way of requests, which share its one thread.

Merely yielding is not enough: a recall takes dozens of turns of the event loop, and each turn
would wait for one slice of an import or one run of the model.
"""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from wamp_py.models import description_of
from wamp_py.ports import Model, Vector

# An older request is waiting for the network, or is long work itself.
RIGHT_OF_WAY_SECONDS = 0.5
POLL_SECONDS = 0.005


class Traffic:
    """The requests that are being answered."""

    def __init__(self) -> None:
        self._started: dict[object, float] = {}
        self.idle = asyncio.Event()
        self.idle.set()
        self.last_answered = time.monotonic()

    @contextmanager
    def request(self) -> Iterator[None]:
        task = asyncio.current_task()
        self._started[task] = time.monotonic()
        self.idle.clear()
        try:
            yield
        finally:
            del self._started[task]
            if not self._started:
                self.idle.set()
                self.last_answered = time.monotonic()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """From within a request that waits for long work, which must then not wait for it."""
        task = asyncio.current_task()
        self._started[task] -= RIGHT_OF_WAY_SECONDS
        try:
            yield
        finally:
            self._started[task] = time.monotonic()

    async def give_way(self) -> None:
        """From within a long request: let the others that have just come in finish first."""
        await asyncio.sleep(0)
        # Those that come later get the next gap, so that a stream of them cannot stop the work.
        ahead = {
            task: started
            for task, started in self._started.items()
            if task is not asyncio.current_task()
        }
        while any(
            self._started.get(task) == started and time.monotonic() - started < RIGHT_OF_WAY_SECONDS
            for task, started in ahead.items()
        ):
            await asyncio.sleep(POLL_SECONDS)


class BackgroundModel:
    """Embeds only while no request is being answered."""

    def __init__(self, model: Model, traffic: Traffic) -> None:
        self._model = model
        self._traffic = traffic
        self.description = description_of(model)

    @property
    def id(self) -> str:
        return self._model.id

    @property
    def dimensions(self) -> int:
        return self._model.dimensions

    @property
    def fault(self) -> str | None:
        return self._model.fault

    async def unavailable(self) -> str | None:
        return await self._model.unavailable()

    async def embed(self, texts: Sequence[str]) -> Vector:
        rows, step = [], getattr(self._model, "workers", 1)
        for start in range(0, len(texts), step):
            await asyncio.sleep(0)  # a message may be waiting
            await self._traffic.idle.wait()
            rows.append(await self._model.embed(texts[start : start + step]))
        return np.concatenate(rows)
