import pytest

from tests.codex.engine.support import TABLE, definition, item

KEY = {"Key": item(pk="a")}


@pytest.mark.parametrize(
    ("operation", "name"),
    [
        ("ExecuteStatement", "ExecuteStatement (PartiQL)"),
        ("DynamoDBStreams_20120810.GetRecords", "GetRecords (DynamoDB Streams)"),
        ("TagResource", "TagResource (tags)"),
        ("CreateBackup", "The operation 'CreateBackup'"),
    ],
)
def test_other_operations_are_refused_by_name(client, refused, operation, name):
    with refused(f"UnknownOperationException: {name} is not supported"):
        client.send(operation, {})


@pytest.mark.parametrize(
    ("operation", "members", "name"),
    [
        ("GetItem", KEY | {"AttributesToGet": ["a"]}, "AttributesToGet"),
        ("DeleteItem", KEY | {"Expected": {"a": {"Exists": False}}}, "Expected"),
        ("DeleteItem", KEY | {"ConditionalOperator": "OR"}, "ConditionalOperator"),
        ("UpdateItem", KEY | {"AttributeUpdates": {"a": {}}}, "AttributeUpdates"),
        ("Query", {"KeyConditions": {}}, "KeyConditions"),
        ("Query", {"QueryFilter": {}}, "QueryFilter"),
        ("Scan", {"ScanFilter": {}}, "ScanFilter"),
        (
            "BatchGetItem",
            {"RequestItems": {TABLE: {"Keys": [KEY["Key"]], "AttributesToGet": ["a"]}}},
            "AttributesToGet",
        ),
        ("CreateTable", definition(Tags=[{"Key": "k", "Value": "v"}]), "Tags"),
        ("CreateTable", definition(ResourcePolicy="{}"), "ResourcePolicy"),
        ("UpdateTable", {"StreamSpecification": {"StreamEnabled": True}}, "StreamSpecification"),
        ("UpdateTable", {"SSESpecification": {"Enabled": True}}, "SSESpecification"),
    ],
)
def test_other_parameters_are_refused_by_name(table, refused, operation, members, name):
    with refused(f"ValidationException: {name}") as caught:
        getattr(table, operation)(**members)
    assert "is not supported" in str(caught.value)


def test_features_that_are_switched_off_and_null_members_are_no_fault(client):
    client.create(StreamSpecification={"StreamEnabled": False}, Tags=[], TableClass=None)
    client.PutItem(Item={"pk": {"S": "a", "N": None}}, Expected=None, ConditionExpression=None)
    assert client.get(pk="a") == {"pk": "a"}


def test_broken_constraints_are_reported_together_but_a_bad_table_name_alone(client, refused):
    with refused("2 validation errors detected: Value null at 'item'") as caught:
        client.PutItem(ReturnValues="SOME")
    assert "Value 'SOME' at 'returnValues'" in str(caught.value)
    with refused("1 validation error detected: Value 'a b' at 'tableName'"):
        client.PutItem(TableName="a b", ReturnValues="SOME")


@pytest.mark.parametrize(
    "body",
    [
        None,
        [],
        {"TableName": 1},
        {"TableName": TABLE, "Limit": "1"},
        {"TableName": TABLE, "Limit": True},
        {"TableName": TABLE, "Limit": float("inf")},
        {"TableName": TABLE, "ExclusiveStartKey": []},
        {"TableName": TABLE, "FilterExpression": "#a = b", "ExpressionAttributeNames": {"#a": 1}},
    ],
)
def test_a_member_of_the_wrong_json_type_is_refused(table, refused, body):
    with refused("SerializationException") as caught:
        table.send("Scan", body)
    assert caught.value.status == 400
