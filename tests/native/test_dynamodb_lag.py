"""A codex on a DynamoDB that takes its time, as Amazon's does."""

import asyncio
import threading
from contextlib import contextmanager
from itertools import pairwise

import boto3
import pytest
from botocore.exceptions import ClientError

import wamp_py
from wamp_py import HashEmbedder, InvalidInput, Memory, SearchParams
from wamp_py.memory.store import schema
from wamp_py.native.cli import main
from wamp_py.native.dynamodb_lag import Lag
from wamp_py.native.dynamodb_server import DynamoServer
from wamp_py.testing import MemoryStorage

pytestmark = pytest.mark.slow

TABLE = "wamp-py.codex"
NEVER = 3600


@contextmanager
def serving(table=0.1, index=0):
    with DynamoServer(MemoryStorage(), lag=Lag(table, index)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield (
                server.url.replace("http", "dynamodb"),
                boto3.client("dynamodb", endpoint_url=server.url),
            )
        finally:
            server.shutdown()


def indexes(client):
    described = client.describe_table(TableName=TABLE)["Table"].get("VectorIndexes", [])
    return [(each["Dimensions"], each["IndexStatus"]) for each in described]


def update_index(client, **change):
    client.update_table(TableName=TABLE, VectorIndexUpdates=[change])


def test_the_stand_in_refuses_what_aws_refuses():
    with serving(table=NEVER) as (_, client):
        client.create_table(**schema.table_definition(TABLE, 8))
        with pytest.raises(ClientError, match="ResourceNotFound"):
            client.describe_table(TableName=TABLE)
    with serving(table=0, index=NEVER) as (_, client):
        definition = schema.table_definition(TABLE, 8)
        client.create_table(**definition)
        with pytest.raises(ClientError, match="not defined in attribute definitions"):
            update_index(client, Create=schema.vector_index(8))
        client.update_table(
            TableName=TABLE,
            VectorIndexUpdates=[{"Create": schema.vector_index(1)}],
            AttributeDefinitions=definition["AttributeDefinitions"],
        )
        search = schema.search_request("default", [{"N": "1"}], 1) | {"TableName": TABLE}
        with pytest.raises(ClientError, match="cannot be searched yet"):
            client.search_vectors(**search)


async def test_it_opens_and_works_before_its_index_does_even_as_another_is_opening_it():
    async def opened(after):
        await asyncio.sleep(after)
        return await wamp_py.open_async_store(url, model=HashEmbedder(32))

    with serving(index=NEVER) as (url, client):
        stores = await asyncio.gather(*(opened(0.4 * number) for number in range(6)))
        for number, store in enumerate(stores):
            async with store:
                text = f"The mill burned in 120{number}"
                assert (await store.call_tool("record_lore", {"text": text}))["ok"]
                found = await store.call_tool("recall_lore", {"query": text})
                assert found["entries"][0]["text"] == text and "degraded" not in found
        assert indexes(client) == [(32, "CREATING")]


def test_reembedding_to_another_size_replaces_the_index_without_waiting_for_it():
    with serving(index=NEVER) as (url, client):
        with wamp_py.open_store(url, model=HashEmbedder(32)) as store:
            store.store_memory("The mill burned")
        with wamp_py.open_store(url, model=HashEmbedder(16), reembed=True) as store:
            assert len(store.search_similar("mill")[0].embedding) == 16
        assert indexes(client) == [(16, "CREATING")]


@pytest.mark.parametrize("size", [32, 16])
def test_a_store_that_was_left_without_an_index_gets_one(size, capsys):
    with serving(table=0.3) as (url, client):
        with wamp_py.open_store(url, model=HashEmbedder(32)) as store:
            store.store_memory("The mill burned")
        update_index(client, Delete={"IndexName": schema.VECTOR_INDEX})

        assert main(["briefing", "--db", url]) == 0  # which must not change the store's model
        assert "The mill burned" in capsys.readouterr().out
        with pytest.raises(InvalidInput, match="reembed"):
            wamp_py.open_store(url, model=HashEmbedder(16))
        with wamp_py.open_store(url, model=HashEmbedder(size), reembed=size != 32) as store:
            assert len(store.search_similar("mill")[0].embedding) == size
        assert indexes(client) == [(size, "ACTIVE")]


def test_unprocessed_keys_are_asked_for_again_after_ever_longer_pauses(monkeypatch):
    pauses, sleep = [], asyncio.sleep

    async def noting(seconds):
        pauses.extend([seconds] if seconds else [])
        await sleep(0)

    with serving(table=0) as (url, _), wamp_py.open_store(url, model=HashEmbedder(32)) as store:
        for half in "ab":
            store.store_memories([Memory(f"mill {half}{n}") for n in range(45)])
        monkeypatch.setattr(asyncio, "sleep", noting)
        assert len(store.search_similar("mill", SearchParams(limit=100))) == 90
        monkeypatch.setattr(asyncio, "sleep", sleep)
    assert len(pauses) >= 3 and all(first < second for first, second in pairwise(pauses[:3]))
