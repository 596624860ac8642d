"""A definition as DescribeTable gives it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from wamp_py.codex.tables.definition import is_on_demand
from wamp_py.codex.tables.schema import GLOBAL, INDEX_KINDS, LOCAL
from wamp_py.codex.values import Json

_ARN = "arn:aws:dynamodb:local:000000000000:table/"
_AS_GIVEN = (
    "TableName",
    "TableId",
    "CreationDateTime",
    "AttributeDefinitions",
    "KeySchema",
    "OnDemandThroughput",
)


class Usage(NamedTuple):
    items: int = 0
    size: int = 0


def describe(definition: Json, usage: Mapping[str, Usage], status: str = "ACTIVE") -> Json:
    """`usage` is by index name, with "" for the table itself."""
    definition = json.loads(json.dumps(definition))  # the caller may change what it gets
    arn = _ARN + definition["TableName"]
    items, size = usage.get("", Usage())
    description = {
        **{member: definition[member] for member in _AS_GIVEN if member in definition},
        **_throughput(definition),
        "TableArn": arn,
        "TableStatus": status,
        "ItemCount": items,
        "TableSizeBytes": size,
        "DeletionProtectionEnabled": definition.get("DeletionProtectionEnabled", False),
    }
    if is_on_demand(definition):
        description["BillingModeSummary"] = {
            "BillingMode": "PAY_PER_REQUEST",
            "LastUpdateToPayPerRequestDateTime": definition["OnDemandSince"],
        }
    elif "OnDemandSince" in definition:
        description["BillingModeSummary"] = {"BillingMode": "PROVISIONED"}
    if "TableClass" in definition:
        description["TableClassSummary"] = {"TableClass": definition["TableClass"]}
    for kind in INDEX_KINDS:
        for index in definition.get(kind, ()):
            items, size = usage.get(index["IndexName"], Usage())
            index.update(
                IndexArn=f"{arn}/index/{index['IndexName']}", ItemCount=items, IndexSizeBytes=size
            )
            if kind != LOCAL:
                index["IndexStatus"] = "ACTIVE" if status == "UPDATING" else status
            if kind == GLOBAL:
                index.update(_throughput(index))
            description.setdefault(kind, []).append(index)
    return description


def _throughput(owner: Json) -> Json:
    units = owner.get("ProvisionedThroughput", {"ReadCapacityUnits": 0, "WriteCapacityUnits": 0})
    described = {"ProvisionedThroughput": {**units, "NumberOfDecreasesToday": 0}}
    if "WarmThroughput" in owner:
        described["WarmThroughput"] = {**owner["WarmThroughput"], "Status": "ACTIVE"}
    return described
