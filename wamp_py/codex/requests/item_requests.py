"""The members of the requests that read and write items."""

from typing import Any

from wamp_py.codex.errors import invalid, wrong_type
from wamp_py.codex.requests.shapes import (
    INDEX_NAME,
    TABLE_NAME,
    Attributes,
    Choice,
    Faults,
    Flag,
    Integer,
    ListOf,
    MapOf,
    Shape,
    Structure,
    Text,
    name_in,
    outside,
)
from wamp_py.codex.values import Json

MAX_BATCH_READS = 100
MAX_BATCH_WRITES = 25
MAX_TRANSACTION_ITEMS = 100


class _QueryLimit(Integer):
    """Query alone names this member with a capital, and does not echo its value."""

    def read(self, value: Any, where: str, faults: Faults) -> Any:
        limit = super().read(value, where, faults)
        for rule in outside("value", limit, 1, None):
            faults.add(None, "Limit", rule)
        return limit


class _Batch(Shape):
    """RequestItems: something to do for each table."""

    json_type, java_type = dict, "Map"
    operation = ""
    most = 0

    def read(self, value: Any, where: str, faults: Faults) -> Json:
        super().read(value, where, faults)
        if not value:
            raise invalid(f"The requestItems parameter is required for {self.operation}")
        tables, total = {}, 0
        for name, entry in value.items():
            if TABLE_NAME.broken_rules(name_in(name)):
                faults.add(f"'{TABLE_NAME.show(name)}'", where, _TABLE_NAME_RULES)
            tables[name], count = self.read_table(name, entry, faults)
            total += count
            if total > self.most:
                faults.settle()
                raise invalid(f"Too many items requested for the {self.operation} call")
        return tables

    def read_table(self, name: str, entry: Any, faults: Faults) -> tuple[Any, int]:
        """What is asked of one table, and how many items that comes to."""
        raise NotImplementedError


class _BatchReads(_Batch):
    operation, most = "BatchGetItem", MAX_BATCH_READS

    def read_table(self, name: str, entry: Any, faults: Faults) -> tuple[Any, int]:
        wanted = _KEYS_AND_ATTRIBUTES.read(entry, f"requestItems.{name}.member", faults)
        count = len(wanted.get("Keys", ()))
        if "Keys" in wanted:
            for rule in outside("length", count, 1, self.most):
                faults.add(None, f"RequestItems.{name}.member.Keys", rule)
        return wanted, count


class _BatchWrites(_Batch):
    operation, most = "BatchWriteItem", MAX_BATCH_WRITES

    def read_table(self, name: str, entry: Any, faults: Faults) -> tuple[Any, int]:
        if not isinstance(entry, list):
            raise wrong_type(entry, "List")
        if 1 <= len(entry) <= self.most:
            return _WRITE_REQUESTS.read(entry, f"requestItems.{name}.member", faults), len(entry)
        faults.add(
            f"'{{{name}={_WRITE_REQUESTS.show(entry)}}}'",
            "requestItems",
            "Map value must satisfy constraint: "
            f"[Member must have length less than or equal to {self.most}, "
            "Member must have length greater than or equal to 1]",
        )
        return [], len(entry)


_TABLE_NAME_RULES = (
    "Map keys must satisfy constraint: [Member must have length less than or equal to 255, "
    "Member must have length greater than or equal to 3, "
    "Member must satisfy regular expression pattern: [a-zA-Z0-9_.-]+]"
)

_LEGACY_PROJECTION = {"AttributesToGet": "Use ProjectionExpression."}
_LEGACY_CONDITION = dict.fromkeys(("Expected", "ConditionalOperator"), "Use ConditionExpression.")
_USE_FILTER = "Use FilterExpression."

_TABLE = {"TableName!": TABLE_NAME}
_KEY = {**_TABLE, "Key!": Attributes()}
_ITEM = {**_TABLE, "Item!": Attributes()}
_NAMES = {"ExpressionAttributeNames": MapOf(Text())}
_SUBSTITUTIONS = {**_NAMES, "ExpressionAttributeValues": Attributes()}
_PROJECTION = {"ProjectionExpression": Text(), **_NAMES}
_ON_FAILURE = {"ReturnValuesOnConditionCheckFailure": Choice("ALL_OLD", "NONE")}
_CONDITION = {"ConditionExpression": Text(), **_SUBSTITUTIONS, **_ON_FAILURE}
_CAPACITY = {"ReturnConsumedCapacity": Choice("INDEXES", "TOTAL", "NONE")}
_METRICS = {**_CAPACITY, "ReturnItemCollectionMetrics": Choice("SIZE", "NONE")}
_WRITE = {
    "ReturnValues": Choice("ALL_NEW", "UPDATED_OLD", "ALL_OLD", "NONE", "UPDATED_NEW"),
    **_METRICS,
    **_CONDITION,
}
_PAGE = {
    **_TABLE,
    "IndexName": INDEX_NAME,
    **_CAPACITY,
    "Select": Choice("SPECIFIC_ATTRIBUTES", "COUNT", "ALL_ATTRIBUTES", "ALL_PROJECTED_ATTRIBUTES"),
    "ConsistentRead": Flag(),
    "ExclusiveStartKey": Attributes(),
    **_PROJECTION,
    "FilterExpression": Text(),
    **_SUBSTITUTIONS,
}

