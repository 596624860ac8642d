"""A relation is hidden while an end is away, and is never lost with it."""

import pytest

from tests.memory.helpers import AGENT, PERSON, is_stored, record, related, texts
from wamp_py.errors import NotFound
from wamp_py.memory.call import Call

AWAY = Call(space="away")


async def pair(memory):
    inn, ale = await record(memory, "The inn"), await record(memory, "Its ale")
    return inn, ale, await memory.relations.add(PERSON, inn.id, ale.id, "serves", {"as": "zebra"})


@pytest.mark.parametrize("first", [AGENT, PERSON])
@pytest.mark.parametrize("second", [AGENT, PERSON])
@pytest.mark.parametrize("order", [1, -1])
async def test_it_returns_with_both_ends_in_any_order(memory, first, second, order):
    inn, ale, _ = await pair(memory)
    gone = [
        (e, by, await memory.forget.many(by, [e.id])) for e, by in ((inn, first), (ale, second))
    ]
    for entry, by, undo in gone[::order]:
        if by.caller.is_agent:
            await memory.bin.restore(PERSON, [entry.id])
        else:
            await memory.forget.undo(PERSON, undo)
    assert (await related(memory, inn), await related(memory, ale)) == (["Its ale"], ["The inn"])


async def test_one_whose_other_end_stays_erased_is_swept(memory, storage, clock):
    inn, ale, _ = await pair(memory)
    undo = await memory.forget.many(PERSON, [inn.id])
    await memory.forget.one(PERSON, ale.id)
    await memory.forget.undo(PERSON, undo)
    clock.advance(seconds=3601)
    await memory.sweep()
    assert not is_stored(storage, b"zebra")


async def test_one_that_an_agent_forgets_waits_in_the_bin(memory, storage):
    inn, _, relation = await pair(memory)
    await memory.relations.delete(AGENT, relation)
    assert (await related(memory, inn), await memory.bin.count(PERSON)) == ([], 1)
    with pytest.raises(NotFound):
        await memory.relations.delete(AGENT, relation)
    await memory.bin.restore(PERSON, [relation])
    assert await related(memory, inn) == ["Its ale"]
    await memory.relations.delete(AGENT, relation)
    assert await memory.bin.empty(PERSON) == 1
    assert not is_stored(storage, b"zebra")


async def test_the_persons_deleting_erases_and_can_be_undone(memory, storage):
    inn, _, relation = await pair(memory)
    undo = await memory.relations.delete(PERSON, relation)
    assert not is_stored(storage, b"zebra")
    await memory.forget.undo(PERSON, [undo])
    assert await related(memory, inn) == ["Its ale"]


async def test_merging_duplicates_joins_the_properties_and_can_be_undone(memory):
    inn, ale, _ = await pair(memory)
    older = await record(memory, "A tavern")
    twin = await record(memory, "The old inn", older.id, tags=["twin"])
    await memory.relations.add(PERSON, twin.id, ale.id, "serves", {"price": 2})
    await memory.relations.add(PERSON, ale.id, twin.id, "brewed_at")

    async def properties(entry):
        found = await memory.relations.of(PERSON, entry.id)
        return {each.relation.type: each.relation.properties for each in found}

    _, undo = await memory.duplicates.merge(PERSON, inn.id, [twin.id])
    assert await properties(inn) == {"serves": {"as": "zebra", "price": 2}, "brewed_at": {}}
    assert await memory.duplicates.unmerge(PERSON, undo) == 1
    assert await memory.duplicates.unmerge(PERSON, undo) == 0
    assert await properties(inn) == {"serves": {"as": "zebra"}}
    assert await properties(twin) == {"serves": {"price": 2}, "brewed_at": {}}
    assert (await memory.listing.get(PERSON, inn.id)).tags == ()
    assert {each.entry.text for each in await memory.history.of(PERSON, inn.id)} == {"The inn"}
    assert (await memory.listing.get(PERSON, older.id)).superseded_by == twin.id


async def test_a_move_says_what_now_leads_elsewhere_and_the_person_still_sees_it(memory):
    inn, ale, relation = await pair(memory)
    newer = await record(memory, "The new inn", inn.id)
    assert await memory.entries.move(PERSON, [inn.id], "away") == (1, 1, 1)
    assert [each.entry.space for each in await memory.relations.of(PERSON, ale.id)] == ["away"]
    assert await memory.relations.of(AGENT, ale.id) == []
    assert (await memory.history.successor(AWAY, inn.id)).id == newer.id
    await memory.forget.one(AGENT, newer.id)
    assert await texts(memory, AWAY) == ["The inn"]
    await memory.relations.delete(PERSON, relation)
    assert await memory.relations.of(AWAY, inn.id) == []


async def test_erasing_one_end_removes_the_half_in_another_space(memory, storage):
    inn, ale, _ = await pair(memory)
    await memory.entries.move(PERSON, [inn.id], "away")
    await memory.forget.one(PERSON, ale.id)
    assert not is_stored(storage, b"zebra")


async def test_five_relations_of_a_hub_are_found_without_reading_the_rest(app):
    hub = await record(app.memory, "The hub")
    for number in range(200):
        other = await record(app.memory, f"Spoke {number}")
        await app.memory.relations.add(PERSON, hub.id, other.id, "has")
    app.codex.wire.clear()
    assert len(await app.memory.relations.follow(PERSON, hub.id)) == 5
    queries = [call for call in app.codex.wire.calls() if call["target"] == "Query"]
    assert sum(call["reply"]["Count"] for call in queries) <= 50
    assert len(await app.memory.relations.follow(PERSON, hub.id, limit=300)) == 200
