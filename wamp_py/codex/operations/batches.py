"""BatchGetItem and BatchWriteItem."""

from collections.abc import Sequence

from wamp_py.codex.errors import invalid
from wamp_py.codex.operations.actions import Action, Delete, Get, Put, Write, whole_items
from wamp_py.codex.operations.capacity import Meter
from wamp_py.codex.store.database import Context
from wamp_py.codex.tables.keys import KEY_MISMATCH, has_keys
from wamp_py.codex.values import Json
from wamp_py.codex.values.sizes import item_size

MAX_REPLY_BYTES = 16 * 1024 * 1024


def batch_get_item(context: Context, request: Json) -> Json:
    wanted: Json = request["RequestItems"]
    if context.in_process:
        found = {name: whole_items(context, name, each["Keys"]) for name, each in wanted.items()}
        return {"Responses": found, "UnprocessedKeys": {}}
    reads = [
        (name, Get(context, {**options, "TableName": name, "Key": key}))
        for name, options in wanted.items()
        for key in options["Keys"]
    ]
    _locate_distinct([action for _, action in reads])
    meter = Meter(request)
    found = {name: [] for name in wanted}
    unprocessed: Json = {}
    room = MAX_REPLY_BYTES
    for name, action in reads:
        if room <= 0:
            left = unprocessed.setdefault(name, {**wanted[name], "Keys": []})
            left["Keys"].append(action.attributes)
        elif (item := action.perform(meter)) is not None:
            found[name].append(item)
            room -= item_size(item)
    return {"Responses": found, "UnprocessedKeys": unprocessed} | meter.for_many_tables()


def batch_write_item(context: Context, request: Json) -> Json:
    writes = [
        _read_write(context, name, entry)
        for name, entries in request["RequestItems"].items()
        for entry in entries
    ]
    _locate_distinct(writes)
    meter = Meter(request)
    for action in writes:
        action.perform(meter)
    return {"UnprocessedItems": {}} | meter.for_many_tables()


def _read_write(context: Context, table: str, entry: Json) -> Write:
    if len(entry) != 1:
        raise invalid(
            "Supplied AttributeValue has more than one datatypes set, must contain exactly one of "
            "the supported datatypes"
            if entry
            else "A WriteRequest must contain exactly one of PutRequest and DeleteRequest"
        )
    ((member, content),) = entry.items()
    kind = Put if member == "PutRequest" else Delete
    return kind(context, {**content, "TableName": table})


def _locate_distinct(actions: Sequence[Action]) -> None:
    seen = set()
    for action in actions:
        if not has_keys(action.attributes, action.schema.keys):
            raise invalid(KEY_MISMATCH)
        seen.add(action.locate())
    if len(seen) < len(actions):
        raise invalid("Provided list of item keys contains duplicates")
