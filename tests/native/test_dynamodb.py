"""What is particular to a codex on DynamoDB."""

import asyncio

import boto3
import pytest

import wamp_py
from wamp_py import HashEmbedder, InvalidInput, Memory, SearchParams
from wamp_py.native.cli import main
from wamp_py.native.stores.dynamodb import DynamoTables


@pytest.fixture
def store(dynamodb_url):
    with wamp_py.open_store(dynamodb_url, model=HashEmbedder(32)) as store:
        yield store


def test_it_sees_only_its_own_tables(store, dynamodb_url, dynamodb_address):
    id = store.store_memory("The mill burned")
    client = boto3.client("dynamodb", endpoint_url=f"http://{dynamodb_address}")
    name = dynamodb_url.rpartition("/")[2]
    key = {"pk": {"S": "codex#default"}, "sk": {"S": id}}
    item = client.get_item(TableName=f"{name}.codex", Key=key)["Item"]
    assert len(item["embedding"]["L"]) == 32
    assert asyncio.run(DynamoTables(f"{dynamodb_url}-2").call("ListTables", {}))["TableNames"] == []


def test_too_large_a_change_is_refused_whole(store):
    with pytest.raises(InvalidInput, match="at most 100"):
        store.store_memories([Memory(f"mill {n}") for n in range(101)])
    assert store.search_similar("mill") == []


def test_a_search_reads_the_whole_space_only_when_a_filter_starves_it(store, monkeypatch):
    for _ in range(3):
        store.store_memories([Memory(f"mill {n}") for n in range(60)])
    send, read = DynamoTables._send, []

    def counting(self, target, body):
        reply = send(self, target, body)
        read.extend([*reply.get("Items", ()), *reply.get("Responses", {}).get("codex", ())])
        return reply

    monkeypatch.setattr(DynamoTables, "_send", counting)
    store.search_similar("mill", SearchParams(types=["knowledge"]))
    assert 100 <= len(read) < 140
    read.clear()
    store.search_similar("mill", SearchParams(types=["rumour"]))
    assert len(read) > 180


async def test_of_two_writers_one_wins_each_version(dynamodb_url):
    def opened():
        return wamp_py.open_async_store(dynamodb_url, model=HashEmbedder(32))

    first, second = await asyncio.gather(opened(), opened())
    async with first, second:
        id = await first.store_memory("log")
        for version in range(1, 6):
            edit = {"id": id, "expected_version": version, "append": "more"}
            results = await asyncio.gather(
                *(s.call_tool("revise_lore", edit) for s in (first, second))
            )
            assert {each["ok"] or each["error"]["code"] for each in results} == {True, "CONFLICT"}
        assert (await second.get_memory(id)).content.count("more") == 5


def test_an_entry_too_large_for_one_commit_is_still_erased(store, dynamodb_url):
    hub, *others = store.store_memories([Memory(f"mill {n}") for n in range(56)])
    for other in others:
        store.create_relation(hub, other, "near")
    assert store.call_tool("forget_lore", {"id": hub})["ok"]
    assert main(["bin", "--restore", hub, "--db", dynamodb_url]) == 0
    assert len(store.find_related(hub, limit=100)) == len(others)
    store.delete_memory(hub)
    assert len(store.query_graph("MATCH (m) RETURN m")) == len(others)
    assert store.query_graph("MATCH (m)--() RETURN m") == []
