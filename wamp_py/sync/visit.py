"""What the steps of one round share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wamp_py.errors import NotAvailable
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.merge import Key
from wamp_py.ports import Vault
from wamp_py.sync import devices
from wamp_py.sync.devices import Device
from wamp_py.sync.files import Card, File, GiveWay, read_file
from wamp_py.sync.folder import DEVICE, SyncFolder, slot_in
from wamp_py.sync.link import Link
from wamp_py.sync.ports import Platform
from wamp_py.sync.saved import OWN, Membership, Outcome, Progress
from wamp_py.urls import is_url


class Importing(NotAvailable):
    """An unfinished import may be rolled back without a trace, so nothing may count on it."""

    def __init__(self) -> None:
        super().__init__("An import is under way. Sync goes on once it has ended.")


@dataclass
class Visit:
    """One device at one link's folder."""

    name: str  # of the link
    memory: MemoryCore
    vault: Vault
    platform: Platform
    link: Link
    device: Device
    old_keys: list[str]
    progress: Progress
    outcome: Outcome
    give_way: GiveWay
    call: Call  # it has a start, so nothing is merged into a store that was erased since
    is_last: bool = False  # before a new key
    is_stale: bool = False  # the folder changed under this round, so it should look again
    unreadable: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)  # files that were listed, and were not there
    missed_before: set[str] = field(default_factory=set)  # the same, in this round's earlier looks

    @cached_property
    def folder(self) -> SyncFolder:
        return SyncFolder(self.link, self.platform)

    def folder_of(self, key: str) -> SyncFolder:
        """Of an earlier key, at the present target, whose password may have changed since."""
        return SyncFolder(Link(self.link.target, bytes.fromhex(key)), self.platform)

    async def membership(self) -> Membership:
        return await Membership.load(self.vault, self.name)

    async def update(self, **changes: Any) -> None:
        await Membership.update(self.vault, self.name, **changes)

    @property
    def follower(self) -> str:
        return follower_of(self.name)

    def look_again(self) -> None:
        self.missed_before |= self.missing
        self.is_stale, self.unreadable, self.missing = False, set(), set()

    async def register(self) -> None:
        """From now on the store notes its changes for this folder, and it owes it all it has."""
        await self.memory.following.register(self.follower, "states", lambda _: self.folder.name)

    async def start_over(self) -> None:
        """Read all of the folder, and send whatever it lacks."""
        was = self.progress
        self.progress = Progress(was.generation, was.is_joining, was.waits_since, was.unsealed)
        await self.save()
        await self.register()

    async def take_a_free_name(self) -> None:
        """Of two devices with one name, the one that came later gains a number."""
        device, cards = self.device, self.progress.known_cards().values()
        others = {c.device: c.name for c in cards if c.device != device.id and not c.has_left}
        is_known = any(card[:2] == device[:2] and not card.has_left for card in cards)
        namesakes = [id_ for id_, name in others.items() if name == device.name]
        if namesakes and (not is_known or min(namesakes) < device.id):
            self.device = device.told_apart(others.values())
            await devices.save_name(self.vault, self.device)
            await devices.sign_edits(self.memory, self.device)

    async def read(self, name: str) -> File | None:
        return await read_file(self.folder, name, self.give_way)

    async def write(self, slot: str, content: dict[str, Any], covers: Sequence[str]) -> str:
        now = self.memory.clock()
        about = {"device": self.device.id, "at": now, "covers": covers}
        name, size = await self.folder.write(self.progress.generation, slot, about | content)
        self.progress.files[name] = size
        self.progress.last_wrote[self.device.id] = now
        return name

    async def write_card(self, *, has_left: bool = False) -> None:
        """Unless the one that is there says the same."""
        progress = self.progress
        unread = sorted(self.unreadable | (self.missing & self.missed_before))
        card = Card(*self.device[:2], unread, bool(progress.erasures), has_left, self.old_keys)
        # Nothing tells how far behind a carried folder is. A pairing never gets a new key.
        is_carried = self.name == OWN and not is_url(self.link.target.address)
        card = card._replace(may_miss=(self.is_last or is_carried) and not has_left)
        own = {name: c for name, c in progress.known_cards().items() if c.device == card.device}
        if list(own.values()) != [card]:
            progress.cards[await self.write(DEVICE, card._asdict(), list(own))] = list(card)
            for name in own:
                progress.drop(name, delete=True)
            await self.save()

    async def confirm(self, sending: Iterable[Key]) -> None:
        """Note which buckets a new key could still lose, since it deletes late files unread.

        A device says on its card that it may miss files, and then reads the folder before it makes
        a key. So what was sent is safe once a later listing shows no such card.
        """
        progress = self.progress
        buckets = set(map(self.folder.bucket_of, sending))
        has_all_cards = DEVICE not in map(slot_in, self.unreadable | self.missing)
        if not has_all_cards or any(card.may_miss for card in progress.known_cards().values()):
            buckets.update(progress.unconfirmed)
        if sorted(buckets) != progress.unconfirmed:
            progress.unconfirmed = sorted(buckets)
            await self.save()

    async def delete_obsolete(self, among: Collection[str] | None = None) -> None:
        obsolete = self.progress.obsolete
        if names := [name for name in obsolete if among is None or name in among]:
            for name in names:
                await self.folder.delete(name)
                obsolete.remove(name)
            await self.save()

    async def owe(self, keys: Collection[Key]) -> None:
        """In the order of their buckets, so that a round which is cut short keeps its gains."""
        await self.memory.following.owe(self.follower, sorted(keys, key=self.folder.bucket_of))

    async def refuse_if_importing(self) -> None:
        if await self.memory.replica.is_importing():
            raise Importing

    async def save(self) -> None:
        await self.progress.save(self.vault, self.name)


def follower_of(link_name: str) -> str:
    return f"sync:{link_name}"


def counted(keys: Collection[Key]) -> int:
    return sum(subject != "space" for subject, _ in keys)
