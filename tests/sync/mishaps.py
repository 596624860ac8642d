"""A bad network, and storage that may be killed at any write, for the simulation."""

from tests.sync.devices import TARGET, ShelfDriver
from wamp_py.errors import NotAvailable
from wamp_py.testing import MemoryStorage, MemoryVault

NOON = 1_800_000_000_000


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
        if self.world.target == TARGET:
            return listing
        listings = self.world.listings[self.folder]
        listings.append(listing)
        if self.world.happens(0.1):  # it lags
            return self.world.chance.choice(listings[-4:])
        if self.world.happens(0.1):  # it shows a deletion before its replacement
            earlier = self.world.chance.choice(listings[-4:])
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
