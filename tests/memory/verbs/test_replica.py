"""Merging states that arrive apart, as they do through sync."""

from tests.memory.helpers import PERSON, is_stored, record, related, send, states_of
from wamp_py.memory.core import local_memory
from wamp_py.memory.values.mark import mark_of
from wamp_py.memory.values.merge import fingerprint
from wamp_py.memory.values.relation import RelationState
from wamp_py.testing import MemoryStorage


async def test_an_entry_that_outlives_a_sweep_finds_its_relations_again(memory, model, clock):
    other = local_memory(MemoryStorage(), model, clock)[0]
    await memory.following.register("sync", "states", str)
    fleeting = await record(memory, "Fleeting", expires=clock() + 60_000)
    await memory.relations.add(
        PERSON, fleeting.id, (await record(memory, "Lasting")).id, "near", {}
    )
    await send(memory, other)
    await other.entries.revise(PERSON, fleeting.id, None, text="Fleeting, edited")
    only_the_entry = await states_of(other, [("entry", fleeting.ref)])
    clock.advance(seconds=120)
    await memory.sweep()
    clock.advance(seconds=-120)

    await memory.replica.merge(PERSON, only_the_entry)

    assert await related(memory, fleeting) == ["Lasting"]


async def drop(replica, key):
    (state,) = await replica.states([key])
    await replica.drop(PERSON, {key: fingerprint(state)}, "sync")


async def test_a_mark_that_gains_from_one_that_was_outlived_is_sent_on(memory):
    note = await record(memory, "First wording")
    key, replica = ("entry", note.ref), memory.replica
    edited = await memory.entries.revise(PERSON, note.id, None, text="Second wording")
    [state] = await replica.states([key])
    await drop(replica, key)
    await replica.merge(PERSON, [mark_of(note, "sweeps", note.created + 9000)])
    await replica.merge(PERSON, [state])  # which that sweep has not seen

    arriving = mark_of(edited, "sweeps", note.created + 1000, earlier=[note.updated])
    merged = await replica.merge(PERSON, [arriving])
    assert (await replica.states([key]))[0].at > arriving.at
    assert merged.ahead == [key]


async def test_deleting_a_space_leaves_no_half_of_a_relation_that_waited_there(memory, storage):
    gone, moved = await record(memory, "Gone"), await record(memory, "Moved")
    await memory.relations.add(PERSON, gone.id, moved.id, "near", {"since": "Candlemas"})
    [relation] = [each for each in await states_of(memory) if isinstance(each, RelationState)]
    await drop(memory.replica, ("entry", gone.ref))
    await memory.replica.merge(PERSON, [relation])
    await memory.entries.move(PERSON, [moved.id], await memory.spaces.create(PERSON, "Other"))
    assert is_stored(storage, b"Candlemas")

    await memory.spaces.delete(PERSON, "default")

    assert not is_stored(storage, b"Candlemas")
