import pytest

from tests.codex.engine.support import (
    TABLE,
    Client,
    attribute_types,
    definition,
    index,
    item,
    key_schema,
    values,
    vector_index,
)

UNITS = {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}
PROVISIONED = {"BillingMode": "PROVISIONED", "ProvisionedThroughput": UNITS}
BY_G = index("by_g", "g")


def with_global(*indexes, **members):
    return definition(types={"g": "S"}, GlobalSecondaryIndexes=list(indexes), **members)


def add_index(new=BY_G, **types):
    return {
        "AttributeDefinitions": attribute_types(**types),
        "GlobalSecondaryIndexUpdates": [{"Create": new}],
    }


@pytest.mark.parametrize(
    ("request_", "complaint"),
    [
        (definition(TableName="$tables"), "regular expression pattern"),
        (definition(BillingMode="PROVISIONED"), "must both be specified"),
        (definition(ProvisionedThroughput=UNITS), "Neither ReadCapacityUnits nor"),
        (definition(types={"spare": "S"}), "does not exactly match number of attributes"),
        (definition(KeySchema=key_schema("x")), "Keys: [x], AttributeDefinitions: [pk]"),
        (definition(KeySchema=key_schema("pk", hashes=0)), "is not a HASH key type"),
        (definition(("a", "b"), KeySchema=key_schema("a", "b", hashes=2)), "not a RANGE key"),
        (definition(AttributeDefinitions=attribute_types(pk="S") * 2), "is duplicated: pk"),
        (with_global(), "List of GlobalSecondaryIndexes is empty"),
        (with_global(BY_G, BY_G), "Duplicate index name: by_g"),
        (with_global(index("by_pk", "pk")), "Some AttributeDefinitions are not used"),
        (with_global(BY_G, **PROVISIONED), "ProvisionedThroughput is not specified for index"),
        (with_global(index("by_g", "g", holds="INCLUDE")), "NonKeyAttributes is not specified"),
        (with_global(*[index(f"by_{n}", "g") for n in range(21)]), "per-table limit of 20"),
        (definition(LocalSecondaryIndexes=[index("local", "pk")]), "does not have a range key"),
        (
            definition(("pk", "sk"), LocalSecondaryIndexes=[index("local", "sk", "pk")]),
            "same leading hash key",
        ),
        (definition(VectorIndexes=[vector_index("near")], **PROVISIONED), "PAY_PER_REQUEST tables"),
        (definition(VectorIndexes=[vector_index("near", dimensions=4097)]), "between 1 and 4096"),
        (
            definition(VectorIndexes=[vector_index("near", scope="x")]),
            "SearchSchema is not defined",
        ),
        (definition(VectorIndexes=[vector_index(f"by_{n}") for n in range(6)]), "limit of 5"),
        (
            definition(VectorIndexes=[vector_index("two"), vector_index("six", dimensions=6)]),
            "must use the same dimensions",
        ),
    ],
)
def test_a_bad_definition_is_refused(client, refused, request_, complaint):
    with refused(complaint):
        client.send("CreateTable", request_)
    assert client.ListTables() == {"TableNames": []}


def test_a_description_follows_the_writes(client):
    client.send("CreateTable", with_global(index("by_g", "g", holds="KEYS_ONLY")))

    def usage():
        table = client.DescribeTable()["Table"]
        (by_g,) = table["GlobalSecondaryIndexes"]
        assert table["TableStatus"] == by_g["IndexStatus"] == "ACTIVE"
        return (
            table["ItemCount"],
            table["TableSizeBytes"],
            by_g["ItemCount"],
            by_g["IndexSizeBytes"],
        )

    client.put(pk="a", g="x", more="text")
    client.put(pk="b")
    assert usage() == (2, 16, 1, 5)
    client.put(pk="a")
    assert usage() == (2, 6, 0, 0)


def test_tables_are_listed_in_pages(client):
    for name in ("ccc", "aaa", "bbb"):
        client.create(TableName=name)
    first = client.ListTables(Limit=2)
    assert first == {"TableNames": ["aaa", "bbb"], "LastEvaluatedTableName": "bbb"}
    assert client.ListTables(ExclusiveStartTableName="bbb") == {"TableNames": ["ccc"]}


def test_a_deleted_table_takes_its_items_with_it(table, refused):
    table.put(pk="a")
    with refused("ResourceInUseException"):
        table.create()
    assert table.DeleteTable()["TableDescription"]["TableStatus"] == "DELETING"
    with refused(f"Table: {TABLE} not found"):
        table.DescribeTable()
    assert Client(table.storage).create().read_all() == []


def test_deletion_protection(client, refused):
    client.create(DeletionProtectionEnabled=True)
    with refused("protected against deletion"):
        client.DeleteTable()
    client.UpdateTable(DeletionProtectionEnabled=False)
    client.DeleteTable()


def index_statuses(reply):
    return [each["IndexStatus"] for each in reply["TableDescription"]["GlobalSecondaryIndexes"]]


def test_a_new_index_takes_in_the_old_items_that_fit_it(table, refused):
    for pk, g in (("fits", "x"), ("number", 1), ("empty", "")):
        table.put(pk=pk, g=g)
    assert index_statuses(table.UpdateTable(**add_index(g="S"))) == ["CREATING"]
    assert table.read_all(IndexName="by_g") == [{"pk": "fits", "g": "x"}]
    table.UpdateItem(Key=item(pk="number"), UpdateExpression="SET n = :v", **values(v=1))

    reply = table.UpdateTable(GlobalSecondaryIndexUpdates=[{"Delete": {"IndexName": "by_g"}}])
    assert index_statuses(reply) == ["DELETING"]
    assert table.DescribeTable()["Table"]["AttributeDefinitions"] == attribute_types(pk="S")
    table.UpdateTable(**add_index(g="N"))
    assert table.read_all(IndexName="by_g") == [{"pk": "number", "g": 1, "n": 1}]


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({}, "At least one of"),
        (add_index(g="S"), "index which already exists"),
        (add_index(index("other", "h")), "not defined in AttributeDefinitions"),
        (add_index(index("other", "g"), g="N"), "Attributes cannot be redefined"),
        ({"GlobalSecondaryIndexUpdates": [{"Delete": {"IndexName": "none"}}]}, "ResourceNotFound"),
        ({"VectorIndexUpdates": [{"Delete": {"IndexName": "by_g"}}]}, "that is not a VectorIndex"),
        (
            {"VectorIndexUpdates": [{"Create": vector_index(name)} for name in ("one", "two")]},
            "LimitExceededException",
        ),
        ({"BillingMode": "PROVISIONED"}, "ProvisionedThroughput must be specified when"),
        (PROVISIONED, "ProvisionedThroughput must be specified for index: by_g"),
    ],
)
def test_a_bad_update_leaves_the_table_as_it_was(client, refused, members, complaint):
    client.send("CreateTable", with_global(BY_G))
    before = client.DescribeTable()
    with refused(complaint):
        client.UpdateTable(**members)
    assert client.DescribeTable() == before


def test_billing_goes_both_ways(table, refused):
    def billing():
        described = table.DescribeTable()["Table"]
        units = described["ProvisionedThroughput"]["ReadCapacityUnits"]
        return described["BillingModeSummary"]["BillingMode"], units

    table.UpdateTable(**PROVISIONED)
    assert billing() == ("PROVISIONED", 5)
    with refused("will not change"):
        table.UpdateTable(ProvisionedThroughput=UNITS)
    table.UpdateTable(BillingMode="PAY_PER_REQUEST")
    assert billing() == ("PAY_PER_REQUEST", 0)
