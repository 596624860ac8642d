import pytest

from tests.codex.engine.support import TABLE, index, item, plain, values


@pytest.mark.parametrize(
    ("operation", "members", "complaint"),
    [
        ("PutItem", {"Item": item(pk="a")}, "Missing the key sk in the item"),
        ("PutItem", {"Item": item(pk=1, sk="b")}, "Type mismatch for key pk expected: S actual: N"),
        ("PutItem", {"Item": item(pk="", sk="b")}, "cannot contain an empty string value. Key: pk"),
        ("PutItem", {"Item": item(pk="é" * 1025, sk="b")}, "Size of hashkey has exceeded"),
        ("PutItem", {"Item": item(pk="a", sk="b" * 1025)}, "size of all range keys has exceeded"),
        ("PutItem", {"Item": item(pk="a", sk="b", g=None)}, "Type mismatch for Index Key g"),
        ("PutItem", {"Item": item(pk="a", sk="b", g="")}, "IndexName: by_g, IndexKey: g"),
        ("PutItem", {"Item": item(pk="a", sk="b", g="x" * 2049)}, "Size limit exceeded for Index"),
        ("PutItem", {"Item": item(pk="a", sk="b"), "ReturnValues": "ALL_NEW"}, "ALL_OLD or NONE"),
        ("GetItem", {"Key": item(pk="a")}, "key element does not match the schema"),
        ("GetItem", {"Key": item(pk="a", sk="b", x=1)}, "key element does not match the schema"),
        ("DeleteItem", {"Key": item(pk="a", sk=1)}, "key element does not match the schema"),
        ("GetItem", {"Key": item(pk="a", sk="b"), "ProjectionExpression": "pk.x"}, "be scalars"),
        ("GetItem", {"Key": item(pk="a", sk="b"), "ProjectionExpression": "x, x"}, "overlap"),
        ("GetItem", {"Key": item(pk="a"), "TableName": "other"}, "ResourceNotFoundException"),
        (
            "UpdateItem",
            {"Key": item(pk="a", sk="b"), "UpdateExpression": "ADD g :v", **values(v=1)},
            "Type mismatch for Index Key g",
        ),
    ],
)
def test_keys_must_fit_the_table_and_its_indexes(client, refused, operation, members, complaint):
    client.create(("pk", "sk"), {"g": "S"}, GlobalSecondaryIndexes=[index("by_g", "g")])
    with refused(complaint):
        getattr(client, operation)(**members)
    assert client.read_all() == []


def test_a_number_key_is_the_same_however_it_is_spelled(client):
    client.create(types={"pk": "N"}).PutItem(Item={"pk": {"N": "1.50e2"}})
    assert client.get(pk=150) == {"pk": 150}


def test_put_and_delete_return_what_they_replace(table):
    assert table.PutItem(Item=item(pk="a", n=1), ReturnValues="ALL_OLD") == {}
    assert table.PutItem(Item=item(pk="a"), ReturnValues="ALL_OLD") == {
        "Attributes": item(pk="a", n=1)
    }
    assert table.DeleteItem(Key=item(pk="a"), ReturnValues="ALL_OLD") == {
        "Attributes": item(pk="a")
    }
    assert table.DeleteItem(Key=item(pk="a"), ReturnValues="ALL_OLD") == {}


@pytest.mark.parametrize(("wanted", "carried"), [("NONE", None), ("ALL_OLD", item(pk="a", n=1))])
def test_a_failed_condition_can_carry_the_item(table, refused, wanted, carried):
    table.put(pk="a", n=1)
    with refused("ConditionalCheckFailedException") as caught:
        table.DeleteItem(
            Key=item(pk="a"),
            ConditionExpression="attribute_not_exists(n)",
            ReturnValuesOnConditionCheckFailure=wanted,
        )
    assert caught.value.body.get("Item") == carried
    assert table.get(pk="a")


@pytest.mark.parametrize(
    ("paths", "projected"),
    [
        ("m.a, l[2], l[0]", {"m": {"a": 1}, "l": [0, {"x": 1, "y": 2}]}),
        ("l[2].y, l[1].y, l[9]", {"l": [{"y": 2}]}),
        ("absent, m.absent, l.x", {}),
    ],
)
def test_projections(table, paths, projected):
    table.put(pk="a", m={"a": 1, "b": 2}, l=[0, 1, {"x": 1, "y": 2}])
    assert plain(table.GetItem(Key=item(pk="a"), ProjectionExpression=paths)["Item"]) == projected


def test_a_table_may_be_named_by_its_arn(table):
    arn = table.DescribeTable()["Table"]["TableArn"]
    table.PutItem(TableName=arn, Item=item(pk="a"))
    reply = table.BatchGetItem(RequestItems={arn: {"Keys": [item(pk="a")]}})
    assert reply["Responses"] == {arn: [item(pk="a")]}


def test_a_plain_write_builds_no_index(client):
    client.create(types={"g": "S"}, GlobalSecondaryIndexes=[index("by_g", "g")])
    client.put(pk="a", g="x")
    assert client.codex.database.state.tables[TABLE].watchers == {}
