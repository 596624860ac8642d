"""Five devices with wrong clocks sync through a bad network, and are killed at any step.

One of them is a hub, which is the only way to a sixth. The verbs, and the model of what must
remain, are those of memory's own property test, with what can be done to a link. Between any two
requests of a round, other devices may write, or run whole rounds of their own.
"""

import os
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress

import pytest

from tests.memory.helpers import PERSON, is_stored, states_of
from tests.memory.test_copies import VERBS, Copy, World, mark_of, wordings
from tests.sync.devices import FOLDER, TARGET, Device, Shelf, decrypted
from tests.sync.mishaps import BadNetwork, Killed, MortalStorage, MortalVault, SteadyClock
from wamp_py.errors import NotAvailable, WampError
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.store.schema import BIN, RELATIONS
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import is_same, join, key_of
from wamp_py.memory.values.versions import EntryState, whole
from wamp_py.sync import deltas, erasing, erasures, folder, receiving, sending
from wamp_py.sync.link import Link
from wamp_py.sync.questions import CHOICES, Answer, Question
from wamp_py.sync.saved import OWN, PARCEL_PREFIX, Membership, Outcome

STEPS = 50
SKEWS = (0, 365 * DAY_MS, -3 * DAY_MS, 40_000, -5_000, 2 * DAY_MS)
SCHEDULES = 10_000 if os.environ.get("WAMP_PY_SOAK") else 20
AT_ONCE = 10  # schedules in one test
PAIRING = "hub:1"
# What a schedule may do to the links. A device that erases itself leaves its texts to the target,
# so it takes a schedule in which the target keeps its files to show that none of those is lost.
MIXES = (
    {"leave": 1, "lose_files": 0.3},
    {"leave": 1, "erase_here": 2},
    {"leave": 1, "erase_all": 1},
    {"new_key": 3, "erase_here": 1},
    {"leave": 1, "erase_here": 1, "erase_all": 1, "new_key": 1, "lose_files": 0.3},
)


def marks_in(states):
    entries = (state for state in states if isinstance(state, EntryState))
    return {mark_of(text) for state in entries for text in wordings(state)}


class Node(Copy):
    def __init__(self, world, number, skew):
        self.world, self.name, self.clock = world, f"device {number}", SteadyClock(skew)
        self.storage, self.vault = MortalStorage(self.may_die), MortalVault(self.may_die)
        self.is_cut_off = self.is_busy = self.is_mortal = False
        self.lose_undos()
        self.boot()

    def boot(self):
        self.device = Device(self.world.shelf, self.name, self.clock, self.storage, self.vault)
        self.app, self.memory, self.sync = self.device.app, self.device.memory, self.device.sync
        self.sync.platform.driver = lambda _, name: BadNetwork(self, name)
        self.app.store.start_upkeep = lambda: None  # it would make the run depend on timing
        self.app._counting.when_quiet = self.app._counting.within = lambda *_: None
        self._merge, self.memory.replica.merge = self.memory.replica.merge, self.merge

    async def merge(self, call, given, follower=""):
        """An entry that outlasts a merge keeps its own texts, unless a backup has begun it anew."""
        keys = [key_of(each) for each in given if key_of(each)[1] not in self.world.restored]
        before = await self.own_texts(keys)
        merged = await self._merge(call, given, follower)
        for ref, texts in (await self.own_texts(keys)).items():
            assert before.get(ref, texts) <= texts, f"A merge dropped a text of {ref}."
        return merged

    async def own_texts(self, keys):
        return {
            state.entry.ref: {state.entry.text, *(each.entry.text for each in own)}
            for state in await self.memory.replica.states(keys)
            if isinstance(state, EntryState)
            for history in [state.history]
            for own in [whole((r for r in history.values() if not r.merged_from), history)]
        }

    async def link(self):
        """None if it has none that works."""
        is_retired = (await Outcome.load(self.vault, OWN)).is_retired
        return await self.sync.link() if OWN in await self.sync.names() and not is_retired else None

    def may_die(self):
        if self.is_mortal and self.world.happens(0.01):
            raise Killed

    async def let_others_act(self):
        was_mortal, self.is_mortal = self.is_mortal, False
        await self.world.step()
        self.is_mortal = was_mortal

    @contextmanager
    def busy(self, *, is_mortal=False):
        self.is_busy, self.is_mortal = True, is_mortal
        try:
            yield
        except Killed:
            self.world.events["kills"] += 1
            self.boot()
        finally:
            self.is_busy = self.is_mortal = False

    async def rounds(self):
        """One for each link, and another with the answer to its question. Returns the errors."""
        errors = []
        for name in await self.sync.names():
            with self.busy(is_mortal=True):
                outcome = await self.device.attempt(None, name, self.world.happens(0.5))
                if outcome.question:
                    answer = Answer(self.world.chance.choice(CHOICES), Question(**outcome.question))
                    outcome = await self.device.attempt(answer, name)
                errors += filter(None, [outcome.error])
        return errors


