"""The row store: what is committed, what other engines see, and what the caches may hold."""

import asyncio
import random

import numpy as np
import pytest

from wamp_py.codex.store.database import RECEIPT_SECONDS, Database
from wamp_py.codex.store.records import FORMAT, SEGMENT_SIZE
from wamp_py.errors import NotAvailable, StorageFull
from wamp_py.testing import MemoryStorage


class InterleavedStorage(MemoryStorage):
    """Lets other tasks run at every step, as a real store does."""

    async def read(self, first, last):
        await asyncio.sleep(0)
        return await super().read(first, last)

    async def segment(self, number):
        await asyncio.sleep(0)
        return await super().segment(number)

    async def commit(self, commit):
        await asyncio.sleep(0)
        return await super().commit(commit)


async def change(database, edit):
    async def work():
        changes = database.context().changes
        edit(changes)
        await database.commit(changes)

    await database.run(work)


async def put(database, **values):
    def edit(changes):
        for name, value in values.items():
            if value is None:
                changes.delete("t", ("p", name))
            else:
                changes.put("t", ("p", name), {"v": {"S": value}})

    await change(database, edit)


async def contents(database):
    async def work():
        table = database.state.table("t")
        return {key[1]: table.at(serial)["v"]["S"] for key, serial in table.rows()}

    return await database.run(work)


def numbered(count):
    return {f"k{number}": f"value {number}." for number in range(count)}


def everything_stored(storage):
    return b"".join([*storage.records.values(), *storage.segments.values()])


async def test_another_engine_catches_up_on_writes_and_deletes(storage):
    one, other = Database(storage), Database(storage)
    await put(one, a="1", b="2")
    assert await contents(other) == {"a": "1", "b": "2"}
    await put(one, a=None, b="3")
    assert await contents(other) == {"b": "3"}


async def test_racing_engines_lose_no_update():
    storage = InterleavedStorage()
    engines = [Database(storage) for _ in range(4)]
    await put(engines[0], n="0")
    evaluations = 0

    async def count(database):
        def edit(changes):
            nonlocal evaluations
            evaluations += 1
            seen = int(database.state.table("t").get(("p", "n"))["v"]["S"])
            changes.put("t", ("p", "n"), {"v": {"S": str(seen + 1)}})

        for _ in range(25):
            await change(database, edit)

    await asyncio.gather(*map(count, engines))
    assert evaluations > 100
    assert await contents(Database(storage)) == {"n": "100"}


async def test_a_failed_commit_changes_nothing_in_memory(storage):
    database = Database(storage)
    await put(database, a="kept")
    storage.full = True
    with pytest.raises(StorageFull):
        await put(database, a="lost", b="lost")
    assert await contents(database) == {"a": "kept"}
    await put(database, a=None)
    assert await contents(database) == {}


async def test_a_packed_store_opens_without_reading_its_records(storage):
    database = Database(storage)
    await put(database, **numbered(2500))
    await database.pack()
    storage.records.clear()
    assert await contents(Database(storage)) == numbered(2500)


async def test_a_delete_takes_the_text_out_of_the_caches_in_the_same_commit(storage):
    database = Database(storage)
    await put(database, **numbered(1500))
    await database.pack()
    assert everything_stored(storage).count(b"value 7.") == 2
    await put(database, k7=None)
    assert b"value 7." not in everything_stored(storage)
    assert list(storage.segments) == [1]


async def test_packing_cannot_bring_back_what_was_deleted_meanwhile():
    class DeletesJustBeforeASegment(MemoryStorage):
        async def commit(self, commit):
            if commit.put_segments:
                await put(Database(self), k7=None)
            return await super().commit(commit)

    storage = DeletesJustBeforeASegment()
    packer = Database(storage)
    await put(packer, **numbered(100))
    await packer.pack()
    assert b"value 7." not in everything_stored(storage)
    await packer.pack()
    assert storage.segments
    assert b"value 7." not in everything_stored(storage)


async def test_a_damaged_segment_is_passed_over(storage):
    database = Database(storage)
    await put(database, **numbered(100))
    await database.pack()
    storage.segments[0] = storage.segments[0].replace(b"value 5.", b"VALUE 5.")
    assert await contents(Database(storage)) == numbered(100)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data.replace(b"5.", b"6.")])
