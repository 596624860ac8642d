"""Runs a store's sync rounds by themselves. It is loaded only once the store has a link."""

import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple
from urllib.parse import parse_qs

from wamp_py.app.background import Traffic
from wamp_py.app.chores import Chore
from wamp_py.errors import PermissionDenied, WampError
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.core import MemoryCore
from wamp_py.ports import Vault
from wamp_py.sync import departure
from wamp_py.sync.link import Link, Target
from wamp_py.sync.links import Sync
from wamp_py.sync.ports import Platform
from wamp_py.sync.questions import Answer
from wamp_py.sync.saved import OWN, Outcome
from wamp_py.sync.visit import counted, follower_of
from wamp_py.urls import is_url

LOOK_SECONDS = 2.0  # at the outbox, to which any tab or process may have added
FOLDER_SECONDS, SERVER_SECONDS = 4.0, 30.0  # between two rounds when nothing has changed here
REFUSED_SECONDS = 600.0  # a server may lock an account that keeps trying a wrong password


class LastRound(NamedTuple):
    at: float  # monotonic seconds
    notes: Collection[str]  # those that it left in the outbox


class Syncing:
    def __init__(
        self, memory: MemoryCore, vault: Vault, platform: Platform, traffic: Traffic
    ) -> None:
        self.links = Sync(memory, vault, platform, traffic.give_way)
        self._looking = Chore(self._look)
        self._is_running = False
        self._last: dict[str, LastRound] = {}

    def start(self) -> None:
        self._is_running = True
        self._last.clear()
        self._looking.within(0)

    async def stop(self) -> None:
        """A round may be cut short at any step."""
        self._is_running = False
        await self._looking.stop(cancel=True)

    def soon(self, name: str = OWN) -> None:
        """The network is back, or the target is known to have changed."""
        self._last.pop(name, None)
        if self._is_running:
            self._looking.within(0.1)

    @asynccontextmanager
    async def interrupted(self) -> AsyncIterator[Sync]:
        """For what the person should not have to wait for behind a long round."""
        was_running = self._is_running
        self.links.stop_rounds()
        await self.stop()
        try:
            yield self.links
        finally:
            if was_running:
                self.start()

    async def round(self, name: str = OWN, answer: Answer | None = None) -> Outcome:
        # Read first, so that a change made during the round brings on another.
        notes = await self._notes(name)
        outcome = await self.links.round(name, answer)
        self._last[name] = LastRound(time.monotonic(), notes)
        return outcome

    async def send_all(self) -> int:
        """Try for a few seconds. Returns how many changes the person's link still lacks."""
        async with self.interrupted() as links:
            await departure.send_all(links)
            with suppress(WampError):  # Erasing is also the way out of a store that is unreadable.
                return counted(await departure.unsent(links))
        return 0

    @asynccontextmanager
    async def erasing(self, *, everywhere: bool, keeps_unsent: bool) -> AsyncIterator[int]:
        """Around the erasing of the store. Gives the number of changes that were not sent."""
        async with self.interrupted() as links:
            if everywhere:
                async with departure.everywhere(links):
                    yield 0
                return
            if keeps_unsent:
                await departure.send_all(links)
            async with departure.alone(links, keeps_unsent=keeps_unsent) as unsent:
                yield unsent

    async def _look(self) -> None:
        try:
            for name in await self.links.names():
                if await self._is_due(name):
                    await self.round(name)
        finally:
            if self._is_running:
                self._looking.within(LOOK_SECONDS)

    async def _is_due(self, name: str) -> bool:
        membership, memory = await self.links.membership(name), self.links.memory
        outcome = await Outcome.load(self.links.vault, name)
        is_stopped = outcome.is_retired or (outcome.question and not membership.erased_at)
        if membership.is_paused or is_stopped or await memory.replica.is_importing():
            return False
        if outcome.at <= memory.clock() < min(outcome.busy_until, outcome.at + DAY_MS):
            return False
        if not (last := self._last.get(name)):
            return True
        # Another tab's round counts as this one's.
        since = min(time.monotonic() - last.at, abs(memory.clock() - outcome.at) / 1000)
        target = Link.parse(membership.link).target
        was_refused = outcome.error and outcome.error["code"] == PermissionDenied.code
        if was_refused and is_url(target.address):
            return since >= REFUSED_SECONDS
        if since >= _interval(target) or 0 < outcome.held_until <= memory.clock():
            return True
        return not outcome.error and bool(await self._notes(name) - set(last.notes))

    async def _notes(self, name: str) -> set[str]:
        return set(await self.links.memory.following.waiting(follower_of(name)))


def _interval(target: Target) -> float:
    if not is_url(target.address):
        return FOLDER_SECONDS
    asked = parse_qs(target.address.partition("?")[2]).get("poll", [""])[0]
    return float(asked) if asked.isdecimal() else SERVER_SECONDS
