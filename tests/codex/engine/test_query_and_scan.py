import pytest

from tests.codex.engine.support import TABLE, index, item, values

SORTS = ["a", "ab", "ab\0", "abc", "b", "c"]


@pytest.fixture
def filled(client):
    """Two partitions. `g` and `r` repeat the keys for a global index, and `n` reverses them."""
    client.create(
        ("pk", "sk"),
        {"g": "S", "r": "S", "n": "N"},
        GlobalSecondaryIndexes=[index("global", "g", "r", holds=["shown"])],
        LocalSecondaryIndexes=[index("local", "pk", "n", holds="KEYS_ONLY")],
    )
    for pk in "pq":
        for place, sk in enumerate(SORTS):
            client.put(pk=pk, sk=sk, g=pk, r=sk, n=-place, shown=place, hidden_=place)
    client.put(pk="sparse", sk="a", g="p")
    return client


def query(condition="pk = :p", given=None, **members):
    return {"KeyConditionExpression": condition, **values(p="p", **given or {}), **members}


@pytest.mark.parametrize("forward", [True, False])
@pytest.mark.parametrize(
    ("partition", "sort", "where"), [("pk", "sk", {}), ("g", "r", {"IndexName": "global"})]
)
@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("{} = :v", ["ab"]),
        ("{} < :v", ["a"]),
        ("{} <= :v", ["a", "ab"]),
        ("{} > :v", SORTS[2:]),
        (":v <= {}", SORTS[1:]),
        ("{} BETWEEN :v AND :v", ["ab"]),
        ("begins_with({}, :v)", SORTS[1:4]),
    ],
)
def test_key_conditions_page_in_both_directions(
    filled, forward, partition, sort, where, test, expected
):
    condition = f"{test.format(sort)} AND {partition} = :p"
    request = query(condition, {"v": "ab"}, ScanIndexForward=forward, Limit=1, **where)
    found = [each["sk"] for each in filled.read_all("Query", **request)]
    assert found == (expected if forward else expected[::-1])


def test_limit_counts_before_the_filter_and_a_full_page_has_a_cursor(filled):
    request = query(given={"v": 4}, FilterExpression="shown >= :v", Limit=3)
    pages = [(page["Count"], page["ScannedCount"]) for page in filled.pages("Query", **request)]
    assert pages == [(0, 3), (2, 3), (0, 0)]


def test_a_cursor_outlives_its_item_and_an_index_cursor_holds_the_table_s_keys(filled):
    request = query("g = :p", IndexName="global", Limit=2)
    cursor = filled.Query(**request)["LastEvaluatedKey"]
    assert cursor == item(pk="p", sk="ab", g="p", r="ab")
    filled.DeleteItem(Key=item(pk="p", sk="ab"))
    rest = filled.read_all("Query", **request, ExclusiveStartKey=cursor)
    assert [each["sk"] for each in rest] == SORTS[2:]


@pytest.mark.parametrize(
    ("request_", "attributes"),
    [
        (query("g = :p", IndexName="global"), {"pk", "sk", "g", "r", "shown"}),
        (query(IndexName="local"), {"pk", "sk", "n"}),
        (query(IndexName="local", ProjectionExpression="hidden_"), {"hidden_"}),
        (
            query(IndexName="local", Select="ALL_ATTRIBUTES"),
            {"pk", "sk", "g", "r", "n", "shown", "hidden_"},
        ),
    ],
)
def test_an_index_gives_what_it_projects_and_a_local_one_can_fetch_more(
    filled, request_, attributes
):
    assert [set(each) for each in filled.read_all("Query", **request_)] == [attributes] * len(SORTS)


def test_count_returns_no_items(filled):
    assert filled.Scan(Select="COUNT") == {"Count": 13, "ScannedCount": 13}
    assert filled.Scan(Select="COUNT", IndexName="global")["Count"] == 12


