import pytest


async def store(app, content, **arguments):
    return (await app.tool("memory_unified_store", content=content, **arguments))["id"]


async def relate(app, source, target, kind="leads_to", **arguments):
    ends = {"source_id": source, "target_id": target}
    return await app.tool("memory_unified_relate", **ends, relation_type=kind, **arguments)


async def related(app, start, **arguments):
    result = await app.tool("memory_unified_get_related", id=start, **arguments)
    assert result["count"] == len(result["memories"])
    return [(each["content"], each["relation"]["direction"]) for each in result["memories"]]


async def test_unified_memories_are_the_lore_entries(app):
    metadata = {"z": 1e-200, "a": [None, True, {"": "é"}]}
    stored = await store(app, "one", type="event", metadata=metadata)
    await app.tool("revise_lore", id=stored, expected_version=1, text="two")
    assert (await app.tool("memory_unified_retrieve", id=stored))["memory"] == {
        "id": stored,
        "content": "two",
        "type": "event",
        "metadata": metadata,
        "version": 2,
    }


async def test_the_same_text_with_other_metadata_is_not_lost(app):
    assert await store(app, "x", metadata={"n": 1}) != await store(app, "x", metadata={"n": 2})


@pytest.mark.parametrize(
    ("field", "operator", "value", "expected"),
    [
        ("n", "eq", 1, "a"),
        ("n", "eq", "2", "b"),
        ("n", "ne", 1, "bc"),
        ("n", "gt", 1, "b"),
        ("n", "gte", 1, "ab"),
        ("n", "lt", 2, "a"),
        ("n", "lte", 2, "ab"),
        ("flag", "eq", 1, ""),
        ("list", "contains", "x", "a"),
        ("deep.word", "contains", "ell", "b"),
    ],
)
async def test_filters(app, field, operator, value, expected):
    await store(app, "a", metadata={"n": 1, "list": ["x"], "flag": True})
    await store(app, "b", metadata={"n": 2, "list": ["xy"], "deep": {"word": "hello"}})
    await store(app, "c")
    filters = [{"field": field, "operator": operator, "value": value}]
    found = await app.tool("memory_unified_search", query="q", filters=filters)
    assert "".join(sorted(each["content"] for each in found["memories"])) == expected


async def test_relations_are_followed_either_way_and_end_on_a_cycle(app):
    a, b, c, d = [await store(app, name) for name in "abcd"]
    for source, target in ((a, b), (b, c), (c, a)):
        await relate(app, source, target)
    await relate(app, c, d, "other")
    assert await related(app, a) == [("b", "out")]
    assert await related(app, a, direction="in") == [("c", "in")]
    assert sorted(await related(app, a, direction="both")) == [("b", "out"), ("c", "in")]
    assert await related(app, a, depth=3) == [("b", "out"), ("c", "out"), ("d", "out")]
    assert await related(app, a, depth=3, relation_types="leads_to") == [("b", "out"), ("c", "out")]
    assert await related(app, a, depth=3, limit=1) == [("b", "out")]


async def test_a_relation_keeps_its_properties_until_it_is_forgotten(app):
    a, b = await store(app, "a"), await store(app, "b")
    await relate(app, a, b, properties={"weight": 0.1})
    relation_id = (await relate(app, a, b, properties='{"weight": 0.7}'))["relation_id"]
    (found,) = (await app.tool("memory_unified_get_related", id=a))["memories"]
    assert (found["relation"]["id"], found["relation"]["properties"]) == (
        relation_id,
        {"weight": 0.7},
    )
    assert (await app.tool("forget_lore", id=relation_id))["ok"]
    assert await related(app, b, direction="both") == []


async def test_bad_input(app):
    a = await store(app, "a")
    deep = {}
    for _ in range(16):
        deep = {"in": deep}
    bad_filter = [{"field": "n", "operator": "like", "value": 1}]
    for result, cause in (
        (await relate(app, a, "nope"), "nope"),
        (await relate(app, a, a), "itself"),
        (await app.tool("memory_unified_store", content="x", metadata=deep), "16 levels"),
        (
            await app.tool("memory_unified_store", content="x", metadata={"a": "x" * 33_000}),
            "32 KB",
        ),
        (await app.tool("memory_unified_search", query="x", filters=bad_filter), "contains"),
        (await app.tool("memory_unified_get_related", id=a, direction="up"), "both"),
    ):
        assert cause in result["error"]["message"]
    assert (await app.tool("memory_unified_store", content="x", metadata=deep["in"]))["ok"]
