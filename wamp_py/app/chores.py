"""Background work. Nothing acknowledged depends on it: what is cut short is taken up again."""

import asyncio
import contextlib
import math
from collections.abc import Awaitable, Callable

from wamp_py.errors import WampError


class Chore:
    """Runs a job after a delay, one run at a time, however often it is asked."""

    def __init__(self, job: Callable[[], Awaitable[object]]) -> None:
        self._job = job
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None
        self._deadline = math.inf
        self._again = False

    def within(self, seconds: float) -> None:
        """Run by then. An earlier plan stands."""
        if self._timer is None or self._deadline > asyncio.get_running_loop().time() + seconds:
            self.when_quiet(seconds, seconds)

    def when_quiet(self, seconds: float, at_most: float) -> None:
        """Run once nobody has asked for `seconds`, or `at_most` after they first did."""
        loop = asyncio.get_running_loop()
        if self._timer and self._deadline <= loop.time():
            return  # it is due, and a stream of calls must not keep putting it off
        if self._timer:
            self._timer.cancel()
        self._deadline = min(self._deadline if self._timer else math.inf, loop.time() + at_most)
        self._timer = loop.call_later(min(seconds, self._deadline - loop.time()), self._start)

    def cancel(self) -> None:
        """Drop the plan. A run that is under way goes on."""
        if self._timer:
            self._timer.cancel()
        self._timer, self._again = None, False

    async def stop(self, *, cancel: bool = False) -> None:
        self.cancel()
        if self._task and not self._task.done():
            if cancel:
                self._task.cancel()
            await asyncio.wait([self._task])

    def _start(self) -> None:
        self._timer, self._again = None, True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while self._again:
            self._again = False
            with contextlib.suppress(WampError):  # the next request meets it, and reports it
                await self._job()
