"""A store's links: starting, joining, running rounds and leaving."""

import asyncio
import hashlib
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from wamp_py.errors import Conflict, NotAvailable, NotFound, WampError
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.packing import Damaged
from wamp_py.ports import Vault
from wamp_py.sync import erasing
from wamp_py.sync.files import GiveWay
from wamp_py.sync.folder import DEVICE, PROBE, RETIRED, SyncFolder, slot_in
from wamp_py.sync.link import Link, Target
from wamp_py.sync.ports import Platform
from wamp_py.sync.questions import Answer, Unanswered
from wamp_py.sync.rounds import Retired, listing_of, run_round
from wamp_py.sync.saved import PREFIX, Membership, Outcome, Progress
from wamp_py.sync.visit import Device, Visit, follower_of
from wamp_py.urls import is_url

OWN = "own"  # the name of the person's link. A hub has one more for each browser paired with it
DEVICE_KEY = f"{PREFIX}device"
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
        self.on_change: list[Callable[[], object]] = []  # of anything that `status` shows
        self.running: str | None = None  # the link whose round is under way in this process
        self._give_way = give_way
        self._lock = asyncio.Lock()

    async def names(self) -> list[str]:
        prefix = Membership.key("")
        return [key.removeprefix(prefix) for key in await self.vault.items(prefix)]

    async def membership(self, name: str = OWN) -> Membership:
        if not (found := await Membership.load(self.vault, name)).link:
            raise NotFound("This memory is not linked. Start sync, or join with a link, first.")
        return found

    async def link(self, name: str = OWN) -> Link:
        return Link.parse((await self.membership(name)).link)

    async def device(self) -> Device:
        """A copy of the store's file is another device, and gets a name and an id of its own."""
        identity, stored = self.platform.store_identity, await self.vault.get(DEVICE_KEY)
        if not stored:
            stored = {"seed": os.urandom(8).hex()}
            await self.vault.set(DEVICE_KEY, stored)
        name = stored["name"] if stored.get("named_at") == identity else self.platform.device_name
        seed = f"{stored['seed']}/{identity}".encode()
        return Device(hashlib.blake2s(seed, digest_size=6).hexdigest(), name)

    async def rename_device(self, name: str) -> None:
        name = limits.check_name(name, "The device's name").strip()
        await self.device()
        named = {"name": name, "named_at": self.platform.store_identity}
        await self.vault.set(DEVICE_KEY, await self.vault.get(DEVICE_KEY) | named)
        self._changed()

    async def test(self, target: Target) -> None:
        """Raises unless a file can be written, listed, read and deleted there."""
        await _probe(SyncFolder(Link(target, bytes(32)), self.platform))

    async def start(self, target: Target, name: str = OWN) -> Link:
        """Make a key. The first round then sends the store; until it has, this can be repeated."""
        async with self._alone():
            if current := (await Membership.load(self.vault, name)).link:
                has_synced = (await Outcome.load(self.vault, name)).succeeded_at
                if has_synced or Link.parse(current).target != target:
                    raise _already_linked()
                return Link.parse(current)
            link = Link.new(target)
            await _probe(SyncFolder(link, self.platform))
            await self._enter(name, Membership(link.text()), Progress())
            return link

    async def refuse_second(self, link: Link, name: str = OWN) -> None:
        """Only a link that has been retired gives way to another."""
        current = await Membership.load(self.vault, name)
        is_other = current.link and Link.parse(current.link).key != link.key
        if is_other and not await self._is_retired(name):
            raise _already_linked()

    async def join(self, link: Link, name: str = OWN, *, by: str = "") -> None:
        """The link that it has already only updates the target's address and password."""
        async with self._alone():
            await self.refuse_second(link, name)
            current = await Membership.load(self.vault, name)
            is_same = bool(current.link) and Link.parse(current.link).key == link.key
            # Filling an empty folder at another path would part this device from the others.
            is_in_place = is_same and (
                is_url(link.target.address) or Link.parse(current.link).target == link.target
            )
            generation = await self._inspect(link, may_be_empty=is_in_place)
            if is_same:
                await replace(current, link=link.text()).save(self.vault, name)
                last = await Outcome.load(self.vault, name)
                if last.error and not last.question and link.text() != current.link:
                    # Other processes wait long after a refused password.
                    await replace(last, error=None).save(self.vault, name)
                return
            if current.link:  # it was retired, and may have missed an erasure before that
                generation = min(generation, (await Progress.load(self.vault, name)).generation)
            await self._enter(name, Membership(link.text(), by), Progress(generation))

    async def round(
        self, name: str = OWN, answer: Answer | None = None, *, waits_for_undo: bool = True
    ) -> Outcome:
        """A failure is in the outcome, which is saved for `status`."""
        async with self._lock, self.platform.lock():
            membership = await self.membership(name)
            last = await Outcome.load(self.vault, name)
            outcome = Outcome(succeeded_at=last.succeeded_at, is_retired=last.is_retired)
            self.running = name
            try:
                if outcome.is_retired:  # even if the file that said so has been deleted
                    raise Retired
                visit = await self._visit(name, outcome)
                if membership.erased_at and not await self._erase_all(visit, membership):
                    return outcome
                await self._retire_old_links(name, membership, and_empty=False)
                await run_round(visit, answer, waits_for_undo=waits_for_undo)
                await self._retire_old_links(name, membership, and_empty=True)
                outcome.succeeded_at = self.memory.clock()
            except WampError as error:
                outcome.error = error.to_json()
                outcome.is_retired = isinstance(error, Retired)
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

    async def pause(self, is_paused: bool, name: str = OWN) -> None:
        async with self._alone():
            await replace(await self.membership(name), is_paused=is_paused).save(self.vault, name)

    async def set_password(self, password: str, name: str = OWN, *, user: str = "") -> None:
        link = await self.link(name)
        await self.join(replace(link, target=link.target.with_password(password, user)), name)

    async def new_key(self, name: str = OWN) -> Link:
        """Shut out whoever has the old link. The next round retires its folder."""
        if error := (await self.round(name)).error:
            raise NotAvailable(f"A new key needs a whole round first. {error['message']}")
        async with self._alone():
            old, progress = await self.membership(name), await Progress.load(self.vault, name)
            link = Link.new(Link.parse(old.link).target)
            await replace(old, link=link.text(), old_links=[old.link]).save(self.vault, name)
            await Progress(progress.generation, progress.erased_at).save(self.vault, name)
            return link

    async def read_all_again(self) -> None:
        """For when the store has lost records without marking them as erased."""
        async with self._alone():
            for name in await self.names():
                await self.memory.following.leave(follower_of(name))

    async def plan_erasure(self) -> None:
        """Before the store is erased: each link's next round tells the others, and then leaves."""
        async with self._alone():
            for name in await self.names():
                erasure = replace(await self.membership(name), is_paused=False, leaves=True)
                erasure.erased_at, erasure.next_generation = self.memory.clock(), 0
                await erasure.save(self.vault, name)

    async def leave(self, name: str = OWN) -> None:
        """The entries stay, here and at the target. It works without the target."""
        async with self._alone():
            await self.membership(name)
            with suppress(WampError, TimeoutError):
                async with asyncio.timeout(FAREWELL_SECONDS):
                    visit = await self._visit(name, Outcome())
                    await listing_of(visit)
                    await visit.write_card(has_left=True)
                    await visit.delete_obsolete()
            await self._forget(name)

    async def drop(self, name: str) -> None:
        """Leave without touching the target, which is gone or is another store's."""
        async with self._alone():
            await self._forget(name)

    async def move(self, target: Target, name: str) -> None:
        """The link's folder is known to be there now, whatever it holds."""
        async with self._alone():
            link = replace(await self.link(name), target=target)
            await replace(await self.membership(name), link=link.text()).save(self.vault, name)

    @asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        async with self._lock, self.platform.lock():
            yield
        self._changed()

    def _changed(self) -> None:
        for listener in self.on_change:
            listener()

    async def _visit(self, name: str, outcome: Outcome) -> Visit:
        memory, vault, device = self.memory, self.vault, await self.device()
        if await memory.settings.get(Call(), "device") != device.name:
            await memory.settings.set(Call(), "device", device.name)  # edits are signed with it
        folder = SyncFolder(await self.link(name), self.platform)
        progress, call = await Progress.load(vault, name), Call(began=memory.clock())
        return Visit(name, memory, vault, folder, device, progress, outcome, self._give_way, call)

    async def _inspect(self, link: Link, *, may_be_empty: bool) -> int:
        """Raises unless its folder can be joined. It only reads, and returns the generation."""
        folder = SyncFolder(link, self.platform)
        listing = await folder.list()
        if listing.is_retired:
            raise Retired
        if not (listing.sizes or may_be_empty):
            raise NotFound(
                "The target holds nothing that this link's key opens. Check that it is the right "
                "link and the right folder, and let a linked device finish a round first."
            )
        for card in (each for each in listing.sizes if slot_in(each) == DEVICE):
            with suppress(Damaged):
                await folder.read(card)  # which refuses a newer format
        return listing.generation

    async def _enter(self, name: str, membership: Membership, progress: Progress) -> None:
        await self.memory.following.leave(follower_of(name))
        await progress.save(self.vault, name)
        await membership.save(self.vault, name)
        await self.vault.delete(Outcome.key(name))

    async def _forget(self, name: str) -> None:
        await self.memory.following.leave(follower_of(name))
        for kind in (Membership, Progress, Outcome):
            await self.vault.delete(kind.key(name))
        if not await self.names():
            await self.memory.settings.set(Call(), "device", None)

    async def _is_retired(self, name: str) -> bool:
        if (await Outcome.load(self.vault, name)).is_retired:
            return True
        with suppress(WampError):
            return (await SyncFolder(await self.link(name), self.platform).list()).is_retired
        return False

    async def _erase_all(self, visit: Visit, membership: Membership) -> bool:
        """Returns whether the link stays."""
        await erasing.announce(visit, await listing_of(visit), membership)
        if membership.leaves:
            await self._retire_old_links(visit.name, membership, and_empty=True)
            await self._forget(visit.name)
            self._changed()
            return False
        membership.erased_at = membership.next_generation = 0
        await membership.save(self.vault, visit.name)
        return True

    async def _retire_old_links(
        self, name: str, membership: Membership, *, and_empty: bool
    ) -> None:
        """An old folder is emptied only once the new one has everything."""
        if not membership.old_links:
            return
        target = Link.parse(membership.link).target  # whose password may have changed since
        for old in membership.old_links:
            folder = SyncFolder(Link(target, Link.parse(old).key), self.platform)
            if not (listing := await folder.list()).is_retired:
                await folder.write(listing.generation, RETIRED, {})
            for each in listing.sizes if and_empty else ():
                if slot_in(each) != RETIRED:
                    await folder.delete(each)
        if and_empty:
            membership.old_links = []
            await membership.save(self.vault, name)


async def _probe(folder: SyncFolder) -> None:
    name, _ = await folder.write(1, PROBE, {})
    try:
        await folder.list()
        if not await folder.read(name):
            raise Damaged
    except Damaged:
        raise NotAvailable(
            "The target took a file, and did not give the same file back. Check its address."
        ) from None
    finally:
        await folder.delete(name)


def _already_linked() -> Conflict:
    return Conflict(
        "This memory is linked already, and can have only one link. Leave that one first; "
        "the entries stay."
    )
