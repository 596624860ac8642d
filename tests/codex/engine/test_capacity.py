import pytest

from tests.codex.engine.support import TABLE, index, item, values, vector_index

TOTAL = {"ReturnConsumedCapacity": "TOTAL"}
INDEXES = {"ReturnConsumedCapacity": "INDEXES"}
KEY = item(pk="a")
ACTION = {"TableName": TABLE, "Key": KEY}


@pytest.mark.parametrize(
    ("operation", "members", "units"),
    [
        ("GetItem", {"Key": KEY}, 1),
        ("GetItem", {"Key": KEY, "ConsistentRead": True, "ProjectionExpression": "pk"}, 2),
        ("GetItem", {"Key": item(pk="absent")}, 0.5),
        ("PutItem", {"Item": KEY}, 5),
        ("PutItem", {"Item": item(pk="b")}, 1),
        ("DeleteItem", {"Key": KEY}, 5),
        ("Scan", {"FilterExpression": "attribute_exists(absent)"}, 1),
        ("BatchGetItem", {"RequestItems": {TABLE: {"Keys": [KEY, item(pk="b")]}}}, 1.5),
        ("TransactGetItems", {"TransactItems": [{"Get": ACTION}]}, 4),
        ("TransactWriteItems", {"TransactItems": [{"Delete": ACTION}]}, 10),
    ],
)
def test_units_for_an_item_of_just_over_4_kb(table, operation, members, units):
    table.put(pk="a", pad="x" * 4096)
    consumed = getattr(table, operation)(**members, **TOTAL)["ConsumedCapacity"]
    (consumed,) = consumed if operation.startswith(("Batch", "Transact")) else [consumed]
    assert (consumed["TableName"], consumed["CapacityUnits"]) == (TABLE, units)


@pytest.mark.parametrize(
    ("update", "index_units"),
    [("SET unseen = :v", 0), ("SET shown = :v", 1), ("SET g = :v", 2), ("SET x = :v REMOVE g", 1)],
)
def test_an_index_charges_for_changes_to_what_it_holds(client, update, index_units):
    client.create(types={"g": "S"}, GlobalSecondaryIndexes=[index("by_g", "g", holds=["shown"])])
    client.put(pk="a", g="old")
    reply = client.UpdateItem(Key=KEY, UpdateExpression=update, **values(v="new"), **INDEXES)
    charged = {"GlobalSecondaryIndexes": {"by_g": {"CapacityUnits": index_units}}}
    assert reply["ConsumedCapacity"] == {
        "TableName": TABLE,
        "CapacityUnits": 1 + index_units,
        "Table": {"CapacityUnits": 1},
        **(charged if index_units else {}),
    }


def test_a_vector_index_charges_in_bytes(client):
    client.create(VectorIndexes=[vector_index("near")])
    consumed = client.PutItem(Item=item(pk="a", vec=[1, 2]), **INDEXES)["ConsumedCapacity"]
    assert consumed["CapacityUnits"] == 1
    assert consumed["VectorIndexes"] == {"near": {"VectorWriteRequestBytes": 1024}}


def test_only_a_table_with_a_local_index_has_item_collections(table):
    local = [index("local", "pk", "n")]
    table.create(("pk", "sk"), {"n": "N"}, TableName="other", LocalSecondaryIndexes=local)
    request = {"Item": item(pk="a", sk="b"), "ReturnItemCollectionMetrics": "SIZE"}
    assert table.PutItem(**request) == {}
    metrics = table.PutItem(TableName="other", **request)["ItemCollectionMetrics"]
    assert metrics["ItemCollectionKey"] == KEY
