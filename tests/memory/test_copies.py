"""Every verb at random on three copies with wrong clocks, against a model of what must remain."""

import json
import os
import random
from contextlib import suppress

import pytest

from tests.memory.helpers import is_stored, send, states_of
from tests.support import FakeClock, LocalApp
from tests.transfer.stores import attempt, export
from wamp_py.errors import Conflict, NotFound
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.values.entry import NewEntry, Ref
from wamp_py.memory.values.merge import is_same, key_of
from wamp_py.memory.values.versions import EntryState, whole
from wamp_py.testing import HashingModel

STEPS = 60
SKEWS = (0, 365 * DAY_MS, -3 * DAY_MS)
LONG = "The road north runs along the river for many miles. " * 25  # history keeps it as edits
VERBS = {
    "record": 5,
    "revise": 5,
    "trade": 6,
    "supersede": 2,
    "relate": 3,
    "bin": 2,
    "erase": 2,
    **dict.fromkeys(("pin", "tag", "unrelate", "move", "merge", "restore", "empty", "undo"), 1),
    **dict.fromkeys(("bring_list", "bring_backup", "undo_import", "make_space", "delete_space"), 1),
    "review": 3,
    **dict.fromkeys(("record_again", "bring_again", "learn", "take_back", "unmerge"), 1),
    **dict.fromkeys(("settle", "reinstate"), 0.5),
}


class Copy:
    def __init__(self, skew):
        self.clock = FakeClock(skew, tick=1)
        self.app = LocalApp(model=HashingModel(8), clock=self.clock)
        self.memory = self.app.memory
        self.lose_undos()

    def lose_undos(self):
        self.undos, self.imports, self.facts, self.merges = [], [], [], []

    async def entries(self):
        found = []
        for space in await self.memory.spaces.names(Call()):
            found += await self.memory.listing.all(Call(space=space), WITH_SUPERSEDED)
        return sorted(found, key=lambda entry: (entry.text[-8:], entry.ref))

    async def binned(self):
        spaces = await self.memory.spaces.names(Call())
        contents = [await self.memory.bin.contents(Call(space=space)) for space in spaces]
        return sorted((each.entry for some in contents for each in some), key=lambda e: e.text[-8:])

    async def texts_of(self, ref):
        states = await self.memory.replica.states([("entry", ref)])
        return [
            text for state in states if isinstance(state, EntryState) for text in wordings(state)
        ]


def wordings(state):
    entry, history = state
    return [entry.text, *(each.entry.text for each in whole(history.values(), history))]


def mark_of(text):
    return text.split()[-1]


def is_one_life(one, other):
    return (one.ref, one.lineage.generation) == (other.ref, other.lineage.generation)


