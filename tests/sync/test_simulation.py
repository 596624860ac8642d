"""Five devices with wrong clocks sync through a bad network, and are killed at any step.

The verbs, and the model of what must remain, are those of memory's own property test. Between any
two requests of a round, other devices may write, or run whole rounds of their own.
"""

import os
from collections import Counter
from contextlib import suppress

import pytest

from tests.memory.helpers import is_stored, states_of
from tests.memory.test_copies import Copy, World, mark_of, wordings
from tests.sync.devices import TARGET, Device, Shelf, ShelfDriver, decrypted
from wamp_py.errors import NotAvailable
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.store.schema import BIN, RELATIONS
from wamp_py.memory.values.merge import is_same, key_of
from wamp_py.memory.values.versions import EntryState
from wamp_py.sync import folder, sending
from wamp_py.testing import MemoryStorage, MemoryVault

STEPS = 40
SKEWS = (0, 365 * DAY_MS, -3 * DAY_MS, 40_000, -5_000)
NOON = 1_800_000_000_000
SCHEDULES = 10_000 if os.environ.get("WAMP_PY_SOAK") else 20
AT_ONCE = 10  # schedules in one test


class Killed(BaseException):
    pass


class SteadyClock:
    def __init__(self, skew):
        self.now = NOON + skew

    def __call__(self):
        self.now += 1
        return self.now

    def advance(self, *, seconds):
        self.now += seconds * 1000


class MortalStorage(MemoryStorage):
    def __init__(self, may_die):
        super().__init__()
        self.may_die = may_die

    async def commit(self, commit):
        self.may_die()
        return await super().commit(commit)


class MortalVault(MemoryVault):
    def __init__(self, may_die):
        super().__init__()
        self.may_die = may_die

    async def set(self, key, value):
        self.may_die()
        await super().set(key, value)


class BadNetwork(ShelfDriver):
    def __init__(self, node, name):
        super().__init__(node.world.shelf, name)
        self.node, self.world = node, node.world

    async def list(self):
        listing = await self.request(super().list)
        self.world.listings.append(listing)
        if self.world.happens(0.1):  # it lags
            return self.world.chance.choice(self.world.listings[-4:])
        if self.world.happens(0.1):  # it shows a deletion before its replacement
            earlier = self.world.chance.choice(self.world.listings[-4:])
            return {name: size for name, size in listing.items() if name in earlier}
        return listing

    async def get(self, name):
        content = await self.request(lambda: ShelfDriver.get(self, name))
        return content[:-1] if content and self.world.happens(0.01) else content  # half arrived

    async def put(self, name, content):
        await self.request(lambda: ShelfDriver.put(self, name, content))

    async def delete(self, name):
        await self.request(lambda: ShelfDriver.delete(self, name))

    async def request(self, carry_out):
        world = self.world
        if world.happens(0.06):
            await self.node.let_others_act()
        self.node.may_die()
        if world.happens(0.03):
            world.delayed.append(carry_out)  # it arrives, or arrives again, much later
        if self.node.is_cut_off or world.happens(0.02):
            raise NotAvailable("The request was lost.")
        result = await carry_out()
        if world.happens(0.02):
            raise NotAvailable("The reply was lost.")
        return result


class Node(Copy):
    def __init__(self, world, number, skew):
        self.world, self.name, self.clock = world, f"device {number}", SteadyClock(skew)
        self.storage, self.vault = MortalStorage(self.may_die), MortalVault(self.may_die)
        self.undos, self.imports = [], []
        self.is_cut_off = self.is_in_round = self.is_mortal = False
        self.boot()

    def boot(self):
        self.device = Device(self.world.shelf, self.name, self.clock, self.storage, self.vault)
        self.app, self.memory = self.device.app, self.device.memory
        self.device.sync.platform.driver = lambda _, name: BadNetwork(self, name)
        self.app.store.start_upkeep = lambda: None  # it would make the run depend on timing
        self.app._counting.when_quiet = self.app._counting.within = lambda *_: None

    def may_die(self):
        if self.is_mortal and self.world.happens(0.01):
            raise Killed

    async def let_others_act(self):
        self.is_mortal = False
        await self.world.step()
        self.is_mortal = True

    async def round(self):
        self.is_in_round = self.is_mortal = True
        try:
            return await self.device.attempt(waits_for_undo=self.world.happens(0.5))
        except Killed:
            self.world.kills += 1
            self.boot()
        finally:
            self.is_in_round = self.is_mortal = False


