"""`wamp-py mcp`, driven by the official client, with the real model."""

import asyncio

import pytest
from mcp import MCPError

import wamp_py
from tests.native.mcp.clients import call, over_stdio
from wamp_py.app.activity import Activity
from wamp_py.learning.tools import LEARNING_TOOLS
from wamp_py.memory.call import Call
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli import main
from wamp_py.native.mcp.clients import client_name
from wamp_py.tools import TOOLS

pytestmark = pytest.mark.slow


async def activity(db):
    async with await Backend.open(db, needs_model=False) as backend:
        rows = await Activity(backend.store.vault, backend.memory.clock).recent()
    return [(row["client"], row["action"], row["refused"]) for row in rows]


async def test_it_serves_the_tool_table_and_remembers():
    async with over_stdio() as client:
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

    async with over_stdio("--tools", "recall_lore,unified") as client:
        recalled = await call(client, "recall_lore", query="who betrayed us?", limit="1")
        assert [entry["id"] for entry in recalled["entries"]] == [ends["source_id"]]
        related = await call(client, "memory_unified_get_related", id=ends["source_id"])
        assert related["memories"][0]["content"] == "Bread costs two coins 🍞"
        assert len((await client.list_tools()).tools) == 6
        assert not (await call(client, "forget_lore", id=bread["id"]))["ok"]
        # Without list_lore, nothing else lists entries either.
        assert "list_lore" not in client.instructions
        assert (await client.list_resources()).resources == []
        with pytest.raises(MCPError, match="not here"):
            await client.get_prompt("start_from_memory")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_is_told_to_use_it_and_is_named_and_obeys_the_switch(tmp_path, mode):
    db = tmp_path / "memory.db"
    async with over_stdio("--db", db, "--tools", "lore", name="cursor-vscode", mode=mode) as client:
        assert "call recall_lore" in client.instructions
        fact = await call(client, "record_lore", text="I am vegetarian", tags=["about-me"])
        assert (fact["entry"]["client"], fact["entry"]["author"]) == ("Cursor", "tool")
        await call(client, "record_lore", text="Answer briefly", pinned=True)

        uris = [each.uri for each in (await client.list_resources()).resources]
        profile, pinned = [(await client.read_resource(uri)).contents[0].text for uri in uris]
        assert "vegetarian" in profile and "briefly" not in profile
        assert "briefly" in pinned and "vegetarian" not in pinned
        saving = (await client.get_prompt("save_what_was_learnt")).messages[0]
        assert "record_lore" in saving.content.text
        start = (await client.get_prompt("start_from_memory")).messages[0]
        assert "vegetarian" in start.content.text and "briefly" in start.content.text

        async with await Backend.open(db, needs_model=False) as person:
            await person.memory.settings.set(Call(), "agents", "none")
        assert (await call(client, "list_lore"))["error"]["code"] == "PERMISSION_DENIED"
        with pytest.raises(MCPError, match="does not let agents"):
            await client.read_resource(uris[0])
    assert (await activity(db))[:3] == [
        ("Cursor", "profile", True),
        ("Cursor", "list_lore", True),
        ("Cursor", "start_from_memory", False),
    ]


def test_a_clients_name_is_one_short_line():
    assert client_name("zed", "Zed") == "Zed"
    assert client_name("a\n\x1b\u202eb\ud800" + "c" * 99, None) == "a b " + "c" * 56
    assert client_name(" ", None) is None


async def test_two_processes_on_one_new_file_lose_nothing(tmp_path):
    db, rounds = tmp_path / "shared.db", 12
    in_step = asyncio.Barrier(2)

    async def work(name):
        conflicts = 0
        async with over_stdio("--db", db, name=name) as client:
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
    listed = [client for client, action, _ in await activity(db) if action == "record_lore"]
    assert sorted(listed) == ["a"] * (rounds + 1) + ["b"] * (rounds + 1)


async def test_the_briefing_command_reads_as_an_agent(tmp_path, capsys):
    db = tmp_path / "memory.db"
    async with await wamp_py.open_async_store(db, model=wamp_py.HashEmbedder()) as store:
        await store.store_memory("Bread costs two coins")
    for switch, printed in (("read", "Bread costs"), ("none", "does not let agents")):
        async with await Backend.open(db, needs_model=False) as person:
            await person.memory.settings.set(Call(), "agents", switch)
        assert await asyncio.to_thread(main, ["briefing", "--db", str(db)]) == 0
        assert printed in capsys.readouterr().out
    assert [refused for *_, refused in await activity(db)] == [True, False]


def test_a_briefing_before_the_first_entry_is_no_error(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("WAMP_PY_DB", raising=False)
    assert main(["briefing"]) == 0
    assert "holds nothing" in capsys.readouterr().out
    assert main(["briefing", "--db", str(tmp_path / "mistyped.db")]) == 1
    assert list(tmp_path.iterdir()) == []
