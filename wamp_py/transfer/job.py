"""A long piece of work that shares its thread: it gives way, shows progress, and can be stopped."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from wamp_py.errors import Cancelled

SLICE_SECONDS = 0.01
PROGRESS_SECONDS = 0.2


class Job:
    def __init__(
        self,
        on_progress: Callable[[dict[str, Any]], None] = lambda _: None,
        pause: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0),
    ) -> None:
        self._pause = pause
        self._on_progress = on_progress
        self._cancelled = False
        self._slice_started = time.monotonic()
        self._last_shown = ("", 0.0)

    def cancel(self) -> None:
        self._cancelled = True

    def check(self) -> None:
        if self._cancelled:
            raise Cancelled("The import was cancelled, and nothing was imported.")

    def show(self, phase: str, **figures: Any) -> None:
        shown, at = self._last_shown
        if phase != shown or time.monotonic() - at > PROGRESS_SECONDS:
            self._last_shown = (phase, time.monotonic())
            self._on_progress({"phase": phase, **figures})

    def wait(self) -> None:
        """Say that it is waiting for another import."""
        self.show("waiting")
        self.check()

    async def give_way(self) -> None:
        """Call it often. A SharedWorker cannot start a Worker, so recall runs in these gaps."""
        if time.monotonic() - self._slice_started > SLICE_SECONDS:
            await self._pause()
            self._slice_started = time.monotonic()
        self.check()
