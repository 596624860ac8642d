"""What every GraphStore does."""

import pytest

import wamp_py
from wamp_py import InvalidInput, Memory, NotFound, Relation

HOSTILE = "x`]->(b) DETACH DELETE b //'\"}) $id \\"


@pytest.fixture(params=["in-memory", "neo4j"])
def empty(request, waiting):
    if request.param == "neo4j":
        return waiting(wamp_py.open_graph_store(request.getfixturevalue("neo4j_url")))
    return waiting(wamp_py.InMemoryGraphStore())


@pytest.fixture
def graph(empty):
    """a -> b -> c -> a is a cycle, and c -> d -> e hangs from it."""
    empty.store_memories(
        [
            Memory(f"About {id}", {"rank": rank, "even": rank % 2 == 0}, id=id)
            for rank, id in enumerate("abcde")
        ]
    )
    for source, target, relation_type, strength in [
        ("a", "b", "knows", 0.9),
        ("b", "c", "knows", 0.2),
        ("c", "a", "owes", 0.5),
        ("c", "d", "knows", 0.7),
        ("d", "e", "knows", 0.1),
    ]:
        empty.create_relation(Relation(source, target, relation_type, {"strength": strength}))
    return empty


def ids(memories):
    return "".join(memory.id for memory in memories)


def test_a_memory_comes_back_as_it_was_stored(empty):
    assert isinstance(empty.store, wamp_py.GraphStore)
    empty.ping()
    metadata = {"id": "mine", "deep": {"list": [1, None, "é"]}, "huge": 2**70, "@rid": 1}
    id = empty.store_memory(Memory("灯台 🕯", metadata, "event", space="s"))
    assert empty.get_memory(id, space="s") == Memory("灯台 🕯", metadata, "event", id=id, space="s")
    with pytest.raises(NotFound):
        empty.get_memory(id)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "b"),
        ({"direction": "in"}, "c"),
        ({"direction": "both"}, "bc"),
        ({"depth": 3}, "bcd"),
        ({"depth": 3, "limit": 2}, "bc"),
        ({"depth": 3, "direction": "both"}, "bcde"),
        ({"depth": 3, "direction": "both", "relation_types": ["owes"]}, "c"),
        ({"relation_types": ["unheard of"]}, ""),
    ],
)
def test_related_memories_come_nearest_first(graph, options, expected):
    assert ids(graph.find_related("a", **options)) == expected


def test_an_id_in_another_space_is_another_memory(graph):
    graph.store_memories([Memory("Elsewhere", id=id, space="other") for id in "ae"])
    graph.create_relation(Relation("a", "e", "knows", space="other"))
    assert ids(graph.find_related("a", space="other")) == "e"
    graph.delete_memory("a", space="other")
    assert ids(graph.find_related("a")) == "b"


def test_bad_walks_and_relations_are_refused(graph):
    for options in ({"depth": 4}, {"direction": "up"}, {"limit": 0}):
        with pytest.raises(InvalidInput, match=next(iter(options))):
            graph.find_related("a", **options)
    with pytest.raises(NotFound, match="nobody"):
        graph.find_related("nobody")
    for ends in (("a", "nobody"), ("nobody", "a")):
        with pytest.raises(NotFound, match="nobody"):
            graph.create_relation(Relation(*ends, "knows"))


def test_replacing_a_memory_keeps_its_relations_and_deleting_does_not(graph):
    graph.store_memory(Memory("Changed", id="b"))
    assert graph.find_related("a") == [Memory("Changed", id="b")]
    assert graph.query_graph("MATCH (m:Memory {rank: 1}) RETURN m") == []

    graph.delete_memory("b")
    graph.delete_memory("b")
    graph.store_memory(Memory("Back", id="b"))
    assert graph.find_related("b", direction="both") == []


