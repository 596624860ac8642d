import math
import random
from decimal import Decimal

import pytest

from tests.codex.engine.support import Client, item, plain, values, vector_index, wire

POINTS = {"same": [3, 4], "longer": [6, 8], "across": [-4, 3], "opposite": [-3, -4]}


def search(client, vector, condition=None, given=None, **members):
    request = {"IndexName": "near", "SearchVector": wire(vector)["L"], "TopK": 100}
    if condition:
        request |= {"SearchConditionExpression": condition, **values(**given or {})}
    return client.SearchVectors(**request | members)["SearchResults"]


def keys(results):
    return [result["Item"]["pk"]["S"] for result in results]


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        ("COSINE", {"same": 0, "longer": 0, "across": 1, "opposite": 2}),
        ("EUCLIDEAN", {"same": 0, "longer": 5, "across": math.sqrt(50), "opposite": 10}),
        ("DOT_PRODUCT", {"longer": 50, "same": 25, "across": 0, "opposite": -25}),
    ],
)
def test_scores_and_order(client, distance, expected):
    client.create(VectorIndexes=[vector_index("near", distance)])
    for pk, point in POINTS.items():
        client.put(pk=pk, vec=point)
    client.put(pk="no vector")
    results = search(client, [3, 4])
    assert keys(results) == list(expected)
    assert [result["Score"] for result in results] == pytest.approx(list(expected.values()))
    assert search(client, [3, 4], TopK=3) == results[:3]


@pytest.mark.parametrize("distance", ["COSINE", "EUCLIDEAN", "DOT_PRODUCT"])
@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (10_000, 1), (0, 1e-25), (0, 1e25)])
def test_the_first_few_are_exact_where_float32_arithmetic_is_not(client, distance, centre, spread):
    chance = random.Random(5)
    client.create(VectorIndexes=[vector_index("near", distance, dimensions=4)])
    query, *points = [[chance.gauss(centre, spread) for _ in range(4)] for _ in range(41)]
    for number, point in enumerate([*points, [0] * 4]):
        client.put(pk=str(number), vec=point)
    # With room for all, no first pass picks among them.
    assert search(client, query, TopK=3) == search(client, query, TopK=41)[:3]


@pytest.fixture
def shop(client):
    near = vector_index("near", "EUCLIDEAN", scope="shop", filters=["colour", "price"])
    client.create(types={"shop": "S", "colour": "S", "price": "N"}, VectorIndexes=[near])
    client.put(pk="a", shop="x", colour="red", price=9, vec=[1, 0])
    client.put(pk="b", shop="x", colour="blue", price=10, vec=[2, 0])
    client.put(pk="c", shop="x", vec=[3, 0])
    client.put(pk="d", shop="y", colour="red", vec=[0, 0])
    client.put(pk="e", colour="red", vec=[0, 0])
    return client


@pytest.mark.parametrize(
    ("filter_", "given", "expected"),
    [
        ("", {}, "abc"),
        ("AND colour = :v", {"v": "blue"}, "b"),
        ("AND colour = :v", {"v": "blue\0"}, ""),
        ("AND colour <> :v", {"v": "blue"}, "ac"),
        ("AND colour IN (:v, :w)", {"v": "red", "w": "blue"}, "ab"),
        ("AND price < :v", {"v": 10}, "a"),
        ("AND :v < price", {"v": Decimal("9." + "9" * 37)}, "b"),
        ("AND price BETWEEN :v AND :w", {"v": -1, "w": 9}, "a"),
        ("AND (attribute_not_exists(price) OR price >= :v)", {"v": 10}, "bc"),
        ("AND NOT attribute_exists(colour)", {}, "c"),
    ],
)
def test_scope_and_filters_apply_before_the_cut(shop, filter_, given, expected):
    request = ([0, 0], f"shop = :shop {filter_}", {"shop": "x", **given})
    assert keys(search(shop, *request)) == list(expected)
    assert keys(search(shop, *request, TopK=1)) == list(expected[:1])


