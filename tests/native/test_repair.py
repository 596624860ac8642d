"""The codex is the source of truth: outside stores that fail or fall behind are repaired."""

import asyncio

import pytest

import wamp_py
from wamp_py import InvalidInput, Memory, NotAvailable, NotFound, OutOfStep

pytestmark = pytest.mark.slow

EVERY_MEMORY = "MATCH (m:Memory) RETURN m ORDER BY m.content"

on_dynamodb_too = pytest.mark.parametrize("db", ["sqlite", "dynamodb"], indirect=True)


class Flaky:
    """Passes calls on to a store, but raises `fault` from those named in `failing`."""

    def __init__(self, store):
        self.store = store
        self.failing = set()
        self.fault = ConnectionResetError("connection reset")

    def __getattr__(self, name):
        if name in self.failing:
            raise self.fault
        return getattr(self.store, name)


@pytest.fixture
def db(request, tmp_path):
    if getattr(request, "param", None) == "dynamodb":
        return request.getfixturevalue("dynamodb_url")
    return tmp_path / "memory.db"


@pytest.fixture
def vectors():
    return Flaky(wamp_py.InMemoryVectorStore())


@pytest.fixture
def graph():
    return Flaky(wamp_py.InMemoryGraphStore())


@pytest.fixture
def opened(db, vectors, graph):
    usual = {"db": db, "model": wamp_py.HashEmbedder(32), "vectors": vectors, "graph": graph}
    return lambda **changes: wamp_py.open_async_store(**usual | changes)


async def held(graph, query=EVERY_MEMORY):
    return [memory.content for memory in await graph.query_graph(query)]


@on_dynamodb_too
async def test_a_missed_write_is_reported_and_a_later_call_repairs_it(opened, vectors, graph):
    async with await opened() as store:
        vectors.failing = {"store_memories"}
        with pytest.raises(OutOfStep, match=r"saved in the codex.*vector store.*reset") as raised:
            await store.store_memory("The mill burned")
        (id,) = raised.value.ids
        assert await held(graph) == ["The mill burned"]
        assert [memory.id for memory in await store.search_similar("mill")] == [id]
        with pytest.raises(NotFound):
            await vectors.get_memory(id)

        vectors.failing = set()
        await store.get_memory(id)
        assert (await vectors.get_memory(id)).content == "The mill burned"


async def test_an_agent_is_told_that_its_write_was_saved(opened, graph):
    async with await opened() as store:
        graph.failing = {"store_memories"}
        result = await store.call_tool("record_lore", {"text": "The mill burned"})
        (saved,) = (await store.call_tool("list_lore", {}))["entries"]
        assert result["error"]["code"] == "NOT_AVAILABLE"
        assert f"saved in the codex (id {saved['id']})" in result["error"]["message"]
        with pytest.raises(NotAvailable, match="graph store"):
            await store.query_graph(EVERY_MEMORY)


@on_dynamodb_too
async def test_an_erased_memory_is_never_returned_and_the_next_process_removes_it(
    opened, vectors, graph
):
    async with await opened() as store:
        secret, kept = await store.store_memories([Memory("the secret"), Memory("the rest")])
        await store.create_relation(kept, secret, "hides")
        vectors.failing = graph.failing = {"delete_memory"}
        with pytest.raises(OutOfStep):
            await store.delete_memory(secret)
        assert secret not in [memory.id for memory in await store.search_similar("the secret")]
    assert await held(graph) == ["the rest", "the secret"]

    vectors.failing = graph.failing = set()
    await (await opened()).close()
    assert await held(graph) == ["the rest"]
    with pytest.raises(NotFound):
        await vectors.get_memory(secret)


async def test_a_write_cut_off_after_its_commit_is_repaired(opened, graph):
    async with await opened() as store:
        a, b = await store.store_memories([Memory("a"), Memory("b")])
        graph.failing, graph.fault = {"label"}, asyncio.CancelledError()
        with pytest.raises(asyncio.CancelledError):
            await store.create_relation(a, b, "knows")
    graph.failing = set()
    await (await opened()).close()
    assert await held(graph, "MATCH ()-->(m) RETURN m") == ["b"]


async def test_writes_by_a_process_without_the_stores_reach_them(opened, vectors, graph):
    async with await opened() as store, await opened(vectors=None, graph=None) as other:
        id = await other.store_memory("The mill burned")
        assert await held(store) == ["The mill burned"]
        await store.search_similar("mill")
        assert (await vectors.get_memory(id)).content == "The mill burned"


async def test_a_slow_copy_does_not_undo_a_newer_one(opened, graph):
    async with await opened() as slow, await opened(graph=graph.store) as quick:

        async def store_memories(memories):
            del graph.store_memories
            revision = {"id": memories[0].id, "expected_version": 1, "text": "newer"}
            assert (await quick.call_tool("revise_lore", revision))["ok"]
            await graph.store_memories(memories)

        graph.store_memories = store_memories
        await slow.store_memory("older")
    assert await held(graph) == ["newer"]


@on_dynamodb_too
async def test_a_new_store_is_filled_even_if_the_first_try_fails(opened, vectors, graph):
    async with await opened(vectors=None, graph=None, space="other") as store:
        a, b = await store.store_memories([Memory("a"), Memory("b")])
        await store.create_relation(a, b, "knows")
    graph.failing = {"create_relation"}
    with pytest.raises(NotAvailable):
        await opened()
    graph.failing = set()
    await (await opened()).close()
    assert await held(graph, "MATCH ()-->(m) RETURN m") == ["b"]
    assert (await vectors.get_memory(a, space="other")).content == "a"


async def test_a_store_that_was_replaced_for_a_while_is_copied_afresh(opened, graph):
    async with await opened() as store:
        id = await store.store_memory("old")
    async with await opened(graph=wamp_py.InMemoryGraphStore()) as store:
        await store.delete_memory(id)
        await store.store_memory("new")
    await (await opened()).close()
    assert await held(graph) == ["new"]


async def test_what_is_not_this_codexs_copy_is_refused_untouched(opened, graph):
    async with await opened(db=":memory:", vectors=None) as store:
        await store.store_memory("another codex's")
    unlabelled = wamp_py.InMemoryGraphStore()
    await unlabelled.store_memory(Memory("another program's"))
    for theirs in (graph, unlabelled):
        with pytest.raises(InvalidInput, match="did not come from this codex"):
            await opened(graph=theirs)
        assert len(await held(theirs)) == 1


async def test_searches_ask_the_vector_store_and_outlive_it(opened, vectors, caplog):
    async with await opened() as store:
        id = await store.store_memory("The mill burned")
        vectors.failing, vectors.fault = {"search_similar"}, NotAvailable("It is down.")
        assert [memory.id for memory in await store.search_similar("mill")] == [id]
    assert "It is down." in caplog.text


@pytest.mark.parametrize(
    ("option", "url", "named"),
    [
        ("vectors", "qdrant://{}", "Qdrant"),
        ("graph", "bolt://neo4j:hunter2@{}", "Neo4j"),
        ("model", "openai://{}?model=m", "embeddings endpoint"),
        ("db", "dynamodb://{}", "DynamoDB"),
    ],
)
async def test_a_service_that_is_down_is_named(refusing_address, monkeypatch, option, url, named):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    options = {"db": ":memory:", option: url.format(refusing_address)}
    with pytest.raises(NotAvailable, match=f"{named} .*{refusing_address}") as raised:
        await wamp_py.open_async_store(**options)
    assert "hunter2" not in str(raised.value)