async def test_a_damaged_record_is_counted_and_the_rest_opens(storage, damage):
    await put(Database(storage), **numbered(40))
    storage.records[6] = damage(storage.records[6])
    database = Database(storage)
    assert set(numbered(40)) - set(await contents(database)) == {"k5"}
    await database.pack()
    from_cache = Database(storage)
    await contents(from_cache)
    assert from_cache.state.damaged == {6}
    await from_cache.discard_damaged()
    assert 6 not in storage.records


async def test_a_newer_format_is_refused_untouched(storage):
    await put(Database(storage), a="1")
    storage.head = storage.head._replace(format=FORMAT + 1)
    before = dict(storage.records)
    with pytest.raises(NotAvailable, match="newer"):
        await put(Database(storage), a="2")
    assert storage.records == before


async def test_an_engine_starts_over_when_the_store_was_wiped(storage):
    one, other = Database(storage), Database(storage)
    await put(one, a="1")
    await other.wipe()
    await put(other, b="2", c="3")
    assert await contents(one) == {"b": "2", "c": "3"}


async def test_receipts_outlast_a_restart_and_then_expire(storage):
    now = 0
    await change(Database(storage, clock=lambda: now), lambda changes: changes.remember("r", [1]))
    database = Database(storage, clock=lambda: now)
    await put(database, a="1")
    assert database.state.receipt("r") == [1]
    now = RECEIPT_SECONDS + 1
    await put(database, a="2")
    assert database.state.receipt("r") is None
    assert len(storage.records) == 1


@pytest.mark.parametrize(
    ("numbers", "is_packed"),
    [
        (["0.1", "-2", "0.0000001"], True),
        (["0.10000000149011612", "1", "0"], True),
        (["0.123456789012", "1", "0"], False),
    ],
)
async def test_a_vector_comes_back_as_written(storage, numbers, is_packed):
    item = {"e": {"L": [{"N": number} for number in numbers]}}
    await change(Database(storage), lambda changes: changes.put("t", ("p", ""), item, ["e"]))
    database = Database(storage)
    await database.run(lambda: asyncio.sleep(0))
    table = database.state.table("t")
    assert table.get(("p", "")) == item
    assert (numbers[0].encode() not in storage.records[1]) == is_packed
    assert table.column("e", 3).get(1) == pytest.approx(np.array(numbers, float))


@pytest.mark.parametrize("seed", range(3))
async def test_engines_that_write_pack_and_start_at_once_agree(seed):
    chance, storage, expected = random.Random(seed), InterleavedStorage(), {}
    writer, packer = Database(storage), Database(storage)

    async def write():
        for round_ in range(30):
            keys = [f"k{chance.randrange(900)}" for _ in range(chance.choice([1, 5, 300]))]
            values = {key: chance.choice([None, str(round_), str(round_)]) for key in keys}
            await put(writer, **values)
            expected.update(values)
            for _ in range(chance.randrange(12)):
                await asyncio.sleep(0)

    async def start_and_pack():
        started = []
        for _ in range(12):
            started.append(Database(storage))
            await contents(started[-1])
            await contents(packer)
            await packer.pack()
        return started

    _, started = await asyncio.gather(write(), start_and_pack())
    assert storage.head.sequence > SEGMENT_SIZE
    await packer.pack()
    for database in [*started, packer, Database(storage)]:
        assert await contents(database) == {key: value for key, value in expected.items() if value}


async def test_a_segment_that_was_seen_to_fill_is_packed_without_what_has_left_it():
    storage = MemoryStorage()
    writer, other = Database(storage), Database(storage)
    await put(writer, **numbered(2 * SEGMENT_SIZE + 50))
    await put(writer, k1500=None)
    await put(other, k1501="reworded")

    await writer.pack()

    assert sorted(storage.segments) == [0, 1, 2]
    assert not any(b"value 1500." in each for each in storage.segments.values())
    assert not any(b"value 1501." in each for each in storage.segments.values())
    assert await contents(Database(storage)) == await contents(other)
