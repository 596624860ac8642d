"""What the person forgets is erased; what an agent forgets waits in the bin."""

import json

import pytest

from wamp_py.errors import NotFound, PermissionDenied
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.clock import system_clock
from wamp_py.memory.values.entry import NewEntry

PERSON, AGENT = Call(), Call(Caller("tool"))


async def record(memory, text, supersedes=None, **fields):
    return (await memory.entries.record(PERSON, NewEntry(text, **fields), supersedes)).entry


async def texts(memory, call=PERSON):
    return [entry.text for entry in (await memory.listing.page(call)).entries]


async def entry_with_a_past(memory):
    entry, other = await record(memory, "zebra one"), await record(memory, "other")
    await memory.entries.revise(PERSON, entry.id, 1, text="zebra two")
    await memory.relations.add(PERSON, other.id, entry.id, "knows", {"why": "zebra"})
    return entry.id, other.id


async def assert_whole(memory, entry_id, other_id, call=PERSON):
    assert [each.entry.text for each in await memory.history.of(call, entry_id)] == ["zebra one"]
    assert [each.entry.text for each in await memory.relations.follow(call, other_id)] == [
        "zebra two"
    ]


def is_stored(storage, word):
    return any(word in data for data in [*storage.records.values(), *storage.segments.values()])


async def test_the_persons_forgetting_erases_and_can_be_undone_from_the_page(memory, storage):
    entry_id, other_id = await entry_with_a_past(memory)
    forgotten = await memory.forget.many(Call(request="r"), [entry_id])
    assert not is_stored(storage, b"zebra")
    await memory.forget.undo(PERSON, json.loads(json.dumps(forgotten)))
    await assert_whole(memory, entry_id, other_id)


async def test_an_agents_forgetting_waits_for_the_person(memory):
    entry_id, other_id = await entry_with_a_past(memory)
    await memory.forget.one(AGENT, entry_id)
    assert await texts(memory) == ["other"]
    assert await memory.relations.follow(PERSON, other_id) == []
    for attempt in (memory.bin.restore, memory.bin.empty):
        with pytest.raises(PermissionDenied):
            await attempt(AGENT, [entry_id])
    assert [each.forgotten_by for each in await memory.bin.contents(PERSON)] == ["tool"]
    await memory.bin.restore(PERSON, [entry_id])
    await assert_whole(memory, entry_id, other_id)
    with pytest.raises(NotFound):
        await memory.bin.restore(PERSON, [entry_id])


async def test_the_bin_keeps_an_entry_thirty_days(memory, storage, clock):
    entry_id, _ = await entry_with_a_past(memory)
    await memory.forget.one(AGENT, entry_id)
    for days in range(7, 42, 7):
        clock.advance(days=7)
        await memory.sweep()
        assert is_stored(storage, b"zebra") == (days < 30)


async def test_an_expired_entry_is_erased(memory, storage):
    await record(memory, "zebra", expires=system_clock() - 1)
    later = await record(memory, "later", expires=system_clock() + 60_000)
    assert await memory.sweep() == later.expires
    assert not is_stored(storage, b"zebra")


async def test_forgetting_works_at_the_quota(memory, storage):
    entry_id, _ = await entry_with_a_past(memory)
    storage.full = True
    await memory.forget.one(PERSON, entry_id)
    assert await texts(memory) == ["other"]


async def test_deleting_a_space_erases_all_it_held(memory, storage):
    ids = await entry_with_a_past(memory)
    space = await memory.spaces.create(PERSON, "Zebra crossing")
    await memory.entries.move(PERSON, ids, space)
    await memory.forget.one(Call(Caller("tool"), space), ids[0])
    await memory.spaces.delete(PERSON, space)
    assert not is_stored(storage, b"ebra")
    assert [each.id for each in await memory.spaces.all(PERSON)] == ["default"]


async def test_moved_entries_keep_their_history_and_relations(memory):
    entry_id, other_id = await entry_with_a_past(memory)
    await memory.entries.move(PERSON, [entry_id], "away")
    assert await memory.relations.follow(PERSON, other_id) == []
    await memory.entries.move(PERSON, [other_id], "away")
    await assert_whole(memory, entry_id, other_id, Call(space="away"))
    assert await texts(memory) == []


async def test_forgetting_a_successor_never_leaves_an_entry_hidden(memory):
    first = await record(memory, "in Oslo")
    second = await record(memory, "in Bern", first.id)
    third = await record(memory, "in Riga", second.id)
    await memory.forget.one(PERSON, second.id)
    assert await texts(memory) == ["in Riga"]
    await memory.forget.one(AGENT, third.id)
    assert await texts(memory) == ["in Oslo"]
    await memory.bin.restore(PERSON, [third.id])
    assert await texts(memory) == ["in Riga"]
    await memory.history.reinstate(PERSON, first.id)
    assert await texts(memory) == ["in Riga", "in Oslo"]


async def test_merging_keeps_the_other_text_in_history_until_the_entry_is_erased(memory, storage):
    entry_id, other_id = await entry_with_a_past(memory)
    twin = await record(memory, "two zebra", tags=["twin"], pinned=True)
    (pair,) = await memory.duplicates.find(PERSON)
    assert (pair.older.id, pair.newer.id) == (entry_id, twin.id)
    merged, _ = await memory.duplicates.merge(PERSON, twin.id, [entry_id])
    assert (merged.tags, merged.pinned) == (("twin",), True)
    history = {each.entry.text: each for each in await memory.history.of(PERSON, twin.id)}
    assert set(history) == {"zebra one", "zebra two", "two zebra"}
    assert [each.entry.id for each in await memory.relations.follow(PERSON, other_id)] == [twin.id]
    restored = await memory.history.restore(PERSON, twin.id, history["zebra one"].id)
    assert (restored.text, restored.version) == ("zebra one", 3)
    await memory.forget.one(PERSON, twin.id)
    assert not is_stored(storage, b"zebra")
