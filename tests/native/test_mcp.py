"""`wamp-py mcp`, driven by the official client, with the real model."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

import wamp_py
from wamp_py.learning.tools import LEARNING_TOOLS
from wamp_py.tools import TOOLS


def server(*options):
    arguments = ["-m", "wamp_py", "mcp", *map(str, options)]
    return Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    )


async def call(client, name, **arguments):
    reply = await client.call_tool(name, arguments)
    assert json.loads(reply.content[0].text) == reply.structured_content
    assert reply.is_error is not reply.structured_content["ok"]
    return reply.structured_content


async def test_it_serves_the_tool_table_and_remembers():
    async with server() as client:
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        table = TOOLS | LEARNING_TOOLS
        assert listed.keys() == table.keys() - {"recall_memcode"}
        for name, tool in listed.items():
            assert tool.description == table[name].description
            assert tool.input_schema == table[name].input_schema()
        assert listed["recall_lore"].annotations.read_only_hint
        assert listed["forget_lore"].annotations.destructive_hint

        betrayal = await call(client, "record_lore", text="The innkeeper sold our route to bandits")
        bread = await call(client, "memory_unified_store", content="Bread costs two coins 🍞")
        ends = {"source_id": betrayal["entry"]["id"], "target_id": bread["id"]}
        await call(client, "memory_unified_relate", **ends, relation_type="paid_for")
        assert (await call(client, "record_lore"))["error"]["code"] == "INVALID_INPUT"
        context = await call(client, "get_user_memory_context", relevanceQuery="food prices")
        assert context["context"]["memories"][0]["id"] == bread["id"]

    async with server("--tools", "recall_lore,unified") as client:
        recalled = await call(client, "recall_lore", query="who betrayed us?", limit="1")
        assert [entry["id"] for entry in recalled["entries"]] == [ends["source_id"]]
        related = await call(client, "memory_unified_get_related", id=ends["source_id"])
        assert related["memories"][0]["content"] == "Bread costs two coins 🍞"
        assert len((await client.list_tools()).tools) == 6
        assert not (await call(client, "forget_lore", id=bread["id"]))["ok"]


async def test_two_processes_on_one_new_file_lose_nothing(tmp_path):
    db, rounds = tmp_path / "shared.db", 12
    in_step = asyncio.Barrier(2)

    async def work(name):
        conflicts = 0
        async with server("--db", db) as client:
            log = (await call(client, "record_lore", text="log"))["entry"]
            for number in range(rounds):
                await in_step.wait()
                await call(client, "record_lore", text=f"{name} wrote note {number}")
                (log,) = (await call(client, "list_lore", id=log["id"]))["entries"]
                await in_step.wait()
                edit = {"id": log["id"], "append": f"{name}{number}"}
                result = await call(client, "revise_lore", **edit, expected_version=log["version"])
                if not result["ok"]:
                    conflicts += 1
                    version = result["current"]["version"]
                    assert (await call(client, "revise_lore", **edit, expected_version=version))[
                        "ok"
                    ]
        return conflicts

    assert sum(await asyncio.gather(work("a"), work("b"))) == rounds
    with wamp_py.open_store(db) as store:
        log, *notes = store.query_graph("MATCH (m) RETURN m ORDER BY m.id")
    assert len(notes) == 2 * rounds
    assert sorted(log.content.split()[1:]) == sorted(f"{n}{i}" for n in "ab" for i in range(rounds))
