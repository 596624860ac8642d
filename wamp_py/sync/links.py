"""A store's links: starting, joining, running rounds and leaving."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from wamp_py.errors import Cancelled, Conflict, NotAvailable, NotFound, PermissionDenied, WampError
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.packing import Damaged
from wamp_py.ports import Vault
from wamp_py.sync import devices, erasures
from wamp_py.sync.drivers.http import Busy, CredentialsRefused
from wamp_py.sync.files import Card, GiveWay, cards_in
from wamp_py.sync.folder import PROBE, SyncFolder
from wamp_py.sync.link import Link, Target
from wamp_py.sync.ports import Platform
from wamp_py.sync.questions import Answer, Unanswered
from wamp_py.sync.rekeying import Retired
from wamp_py.sync.rounds import listing_of, run_round
from wamp_py.sync.saved import LEFT_KEY, OWN, Membership, Outcome, Progress
from wamp_py.sync.targets import is_pairing, origin_of
from wamp_py.sync.visit import Visit, follower_of
from wamp_py.urls import is_url

MOST_SKIPPED = 20  # files that an outcome names
FAREWELL_SECONDS = 3
QUIET_MS = 20_000  # idle rounds that are closer together than this write nothing to the vault


class Sync:
    """Nothing here runs by itself; `app.syncing` decides when."""

    def __init__(
        self,
        memory: MemoryCore,
        vault: Vault,
        platform: Platform,
        give_way: GiveWay = lambda: asyncio.sleep(0),
    ) -> None:
        self.memory = memory
        self.vault = vault
        self.platform = platform
        self.give_way = give_way
        self.on_change: list[Callable[[], object]] = []  # of anything that `status` shows
        self.running: str | None = None  # the link whose round is under way in this process
        self._lock = asyncio.Lock()
        self._rounds: set[asyncio.Timeout] = set()  # under way, or waiting for their turn

    async def names(self) -> list[str]:
        return await Membership.names(self.vault)

    async def membership(self, name: str = OWN) -> Membership:
        if not (found := await Membership.load(self.vault, name)).link:
            raise NotFound("This memory is not linked. Start sync, or join with a link, first.")
        return found

    async def link(self, name: str = OWN) -> Link:
        return Link.parse((await self.membership(name)).link)

    async def folder(self, name: str = OWN) -> SyncFolder:
        return SyncFolder(await self.link(name), self.platform)

    async def device(self) -> devices.Device:
        return await devices.load(self.vault, self.platform)

    async def rename_device(self, name: str) -> None:
        name = limits.check_name(name, "The device's name").strip()
        await devices.save_name(self.vault, (await self.device())._replace(name=name))
        self._changed()

    async def remove_device(self, device_id: str, name: str = OWN) -> None:
        """From the list. One that still has the link comes back with its next round."""
        async with self.alone():
            visit = await self._visit(name, Outcome())
            cards = visit.progress.known_cards()
            files = [file for file, card in cards.items() if card.device == device_id]
            if not files or device_id == visit.device.id:
                raise NotFound("No other device of this link has that id.")
            for file in files:
                await visit.folder.delete(file)
                visit.progress.drop(file, delete=False)
            await visit.save()

    async def test(self, target: Target) -> None:
        """Raises unless a file can be written, listed, read and deleted there."""
        await _probe(SyncFolder(Link(target, bytes(32)), self.platform))

    async def start(self, target: Target, name: str = OWN) -> Link:
        """Make a key. The first round then sends the store; until it has, this can be repeated."""
        async with self.alone():
            if current := (await Membership.load(self.vault, name)).link:
                has_synced = (await Outcome.load(self.vault, name)).succeeded_at
                if has_synced or Link.parse(current).target != target:
                    raise _already_linked()
                return Link.parse(current)
            link = Link.new(target)
            await _probe(SyncFolder(link, self.platform))
            # After an erasure, so that a device which missed it hears of it when it joins.
            generation = 2 if await erasures.carried_out(self.vault) else 1
            await self._enter(name, Membership(link.text()), Progress(generation))
            return link

    async def refuse_second(self, link: Link, name: str = OWN) -> None:
        """Only a link that has ended gives way to another."""
        current = (await Membership.load(self.vault, name)).link
        is_other = current and Link.parse(current).key != link.key
        if is_other and not await self._has_ended(Link.parse(current), link, name):
            raise _already_linked()

    async def join(self, link: Link, name: str = OWN, *, by: str = "") -> None:
        """The link that it has already only updates the target's address and password."""
        async with self.alone():
            await self.refuse_second(link, name)
            current = await Membership.load(self.vault, name)
            is_same = bool(current.link) and Link.parse(current.link).key == link.key
            # Filling an empty folder at another path would part this device from the others.
            is_in_place = is_same and (
                is_url(link.target.address) or Link.parse(current.link).target == link.target
            )
            generation, cards = await self._inspect(link, may_be_empty=is_in_place)
            if is_same:
                await replace(current, link=link.text()).save(self.vault, name)
                if SyncFolder(link, self.platform).is_target_gone():  # It is to be filled again.
                    await self.memory.following.leave(follower_of(name))
                last = await Outcome.load(self.vault, name)
                if last.error and not last.question and link.text() != current.link:
                    # Other processes wait long after a refused password.
                    await replace(last, error=None).save(self.vault, name)
                return
            old_keys = sorted({key for card in cards for key in card.old_keys})
            joined = Membership(link.text(), by, old_keys=old_keys, rekeyed_at=self.memory.clock())
            if current.link:  # It may have missed an erasure before it ended, or still owe one.
                generation = min(generation, (await Progress.load(self.vault, name)).generation)
                joined.erased_at, joined.leaves = current.erased_at, current.leaves
            await self._enter(name, joined, Progress(generation, is_joining=True))

    async def round(
        self, name: str = OWN, answer: Answer | None = None, *, waits_for_undo: bool = True
    ) -> Outcome:
        """A failure is in the outcome, which is saved for `status`."""
        limit = asyncio.timeout(None)
        try:
            async with limit:
                self._rounds.add(limit)
                async with self._lock, self.platform.lock():
                    return await self._round(name, answer, waits_for_undo=waits_for_undo)
        except TimeoutError:
            if not limit.expired():
                raise
            return Outcome(error=Cancelled("The round was stopped. Its changes wait.").to_json())
        finally:
            self._rounds.discard(limit)

    def stop_rounds(self) -> None:
        """Those of this process, so that the person need not wait for a request that hangs."""
        while self._rounds:
            self._rounds.pop().reschedule(0)

    async def pause(self, is_paused: bool, name: str = OWN) -> None:
        """It waits for no round, not even another process's."""
        await self.membership(name)
        await Membership.update(self.vault, name, is_paused=is_paused)
        self._changed()

    async def set_password(self, password: str, name: str = OWN, *, user: str = "") -> None:
        link = await self.link(name)
        await self.join(replace(link, target=link.target.with_password(password, user)), name)

    async def new_key(self, name: str = OWN) -> Link:
        """Shut out whoever has the old link. The next round retires its folder."""
        if is_pairing((await self.link(name)).target):
            raise Conflict(
                "This browser is paired with the hub, which holds the key. To shut out a device, "
                "open Sync on the hub's page."
            )
        async with self.alone():
            for _ in range(2):  # The first warns the others, as `Visit.confirm` explains.
                if error := (await self._round(name, is_last=True)).error:
                    raise NotAvailable(f"A new key needs a whole round first. {error['message']}")
            old, progress = await self.membership(name), await Progress.load(self.vault, name)
            link = Link.new(Link.parse(old.link).target)
            await replace(old, link=link.text(), old_links=[old.link]).save(self.vault, name)
            await Progress(progress.generation).save(self.vault, name)
            return link

    async def read_all_again(self) -> None:
        """For when the store has lost records without marking them as erased."""
        async with self.alone():
            for name in await self.names():
                await self.memory.following.leave(follower_of(name))

    async def leave(self, name: str = OWN) -> None:
        """The entries stay, here and at the target. It works without the target."""
        async with self.alone():
            await self.membership(name)
            await self.say_farewell(name)
            await self._forget(name)

    async def say_farewell(self, name: str) -> None:
        """Take this device off the others' lists, if the target answers soon."""
        with suppress(WampError, TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                visit = await self._visit(name, Outcome())
                await listing_of(visit)
                await visit.write_card(has_left=True)
                await visit.delete_obsolete()

    async def drop(self, name: str) -> None:
        """Leave without touching the target, which is gone or is another store's."""
        async with self.alone():
            await self._forget(name)

    async def move(self, target: Target, name: str) -> None:
        """The link's folder is known to be there now, whatever it holds."""
        async with self.alone():
            link = replace(await self.link(name), target=target)
            await Membership.update(self.vault, name, link=link.text())

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """While no round runs, in any tab or process."""
        async with self._lock, self.platform.lock():
            yield
        self._changed()

    def _changed(self) -> None:
        for listener in self.on_change:
            listener()

    async def _round(
        self,
        name: str,
        answer: Answer | None = None,
        *,
        waits_for_undo: bool = True,
        is_last: bool = False,
    ) -> Outcome:
        membership = await self.membership(name)
        last = await Outcome.load(self.vault, name)
        outcome = Outcome(succeeded_at=last.succeeded_at, is_retired=last.is_retired)
        self.running = name
        try:
            if outcome.is_retired:  # even if the file that said so has been deleted
                raise Retired
            visit = await self._visit(name, outcome)
            visit.is_last = is_last
            if not await run_round(visit, answer, waits_for_undo=waits_for_undo):
                await self.vault.set(LEFT_KEY, True)
                await self._forget(name)
                self._changed()
                return outcome
            outcome.succeeded_at = self.memory.clock()
        except WampError as error:
            outcome.error = _explained(error, Link.parse(membership.link).target).to_json()
            outcome.is_retired = isinstance(error, Retired)
            if isinstance(error, Busy):
                outcome.busy_until = self.memory.clock() + int(error.seconds * 1000)
            if isinstance(error, Unanswered):
                outcome.question = error.question._asdict()
        finally:
            self.running = None
        outcome.at, outcome.skipped = self.memory.clock(), outcome.skipped[:MOST_SKIPPED]
        is_news = replace(outcome, at=last.at, succeeded_at=last.succeeded_at) != last
        if is_news or abs(outcome.at - last.at) >= QUIET_MS:
            await outcome.save(self.vault, name)
            self._changed()
        return outcome

    async def _visit(self, name: str, outcome: Outcome) -> Visit:
        device, membership = await self.device(), await self.membership(name)
        await devices.sign_edits(self.memory, device)
        return Visit(
            name=name,
            memory=self.memory,
            vault=self.vault,
            platform=self.platform,
            link=Link.parse(membership.link),
            device=device,
            old_keys=membership.earlier_keys(),
            progress=await Progress.load(self.vault, name),
            outcome=outcome,
            give_way=self.give_way,
            call=Call(began=self.memory.clock()),
        )

    async def _inspect(self, link: Link, *, may_be_empty: bool) -> tuple[int, list[Card]]:
        """Raises unless its folder can be joined. Returns its generation and its devices' cards."""
        folder = SyncFolder(link, self.platform)
        listing = await folder.list()
        if listing.is_retired:
            raise Retired
        if not (listing.sizes or may_be_empty):
            raise NotFound(
                "The target holds nothing that this link's key opens. Check that it is the right "
                "link and the right folder, and let a linked device finish a round first."
            )
        return listing.generation, await cards_in(folder, listing, self.give_way)

    async def _enter(self, name: str, membership: Membership, progress: Progress) -> None:
        await self.memory.following.leave(follower_of(name))
        await progress.save(self.vault, name)
        await membership.save(self.vault, name)
        await self.vault.delete(Outcome.key(name))
        if name == OWN:
            await self.vault.delete(LEFT_KEY)

    async def _forget(self, name: str) -> None:
        await self.memory.following.leave(follower_of(name))
        for kind in (Membership, Progress, Outcome):
            await self.vault.delete(kind.key(name))
        if not await self.names():
            await self.memory.settings.set(Call(), "device", None)

    async def _has_ended(self, link: Link, offered: Link, name: str) -> bool:
        """Whether it was retired or revoked."""
        last = await Outcome.load(self.vault, name)
        is_refused = last.error is not None and last.error["code"] == PermissionDenied.code
        if last.is_retired or (is_refused and is_pairing(link.target)):
            return True
        # Only the new link may have the target's password. No host that is new is contacted.
        if origin_of(offered.target) == origin_of(link.target):
            with suppress(NotFound):
                _, cards = await self._inspect(offered, may_be_empty=True)
                if any(link.key.hex() in card.old_keys for card in cards):
                    return True
        with suppress(WampError):
            return (await SyncFolder(link, self.platform).list()).is_retired
        return False


async def _probe(folder: SyncFolder) -> None:
    await folder.list()
    name, _ = await folder.write(1, PROBE, {})
    try:
        if not await folder.read(name):
            raise Damaged
    except Damaged:
        raise NotAvailable(
            "The target took a file, and did not give the same file back. Check its address."
        ) from None
    finally:
        await folder.delete(name)


def _explained(error: WampError, target: Target) -> WampError:
    if not isinstance(error, CredentialsRefused):
        return error
    if is_pairing(target):
        return PermissionDenied(
            "The hub has ended this pairing. The entries here are kept. Pair again to go on."
        )
    return PermissionDenied(
        f"{error} If another device has shut out a lost one, join with the new link from there."
    )


def _already_linked() -> Conflict:
    return Conflict(
        "This memory is linked already, and can have only one link. Leave that one first; "
        "the entries stay."
    )
