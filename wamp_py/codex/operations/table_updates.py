"""UpdateTable and time to live. A new index needs no backfill: it is built when first read."""

from copy import deepcopy

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter, not_found
from wamp_py.codex.operations.tables import named_table, usage_of, without_cloud_features
from wamp_py.codex.store.database import Context
from wamp_py.codex.tables.definition import (
    check_definition,
    check_keys_defined,
    check_search_defined,
    indexes_of,
    is_on_demand,
    key_attributes,
)
from wamp_py.codex.tables.description import describe
from wamp_py.codex.tables.schema import GLOBAL, VECTOR
from wamp_py.codex.values import Json

_INDEX_UPDATES = {"GlobalSecondaryIndexUpdates": GLOBAL, "VectorIndexUpdates": VECTOR}
_UNDER_WAY = {"Create": "CREATING", "Update": "UPDATING", "Delete": "DELETING"}
_THROUGHPUTS = ("ProvisionedThroughput", "OnDemandThroughput", "WarmThroughput")


def update_table(context: Context, request: Json) -> Json:
    asked = {member for member, value in request.items() if value != []}
    if asked <= {"TableName", "AttributeDefinitions"}:
        raise invalid(
            "At least one of ProvisionedThroughput, BillingMode, UpdateStreamEnabled, "
            "GlobalSecondaryIndexUpdates, VectorIndexUpdates, DeletionProtectionEnabled, "
            "OnDemandThroughput, WarmThroughput or TableClass is required"
        )
    request = without_cloud_features(request)
    actions = _index_actions(request)
    table = named_table(context, request)
    definition = deepcopy(table.definition)
    _update_billing(definition, request, context.now, alone=not actions)
    for member in ("TableClass", "DeletionProtectionEnabled"):
        if member in request:
            definition[member] = request[member]
    for kind, verb, action in actions:
        _update_index(definition, kind, verb, action)
    _update_attributes(definition, request, actions)
    unprovided = [i for i in definition.get(GLOBAL, ()) if "ProvisionedThroughput" not in i]
    if unprovided and not is_on_demand(definition):
        names = ",".join(index["IndexName"] for index in unprovided)
        raise invalid_parameter(f"ProvisionedThroughput must be specified for index: {names}")
    check_definition(definition)
    context.changes.define(table.name, definition)
    changes_capacity = actions or not asked.isdisjoint(("BillingMode", "ProvisionedThroughput"))
    status = "UPDATING" if changes_capacity else "ACTIVE"
    usage = usage_of(context, table)
    description = describe(definition, usage, status)
    # The reply shows each change as under way, as DynamoDB's does, though it is already done.
    for kind, verb, action in actions:
        source = describe(table.definition, usage) if verb == "Delete" else description
        (index,) = (each for each in source[kind] if each["IndexName"] == action["IndexName"])
        index["IndexStatus"] = _UNDER_WAY[verb]
        if verb == "Delete":
            description.setdefault(kind, []).append(index)
    return {"TableDescription": description}


def _index_actions(request: Json) -> list[tuple[str, str, Json]]:
    actions = []
    for member, kind in _INDEX_UPDATES.items():
        for update in request.get(member, ()):
            if not update:
                name = member.removesuffix("s")
                verbs = ("Update", "Create", "Delete") if kind == GLOBAL else ("Create", "Delete")
                listed = ", ".join(f"{name}.{verb}" for verb in verbs)
                raise invalid_parameter(f"One of {listed} must not be null")
            if len(update) > 1:
                raise invalid_parameter(
                    f"Only one index action is allowed per {member.removesuffix('s')} object"
                )
            actions += [(kind, verb, action) for verb, action in update.items()]
    seen = set()
    for _, _, action in actions:
        if action["IndexName"] in seen:
            raise invalid_parameter(
                "Only one global secondary index update per index is allowed simultaneously. "
                f"Index: {action['IndexName']}"
            )
        seen.add(action["IndexName"])
    if sum(verb != "Update" for _, verb, _ in actions) > 1:
        raise DynamoError(
            "LimitExceededException",
            "Subscriber limit exceeded: Only 1 online index can be created or deleted "
            "simultaneously per table",
        )
    return actions


