"""What a site stores itself, for a backup to read and an import to write."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from wamp_py.memory.store import schema
from wamp_py.memory.store.items import CLOCK, is_entry, json_value, without_clock
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values.records import Fields

_INDEX_FIELDS = {
    "GlobalSecondaryIndexes": ("IndexName", "KeySchema", "Projection"),
    "LocalSecondaryIndexes": ("IndexName", "KeySchema", "Projection"),
    "VectorIndexes": (
        *("IndexName", "VectorAttribute", "Dimensions"),
        *("DistanceFunction", "Projection", "SearchSchema"),
    ),
}
_CODEX_KEYS = ["pk", "sk"]


async def definitions(view: View) -> list[tuple[str, Fields | None]]:
    """Of each table that may hold a site's items. The entries' table needs none."""
    own = [(name, await describe(view, name)) for name in view.tables.site_tables()]
    return [(schema.ENTRIES, None), *own]


async def page(view: View, table: str, size: int, start: Item) -> tuple[list[Item], Item | None]:
    """The site's items, and where the next page starts, if one does."""
    body = {"TableName": table, "Limit": size, "ConsistentRead": True}
    reply = await view.tables.call("Scan", body | ({"ExclusiveStartKey": start} if start else {}))
    items = [_as_wire(item) for item in reply["Items"] if not is_memorys(table, item)]
    return items, reply.get("LastEvaluatedKey")


def is_reserved(table: str) -> bool:
    return table in schema.TABLES


def is_memorys(table: str, item: Item) -> bool:
    return table == schema.ENTRIES and is_entry(item)


def only_extra(attributes: Item) -> Item | None:
    """Attributes fit for `Entry.extra`, or None if one of them is a field of an entry."""
    # A backup may list the clock among them, if its writer took that for a site's attribute.
    extra = {name: value for name, value in attributes.items() if name != CLOCK}
    item = {"text": {"S": "any"}} | extra | schema.key(schema.partition("any"), "any")
    return extra if without_clock(item).extra == extra else None


async def describe(view: View, name: str) -> Fields:
    """The table as the CreateTable request that would make it again."""
    table = (await view.tables.call("DescribeTable", {"TableName": name}))["Table"]
    on_demand = table.get("BillingModeSummary", {}).get("BillingMode") == "PAY_PER_REQUEST"

    def capacity(described: dict[str, Any]) -> dict[str, Any]:
        if on_demand or "ProvisionedThroughput" not in described:
            return {}
        units = ("ReadCapacityUnits", "WriteCapacityUnits")
        return {"ProvisionedThroughput": _picked(described["ProvisionedThroughput"], units)}

    definition = _picked(table, ("KeySchema", "AttributeDefinitions")) | capacity(table)
    definition["BillingMode"] = "PAY_PER_REQUEST" if on_demand else "PROVISIONED"
    for kind, names in _INDEX_FIELDS.items():
        if table.get(kind):
            definition[kind] = [_picked(index, names) | capacity(index) for index in table[kind]]
    if table.get("DeletionProtectionEnabled"):
        definition["DeletionProtectionEnabled"] = True
    reply = await view.tables.call("DescribeTimeToLive", {"TableName": name})
    ttl = reply["TimeToLiveDescription"]
    expiry = {"ttl": ttl["AttributeName"]} if ttl["TimeToLiveStatus"] == "ENABLED" else {}
    return {"name": name, "definition": definition, **expiry}


async def create_table(view: View, fields: Fields) -> None:
    table = {"TableName": fields["name"]}
    if fields["name"] not in view.tables.site_tables():
        await view.tables.call("CreateTable", fields["definition"] | table)
    if "ttl" in fields and "ttl" not in await describe(view, fields["name"]):
        ttl = {"Enabled": True, "AttributeName": fields["ttl"]}
        await view.tables.call("UpdateTimeToLive", table | {"TimeToLiveSpecification": ttl})


async def standing(view: View, table: str, key: Item, item: Item) -> tuple[Item | None, bool]:
    """What the table has under the key, and whether that is the item."""
    stored = await _get(view, table, key)
    return stored, bool(stored and _digest(stored) == _digest(item))


def put_item(plan: Plan, table: str, key: Item, item: Item, before: Item | None) -> Item:
    """Returns what a journal must keep for `take_back_item`."""
    _plan_write(plan, table, key, item)
    written = {"table": {"S": table}, "key": {"M": key}, "digest": {"S": _digest(item)}}
    return written | ({"before": {"M": before}} if before else {})


async def take_back_item(plan: Plan, row: Item) -> None:
    """Undo `put_item`, unless the site has changed the item since."""
    table, key = row["table"]["S"], row["key"]["M"]
    if await key_names(plan, table) == sorted(key):
        stored = await _get(plan, table, key)
        if stored and _digest(stored) == row["digest"]["S"]:
            _plan_write(plan, table, key, row.get("before", {}).get("M"))


async def take_back_table(view: View, name: str) -> None:
    table = {"TableName": name}
    if (
        name in view.tables.site_tables()
        and not (await view.tables.call("Scan", table | {"Limit": 1}))["Items"]
    ):
        if "DeletionProtectionEnabled" in (await describe(view, name))["definition"]:
            await view.tables.call("UpdateTable", table | {"DeletionProtectionEnabled": False})
        await view.tables.call("DeleteTable", table)


async def key_names(view: View, table: str) -> list[str] | None:
    if table == schema.ENTRIES:
        return _CODEX_KEYS
    if table not in view.tables.site_tables():
        return None
    described = (await view.tables.call("DescribeTable", {"TableName": table}))["Table"]
    return sorted(part["AttributeName"] for part in described["KeySchema"])


async def _get(view: View, table: str, key: Item) -> Item | None:
    body = {"TableName": table, "Key": key, "ConsistentRead": True}
    item = (await view.tables.call("GetItem", body)).get("Item")
    return _as_wire(item) if item else None


def _as_wire(item: Item) -> Item:
    """Only the codex table's vectors come packed."""
    return {
        name: {"L": [{"N": str(part)} for part in value["V"]]} if "V" in value else value
        for name, value in item.items()
    }


def _plan_write(plan: Plan, table: str, key: Item, item: Item | None) -> None:
    """Not `plan.put`, which is for tables keyed by `pk` and `sk`."""
    verb, body = ("Put", {"Item": item}) if item else ("Delete", {"Key": key})
    plan.other_actions[table + json_value(key)["S"]] = {verb: {"TableName": table, **body}}


def _digest(item: Item) -> str:
    return hashlib.blake2s(json.dumps(item, sort_keys=True).encode(), digest_size=8).hexdigest()


def _picked(source: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: source[name] for name in names if name in source}