class Network(World):
    without_an_entry = (*World.without_an_entry, *MIXES[-1])

    def __init__(self, seed):
        super().__init__(seed)
        self.verbs = VERBS | {"trade": 8} | MIXES[seed % len(MIXES)]
        self.shelf, self.is_calm, self.is_rekeying = Shelf(), True, False
        self.target = (FOLDER, FOLDER, TARGET)[seed % 3]  # A server's listings do not lag.
        self.listings, self.delayed, self.old_copies = defaultdict(list), [], []
        self.copies = [Node(self, number, skew) for number, skew in enumerate(SKEWS)]
        self.hub, self.browser = self.copies[-2:]
        self.old_links, self.events = [], Counter()
        self.erasures = {}  # by id: the states that a device had when it erased everywhere
        self.announced = set()
        self.missed = set()  # erasures whose folder was given up before everybody had heard
        self.kept = set()  # the entries that the person chose to keep from an erasure
        self.undone = set()  # the marks of texts that a device had when it undid an import
        self.entrusted = []  # each device that erased itself, with the states left to the target

    def watch(self, patch):
        """Tell the model of what only shows inside a round."""
        announce, carry_out, choice_for = erasing.announce, erasing._carry_out, erasing.choice_for
        keep = receiving.Receiving._keep

        async def announcing(visit, *arguments):
            ids = await erasures.carried_out(visit.vault)
            self.announced |= ids
            link = Link.parse((await Membership.load(visit.vault, visit.name)).link)
            self.missed |= set() if link in (self.link, self.pairing) else ids
            await announce(visit, *arguments)

        async def carrying_out(visit, found, *arguments, **options):
            self.at_stake = await states_of(visit.memory), found.ids
            return await carry_out(visit, found, *arguments, **options)

        def choosing(question, answer):
            states, erasure_ids = self.at_stake
            entries = [state for state in states if isinstance(state, EntryState)]
            changed = {each.entry.ref for each in entries if not self.was_seen(each, erasure_ids)}
            assert question.unsent <= len(changed), "An old entry passes for a new one."
            self.note_answer(choice := choice_for(question, answer), entries, changed)
            return choice

        async def keeping(round_, marks):
            self.events["withdrawn"] += 1
            self.brought_back.update(mark.ref for mark in marks)
            await keep(round_, marks)

        patch.setattr(receiving.Receiving, "_keep", keeping)
        patch.setattr(erasing, "announce", announcing)
        patch.setattr(erasing, "_carry_out", carrying_out)
        patch.setattr(erasing, "choice_for", choosing)

    def was_seen(self, state, erasure_ids):
        erased = (self.erasures[id_] for id_ in erasure_ids & self.erasures.keys())
        seen = (each[key_of(state)] for each in erased if key_of(state) in each)
        return any(is_same(join(each, state), each) for each in seen)

    def note_answer(self, choice, entries, changed):
        self.events[choice] += 1
        if choice == "erase":
            self.excused |= marks_in(entries)
        elif choice == "keep":
            self.brought_back |= {state.entry.ref for state in entries}
        else:
            self.kept |= changed

    async def give_up_folder(self, event):
        """What only the folder had goes with it. A new key is no excuse for that."""
        self.events[event] += 1
        heard = [await erasures.heard(node.vault) for node in self.copies]
        self.missed |= self.announced - set.intersection(*heard)
        for node, states in self.entrusted:
            if event == "lost files" or (event == "the pairing ends" and node is self.browser):
                self.let_go(states)

    def let_go(self, states):
        self.excused |= marks_in(states)
        self.brought_back |= {state.ref for state in states if isinstance(state, Mark)}

    def happens(self, probability):
        return not self.is_calm and self.chance.random() < probability

    async def link_all(self):
        self.link, self.pairing = await self.copies[0].sync.start(self.target), None
        for node in self.copies:
            await self.rejoin(node)
            assert not await node.rounds()
        self.listings.clear()

    async def rejoin(self, node):
        """With the present link, if it has another or none. A hub that has lost it pairs anew."""
        with node.busy(), suppress(WampError):
            if node is self.hub and PAIRING not in await node.sync.names():
                self.pairing = await node.sync.start(FOLDER, PAIRING)
            link = self.pairing if node is self.browser else self.link
            if link and await node.link() != link:
                has_been_revoked = node is self.browser and await node.sync.names()
                if has_been_revoked and not await self.owes_an_erasure(node):
                    await node.sync.drop(OWN)
                await node.sync.join(link)

    async def owes_an_erasure(self, node):
        return any([(await Membership.load(node.vault, n)).erased_at for n in (OWN, PAIRING)])

    async def may_depart(self, node):
        """Somebody must stay, to fill a target that has lost its files."""
        if node.is_busy or not await node.link() or (await node.sync.membership()).old_links:
            return False
        others = (each for each in self.copies if each is not node and not each.is_busy)
        return any(
            [await n.link() == self.link and not await self.owes_an_erasure(n) for n in others]
        )

    async def leave(self):
        if await self.may_depart(node := self.copy) and not await self.owes_an_erasure(node):
            with node.busy():
                await node.sync.leave()

    async def undo_import(self):
        self.undone |= marks_in(await states_of(self.memory))
        await super().undo_import()

    async def erase_here(self):
        node = self.copy
        is_retired = not node.is_busy and (await Outcome.load(node.vault, OWN)).is_retired
        if not (await self.may_depart(node) or (is_retired and node is not self.hub)):
            return
        link = await node.sync.link()
        states = await self.wipe(node, everywhere=False)
        self.events["parcels"] += len(await node.vault.items(PARCEL_PREFIX))
        if node is self.hub:
            self.pairing = None
            await self.give_up_folder("the pairing ends")
        if not is_retired:  # which keeps all that it has
            self.entrusted.append((node, states))
            if node is self.browser and link != self.pairing:  # which has ended for good
                self.let_go(states)

    async def log_out(self):
        """A last text, and an erasure that may cross a new key."""
        self.copy = self.chance.choice(self.copies)
        self.memory, self.anyone = self.copy.memory, PERSON
        await self.record()
        await self.erase_here()

    async def erase_all(self):
        if await self.may_depart(node := self.copy):
            before = await erasures.carried_out(node.vault)
            states = await self.wipe(node, everywhere=True)
            (erasure,) = await erasures.carried_out(node.vault) - before
            self.erasures[erasure] = {key_of(state): state for state in states}
            self.excused |= marks_in(states)
            swept = {state.ref for state in states if isinstance(state, Mark)} & self.uncertain
            self.excused |= {mark for mark in self.undone if self.holders.get(mark, set()) & swept}

    async def wipe(self, node, *, everywhere):
        """Returns the states that it had at the last moment."""
        states, wipe = [], node.app._wipe

        async def noting(*arguments, **options):
            states.extend(await states_of(node.memory))
            await wipe(*arguments, **options)

        node.app._wipe = noting
        with node.busy():
            await node.app.erase(everywhere=everywhere)
        node.app._wipe = wipe
        node.lose_undos()
        return states

    async def new_key(self):
        node = self.copy
        if await self.may_depart(node) and await node.link() == self.link and not self.is_rekeying:
            self.is_rekeying = True
            with node.busy(), suppress(WampError):
                new = await node.sync.new_key()
                self.old_links.append(self.link)
                self.link = new
                await self.give_up_folder("a new key")
            self.is_rekeying = False
            if self.happens(0.5):
                await self.log_out()
                await node.rounds()

    async def lose_files(self):
        self.shelf.files = dict(self.chance.choice([{}, *self.old_copies]))
        await self.give_up_folder("lost files")

    async def trade(self):
        """In place of the model's direct exchange: mishaps, then rounds on some devices."""
        if self.happens(0.2):
            node = self.chance.choice(self.copies)
            node.is_cut_off = not node.is_cut_off and not node.is_busy
        if self.happens(0.3):
            self.let_undo_lapse()
        if self.delayed and self.happens(0.5):
            await self.delayed.pop(0)()
        self.old_copies.append(dict(self.shelf.files))
        for node in [self.copy, *self.chance.sample(self.copies, 2)]:
            if not node.is_busy:
                if self.happens(0.5):
                    await self.rejoin(node)
                await node.rounds()

    async def settle_down(self):
        self.is_calm = True
        for node in self.copies:
            node.is_cut_off = False
        for carry_out in self.delayed:
            await carry_out()
        for _ in range(12):
            self.shelf.requests.clear()
            errors = []
            for node in self.chance.sample(self.copies, len(self.copies)):
                await self.rejoin(node)
                errors += await node.rounds()
            if not errors and {verb for verb, _ in self.shelf.requests} == {"list"}:
                return
        pytest.fail(f"The devices never come to rest. {errors}")