class World:
    """The model is `holders`, and what has happened to each of those entries."""

    verbs = VERBS
    without_an_entry = ("record", "trade", "bring_list", "undo", "learn")

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.copies = [Copy(skew) for skew in SKEWS]
        self.written = 0
        self.holders = {}  # by the mark that ends a text: the entries that have held it
        self.authors = {}  # the same, without those that only took it over from a duplicate
        self.provisional = set()  # the marks of texts that only an import or a run relies on
        self.excused = set()  # those of texts that the person gave up in some other way
        self.restored = set()  # entries that a backup brought back after they were erased
        # By verb, the entries that it prefers, since another copy may be removing them.
        relied_on = set()
        self.contested = {"record_again": relied_on, "bring_again": relied_on, "erase": set()}
        self.reviews = {}  # by the mark of a review: the entries that were given it
        # A recording that an erasure of its entry had not seen is stored anew.
        self.repeats = []  # the mark of its text, and the entry as it left it
        self.erasures_saw = []  # each entry as it was erased
        self.erased, self.brought_back, self.uncertain = set(), set(), set()

    async def step(self):
        (verb,) = self.chance.choices(list(self.verbs), self.verbs.values())
        self.copy = copy = self.chance.choice(self.copies)
        self.memory, self.entries = copy.memory, await copy.entries()
        contested = [entry for entry in self.entries if entry.ref in self.contested.get(verb, ())]
        self.entry = self.chance.choice(contested or self.entries) if self.entries else None
        if self.entry or verb in self.without_an_entry:
            space = self.entry.space if self.entry else "default"
            self.person, self.agent = Call(space=space), Call(Caller("tool"), space)
            self.anyone = self.chance.choice([self.person, self.agent])
            with suppress(Conflict, NotFound):  # a refusal changes nothing, and promises nothing
                await getattr(self, verb)()

    def new_text(self, start=""):
        self.written += 1
        return f"{start}Note w{self.written:04d}x"

    def acknowledge(self, entry):
        self.holders.setdefault(mark_of(entry.text), set()).add(entry.ref)
        self.authors.setdefault(mark_of(entry.text), set()).add(entry.ref)

    def neighbour(self):
        others = [e for e in self.entries if e.space == self.entry.space and e != self.entry]
        if not others:
            raise NotFound
        return self.chance.choice(others)

    async def record(self, supersedes=None):
        new = NewEntry(self.new_text(self.chance.choice(["", "", LONG])))
        self.acknowledge((await self.memory.entries.record(self.anyone, new, supersedes)).entry)

    async def record_again(self):
        recorded = await self.memory.entries.record(self.anyone, NewEntry(self.entry.text))
        self.acknowledge(recorded.entry)
        self.repeats.append((mark_of(self.entry.text), recorded.entry))
        self.provisional.discard(mark_of(self.entry.text))

    async def learn(self):
        new = NewEntry(self.new_text(), run=f"run {self.written}")
        self.copy.facts.append(fact := (await self.memory.entries.record(self.person, new)).entry)
        self.acknowledge(fact)
        self.provisional.add(mark_of(fact.text))
        self.contested["record_again"].add(fact.ref)

    async def take_back(self):
        if self.copy.facts:
            fact = self.copy.facts.pop()
            if await self.memory.forget.take_back(Call(space=fact.space), [fact]):
                self.uncertain.add(fact.ref)

    async def supersede(self):
        await self.record(self.entry.id)

    async def reinstate(self):
        await self.memory.history.reinstate(self.person, self.entry.id)

    async def revise(self):
        text = self.new_text(LONG if self.entry.text.startswith(LONG) else "")
        self.acknowledge(
            await self.memory.entries.revise(self.anyone, self.entry.id, None, text=text)
        )

    async def settle(self):
        await self.memory.history.settle(self.person, self.entry.id)

    async def pin(self):
        await self.memory.entries.revise(
            self.anyone, self.entry.id, None, pinned=not self.entry.pinned
        )

    async def tag(self):
        add, remove = self.chance.sample(["red", "Red", "green", "blue"], 2)
        await self.memory.entries.retag(self.person, [self.entry.id], [add], [remove])

    async def review(self):
        mark = f"d{len(self.reviews)}"
        await self.memory.entries.add_decisions(self.person, {self.entry.id: [mark]})
        self.reviews[mark] = {self.entry.ref}

    async def relate(self):
        ends = self.entry.id, self.neighbour().id
        await self.memory.relations.add(self.anyone, *ends, "near", {"n": self.chance.random()})

    async def unrelate(self):
        for each in (await self.memory.relations.of(self.person, self.entry.id))[:1]:
            self.copy.undos.append(
                [await self.memory.relations.delete(self.anyone, each.relation.id)]
            )

    async def move(self):
        names = await self.memory.spaces.names(self.person)
        spaces = [*sorted(names, key=names.get), "work"]
        await self.memory.entries.move(self.person, [self.entry.id], self.chance.choice(spaces))

    async def merge(self):
        other = self.neighbour()
        taken_over = await self.copy.texts_of(other.ref)
        merged = await self.memory.duplicates.merge(self.person, self.entry.id, [other.id])
        self.contested["erase"].add(other.ref)
        self.copy.merges.append((self.person, merged.undo, other.ref))
        for mark in other.reviewed:
            self.reviews[mark].add(self.entry.ref)
        for text in taken_over:
            self.holders[mark_of(text)].add(self.entry.ref)

    async def unmerge(self):
        if self.copy.merges:
            call, undo, other = self.copy.merges.pop()
            if await self.memory.duplicates.unmerge(call, undo):
                self.brought_back.add(other)

    async def bin(self):
        await self.memory.forget.one(self.agent, self.entry.id)

    async def restore(self):
        for entry in (await self.copy.binned())[:1]:
            await self.memory.bin.restore(Call(space=entry.space), [entry.id])

    async def empty(self):
        for entry in (await self.copy.binned())[:1]:
            await self.memory.bin.empty(Call(space=entry.space), [entry.id])
            self.note_erased([entry])

    async def erase(self):
        self.copy.undos.append(await self.memory.forget.many(self.person, [self.entry.id]))
        self.note_erased([self.entry])

    def note_erased(self, entries):
        self.erased.update(entry.ref for entry in entries)
        self.erasures_saw += entries

    def crossed_an_erasure(self, mark):
        """Whether it was recorded again, and no erasure of that generation had seen this."""
        return any(
            saw and repeat.repeated > max(saw)
            for text, repeat in self.repeats
            if text == mark
            for saw in [[e.repeated for e in self.erasures_saw if is_one_life(e, repeat)]]
        )

    async def undo(self):
        if self.copy.undos:
            back = await self.memory.forget.undo(self.person, self.copy.undos.pop())
            self.brought_back.update(entry.ref for entry in back)

    async def bring_list(self):
        text = self.new_text()
        self.copy.imports.append(await attempt(self.copy.app, f"- {text}\n"))
        self.acknowledge(next(e for e in await self.copy.entries() if e.text == text))
        self.provisional.add(mark_of(text))
        self.contested["record_again"].update(self.holders[mark_of(text)])

    async def bring_again(self):
        """A list with a text that is here, and that nobody undoes."""
        text, space = self.entry.text, self.entry.space
        if not text.startswith(LONG) and not self.entry.superseded_by:
            await self.bring_for_good(f"- {text}\n- {self.new_text()}\n", space)
            self.provisional.discard(mark_of(text))

    async def bring_for_good(self, content, space):
        assert (await attempt(self.copy.app, content, space=space))["ok"]
        for entry in await self.copy.entries():
            if entry.space == space and entry.text in content:
                self.acknowledge(entry)

    async def bring_backup(self):
        backup = await export(self.chance.choice(self.copies).app)
        before = {entry.ref for entry in await self.copy.entries()}
        result = await attempt(self.copy.app, backup, replace=self.chance.random() < 0.2)
        assert result["ok"], result
        assert not any("damaged" in reason for reason in result["reasons"])
        self.copy.imports.append(result)
        self.brought_back |= {entry.ref for entry in await self.copy.entries()} - before
        for record in json.loads(backup)["records"]:
            if record["kind"] == "entry":
                home = record.get("clock", {}).get("home", record["space"])
                self.brought_back |= {Ref(home, record["id"])} & self.erased
                self.restored |= {Ref(home, record["id"])} & self.erased

    async def undo_import(self):
        if self.copy.imports and (batch := self.copy.imports.pop()["batch"]):
            held = [*self.entries, *await self.copy.binned()]
            await self.memory.imports.undo(batch)
            left = [*await self.copy.entries(), *await self.copy.binned()]
            self.uncertain |= {entry.ref for entry in held} - {entry.ref for entry in left}

    async def make_space(self):
        space = await self.memory.spaces.create(self.person, f"Space {self.chance.random()}")
        await self.memory.entries.move(self.person, [self.entry.id], space)

    async def delete_space(self):
        held = [*self.entries, *await self.copy.binned()]
        await self.memory.spaces.delete(self.person, self.entry.space)
        self.note_erased([entry for entry in held if entry.space == self.entry.space])

    async def trade(self):
        """Some of the states, in any order and in any number of commits."""
        self.let_undo_lapse()
        states = await states_of(self.memory)
        some = self.chance.sample(states, self.chance.randint(len(states) // 2, len(states)))
        target, size = self.chance.choice(self.copies).memory, self.chance.choice([1, 3, 100])
        for start in range(0, len(some), size):
            await target.replica.merge(Call(), some[start : start + size])

    def let_undo_lapse(self):
        for copy in self.copies:
            copy.clock.advance(seconds=60)

    def check_texts(self, states, is_anywhere):
        held = [state for state in states if isinstance(state, EntryState)]
        present = {mark_of(text) for state in held for text in wordings(state)}
        for mark, holders in self.holders.items():
            is_taken_back = mark in self.provisional and holders & self.uncertain
            if holders.isdisjoint(self.erased) and not is_taken_back and mark not in self.excused:
                assert mark in present, f"{mark} was lost"
            elif self.authors[mark] <= self.erased and holders.isdisjoint(self.brought_back):
                is_new = self.crossed_an_erasure(mark) and mark in present
                assert is_new or not is_anywhere(mark), f"{mark} was erased, and is still stored"

    async def check_same(self, devices):
        """Returns the states that they all have."""
        first, *others = [{key_of(s): s for s in await states_of(each.memory)} for each in devices]
        for other in others:
            assert first.keys() == other.keys()
            for key, state in first.items():
                assert is_same(state, other[key]), (state, other[key])
        shown = [
            [(e.text, e.space, set(e.tags), e.superseded_by, e.conflicts) for e in entries]
            for entries in [await Copy.entries(each) for each in devices]
        ]
        assert all(each == shown[0] for each in shown)
        return list(first.values())

    async def settle_down(self):
        self.let_undo_lapse()
        pairs = [(a.memory, b.memory) for a in self.copies for b in self.copies if a is not b]
        for _ in range(6):
            self.chance.shuffle(pairs)
            if not any([(await send(*pair)).changed for pair in pairs]):
                return
        pytest.fail("The copies keep changing each other.")


async def check(seed):
    world = World(seed)
    for copy in world.copies:
        await copy.app.request("store.ready")
        await copy.app.close()  # upkeep would make the run depend on timing
        await copy.memory.following.register("sync", "states", str)
    for _ in range(STEPS):
        await world.step()
    await world.settle_down()

    world.check_texts(
        await world.check_same(world.copies),
        lambda mark: any(is_stored(copy.app.storage, mark.encode()) for copy in world.copies),
    )
    # An entry that was once removed may be back from another copy, without its reviews.
    once_removed = world.erased | world.uncertain
    for copy in world.copies:
        reviewed = {entry.ref: entry.reviewed for entry in await copy.entries()}
        for mark, refs in world.reviews.items():
            for ref in refs & reviewed.keys() - once_removed:
                assert mark in reviewed[ref], f"the review {mark} was lost"
        await copy.app.close()


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(2000 if os.environ.get("WAMP_PY_SOAK") else 12))
async def test_copies_converge_and_keep_what_they_acknowledged(seed, seed_ids):
    seed_ids(seed)
    await check(seed)
