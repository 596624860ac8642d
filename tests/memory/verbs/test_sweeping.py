"""A clock that jumps uses up nobody's time, and a sweep ends only what it saw."""

import pytest

from tests.memory.helpers import AGENT, PERSON, is_stored, record, send, texts
from tests.support import FakeClock, LocalApp
from tests.transfer.stores import bring
from wamp_py.memory.clock import DAY_MS


async def visit(memory, clock, days):
    clock.advance(days=days)
    await memory.imports.recover()
    await memory.sweep()


@pytest.mark.parametrize("days", [45, 365, -365])
async def test_one_visit_with_a_wrong_clock_erases_nothing(app, clock, days):
    memory = app.memory
    await memory.forget.one(AGENT, (await record(memory, "Binned")).id)
    await record(memory, "For a week", expires=clock() + 7 * DAY_MS)
    await bring(app, "- Imported\n")
    await visit(memory, clock, days)
    await visit(memory, clock, -days)
    (binned,) = await memory.bin.contents(PERSON)
    assert binned.time_left > 29 * DAY_MS
    assert sorted(await texts(memory)) == ["For a week", "Imported"]
    assert len(await memory.imports.all(PERSON)) == 1


async def test_after_a_long_absence_the_bin_still_empties(memory, storage, clock):
    await memory.forget.one(AGENT, (await record(memory, "A zebra")).id)
    for days in (365, 7, 7, 7):
        assert is_stored(storage, b"zebra")
        await visit(memory, clock, days)
    assert not is_stored(storage, b"zebra")


@pytest.mark.parametrize("meanwhile", ["restored", "edited on a slow clock", "nothing"])
async def test_a_sweep_does_not_beat_what_another_device_did(memory, clock, meanwhile):
    phone = LocalApp(clock=FakeClock(-DAY_MS)).memory
    note = await record(memory, "First")
    await send(memory, phone)
    await memory.entries.revise(AGENT, note.id, None, text="Second")
    await memory.forget.one(AGENT, note.id)
    if meanwhile == "restored":
        await send(memory, phone)
        await phone.bin.restore(PERSON, [note.id])
    elif meanwhile != "nothing":
        await phone.entries.revise(PERSON, note.id, None, text="Second")
    for _ in range(5):
        await visit(memory, clock, 7)
    await send(memory, phone)
    await send(phone, memory)
    expected = [] if meanwhile == "nothing" else ["Second"]
    assert await texts(memory) == await texts(phone) == expected