class Network(World):
    def __init__(self, seed):
        super().__init__(seed)
        self.shelf, self.is_calm = Shelf(), True
        self.listings, self.delayed, self.old_copies, self.kills = [], [], [], 0
        self.copies = [Node(self, number, skew) for number, skew in enumerate(SKEWS)]

    def happens(self, probability):
        return not self.is_calm and self.chance.random() < probability

    async def link_all(self):
        self.link = await self.copies[0].device.sync.start(TARGET)
        for node in self.copies:
            await node.device.sync.join(self.link)
            await node.round()
        self.listings = self.listings[-1:]

    async def trade(self):
        """In place of the model's direct exchange: mishaps, then rounds on some devices."""
        if self.happens(0.2):
            node = self.chance.choice(self.copies)
            node.is_cut_off = not node.is_cut_off and not node.is_in_round
        if self.happens(0.3):
            self.let_undo_lapse()
        if self.delayed and self.happens(0.5):
            await self.delayed.pop(0)()
        self.old_copies.append(dict(self.shelf.files))
        if self.happens(0.05):
            self.shelf.files = dict(self.chance.choice([{}, *self.old_copies]))
        for node in [self.copy, *self.chance.sample(self.copies, 2)]:
            if not node.is_in_round:
                await node.round()

    async def settle_down(self):
        self.is_calm = True
        for node in self.copies:
            node.is_cut_off = False
        for carry_out in self.delayed:
            await carry_out()
        for _ in range(8):
            self.shelf.requests.clear()
            for node in self.chance.sample(self.copies, len(self.copies)):
                assert not (await node.round()).error
            if len(self.shelf.requests) == len(self.copies):
                return
        pytest.fail("The devices never come to rest.")


def lone_halves(device):
    """The digests of relations that are not stored once under each end."""
    tables = device.app.codex.database.state.tables
    keys = (sk for name in (RELATIONS, BIN) for (_, sk), _ in tables[name].rows())
    halves = Counter(sk.rpartition("#")[2] for sk in keys if "#out#" in sk or "#in#" in sk)
    return [digest for digest, count in halves.items() if count != 2]


async def check(seed):
    world = Network(seed)
    await world.link_all()
    world.is_calm = False
    for _ in range(STEPS):
        await world.step()
    await world.settle_down()

    newcomer = Device(world.shelf, "newcomer")  # which shows that the target holds it all
    await newcomer.sync.join(world.link)
    await newcomer.round()
    devices = [*world.copies, newcomer]
    first, *others = [{key_of(s): s for s in await states_of(each.memory)} for each in devices]
    for other in others:
        assert first.keys() == other.keys()
        for key, state in first.items():
            assert is_same(state, other[key]), (state, other[key])
    for each in devices:
        assert not lone_halves(each)

    at_target = await decrypted(world.shelf, world.link)
    held = [state for state in first.values() if isinstance(state, EntryState)]
    present = {mark_of(text) for state in held for text in wordings(state)}
    for mark, holders in world.holders.items():
        if holders.isdisjoint(world.erased | world.uncertain):
            assert mark in present, f"{mark} was lost"
        elif holders <= world.erased and holders.isdisjoint(world.brought_back):
            stored = [is_stored(each.app.storage, mark.encode()) for each in devices]
            assert not any(stored), f"{mark} was erased, and is still on a device"
            assert mark not in at_target, f"{mark} was erased, and is still at the target"
    for each in devices:
        with suppress(NotAvailable):
            await each.app.close()
    return world.kills


@pytest.mark.soak
@pytest.mark.parametrize("first", range(0, SCHEDULES, AT_ONCE))
async def test_devices_converge_lose_nothing_and_keep_nothing_erased(first, monkeypatch, seed_ids):
    # Few buckets and small ones, so that a handful of entries meet in them and get compacted.
    monkeypatch.setattr(folder, "BUCKETS", 3)
    monkeypatch.setattr(sending, "MOST_FILES", 3)
    monkeypatch.setattr(sending, "FOREBEARS", 2)
    kills = 0
    for seed in range(first, first + AT_ONCE):
        seed_ids(seed)
        try:
            kills += await check(seed)
        except BaseException as error:
            error.add_note(f"In the schedule with the seed {seed}.")
            raise
    assert kills
