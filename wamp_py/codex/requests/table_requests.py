"""The members of the requests that manage tables."""

from wamp_py.codex.requests.shapes import (
    INDEX_NAME,
    TABLE_NAME,
    Attributes,
    Choice,
    Flag,
    Integer,
    ListOf,
    Structure,
    Text,
)

_ATTRIBUTE_NAME = Text(1, 255)
_TABLE = {"TableName!": TABLE_NAME}
_INDEX = {"IndexName!": INDEX_NAME}

_DEFINITIONS = ListOf(
    Structure(
        "AttributeDefinition",
        {"AttributeName!": _ATTRIBUTE_NAME, "AttributeType!": Choice("B", "N", "S")},
    )
)
_KEY_ELEMENT = Structure(
    "KeySchemaElement", {"AttributeName!": _ATTRIBUTE_NAME, "KeyType!": Choice("HASH", "RANGE")}
)
_PROJECTION = Structure(
    "Projection",
    {
        "ProjectionType": Choice("ALL", "INCLUDE", "KEYS_ONLY"),
        "NonKeyAttributes": ListOf(_ATTRIBUTE_NAME, 1, 20),
    },
)
_THROUGHPUT = {
    "ProvisionedThroughput": Structure(
        "ProvisionedThroughput",
        {"WriteCapacityUnits!": Integer(1), "ReadCapacityUnits!": Integer(1)},
    ),
    "OnDemandThroughput": Structure(
        "OnDemandThroughput", {"MaxReadRequestUnits": Integer(), "MaxWriteRequestUnits": Integer()}
    ),
    "WarmThroughput": Structure(
        "WarmThroughput", {"ReadUnitsPerSecond": Integer(1), "WriteUnitsPerSecond": Integer(1)}
    ),
}
_LOCAL_INDEX = Structure(
    "LocalSecondaryIndex",
    {**_INDEX, "KeySchema!": ListOf(_KEY_ELEMENT, 1, 2), "Projection!": _PROJECTION},
)
_GLOBAL_INDEX = Structure(
    "GlobalSecondaryIndex",
    {**_INDEX, "KeySchema!": ListOf(_KEY_ELEMENT, 1, 8), "Projection!": _PROJECTION, **_THROUGHPUT},
)
_SEARCH_ELEMENT = Structure(
    "SearchSchemaElement",
    {
        "AttributeName!": _ATTRIBUTE_NAME,
        "SearchSchemaElementType!": Choice("HASH", "INLINE_FILTER"),
    },
)
_VECTOR_INDEX = Structure(
    "VectorIndex",
    {
        **_INDEX,
        "VectorAttribute!": Structure("VectorAttribute", {"AttributeName!": _ATTRIBUTE_NAME}),
        "Dimensions!": Integer(1),
        "DistanceFunction!": Choice("COSINE", "DOT_PRODUCT", "EUCLIDEAN"),
        "Projection!": _PROJECTION,
        "SearchSchema": ListOf(_SEARCH_ELEMENT, 1),
    },
)
_DELETE_INDEX = Structure("DeleteIndexAction", _INDEX)
_GLOBAL_INDEX_UPDATE = Structure(
    "GlobalSecondaryIndexUpdate",
    {
        "Update": Structure("UpdateGlobalSecondaryIndexAction", {**_INDEX, **_THROUGHPUT}),
        "Create": _GLOBAL_INDEX,
        "Delete": _DELETE_INDEX,
    },
)
_VECTOR_INDEX_UPDATE = Structure(
    "VectorIndexUpdate", {"Create": _VECTOR_INDEX, "Delete": _DELETE_INDEX}
)
_SETTINGS = {
    **_THROUGHPUT,
    "BillingMode": Choice("PROVISIONED", "PAY_PER_REQUEST"),
    "TableClass": Choice("STANDARD", "STANDARD_INFREQUENT_ACCESS"),
    "DeletionProtectionEnabled": Flag(),
    # Tools often send these two switched off. The operation refuses them switched on.
    "StreamSpecification": Structure("StreamSpecification", {"StreamEnabled!": Flag()}),
    "SSESpecification": Structure("SSESpecification", {"Enabled": Flag()}),
}
_CLOUD_ONLY = dict.fromkeys(
    (
        "ResourcePolicy",
        "ReplicaUpdates",
        "MultiRegionConsistency",
        "GlobalTableSourceArn",
        "GlobalTableWitnessUpdates",
        "GlobalTableSettingsReplicationMode",
        "DisassociationProtectionEnabled",
    ),
    "Leave it out.",
)
_TIME_TO_LIVE = Structure(
    "TimeToLiveSpecification", {"Enabled!": Flag(), "AttributeName!": _ATTRIBUTE_NAME}
)

TABLE_REQUESTS = [
    Structure(
        "CreateTable",
        {
            **_TABLE,
            "AttributeDefinitions!": _DEFINITIONS,
            "KeySchema!": ListOf(_KEY_ELEMENT, 1, 2),
            "LocalSecondaryIndexes": ListOf(_LOCAL_INDEX),
            "GlobalSecondaryIndexes": ListOf(_GLOBAL_INDEX),
            "VectorIndexes": ListOf(_VECTOR_INDEX),
            "Tags": ListOf(Attributes()),
            **_SETTINGS,
        },
        _CLOUD_ONLY,
    ),
    Structure(
        "UpdateTable",
        {
            **_TABLE,
            "AttributeDefinitions": _DEFINITIONS,
            "GlobalSecondaryIndexUpdates": ListOf(_GLOBAL_INDEX_UPDATE),
            "VectorIndexUpdates": ListOf(_VECTOR_INDEX_UPDATE),
            **_SETTINGS,
        },
        _CLOUD_ONLY,
    ),
    Structure("DescribeTable", _TABLE),
    Structure("DeleteTable", _TABLE),
    Structure("ListTables", {"ExclusiveStartTableName": INDEX_NAME, "Limit": Integer(1, 100)}),
    Structure("UpdateTimeToLive", {**_TABLE, "TimeToLiveSpecification!": _TIME_TO_LIVE}),
    Structure("DescribeTimeToLive", _TABLE),
    Structure("DescribeLimits", {}),
]
