"""Creating, describing, listing and deleting tables. Each takes effect at once."""

from wamp_py.codex.errors import DynamoError, invalid, not_found, unsupported
from wamp_py.codex.indexes.usage import UsageCounter
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.table import Table
from wamp_py.codex.tables.definition import check_definition, is_on_demand
from wamp_py.codex.tables.description import Usage, describe
from wamp_py.codex.tables.schema import INDEX_KINDS
from wamp_py.codex.values import Json

MAX_LISTED_TABLES = 100


def create_table(context: Context, request: Json) -> Json:
    definition = without_cloud_features(request)
    check_definition(definition)
    name = definition["TableName"]
    if name in context.tables:
        raise DynamoError("ResourceInUseException", f"Table already exists: {name}")
    definition.update(CreationDateTime=round(context.now, 3), TableId=_new_id())
    if is_on_demand(definition):
        definition["OnDemandSince"] = definition["CreationDateTime"]
    context.changes.define(name, definition)
    return {"TableDescription": describe(definition, {}, "CREATING")}


def describe_table(context: Context, request: Json) -> Json:
    table = named_table(context, request)
    return {"Table": describe(table.definition, usage_of(context, table))}


def delete_table(context: Context, request: Json) -> Json:
    table = named_table(context, request)
    if table.definition.get("DeletionProtectionEnabled"):
        raise invalid(
            "Resource cannot be deleted as it is currently protected against deletion. "
            "Disable deletion protection first."
        )
    context.changes.drop(table.name)
    description = describe(table.definition, {"": Usage(len(table))}, "DELETING")
    for member in ("CreationDateTime", "KeySchema", "AttributeDefinitions", *INDEX_KINDS):
        description.pop(member, None)
    return {"TableDescription": description}


def list_tables(context: Context, request: Json) -> Json:
    after = request.get("ExclusiveStartTableName", "")
    limit = request.get("Limit", MAX_LISTED_TABLES)
    names = sorted(name for name in context.tables if name > after)
    more = {"LastEvaluatedTableName": names[limit - 1]} if len(names) > limit else {}
    return {"TableNames": names[:limit], **more}


def describe_limits(context: Context, request: Json) -> Json:
    """An AWS account's defaults, for tools that ask. Nothing is throttled here."""
    return {
        "AccountMaxReadCapacityUnits": 80_000,
        "AccountMaxWriteCapacityUnits": 80_000,
        "TableMaxReadCapacityUnits": 40_000,
        "TableMaxWriteCapacityUnits": 40_000,
    }


def named_table(context: Context, request: Json) -> Table:
    name = request["TableName"]
    if name not in context.tables:
        raise not_found(f"Requested resource not found: Table: {name} not found")
    return context.tables[name]


def usage_of(context: Context, table: Table) -> dict[str, Usage]:
    """Sizes take one pass over the table, which the product's start-up must not pay for."""
    return {"": Usage(len(table))} if context.in_process else UsageCounter.of(table).usage


def without_cloud_features(request: Json) -> Json:
    rest = dict(request)
    if rest.pop("StreamSpecification", {}).get("StreamEnabled"):
        raise unsupported("StreamSpecification (DynamoDB Streams)", "Leave it out.")
    if rest.pop("SSESpecification", {}).get("Enabled"):
        raise unsupported("SSESpecification (encryption with KMS)", "Leave it out.")
    if rest.pop("Tags", None):
        raise unsupported("Tags", "Leave it out.")
    return rest


def _new_id() -> str:
    from uuid import uuid4  # only the first start of a store creates tables

    return str(uuid4())
