"""Mangled requests get an answer or a refusal, never a crash."""

import copy
import os
import random

import pytest

from tests.codex.engine.support import (
    TABLE,
    Client,
    Refusal,
    attribute_types,
    definition,
    index,
    item,
    vector_index,
    wire,
)

DEFINITION = definition(
    ("pk", "sk"),
    {"g": "S", "n": "N"},
    GlobalSecondaryIndexes=[index("by_g", "g", "n", holds=["l"])],
    LocalSecondaryIndexes=[index("by_n", "pk", "n", holds="KEYS_ONLY")],
    VectorIndexes=[vector_index("near", scope="g", filters=["n"])],
)
KEY = item(pk="a", sk="b")
ITEM = KEY | item(g="a", n=1, vec=[1, 2], l=[{"m": 1}], m={"l": [2]}, ss={"a"}, b=b"AA==", t=True)
VALUES = item({":s": "a", ":n": 1, ":l": [1, 2], ":m": {}, ":ss": {"a"}, ":b": b"", ":t": None})
PATHS = ["pk", "sk", "g", "n", "vec", "vec[0]", "l[0].m", "l[9]", "m", "m.l", "ss", "b", "t", "#a"]
WORDS = [*PATHS, *VALUES, *"()[].,=<>+-#:\0é", "AND", "NOT", "IN", "SET", "size", "9" * 30]
ODDITIES = [
    *(None, True, 0, -1, 1.5, 10**30, float("nan"), "", "\ud800", "a" * 300, "1e-130", "AA=="),
    *([], {}, [None], [[]], [{}], {"": {}}, {"V": [2, "single"]}, {"JSON": 1}, KEY),
    *(TABLE, "$tables", "pk", "g", "vec", "by_g", "near", "HASH", "N", "ALL_OLD", "INDEXES"),
    *VALUES.values(),
    wire([1e38, -1e38]),
]
GRAMMAR = {
    "P": PATHS,
    "V": list(VALUES),
    "O": ["P", "P", "V", "V", "size( O )", "( O )"],
    "C": [
        *("O = O", "O <> O", "O < O", "P = V", "P >= V", "O BETWEEN O AND O", "O IN ( O , O )"),
        *("attribute_exists( O )", "contains( O , O )", "begins_with( O , O )"),
        *("attribute_type( O , O )", "NOT C", "( C )", "C AND C", "C OR C"),
    ],
    "X": ["P", "V", "V", "if_not_exists( P , X )", "list_append( X , X )"],
    "U": ["SET P = X", "SET P = X + X , P = X", "REMOVE P , P", "ADD P V", "DELETE P V", "U U"],
}


def requests():
    """Each operation once. An expression is given as a sentence of GRAMMAR."""
    capacity = {"ReturnConsumedCapacity": "INDEXES", "ReturnItemCollectionMetrics": "SIZE"}
    on = {"TableName": TABLE, **capacity}
    get = {**on, "Key": KEY, "ProjectionExpression": "P , P"}
    put = {**on, "Item": ITEM, "ReturnValues": "ALL_OLD"}
    check = {**on, "Key": KEY, "ConditionExpression": "C"}
    update = {**on, "Key": KEY, "UpdateExpression": "U", "ReturnValues": "UPDATED_NEW"}
    page = {**on, "Limit": 1, "FilterExpression": "C"}
    cursor = {"IndexName": "by_g", "ExclusiveStartKey": KEY | item(g="a", n=0)}
    search = {**on, "IndexName": "near", "SearchVector": wire([1, 0])["L"], "TopK": 1}
    batch = [{"PutRequest": {"Item": ITEM}}, {"DeleteRequest": {"Key": item(pk="a", sk="c")}}]
    units = {"ProvisionedThroughput": {"ReadCapacityUnits": 1, "WriteCapacityUnits": 1}}
    changes = [{"Create": index("by_b", "b")}, {"Update": {"IndexName": "by_g"}}]
    lifetime = {"TimeToLiveSpecification": {"Enabled": True, "AttributeName": "n"}}
    additions = {
        "AttributeDefinitions": attribute_types(b="B"),
        "GlobalSecondaryIndexUpdates": changes,
    }
    return [
        ("PutItem", put),
        ("GetItem", get),
        ("UpdateItem", update),
        ("DeleteItem", check),
        ("Query", {**on, "KeyConditionExpression": "pk = :s AND C"}),
        ("Query", {**page, **cursor, "KeyConditionExpression": "g = :s", "Select": "COUNT"}),
        ("Scan", page),
        ("Scan", {**page, **cursor, "Segment": 0, "TotalSegments": 2}),
        ("SearchVectors", {**search, "SearchConditionExpression": "g = :s AND C"}),
        ("SearchVectors", {**search, **get, "SearchConditionExpression": "g = :s"}),
        ("BatchGetItem", {**on, "RequestItems": {TABLE: {"Keys": [KEY], **get}}}),
        ("BatchWriteItem", {**on, "RequestItems": {TABLE: batch}}),
        ("TransactGetItems", {**on, "TransactItems": [{"Get": get}]}),
        ("TransactWriteItems", {**on, "TransactItems": [{"ConditionCheck": check}]}),
        ("TransactWriteItems", {"TransactItems": [{"Update": update}], "ClientRequestToken": "t"}),
        ("CreateTable", DEFINITION | {"TableName": "other"}),
        ("DeleteTable", {"TableName": "other"}),
        ("DescribeTable", on),
        ("ListTables", {"Limit": 1, "ExclusiveStartTableName": "aaa"}),
        ("UpdateTable", on | additions),
        ("UpdateTable", {**on, "VectorIndexUpdates": [{"Create": vector_index("far")}]}),
        ("UpdateTable", {**on, "BillingMode": "PROVISIONED", **units}),
        ("UpdateTimeToLive", on | lifetime),
    ]


def expand(chance, sentence, depth=0):
    for word in sentence.split():
        if word in GRAMMAR and depth < 12:
            yield from expand(chance, chance.choice(GRAMMAR[word]), depth + 1)
        else:
            yield chance.choice(WORDS) if chance.random() < 0.01 else word


def slots(value):
    """Every (container, key) within a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def mangled(chance, template):
    request = copy.deepcopy(template)
    for holder, member in list(slots(request)):
        if str(member).endswith("Expression"):
            words = list(expand(chance, holder[member]))
            holder[member] = " ".join(words)
            if used := {word: dict(VALUES[word]) for word in words if word in VALUES}:
                holder.setdefault("ExpressionAttributeValues", {}).update(copy.deepcopy(used))
            if "#a" in words:
                holder["ExpressionAttributeNames"] = {"#a": chance.choice(list(ITEM))}
    for _ in range(chance.choice([0, 0, 1, 1, 2])):
        if places := list(slots(request)):
            holder, key = chance.choice(places)
            if chance.random() < 0.25:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(chance.choice(ODDITIES))
    return request


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(300 if os.environ.get("WAMP_PY_SOAK") else 4))
def test_no_request_crashes_the_engine(seed):
    chance, client, templates = random.Random(seed), Client(), requests()
    client.send("CreateTable", DEFINITION | {"DeletionProtectionEnabled": True})
    client.PutItem(Item=ITEM | item(sk="z"))
    answered = 0
    for _ in range(1000):
        operation, template = chance.choice(templates)
        try:
            client.send(operation, mangled(chance, template))
            answered += 1
        except Refusal as refusal:
            assert refusal.status == 400
    assert 50 < answered < 900, "the requests should reach past the first checks, but not all"
    assert Client(client.storage).Scan(TableName=TABLE) == client.Scan(TableName=TABLE)
