"""A deleted space stays deleted."""

import pytest

from tests.memory.helpers import PERSON, record, send, texts
from tests.support import LocalApp
from wamp_py.errors import NotFound
from wamp_py.memory.call import Call, Caller


async def test_nothing_brings_back_a_space_that_the_person_made_and_deleted(memory):
    space = await memory.spaces.create(PERSON, "Trip")
    there, ticket = Call(space=space), await record(memory, "A ticket")
    undo = await memory.forget.many(there, [(await record(memory, "A map", call=there)).id])
    await memory.spaces.delete(PERSON, space)
    for attempt in (
        memory.forget.undo(there, undo),
        record(memory, "From a tab that came back", call=there),
        record(memory, "From an agent", call=Call(Caller("tool"), space)),
        memory.entries.move(PERSON, [ticket.id], space),
        memory.spaces.rename(there, space, "Back"),
    ):
        with pytest.raises(NotFound):
            await attempt
    assert list(await memory.spaces.names(there)) == ["default"]


async def test_a_site_can_go_on_using_its_own_space_but_undo_does_not_refill_it(memory):
    there = Call(space="recipes")
    undo = await memory.forget.many(there, [(await record(memory, "Soup", call=there)).id])
    await memory.spaces.delete(PERSON, "recipes")
    with pytest.raises(NotFound):
        await memory.forget.undo(there, undo)
    await record(memory, "Stew", call=there)
    assert await texts(memory, there) == ["Stew"]


async def test_what_another_device_added_meanwhile_is_recovered(memory):
    phone, space = LocalApp().memory, await memory.spaces.create(PERSON, "Trip")
    await record(memory, "A map", call=Call(space=space))
    await send(memory, phone)
    await record(phone, "A ticket", call=Call(space=space))
    await memory.spaces.delete(PERSON, space)
    await send(memory, phone)
    await send(phone, memory)
    for copy in (memory, phone):
        assert await copy.spaces.names(PERSON) == {"default": "Default", "recovered": "Recovered"}
        assert await texts(copy, Call(space="recovered")) == ["A ticket"]
