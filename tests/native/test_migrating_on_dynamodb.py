"""Tables of format 1 on the stand-in for DynamoDB, whose commits hold at most 100 items."""

from contextlib import closing

from tests.memory.helpers import PERSON, related, send
from tests.memory.store.test_migrations import WRITTEN, old_storage, opened
from tests.support import FakeClock
from wamp_py.codex.engine import Codex
from wamp_py.memory.clock import system_clock
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.store import schema
from wamp_py.native.stores.dynamodb import DynamoTables
from wamp_py.testing import HashingModel


async def test_they_end_up_as_a_file_of_format_1_does(dynamodb_url):
    file = Codex(old_storage())
    with closing(DynamoTables(dynamodb_url)) as tables:
        for name in schema.TABLES:
            await tables.call("CreateTable", schema.table_definition(name, 8))
            for item in (await file.dispatch("Scan", {"TableName": name}))[1]["Items"]:
                await tables.call("PutItem", {"TableName": name, "Item": item})
        clock = FakeClock(WRITTEN["exported"] + 60_000 - system_clock())
        memory = MemoryCore.outside(tables, HashingModel(8), clock)
        await memory.migrate()
        assert await send(memory, (await opened()).memory) == ([], [])
        assert await send((await opened()).memory, memory) == ([], [])
        binned = [each.entry for each in await memory.bin.contents(PERSON)]
        await memory.bin.restore(PERSON, [entry.id for entry in binned])
        assert await related(memory, binned[0]) == ["The old inn"]