_KEYS_AND_ATTRIBUTES = Structure(
    "KeysAndAttributes",
    {"Keys!": ListOf(Attributes()), "ConsistentRead": Flag(), **_PROJECTION},
    _LEGACY_PROJECTION,
)
_WRITE_REQUESTS = ListOf(
    Structure(
        "WriteRequest",
        {
            "PutRequest": Structure("PutRequest", {"Item!": Attributes()}),
            "DeleteRequest": Structure("DeleteRequest", {"Key!": Attributes()}),
        },
    )
)
_TRANSACT_WRITE = Structure(
    "TransactWriteItem",
    {
        "ConditionCheck": Structure(
            "ConditionCheck",
            {**_KEY, "ConditionExpression!": Text(), **_SUBSTITUTIONS, **_ON_FAILURE},
        ),
        "Put": Structure("Put", {**_ITEM, **_CONDITION}),
        "Delete": Structure("Delete", {**_KEY, **_CONDITION}),
        "Update": Structure("Update", {**_KEY, "UpdateExpression!": Text(), **_CONDITION}),
    },
)
_TRANSACT_GET = Structure("TransactGetItem", {"Get!": Structure("Get", {**_KEY, **_PROJECTION})})

ITEM_REQUESTS = [
    Structure("PutItem", {**_ITEM, **_WRITE}, _LEGACY_CONDITION),
    Structure("DeleteItem", {**_KEY, **_WRITE}, _LEGACY_CONDITION),
    Structure(
        "UpdateItem",
        {**_KEY, "UpdateExpression": Text(), **_WRITE},
        {"AttributeUpdates": "Use UpdateExpression.", **_LEGACY_CONDITION},
    ),
    Structure(
        "GetItem",
        {**_KEY, "ConsistentRead": Flag(), **_CAPACITY, **_PROJECTION},
        _LEGACY_PROJECTION,
    ),
    Structure(
        "Query",
        {
            **_PAGE,
            "KeyConditionExpression": Text(),
            "Limit": _QueryLimit(),
            "ScanIndexForward": Flag(),
        },
        {
            **_LEGACY_PROJECTION,
            "QueryFilter": _USE_FILTER,
            "ConditionalOperator": _USE_FILTER,
            "KeyConditions": "Use KeyConditionExpression.",
        },
    ),
    Structure(
        "Scan",
        {
            **_PAGE,
            "TotalSegments": Integer(1, 1_000_000),
            "Segment": Integer(0, 999_999),
            "Limit": Integer(1),
        },
        {**_LEGACY_PROJECTION, "ScanFilter": _USE_FILTER, "ConditionalOperator": _USE_FILTER},
    ),
    Structure("BatchGetItem", {**_CAPACITY, "RequestItems!": _BatchReads()}),
    Structure("BatchWriteItem", {**_METRICS, "RequestItems!": _BatchWrites()}),
    Structure(
        "TransactGetItems",
        {"TransactItems!": ListOf(_TRANSACT_GET, 1, MAX_TRANSACTION_ITEMS), **_CAPACITY},
    ),
    Structure(
        "TransactWriteItems",
        {
            "TransactItems!": ListOf(_TRANSACT_WRITE, 1, MAX_TRANSACTION_ITEMS),
            **_METRICS,
            "ClientRequestToken": Text(1, 36),
        },
    ),
    Structure(
        "SearchVectors",
        {
            **_TABLE,
            "IndexName!": INDEX_NAME,
            "SearchVector!": ListOf(Attributes(), 1, 4096),
            "TopK!": Integer(1),
            "SearchConditionExpression": Text(),
            **_PROJECTION,
            **_SUBSTITUTIONS,
            **_CAPACITY,
        },
    ),
]
