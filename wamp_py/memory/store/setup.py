"""Makes memory's tables, and says which model and which migrations a store has."""

from typing import Any

from wamp_py.errors import NotAvailable
from wamp_py.memory.store import schema
from wamp_py.memory.store.items import from_item, is_entry, json_value
from wamp_py.memory.store.schema import ENTRIES, META, SETTINGS
from wamp_py.memory.store.view import View
from wamp_py.ports import Model

MIGRATED = "migrated"  # the setting that holds the number of the last migration to have finished
LAST_MIGRATION = 4


async def prepare(view: View, model: Model) -> None:
    listed = await _table_names(view)
    for name in schema.TABLES:
        if name not in listed:
            await view.tables.call("CreateTable", schema.table_definition(name, model.dimensions))
    is_another_model = await view.setting("model") != model.id
    # On DynamoDB, a change of model that was cut short may have left no index, or the wrong one.
    if model.dimensions and (is_another_model or not view.catalog.is_in_memory):
        await _fit_vector_index(view, model.dimensions)
    if is_another_model:
        is_new = set(listed).isdisjoint(schema.TABLES)
        settings = {"model": model.id, **({MIGRATED: LAST_MIGRATION} if is_new else {})}
        items = [schema.key(SETTINGS, n) | {"value": json_value(v)} for n, v in settings.items()]
        puts = [{"Put": {"TableName": META, "Item": item}} for item in items]
        await view.tables.call("TransactWriteItems", {"TransactItems": puts})


async def needs_migration(view: View) -> bool:
    done: int = await view.setting(MIGRATED) or 0
    if done > LAST_MIGRATION:
        raise NotAvailable(
            "This store was written by a newer wamp-py. Nothing was changed: open it with that one."
        )
    return done < LAST_MIGRATION


async def vector_size(view: View) -> int | None:
    """The dimensions of the codex table's vector index, if it has one."""
    described = (await view.tables.call("DescribeTable", {"TableName": ENTRIES}))["Table"]
    indexes = [i for i in described.get("VectorIndexes", []) if i.get("IndexStatus") != "DELETING"]
    return {each["IndexName"]: each["Dimensions"] for each in indexes}.get(schema.VECTOR_INDEX)


async def stored_model(view: View) -> tuple[str, int | None] | None:
    model = await view.setting("model")
    return (model, await _stored_vector_size(view, model)) if model else None


async def _stored_vector_size(view: View, model: str) -> int | None:
    """The dimensions of that model's vectors, by the index or else by the first one found."""
    if size := await vector_size(view):
        return size
    start: dict[str, Any] = {}
    while True:
        page = await view.tables.call("Scan", {"TableName": ENTRIES, "Limit": 100, **start})
        for entry in map(from_item, filter(is_entry, page["Items"])):
            if entry.embedding and entry.embedding.model == model:
                return len(entry.embedding.vector)
        if "LastEvaluatedKey" not in page:
            return None
        start = {"ExclusiveStartKey": page["LastEvaluatedKey"]}


async def _table_names(view: View) -> list[str]:
    reply = await view.tables.call("ListTables", {})
    names = list(reply["TableNames"])
    while last := reply.get("LastEvaluatedTableName"):
        reply = await view.tables.call("ListTables", {"ExclusiveStartTableName": last})
        names += reply["TableNames"]
    return names


async def _fit_vector_index(view: View, dimensions: int) -> None:
    async def update(change: dict[str, Any], **beside: Any) -> None:
        body = {"TableName": ENTRIES, "VectorIndexUpdates": [change], **beside}
        await view.tables.call("UpdateTable", body)

    size = await vector_size(view)
    if size != dimensions:
        if size is not None:
            await update({"Delete": {"IndexName": schema.VECTOR_INDEX}})
        # DynamoDB wants the attributes of a new index's schema defined in the same request.
        attributes = schema.table_definition(ENTRIES, dimensions)["AttributeDefinitions"]
        await update({"Create": schema.vector_index(dimensions)}, AttributeDefinitions=attributes)