def test_a_relation_is_known_by_its_ends_and_type(graph):
    graph.create_relation(Relation("a", "b", "knows", {"since": 2020}))
    graph.create_relation(Relation("a", "b", "fears"))
    assert ids(graph.query_graph("MATCH ({id: 'a'})-[:RELATED]->(m) RETURN m")) == "bb"
    assert graph.query_graph("MATCH ()-[{strength: 0.9}]->(m) RETURN m") == []

    graph.delete_relation("a", "b", "knows")
    graph.delete_relation("a", "b", "knows")
    assert ids(graph.find_related("a", ["knows"])) == ""
    assert ids(graph.find_related("a", ["fears"])) == "b"


@pytest.mark.parametrize(
    ("query", "params", "expected"),
    [
        ("MATCH (m:Memory {id: $id}) RETURN m", {"id": "c"}, "c"),
        ("match (m:Memory) where m.rank >= $n return m order by m.rank desc;", {"n": 3}, "ed"),
        ("MATCH (m:Memory) WHERE m.even = true AND m.rank <> 2 RETURN m ORDER BY m.id", {}, "ae"),
        ("MATCH (m:Memory) WHERE m.id IN $ids RETURN m ORDER BY m.id", {"ids": ["e", "b"]}, "be"),
        ("MATCH (m:Memory) WHERE m.id IN ['e', $id] RETURN m ORDER BY m.id", {"id": "b"}, "be"),
        ("MATCH (m:Memory) WHERE m.rank IN [] RETURN m", {}, ""),
        ("MATCH (m:Memory) WHERE m.content CONTAINS 'ut d' RETURN m", {}, "d"),
        ("MATCH (m:Memory) WHERE m.absent <> 1 RETURN m", {}, ""),
        ("MATCH (m:Memory) RETURN m ORDER BY m.rank LIMIT $n", {"n": 2}, "ab"),
        ("MATCH (m)-[r:RELATED]->() WHERE r.strength > 0.6 RETURN m ORDER BY m.id", {}, "ac"),
        ("MATCH ({id: 'a'})<-[:RELATED {type: $type}]-(m) RETURN m", {"type": "owes"}, "c"),
        ("MATCH ({id: 'a'})--()--(m) RETURN DISTINCT m ORDER BY m.id", {}, "bcd"),
        ("MATCH (m)-->()-->()-->(m) RETURN m ORDER BY m.id", {}, "abc"),
    ],
)
def test_a_query_takes_parameters(graph, query, params, expected):
    assert ids(graph.query_graph(query, params)) == expected


@pytest.mark.parametrize(
    "query",
    [
        "",
        None,
        "MATCH (m:Memory) WHERE m.id IN ['a', RETURN m",
        "SELECT * FROM memories",
        "MATCH (m:Memory {id: $absent}) RETURN m",
        "MATCH (m:Memory) RETURN m.content",
        "MATCH (m:Memory) DETACH DELETE m",
        "MATCH (m:Memory) SET m.id = m.content RETURN m",
    ],
)
def test_a_query_that_is_wrong_or_writes_is_refused(graph, query):
    with pytest.raises(InvalidInput):
        graph.query_graph(query)
    assert ids(graph.find_related("a", depth=3)) == "bcd"


def test_types_ids_and_values_are_only_ever_data(graph):
    memory = Memory(HOSTILE, {HOSTILE: HOSTILE, "note": HOSTILE}, HOSTILE, id=HOSTILE)
    graph.store_memory(memory)
    graph.create_relation(Relation("a", HOSTILE, HOSTILE, {HOSTILE: HOSTILE}))
    assert graph.find_related("a", [HOSTILE]) == [memory]
    query = "MATCH ()-[r:RELATED]->(m) WHERE r.type = $v AND m.note = $v RETURN m"
    assert graph.query_graph(query, {"v": HOSTILE}) == [memory]

    graph.delete_relation("a", HOSTILE, HOSTILE)
    assert ids(graph.find_related("a", depth=3)) == "bcd"


def test_the_label_says_whose_copy_it_is(empty):
    assert empty.label() is None
    empty.store_memory(Memory("Somebody's", id="a"))
    assert empty.label() == ""
    empty.reset("first")
    empty.reset("second")
    assert empty.label() == "second"
    assert empty.query_graph("MATCH (m:Memory) RETURN m") == []
