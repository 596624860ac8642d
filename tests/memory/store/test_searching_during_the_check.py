"""A search starts before storage has said whether another engine has written."""

import asyncio

import pytest

from tests.memory.helpers import AGENT, PERSON, record
from wamp_py.errors import NotAvailable, PermissionDenied
from wamp_py.memory.core import local_memory
from wamp_py.testing import HashingModel, MemoryStorage


async def two_engines():
    storage = MemoryStorage()
    (ours, codex), (theirs, _) = (local_memory(storage, HashingModel()) for _ in range(2))
    entry = await record(ours, "The innkeeper sold our route")
    return storage, ours, codex, theirs, entry


async def found(memory, call=PERSON):
    return [hit.entry.text for hit in (await memory.recall(call, "innkeeper")).hits]


async def test_what_another_engine_erased_is_neither_found_nor_left_in_the_log_of_requests():
    _, ours, codex, theirs, entry = await two_engines()
    await theirs.forget.many(PERSON, [entry.id])
    codex.wire.scrub([entry.id])

    assert await found(ours) == []
    assert "sold" not in str(codex.wire.calls())


async def test_it_obeys_the_switch_as_another_engine_has_just_set_it():
    _, ours, _, theirs, entry = await two_engines()

    await theirs.settings.set(PERSON, "agents", "none")
    with pytest.raises(PermissionDenied):
        await found(ours, AGENT)

    await theirs.settings.set(PERSON, "agents", "read")
    assert await found(ours, AGENT) == [entry.text]


async def test_it_gives_nothing_while_storage_cannot_be_checked():
    storage, ours, *_ = await two_engines()

    async def fail(first, last):
        raise NotAvailable("The disk has gone.")

    storage.read = fail
    with pytest.raises(NotAvailable, match="disk has gone"):
        await found(ours)


async def test_it_can_be_cancelled_while_it_waits_for_the_check():
    storage, ours, _, _, entry = await two_engines()
    read, asked = storage.read, asyncio.Event()

    async def hang(first, last):
        asked.set()
        await asyncio.Event().wait()

    storage.read = hang
    searching = asyncio.create_task(found(ours))
    await asked.wait()
    searching.cancel()
    with pytest.raises(asyncio.CancelledError):
        await searching

    storage.read = read
    assert await found(ours) == [entry.text]
