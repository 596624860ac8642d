"""TransactGetItems and TransactWriteItems."""

import json
from collections.abc import Sequence

from wamp_py.codex.errors import DynamoError, invalid
from wamp_py.codex.operations.actions import Action, ConditionCheck, Delete, Get, Put, Update, Write
from wamp_py.codex.operations.capacity import Meter
from wamp_py.codex.store.database import Context
from wamp_py.codex.tables.keys import SchemaMismatch
from wamp_py.codex.values import Json
from wamp_py.codex.values.sizes import item_size

MAX_TRANSACTION_BYTES = 4 * 1024 * 1024
TOKEN_SECONDS = 600

_WRITES: dict[str, type[Write]] = {
    "ConditionCheck": ConditionCheck,
    "Put": Put,
    "Update": Update,
    "Delete": Delete,
}
_REASON_CODES = {
    "ConditionalCheckFailedException": "ConditionalCheckFailed",
    "ValidationException": "ValidationError",
}


def transact_get_items(context: Context, request: Json) -> Json:
    reads = [Get(context, entry["Get"]) for entry in request["TransactItems"]]
    _locate_distinct(reads)
    meter = Meter(request, transaction=True)
    items = [action.perform(meter) for action in reads]
    _check_size(context, sum(map(item_size, items)))
    responses = [{"Item": item} if item else {} for item in items]
    return {"Responses": responses} | meter.for_many_tables()


def transact_write_items(context: Context, request: Json) -> Json:
    writes = [_read_write(context, entry) for entry in request["TransactItems"]]
    _check_size(context, sum(w.size + w.expressions.substitution_bytes for w in writes))
    _locate_distinct(writes)
    meter = Meter(request, transaction=True)
    if "ClientRequestToken" in request and _is_repeat(
        context, request["ClientRequestToken"], writes
    ):
        for action in writes:
            meter.read(action.schema.name, item_size(action.stored()), consistent=True)
        return meter.for_many_tables()
    faults: dict[int, DynamoError] = {}
    for place, action in enumerate(writes):
        try:
            action.perform(meter)
        except DynamoError as fault:
            faults[place] = fault
    if faults:
        raise _cancellation(faults, len(writes))
    return meter.for_many_tables()


def _read_write(context: Context, entry: Json) -> Write:
    if len(entry) != 1:
        raise invalid("TransactItems can only contain one of Check, Put, Update or Delete")
    ((member, content),) = entry.items()
    return _WRITES[member](context, content)


def _check_size(context: Context, size: int) -> None:
    if size > MAX_TRANSACTION_BYTES and not context.in_process:
        raise invalid(f"Transaction payload size cannot exceed 4MB. Payload Size: {size}")


def _locate_distinct(actions: Sequence[Action]) -> None:
    """The first action that does not fit its table cancels, with no condition looked at."""
    seen = set()
    for place, action in enumerate(actions):
        try:
            seen.add(action.locate())
        except SchemaMismatch as fault:
            raise _cancellation({place: fault}, len(actions)) from None
    if len(seen) < len(actions):
        raise invalid("Transaction request cannot include multiple operations on one item")


def _is_repeat(context: Context, token: str, writes: list[Write]) -> bool:
    """Whether this token has committed already. If not, it commits with this transaction."""
    from hashlib import sha256  # slow to import, and the product's own requests carry no token

    token = f"transaction:{token}"  # receipts also hold request ids
    meaning = [(type(w).__name__, w.schema.name, w.attributes, w.expressions) for w in writes]
    digest = sha256(json.dumps(meaning, sort_keys=True).encode()).hexdigest()
    earlier = context.receipt(token)
    if earlier is None or earlier["at"] < context.now - TOKEN_SECONDS:
        context.changes.remember(token, {"at": context.now, "digest": digest})
        return False
    if earlier["digest"] != digest:
        raise DynamoError(
            "IdempotentParameterMismatchException",
            "Specified idempotent token was used with different request parameters within the "
            "idempotency window",
        )
    return True


def _cancellation(faults: dict[int, DynamoError], count: int) -> DynamoError:
    reasons: list[Json] = [{"Code": "None"} for _ in range(count)]
    for place, fault in faults.items():
        code = _REASON_CODES[fault.type]
        reasons[place] = {"Code": code, "Message": fault.message, **fault.details}
    codes = ", ".join(reason["Code"] for reason in reasons)
    return DynamoError(
        "TransactionCanceledException",
        f"Transaction cancelled, please refer cancellation reasons for specific reasons [{codes}]",
        CancellationReasons=reasons,
    )
