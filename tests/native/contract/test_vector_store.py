"""What every VectorStore does."""

import math

import pytest

import wamp_py
from wamp_py import Filter, InvalidInput, Memory, NotFound, SearchParams

EAST = [1.0, 0.0]


def turned(degrees):
    return [math.cos(math.radians(degrees)), math.sin(math.radians(degrees))]


@pytest.fixture(params=["in-memory", "qdrant"])
def store(request, qdrant_url, waiting):
    if request.param == "qdrant":
        return waiting(wamp_py.open_vector_store(qdrant_url))
    return waiting(wamp_py.InMemoryVectorStore())


def nearest(store, **params):
    return [memory.id for memory in store.search_similar(EAST, SearchParams(**params))]


def test_an_empty_store_answers(store):
    assert isinstance(store.store, wamp_py.VectorStore)
    store.ping()
    store.delete_memory("a")
    assert store.store_memories([]) == []
    assert store.search_similar(EAST) == []
    with pytest.raises(NotFound):
        store.get_memory("a")


def test_a_memory_is_stored_replaced_and_deleted(store):
    metadata = {"deep": {"list": [1, None, "é"]}, "huge": 2**70}
    id = store.store_memory(Memory("灯台 🕯", metadata, "event", embedding=[0, 5]))
    stored = store.get_memory(id)
    assert stored == Memory("灯台 🕯", metadata, "event", id=id)
    assert stored.embedding == pytest.approx([0, 1])

    store.store_memory(Memory("Changed", id=id, embedding=EAST))
    assert store.search_similar(EAST) == [Memory("Changed", id=id)]

    store.delete_memory(id)
    assert store.search_similar(EAST) == []


def test_search_gives_the_nearest_first_with_their_cosine(store):
    store.store_memories(
        [Memory("", id=str(angle), embedding=turned(angle)) for angle in (60, 180, 0, 90)]
    )
    found = store.search_similar([7, 0])
    assert [memory.id for memory in found] == ["0", "60", "90", "180"]
    assert [memory.relevance for memory in found] == pytest.approx([1, 0.5, 0, 0], abs=1e-6)
    assert nearest(store, limit=2) == ["0", "60"]


def test_conditions_apply_before_the_limit(store):
    crowd = [Memory("", {"n": 0}, id=f"near {i}", embedding=turned(i / 10)) for i in range(150)]
    store.store_memories(
        [
            *crowd,
            Memory("", {"n": 5, "who": "Mira Vale"}, "event", id="x", embedding=turned(50)),
            Memory("", {"n": 7.5, "who": ["Tom"]}, "rumour", id="y", embedding=turned(60)),
            Memory("", {"n": 0}, id="near 0", space="other", embedding=turned(70)),
        ]
    )
    assert nearest(store, limit=1) == ["near 0"]
    assert nearest(store, limit=1, types=["rumour", "event"]) == ["x"]
    assert [each.id for each in store.search_similar(EAST, space="other")] == ["near 0"]
    for filters, expected in [
        ([("n", "eq", 5.0)], ["x"]),
        ([("n", "ne", 0)], ["x", "y"]),
        ([("n", "gt", 5)], ["y"]),
        ([("n", "gte", 5), ("n", "lt", 7.5)], ["x"]),
        ([("n", "gt", 0), ("n", "lte", 7.5)], ["x", "y"]),
        ([("who", "contains", "Vale")], ["x"]),
        ([("who", "contains", "Tom")], ["y"]),
        ([("absent", "eq", 1)], []),
    ]:
        assert nearest(store, filters=[Filter(*each) for each in filters]) == expected


@pytest.mark.parametrize("embedding", [None, [1, 2, 3], [0, 0], [math.nan, 1]])
def test_a_batch_with_a_bad_embedding_stores_nothing(store, embedding):
    store.store_memory(Memory("", id="first", embedding=EAST))
    with pytest.raises(InvalidInput, match="embedding"):
        store.store_memories([Memory("", embedding=EAST), Memory("", embedding=embedding)])
    assert nearest(store) == ["first"]


def test_a_bad_search_is_refused(store):
    store.store_memory(Memory("", embedding=EAST))
    with pytest.raises(InvalidInput, match="3 dimensions"):
        store.search_similar([1, 2, 3])
    with pytest.raises(InvalidInput, match="operator"):
        nearest(store, filters=[Filter("n", "like", 1)])
    with pytest.raises(InvalidInput, match="limit"):
        nearest(store, limit=0)


def test_a_reset_labels_the_store_and_frees_its_size(store):
    assert store.label() is None
    store.store_memory(Memory("", embedding=[1, 2, 3]))
    assert store.label() == ""
    store.reset("mine")
    assert store.label() == "mine"
    assert nearest(store) == []
    store.store_memory(Memory("", id="a", embedding=EAST))
    assert store.label() == "mine"
    assert nearest(store) == ["a"]
    store.reset("mine", 3)
    with pytest.raises(InvalidInput, match="2 dimensions"):
        store.store_memory(Memory("", embedding=EAST))
