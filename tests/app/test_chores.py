"""Background work runs, however often it is put off."""

import asyncio

from wamp_py.app.chores import Chore


async def test_a_stream_of_calls_cannot_put_it_off_past_its_deadline():
    runs = []

    async def job():
        runs.append(True)

    chore = Chore(job)
    chore.when_quiet(60, 0)
    for _ in range(10):
        await asyncio.sleep(0)
        chore.when_quiet(60, 60)
    assert runs == [True]
    await chore.stop()
