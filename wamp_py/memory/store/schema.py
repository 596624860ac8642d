"""Memory's tables. All are keyed by `pk` and `sk`."""

from typing import Any

ENTRIES = "codex"
REVISIONS = "codex_revisions"
RELATIONS = "codex_relations"
BIN = "codex_bin"
META = "app_meta"
TABLES = (ENTRIES, REVISIONS, RELATIONS, BIN, META)

VECTOR_INDEX = "by_meaning"
VECTOR_ATTRIBUTE = "embedding"

PARTITION_PREFIX = "codex#"
# Partitions of `app_meta`.
SETTINGS = "settings"
SPACES = "spaces"

Item = dict[str, Any]


def partition(space: str) -> str:
    return PARTITION_PREFIX + space


def space_of(item: Item) -> str:
    return str(item["pk"]["S"]).removeprefix(PARTITION_PREFIX)


def key(pk: str, sk: str) -> Item:
    return {"pk": {"S": pk}, "sk": {"S": sk}}


def table_definition(name: str, dimensions: int) -> dict[str, Any]:
    definition = {
        "TableName": name,
        "BillingMode": "PAY_PER_REQUEST",
        "AttributeDefinitions": [
            {"AttributeName": "pk", "AttributeType": "S"},
            {"AttributeName": "sk", "AttributeType": "S"},
        ],
        "KeySchema": [
            {"AttributeName": "pk", "KeyType": "HASH"},
            {"AttributeName": "sk", "KeyType": "RANGE"},
        ],
    }
    return definition | ({"VectorIndexes": [vector_index(dimensions)]} if name == ENTRIES else {})


def vector_index(dimensions: int) -> dict[str, Any]:
    return {
        "IndexName": VECTOR_INDEX,
        "VectorAttribute": {"AttributeName": VECTOR_ATTRIBUTE},
        "Dimensions": dimensions,
        "DistanceFunction": "COSINE",
        "Projection": {"ProjectionType": "ALL"},
        "SearchSchema": [{"AttributeName": "pk", "SearchSchemaElementType": "HASH"}],
    }


def search_request(space: str, vector: Any, count: int) -> dict[str, Any]:
    """A SearchVectors body for one space."""
    return {
        "TableName": ENTRIES,
        "IndexName": VECTOR_INDEX,
        "SearchVector": vector,
        "TopK": count,
        "SearchConditionExpression": "pk = :pk",
        "ExpressionAttributeValues": {":pk": {"S": partition(space)}},
    }