def _update_billing(definition: Json, request: Json, now: float, *, alone: bool) -> None:
    wanted, current = request.get("ProvisionedThroughput"), definition.get("ProvisionedThroughput")
    mode = request.get("BillingMode")
    if mode == "PROVISIONED" and not wanted and not current:
        raise invalid_parameter(
            "ProvisionedThroughput must be specified when BillingMode is PROVISIONED"
        )
    if wanted and wanted == current and alone and mode != "PAY_PER_REQUEST":
        figures = " ".join(
            f"Current {name} provisioned for the table: {units}. Requested {name}: {units}."
            for name, units in sorted(wanted.items())
        )
        raise invalid(
            "The provisioned throughput for the table will not change. The requested value "
            f"equals the current value. {figures} Refer to the Amazon DynamoDB Developer Guide "
            "for current limits and how to request higher limits."
        )
    if mode and is_on_demand(request) != is_on_demand(definition):
        definition["BillingMode"] = mode
        if is_on_demand(definition):
            definition["OnDemandSince"] = round(now, 3)
        stale = "ProvisionedThroughput" if is_on_demand(definition) else "OnDemandThroughput"
        for owner in (definition, *definition.get(GLOBAL, ())):
            owner.pop(stale, None)
    _update_throughput(definition, request)


def _update_throughput(owner: Json, request: Json) -> None:
    for member in _THROUGHPUTS:
        if member in request:
            merged = owner.pop(member, {}) | request[member]
            # A maximum of -1 lifts it.
            if kept := {name: units for name, units in merged.items() if units != -1}:
                owner[member] = kept


def _update_index(definition: Json, kind: str, verb: str, action: Json) -> None:
    name = action["IndexName"]
    if verb == "Create":
        if any(index["IndexName"] == name for index in indexes_of(definition)):
            raise invalid("Attempting to create an index which already exists")
        definition.setdefault(kind, []).append(action)
        return
    index = next((i for i in definition.get(kind, ()) if i["IndexName"] == name), None)
    if index is None and any(other["IndexName"] == name for other in indexes_of(definition)):
        raise invalid(f"Cannot {verb.lower()} an index that is not a {kind[:-2]}: {name}")
    if index is None:
        raise not_found(
            f"Requested resource not found: Index {name} for table {definition['TableName']}"
        )
    if verb == "Update":
        _update_throughput(index, action)
        return
    definition[kind].remove(index)
    if not definition[kind]:
        del definition[kind]


def _update_attributes(
    definition: Json, request: Json, actions: list[tuple[str, str, Json]]
) -> None:
    """An attribute keeps the type it has, and loses its definition with its last index."""
    known = {entry["AttributeName"]: entry for entry in definition["AttributeDefinitions"]}
    given = {entry["AttributeName"]: entry for entry in request.get("AttributeDefinitions", ())}
    for kind, verb, action in actions:
        if (kind, verb) == (GLOBAL, "Create"):
            check_keys_defined(action["KeySchema"], list(given))
            for name in (key["AttributeName"] for key in action["KeySchema"]):
                if known.get(name, given[name]) != given[name]:
                    raise invalid_parameter(
                        "Attributes cannot be redefined. Please check that your attribute has "
                        f"the same type as previously defined. Attribute: {name}"
                    )
        elif (kind, verb) == (VECTOR, "Create"):
            check_search_defined(action, list(given))  # even a key of the table, again
    used = key_attributes(definition)
    definition["AttributeDefinitions"] = [
        entry for name, entry in (known | given | known).items() if name in used
    ]


def update_time_to_live(context: Context, request: Json) -> Json:
    table = named_table(context, request)
    wanted = request["TimeToLiveSpecification"]
    definition = dict(table.definition)
    current = definition.pop("TimeToLive", None)
    if current and current["AttributeName"] != wanted["AttributeName"]:
        raise invalid(
            "TimeToLive is active on a different AttributeName: "
            f"current AttributeName is {current['AttributeName']}"
        )
    if wanted["Enabled"] == bool(current):
        raise invalid(f"TimeToLive is already {'enabled' if current else 'disabled'}")
    if wanted["Enabled"]:
        definition["TimeToLive"] = {"AttributeName": wanted["AttributeName"], "Since": context.now}
    context.changes.define(table.name, definition)
    return {"TimeToLiveSpecification": wanted}


def describe_time_to_live(context: Context, request: Json) -> Json:
    current = named_table(context, request).definition.get("TimeToLive")
    description = {"TimeToLiveStatus": "ENABLED" if current else "DISABLED"}
    if current:
        description["AttributeName"] = current["AttributeName"]
    return {"TimeToLiveDescription": description}