def test_a_built_index_follows_writes_by_any_engine(shop):
    request = ([0, 0], "shop = :shop AND colour = :v", {"shop": "x", "v": "red"})
    assert keys(search(shop, *request)) == ["a"]
    other = Client(shop.storage)
    other.UpdateItem(Key=item(pk="a"), UpdateExpression="REMOVE vec")
    other.UpdateItem(Key=item(pk="c"), UpdateExpression="SET colour = :v", **values(v="red"))
    shop.UpdateItem(Key=item(pk="d"), UpdateExpression="SET shop = :v", **values(v="x"))
    assert keys(search(shop, *request)) == ["d", "c"]
    assert search(shop, [0, 0], "shop = :shop", {"shop": "y"}) == []


@pytest.mark.parametrize(
    ("vector", "condition", "members", "complaint"),
    [
        ([0, 0], None, {}, "must be provided when SearchSchema has a HASH key"),
        ([0, 0], "colour = :v", {}, "must have all HASH attributes"),
        ([0, 0], "shop <> :v", {}, "Invalid comparator"),
        ([0, 0], "shop = :v OR colour = :v", {}, "not inside OR or NOT"),
        ([0, 0], "shop = :v AND pk = :v", {}, "not in SearchSchema. Invalid attribute: pk"),
        ([0, 0], "shop = :v AND colour < :v", {}, "only on Number (N) attributes"),
        ([0, 0], "shop = :v AND price = :v", {}, "does not match schema type"),
        ([0, 0], "shop = :v AND contains(colour, :v)", {}, "Invalid operator used"),
        ([0], "shop = :v", {}, "dimension 1 does not match vector index dimension 2"),
        ([0, "0"], "shop = :v", {}, "Search vector contains invalid values"),
        ([0, 1e39], "shop = :v", {}, "Search vector contains invalid values"),
        ([0, 0], "shop = :v", {"TopK": 101}, "between 1 and 100 inclusive"),
        ([0, 0], "shop = :v", {"IndexName": "far"}, "does not have the specified index"),
    ],
)
def test_a_bad_search_is_refused(shop, refused, vector, condition, members, complaint):
    with refused(complaint):
        search(shop, vector, condition, {"v": "x"}, **members)


@pytest.mark.parametrize(
    ("vector", "complaint"),
    [
        ([1], "Invalid size for parameter vec, Expected: 2, Actual: 1"),
        ({1, 2}, "Invalid type for parameter vec, Expected: 32-bit floating point number list"),
        ([1, "2"], "Invalid type for parameter vec[1]"),
        ([1e39, 1], "Invalid value for parameter vec[0]"),
    ],
)
def test_a_bad_vector_is_refused(shop, refused, vector, complaint):
    with refused(complaint):
        shop.put(pk="z", vec=vector)
    with refused(complaint):
        shop.UpdateItem(Key=item(pk="a"), UpdateExpression="SET vec = :v", **values(v=vector))


def test_the_table_keeps_numbers_as_written_and_the_index_as_float32(client, refused):
    client.create(VectorIndexes=[vector_index("near", holds=["shown"])])
    written = [Decimal("0.1"), 16_777_217]
    client.put(pk="a", vec=written, shown=1, unseen=1)
    assert client.get(pk="a")["vec"] == written
    assert search(client, [1, 1])[0]["Item"] == item(pk="a", shown=1)
    (result,) = search(client, [1, 1], ProjectionExpression="vec")
    assert plain(result["Item"]) == {"vec": [Decimal("0.1"), 16_777_216]}
    with refused("does not project [unseen]"):
        search(client, [1, 1], ProjectionExpression="unseen")
    with refused("Scan operation not supported on this index type"):
        client.Scan(IndexName="near")


def test_an_index_can_be_swapped_for_one_of_another_size(table):
    table.put(pk="two", vec=[1, 0])
    table.put(pk="three", vec=[1, 0, 0])
    table.UpdateTable(VectorIndexUpdates=[{"Create": vector_index("near")}])
    table.put(pk="two more", vec=[1, 1])
    assert keys(search(table, [1, 0])) == ["two", "two more"]
    table.UpdateTable(VectorIndexUpdates=[{"Delete": {"IndexName": "near"}}])
    table.UpdateTable(VectorIndexUpdates=[{"Create": vector_index("near", dimensions=3)}])
    assert keys(search(table, [1, 0, 0])) == keys(search(Client(table.storage), [1, 0, 0]))
    assert keys(search(table, [1, 0, 0])) == ["three"]
    assert table.get(pk="two more")["vec"] == [1, 1]
