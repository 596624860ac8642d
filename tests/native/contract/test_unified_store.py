"""What a UnifiedStore does, whatever it stands on."""

import pytest

import wamp_py
from wamp_py import Filter, InvalidInput, Memory, NotFound, SearchParams

SETUPS = {
    "sqlite": lambda get: {"db": get("tmp_path") / "memory.db"},
    "in-memory": lambda get: {
        "db": ":memory:",
        "vectors": wamp_py.InMemoryVectorStore(),
        "graph": wamp_py.InMemoryGraphStore(),
    },
    "sqlite+qdrant+neo4j": lambda get: {
        "db": get("tmp_path") / "memory.db",
        "vectors": get("qdrant_url"),
        "graph": get("neo4j_url"),
    },
    "dynamodb": lambda get: {"db": get("dynamodb_url")},
    "dynamodb+qdrant+neo4j+endpoint": lambda get: {
        "db": get("dynamodb_url"),
        "vectors": get("qdrant_url"),
        "graph": get("neo4j_url"),
        "model": get("endpoint").url,
    },
}


@pytest.fixture(params=SETUPS)
def options(request):
    return {"model": wamp_py.HashEmbedder(48)} | SETUPS[request.param](request.getfixturevalue)


@pytest.fixture
def store(options, caplog):
    with wamp_py.open_store(**options) as store:
        yield store
    # A store that fell back on the codex or on keywords would have said so.
    assert [each.message for each in caplog.get_records("call") if each.name == "wamp_py"] == []


def contents(memories):
    return [memory.content for memory in memories]


def test_a_memory_is_stored_found_and_erased(store):
    store.ping()
    metadata = {"B": "text", "deep": {"list": [1, 0.1, None, "é"]}}
    id = store.store_memory("The old mill burned 🕯", metadata, "event")
    store.store_memory("Tax is due in spring")
    assert store.get_memory(id) == Memory("The old mill burned 🕯", metadata, "event", id=id)
    best, *_ = store.search_similar("old mill")
    assert best.id == id
    assert 0 < best.relevance <= 1

    store.delete_memory(id)
    assert id not in [memory.id for memory in store.search_similar("old mill")]
    for operation in (store.get_memory, store.delete_memory, store.find_related):
        with pytest.raises(NotFound):
            operation(id)


def test_a_batch_is_stored_whole_or_not_at_all(store):
    with pytest.raises(InvalidInput):
        store.store_memories([Memory("the mill"), Memory("")])
    assert store.search_similar("the mill") == []
    ids = store.store_memories([Memory("one"), Memory("two", {"n": 2})])
    assert contents([store.get_memory(id) for id in ids]) == ["one", "two"]


def test_filters_reach_past_the_nearest_hundred(store):
    for start in (0, 60):
        store.store_memories([Memory(f"mill {start + n}", {"n": 0}) for n in range(60)])
    far = "By the mill a heron waits all day for the tide to turn"
    store.store_memory(far, {"n": 5}, "sighting")
    store.store_memories([Memory("mill") for _ in range(12)])
    for params in (SearchParams(types=["sighting"]), SearchParams(filters=[Filter("n", "gt", 1)])):
        assert contents(store.search_similar("mill", params)) == [far]
    assert len(store.search_similar("mill", SearchParams(limit=30))) == 30
    assert contents(store.search_similar(far, SearchParams(limit=1))) == [far]


def test_relations_are_followed_queried_and_deleted(store):
    a, b, c = store.store_memories([Memory("a"), Memory("b", {"age": 9}), Memory("c")])
    awkward = "knows`]->() DETACH DELETE m //"
    store.create_relation(a, b, awkward, {"strength": 0.7})
    store.create_relation(b, c, "owes")
    store.create_relation(c, a, "owes")
    with pytest.raises(NotFound):
        store.create_relation(a, "nobody", "owes")
    assert contents(store.find_related(a, depth=3)) == ["b", "c"]
    assert contents(store.find_related(a, ["owes"], direction="both")) == ["c"]
    query = "MATCH (:Memory {id: $id})-[r:RELATED]->(m) WHERE r.type = $type AND m.age > 5 RETURN m"
    assert contents(store.query_graph(query, {"id": a, "type": awkward})) == ["b"]

    store.delete_relation(a, b, awkward)
    assert store.find_related(a) == []
    assert contents(store.query_graph("MATCH (m)-->() RETURN m ORDER BY m.content")) == [
        "b",
        "c",
    ]
    store.delete_memory(c)
    assert store.query_graph("MATCH (m)-->() RETURN m") == []


def test_the_tools_work_on_the_same_entries(store):
    id = store.store_memory("The toll is two coins")
    revision = {"id": id, "expected_version": 1, "text": "The toll is three coins"}
    assert (store.call_tool("revise_lore", revision))["entry"]["version"] == 2
    assert (store.call_tool("revise_lore", revision))["error"]["code"] == "CONFLICT"
    assert contents(store.query_graph("MATCH (m:Memory) RETURN m")) == [revision["text"]]
    assert (store.call_tool("record_lore", {"text": revision["text"]}))["duplicate"]

    store.call_tool("record_lore", {"text": "The toll is five coins", "supersedes": id})
    assert contents(store.search_similar("toll")) == ["The toll is five coins"]


def test_the_end_of_a_long_memory_is_found(store):
    id = store.store_memory("Rain fell on a quiet road. " * 200 + "Wolves circled our camp.")
    result = store.call_tool("recall_lore", {"query": "wolves circled our camp"})
    assert result["entries"][0]["id"] == id
    assert "Wolves" in result["entries"][0]["text"]


@pytest.mark.parametrize("options", list(SETUPS)[2:], indirect=True)
def test_spaces_are_kept_apart_and_last(options):
    for space in ("home", "work"):
        with wamp_py.open_store(**options, space=space) as store:
            store.store_memory(f"The key at {space}")
    with wamp_py.open_store(**options, space="home") as store:
        assert contents(store.search_similar("key")) == ["The key at home"]
        assert contents(store.query_graph("MATCH (m:Memory) RETURN m")) == ["The key at home"]


def test_half_a_surrogate_pair_is_kept_and_blocks_no_store(store):
    cut = "an emoji cut in half \ud83d"
    a, b = store.store_memories([Memory(cut, {"note": cut}, cut), Memory("whole")])
    store.create_relation(b, a, cut, {"note": cut})
    assert contents(store.search_similar(cut, SearchParams(types=[cut]))) == [cut]
    assert contents(store.query_graph("MATCH ()-[{type: $t}]->(m) RETURN m", {"t": cut})) == [cut]
