import numpy as np
import pytest

from tests.codex.engine.support import TABLE, Client, item, values, vector_index
from wamp_py.codex.errors import DynamoError


def put(pk, **members):
    return {"Put": {"TableName": TABLE, "Item": item(pk=pk), **members}}


def on(verb, pk, **members):
    return {verb: {"TableName": TABLE, "Key": item(pk=pk), **members}}


def puts(*keys):
    return [{"PutRequest": {"Item": item(pk=key)}} for key in keys]


COUNT_UP = on("Update", "counter", UpdateExpression="ADD n :one", **values(one=1))
EXISTS = {"ConditionExpression": "attribute_exists(pk)"}


def test_a_batch_writes_and_reads_several_tables(table):
    table.create(TableName="other").put(pk="old")
    removal = {"DeleteRequest": {"Key": item(pk="old")}}
    reply = table.BatchWriteItem(RequestItems={TABLE: [*puts("a"), removal], "other": puts("a")})
    assert reply == {"UnprocessedItems": {}}
    wanted = {TABLE: {"Keys": [item(pk="old")]}, "other": {"Keys": [item(pk="a"), item(pk="b")]}}
    assert table.BatchGetItem(RequestItems=wanted) == {
        "Responses": {TABLE: [], "other": [item(pk="a")]},
        "UnprocessedKeys": {},
    }


@pytest.mark.parametrize(
    ("requests", "complaint"),
    [
        ({}, "The requestItems parameter is required for BatchWriteItem"),
        ({TABLE: puts("a", "a")}, "Provided list of item keys contains duplicates"),
        ({TABLE: puts("a", 1)}, "key element does not match the schema"),
        ({TABLE: [*puts("a"), {}]}, "exactly one of PutRequest and DeleteRequest"),
        ({TABLE: puts(*"abcdefghijklmnopqrstuvwxyz")}, "length less than or equal to 25"),
        ({TABLE: puts(*"abcdefghijklm"), "other": puts(*"abcdefghijklm")}, "Too many items"),
        ({TABLE: puts("a"), "other": puts("a")}, "ResourceNotFoundException"),
        ({"$tables": puts("a")}, "Map keys must satisfy constraint"),
    ],
)
def test_a_bad_batch_writes_nothing(table, refused, requests, complaint):
    with refused(complaint):
        table.BatchWriteItem(RequestItems=requests)
    assert table.read_all() == []


def test_keys_past_a_16_mb_reply_come_back_unprocessed(table):
    keys = [item(pk=str(number)) for number in range(45)]
    for key in keys:
        table.PutItem(Item=key | item(pad="x" * 400_000))
    first = table.BatchGetItem(RequestItems={TABLE: {"Keys": keys, "ConsistentRead": True}})
    assert first["UnprocessedKeys"] == {TABLE: {"Keys": keys[42:], "ConsistentRead": True}}
    assert len(first["Responses"][TABLE]) == 42


def test_a_transaction_applies_every_kind_of_action(table):
    table.put(pk="checked")
    table.put(pk="gone")
    actions = [
        put("new"),
        COUNT_UP,
        on("Delete", "gone"),
        on("ConditionCheck", "checked", **EXISTS),
    ]
    table.TransactWriteItems(TransactItems=actions)
    reply = table.TransactGetItems(TransactItems=[on("Get", k) for k in ("counter", "gone", "new")])
    assert reply["Responses"] == [{"Item": item(pk="counter", n=1)}, {}, {"Item": item(pk="new")}]


def test_a_cancelled_transaction_writes_nothing_and_gives_each_reason(table, refused):
    table.put(pk="taken", n=1)
    free = {
        "ConditionExpression": "attribute_not_exists(pk)",
        "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
    }
    actions = [put("a"), put("taken", **free), on("Update", "b", UpdateExpression="SET x = y")]
    with refused("reasons [None, ConditionalCheckFailed, ValidationError]") as caught:
        table.TransactWriteItems(TransactItems=actions)
    reasons = caught.value.body["CancellationReasons"]
    assert [reason.get("Item") for reason in reasons] == [None, item(pk="taken", n=1), None]
    assert table.read_all() == [{"pk": "taken", "n": 1}]


@pytest.mark.parametrize(
    ("actions", "complaint"),
    [
        ([], "length greater than or equal to 1"),
        ([put(str(number)) for number in range(101)], "length less than or equal to 100"),
        ([put("a"), on("Delete", "a")], "multiple operations on one item"),
        ([put("a") | on("Delete", "b")], "can only contain one of"),
        ([put("a"), on("ConditionCheck", "b")], "conditionExpression' failed to satisfy"),
        ([put("a", **EXISTS), put(1)], "specific reasons [None, ValidationError]"),
        ([put("a"), put("")], "ValidationException: One or more parameter values are not valid"),
        ([put("", Item=item(pk=key, pad="x" * 400_000)) for key in "abcdefghijk"], "4MB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_transaction_is_refused(table, refused, actions, complaint):
    with refused(complaint):
        table.TransactWriteItems(TransactItems=actions)
    assert table.read_all() == []


def test_a_token_makes_a_transaction_happen_once_in_ten_minutes(table, refused):
    request = {"TransactItems": [COUNT_UP], "ClientRequestToken": "once"}
    table.TransactWriteItems(**request)
    restarted = Client(table.storage)
    restarted.TransactWriteItems(**request)
    assert table.get(pk="counter")["n"] == 1
    with refused("IdempotentParameterMismatchException"):
        table.TransactWriteItems(TransactItems=[put("a")], ClientRequestToken="once")
    table.now += 601
    table.TransactWriteItems(**request)
    assert table.get(pk="counter")["n"] == 2


def test_junk_nested_in_a_value_is_passed_over_with_a_token_too(table):
    junk = []
    for _ in range(5000):
        junk = [junk]
    action = put("", Item={"pk": {"S": "a", "junk": junk}})
    table.TransactWriteItems(TransactItems=[action], ClientRequestToken="once")
    assert table.get(pk="a") == {"pk": "a"}


def test_a_cancelled_transaction_does_not_use_up_its_token(table, refused):
    request = {"TransactItems": [on("Delete", "a", **EXISTS)], "ClientRequestToken": "again"}
    with refused("TransactionCanceledException"):
        table.TransactWriteItems(**request)
    table.put(pk="a")
    table.TransactWriteItems(**request)
    assert table.get(pk="a") is None


def test_in_process_a_transaction_has_any_size_and_vectors_stay_packed(client):
    client.create(VectorIndexes=[vector_index("near")])
    packed = {"vec": {"V": np.array([0.5, 2], np.float32)}}
    actions = [put("", Item=item(pk=str(number)) | packed) for number in range(150)]
    client.in_process("TransactWriteItems", {"TransactItems": actions})
    found = client.in_process("GetItem", {"TableName": TABLE, "Key": item(pk="149")})
    assert found["Item"]["vec"]["V"].tolist() == client.get(pk="149")["vec"] == [0.5, 2]
    with pytest.raises(DynamoError, match="AttributeValue is empty"):
        client.in_process("PutItem", {"TableName": TABLE, "Item": item(pk="a") | {"v": {"V": [1]}}})