def lone_halves(device):
    """The digests of relations that are not stored once under each end."""
    tables = device.app.codex.database.state.tables
    keys = (sk for name in (RELATIONS, BIN) for (_, sk), _ in tables[name].rows())
    halves = Counter(sk.rpartition("#")[2] for sk in keys if "#out#" in sk or "#in#" in sk)
    return [digest for digest, count in halves.items() if count != 2]


async def check(seed, patch):
    world = Network(seed)
    world.watch(patch)
    # Few buckets and small ones, so that a handful of entries meet in them and get compacted.
    patch.setattr(folder, "BUCKETS", 3)
    patch.setattr(sending, "MOST_FILES", 3)
    patch.setattr(sending, "FOREBEARS", 2)
    patch.setattr(deltas, "SMALL_BYTES", world.chance.choice([0, deltas.SMALL_BYTES]))
    most_unasked = world.chance.choice([0, 3, 100])
    for module in (erasing, receiving):
        patch.setattr(module, "MOST_UNASKED", most_unasked)
    await world.link_all()
    world.is_calm = False
    for _ in range(STEPS):
        await world.step()
    await world.settle_down()

    newcomer = Device(world.shelf, "newcomer")  # which shows that the target holds it all
    await newcomer.sync.join(world.link)
    await newcomer.round()
    devices = [*world.copies, newcomer]
    states = await world.check_same(devices)
    for each in devices:
        assert not lone_halves(each)
    for old in world.old_links:
        assert "states" not in await decrypted(world.shelf, old)
    at_target = await decrypted(world.shelf, world.link) + await decrypted(
        world.shelf, world.pairing
    )

    def is_anywhere(mark):
        return mark in at_target or any(is_stored(n.app.storage, mark.encode()) for n in devices)

    for id_, erased in world.erasures.items():
        for _, entrusted in world.entrusted:
            world.let_go(entrusted)
        if id_ in world.missed:
            world.let_go(erased.values())
            continue
        for mark in marks_in(erased.values()) & world.holders.keys():
            if world.holders[mark].isdisjoint(world.kept | world.brought_back):
                world.events["erased everywhere"] += 1
                assert not is_anywhere(mark), f"{mark} was erased on all devices, and is back"
    world.check_texts(states, is_anywhere)
    for each in devices:
        with suppress(NotAvailable):
            await each.app.close()
    return world.events


@pytest.mark.soak
@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, SCHEDULES, AT_ONCE))
async def test_devices_converge_lose_nothing_and_keep_nothing_erased(first, monkeypatch, seed_ids):
    events = Counter()
    for seed in range(first, first + AT_ONCE):
        seed_ids(seed)
        try:
            with monkeypatch.context() as patch:
                events += await check(seed, patch)
        except BaseException as error:
            error.add_note(f"In the schedule with the seed {seed}.")
            raise
    assert events["kills"]
