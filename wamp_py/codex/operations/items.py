"""GetItem, PutItem, UpdateItem and DeleteItem."""

from wamp_py.codex.errors import invalid
from wamp_py.codex.expressions.paths import project
from wamp_py.codex.operations.actions import Delete, Get, Put, Update, Write, whole_items
from wamp_py.codex.operations.capacity import Meter
from wamp_py.codex.store.database import Context
from wamp_py.codex.values import Json


def get_item(context: Context, request: Json) -> Json:
    if context.in_process:
        found = whole_items(context, request["TableName"], [request["Key"]])
        return {"Item": found[0]} if found else {}
    action, meter = Get(context, request), Meter(request)
    action.locate()
    item = action.perform(meter)
    return ({} if item is None else {"Item": item}) | meter.for_one_table()


def put_item(context: Context, request: Json) -> Json:
    return _write(Put, context, request)


def delete_item(context: Context, request: Json) -> Json:
    return _write(Delete, context, request)


def update_item(context: Context, request: Json) -> Json:
    return _write(Update, context, request)


def _write(kind: type[Write], context: Context, request: Json) -> Json:
    wanted = request.get("ReturnValues", "NONE")
    if kind is not Update and wanted not in ("NONE", "ALL_OLD"):
        raise invalid("ReturnValues can only be ALL_OLD or NONE")
    action, meter = kind(context, request), Meter(request)
    action.locate()
    old, new = action.perform(meter, want_old=wanted == "ALL_OLD")
    returned = old if wanted.endswith("_OLD") else new if wanted.endswith("_NEW") else None
    if returned and wanted.startswith("UPDATED_"):
        returned = project(returned, action.expressions.update or {})
    return ({"Attributes": returned} if returned else {}) | meter.for_one_table()
