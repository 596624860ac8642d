"""Background work. Nothing acknowledged depends on it: what is cut short is taken up again."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from wamp_py.errors import WampError


class Chore:
    """Runs a job after a delay, one run at a time, however often it is asked."""

    def __init__(self, job: Callable[[], Awaitable[object]]) -> None:
        self._job = job
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None
        self._due = 0.0
        self._again = False

    def within(self, seconds: float) -> None:
        """Run by then. An earlier plan stands."""
        loop = asyncio.get_running_loop()
        if self._timer is None or self._due > loop.time() + seconds:
            self.after(seconds)

    def after(self, seconds: float) -> None:
        """Run then, in place of any earlier plan."""
        loop = asyncio.get_running_loop()
        if self._timer:
            self._timer.cancel()
        self._due = loop.time() + seconds
        self._timer = loop.call_later(seconds, self._start)

    async def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._again = None, False
        if self._task:
            await self._task

    def _start(self) -> None:
        self._timer, self._again = None, True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while self._again:
            self._again = False
            with contextlib.suppress(WampError):  # the next request meets it, and reports it
                await self._job()
