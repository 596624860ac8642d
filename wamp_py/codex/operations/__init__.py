"""DynamoDB's operations. They read `context.tables`, write to `context.changes`, and do no I/O."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module

from wamp_py.codex.errors import DynamoError, unsupported
from wamp_py.codex.store.database import Context
from wamp_py.codex.values import Json

# Each is the function of that name, in snake case, in a module that is imported on first use.
_MODULES = {
    "items": ("GetItem", "PutItem", "UpdateItem", "DeleteItem"),
    "query": ("Query",),
    "scan": ("Scan",),
    "search": ("SearchVectors",),
    "batches": ("BatchGetItem", "BatchWriteItem"),
    "transactions": ("TransactGetItems", "TransactWriteItems"),
    "tables": ("CreateTable", "DescribeTable", "DeleteTable", "ListTables", "DescribeLimits"),
    "table_updates": ("UpdateTable", "UpdateTimeToLive", "DescribeTimeToLive"),
}
OPERATIONS = {name: module for module, names in _MODULES.items() for name in names}

# A definition is kept for good and may come from an imported file, so it is always checked.
_DEFINING = ("CreateTable", *_MODULES["table_updates"])

_OUT_OF_SCOPE = {
    "PartiQL": ("ExecuteStatement", "BatchExecuteStatement", "ExecuteTransaction"),
    "DynamoDB Streams": ("ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"),
    "tags": ("TagResource", "UntagResource", "ListTagsOfResource"),
}


def evaluate(context: Context, target: str, body: object) -> Json:
    """The reply to one request. Raises DynamoError, and the changes must then be thrown away."""
    if target not in OPERATIONS:
        raise _unknown(target)
    if context.in_process and isinstance(body, dict) and target not in _DEFINING:
        # The product's own requests are well formed, and may be of any size.
        return _handler(target)(context, body)
    from wamp_py.codex.requests import read_request

    return _handler(target)(context, read_request(target, body))


@cache
def _handler(operation: str) -> Callable[[Context, Json], Json]:
    module = import_module(f"{__name__}.{OPERATIONS[operation]}")
    handler: Callable[[Context, Json], Json] = getattr(
        module, re.sub("(?<=.)(?=[A-Z])", "_", operation).lower()
    )
    return handler


def _unknown(target: str) -> DynamoError:
    name = target.rpartition(".")[2][:100]
    feature = next((f" ({key})" for key, names in _OUT_OF_SCOPE.items() if name in names), "")
    shown = f"{name}{feature}" if feature else f"The operation '{target[:100]}'"
    refusal = unsupported(shown, f"It has: {', '.join(sorted(OPERATIONS))}.")
    return DynamoError("UnknownOperationException", refusal.message)