@pytest.mark.parametrize(
    ("request_", "complaint"),
    [
        ({}, "KeyConditionExpression parameter must be specified"),
        (query("sk = :p"), "missed key schema element: pk"),
        (query("pk = :p AND shown = :p"), "missed key schema element: sk"),
        (query("pk > :p"), "Query key condition not supported"),
        (query("pk = :p AND sk > :p AND shown = :p"), "Query key condition not supported"),
        (query("pk = :p OR sk = :p"), "Invalid operator used in KeyConditionExpression: OR"),
        (query("pk = :p AND sk <> :p"), "Invalid operator used in KeyConditionExpression: <>"),
        (query("pk = :p AND sk > :p AND sk < :p"), "only contain one condition per key"),
        (query("pk = :p AND sk = pk"), "Multiple attribute names used in one condition"),
        (query("pk.x = :p"), "cannot have conditions on nested attributes"),
        (query("pk = :p AND sk = :v", {"v": 1}), "type does not match schema type"),
        (query(FilterExpression="sk = :p"), "Primary key attribute: sk"),
        (query(IndexName="nowhere"), "does not have the specified index: nowhere"),
        (query(IndexName="local", FilterExpression="shown = :p"), "filter attributes: [shown]"),
        (query("g = :p", IndexName="global", ConsistentRead=True), "Consistent reads"),
        (query("g = :p", IndexName="global", Select="ALL_ATTRIBUTES"), "projection type is not"),
        (query("g = :p", IndexName="global", ProjectionExpression="n"), "does not project [n]"),
        (query(Select="SPECIFIC_ATTRIBUTES"), "Must specify"),
        (query(Select="COUNT", ProjectionExpression="n"), "Cannot specify the Projection"),
        (query(Select="ALL_PROJECTED_ATTRIBUTES"), "only when Querying using an IndexName"),
        (query(ExclusiveStartKey=item(pk="p")), "starting key is invalid"),
        (query(ExclusiveStartKey=item(pk="q", sk="a")), "outside query boundaries"),
        (
            query("pk = :p AND sk > :p", ExclusiveStartKey=item(pk="p", sk="a")),
            "does not match the range key predicate",
        ),
    ],
)
def test_a_bad_query_is_refused(filled, refused, request_, complaint):
    with refused(complaint):
        filled.Query(**request_)


def test_a_page_ends_with_the_item_that_passes_a_megabyte(table):
    for number in range(5):
        table.put(pk=str(number), pad="x" * 300_000)
    assert [page["Count"] for page in table.pages("Scan", ProjectionExpression="pk")] == [4, 1]


def test_segments_share_out_the_items(table, refused):
    keys = [f"key {number}" for number in range(30)]
    for key in keys:
        table.put(pk=key)
    parts = [table.read_all(Segment=number, TotalSegments=3, Limit=4) for number in range(3)]
    assert all(parts)
    assert sorted(each["pk"] for part in parts for each in part) == sorted(keys)
    with refused("use ExclusiveStartKey with correct Segment"):
        table.Scan(Segment=1, TotalSegments=3, ExclusiveStartKey=item(parts[0][0]))
    with refused("Segment: 3 is not less than TotalSegments: 3"):
        table.Scan(Segment=3, TotalSegments=3)


def test_a_global_index_may_have_several_attributes_in_each_key(client, refused):
    compound = index("compound", "h", "i", "r", "s", hashes=2)
    client.create(types={"h": "S", "i": "N", "r": "N", "s": "S"}, GlobalSecondaryIndexes=[compound])
    for pk, (i, r, s) in enumerate([(1, 10, "a"), (1, 9, "b"), (1, 9, "a"), (2, 9, "c")]):
        client.put(pk=str(pk), h="p", i=i, r=r, s=s)

    def found(more="", **given):
        request = query(f"h = :p AND i = :i {more}", {"i": 1, **given}, IndexName="compound")
        return "".join(each["pk"] for each in client.read_all("Query", **request, Limit=1))

    assert found() == "210"
    assert found("AND r > :r", r=9) == "0"
    assert found("AND r = :r AND s > :s", r=9, s="a") == "1"
    with refused("all but the last for equality"):
        found("AND r > :r AND s = :s", r=9, s="a")


@pytest.mark.parametrize("request_", [query(), query("g = :p", IndexName="global")])
def test_a_query_decodes_only_the_rows_it_returns(filled, monkeypatch, request_):
    filled.Query(**request_)  # the first use of an index builds it
    table, read = filled.codex.database.state.tables[TABLE], []
    decode = table.at
    monkeypatch.setattr(
        table, "at", lambda serial, **how: read.append(serial) or decode(serial, **how)
    )
    assert filled.Query(**request_, Limit=2)["Count"] == len(read) == 2
