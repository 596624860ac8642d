"""The rules that a table's definition must meet, when it is created and after each update."""

from collections import Counter

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter
from wamp_py.codex.tables.schema import GLOBAL, INDEX_KINDS, LOCAL, VECTOR
from wamp_py.codex.values import Json

MAX_LOCAL_INDEXES = 5
MAX_GLOBAL_INDEXES = 20
MAX_VECTOR_INDEXES = 5
MAX_KEY_PARTS = 4  # of a global index's partition key, and of its sort key
MAX_PROJECTED_ATTRIBUTES = 100
MAX_DIMENSIONS = 4096
MAX_INLINE_FILTERS = 18
MAX_CAPACITY_UNITS = 10**12


def is_on_demand(definition: Json) -> bool:
    return definition.get("BillingMode") == "PAY_PER_REQUEST"


def indexes_of(definition: Json) -> list[Json]:
    return [index for kind in INDEX_KINDS for index in definition.get(kind, ())]


def key_attributes(definition: Json) -> list[str]:
    """Those that the table and its indexes read, and so need a definition."""
    elements = [*definition["KeySchema"]]
    for index in indexes_of(definition):
        elements += index.get("KeySchema") or index.get("SearchSchema", ())
    return list(dict.fromkeys(_names(elements)))


def check_definition(definition: Json) -> None:
    _check_throughput(definition)
    defined = _names(definition["AttributeDefinitions"])
    if len(definition["KeySchema"]) > len(defined):
        raise invalid("Invalid KeySchema: Some index key attribute have no definition")
    if repeated := _repeated(defined):
        raise invalid(f"Attribute Name is duplicated: {repeated}")
    _check_key_schema(definition["KeySchema"], defined, most_parts=1)
    _check_counts(definition)
    for index in definition.get(LOCAL, ()):
        _check_local_index(index, definition, defined)
    for index in definition.get(GLOBAL, ()):
        _check_key_schema(index["KeySchema"], defined, most_parts=MAX_KEY_PARTS)
        _check_index_throughput(index, definition)
    for index in definition.get(VECTOR, ()):
        _check_vector_index(index, definition, defined)
    _check_all_indexes(indexes_of(definition))
    _check_all_used(definition, defined)


def check_keys_defined(elements: list[Json], defined: list[str]) -> None:
    if not set(names := _names(elements)) <= set(defined):
        raise invalid_parameter(
            "Some index key attributes are not defined in AttributeDefinitions. "
            f"Keys: {_listed(names)}, AttributeDefinitions: {_listed(defined)}"
        )


def check_search_defined(index: Json, defined: list[str]) -> None:
    if not set(_names(index.get("SearchSchema", []))) <= set(defined):
        raise invalid_parameter(
            "One element in SearchSchema is not defined in attribute definitions"
        )


def _check_throughput(definition: Json) -> None:
    for name, units in definition.get("OnDemandThroughput", {}).items():
        if not is_on_demand(definition):
            raise invalid_parameter(
                f"{name} for OnDemandThroughput cannot be specified when the table BillingMode "
                "is PROVISIONED"
            )
        if units < 1:
            raise invalid_parameter(
                f"Requested {name} for OnDemandThroughput for table is outside of valid range"
            )
    if is_on_demand(definition):
        if "ProvisionedThroughput" in definition:
            raise invalid_parameter(
                "Neither ReadCapacityUnits nor WriteCapacityUnits can be specified when "
                "BillingMode is PAY_PER_REQUEST"
            )
        return
    if "ProvisionedThroughput" not in definition:
        raise invalid_parameter(
            "ReadCapacityUnits and WriteCapacityUnits must both be specified when BillingMode is "
            "PROVISIONED"
        )
    for name, units in sorted(definition["ProvisionedThroughput"].items()):
        if units > MAX_CAPACITY_UNITS:
            raise invalid(f"Given value {units} for {name} is out of bounds")


def _names(elements: list[Json]) -> list[str]:
    return [element["AttributeName"] for element in elements]


def _repeated(names: list[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _listed(names: list[str]) -> str:
    return f"[{', '.join(names)}]"


def _check_key_schema(elements: list[Json], defined: list[str], most_parts: int) -> None:
    names, roles = _names(elements), [element["KeyType"] for element in elements]
    check_keys_defined(elements, defined)
    if _repeated(names):
        raise invalid(
            "Both the Hash Key and the Range Key element in the KeySchema have the same name"
            if len(names) == 2
            else "The KeySchema contains multiple key attributes with the same name"
        )
    if roles[0] != "HASH":
        raise invalid("Invalid KeySchema: The first KeySchemaElement is not a HASH key type")
    if most_parts == 1 and roles[1:] == ["HASH"]:
        raise invalid("Invalid KeySchema: The second KeySchemaElement is not a RANGE key type")
    if roles != sorted(roles):
        raise invalid_parameter(
            "All HASH key attributes must precede RANGE key attributes in the KeySchema"
        )
    for role, count in Counter(roles).items():
        if count > most_parts:
            raise invalid_parameter(
                f"The KeySchema exceeds the maximum allowed number of {role} key attributes"
            )


def _check_counts(definition: Json) -> None:
    for kind, most, complaint in (
        (LOCAL, MAX_LOCAL_INDEXES, "Number of LocalSecondaryIndexes exceeds per-table limit of"),
        (GLOBAL, MAX_GLOBAL_INDEXES, "GlobalSecondaryIndex count exceeds the per-table limit of"),
        (VECTOR, MAX_VECTOR_INDEXES, "VectorIndex count exceeds the per-table limit of"),
    ):
        if definition.get(kind) == []:
            raise invalid_parameter(f"List of {kind} is empty")
        if len(definition.get(kind, ())) > most:
            raise invalid_parameter(f"{complaint} {most}")


def _check_local_index(index: Json, definition: Json, defined: list[str]) -> None:
    table_keys, keys = _names(definition["KeySchema"]), _names(index["KeySchema"])
    if len(table_keys) < 2:
        raise invalid_parameter(
            "Table KeySchema does not have a range key, which is required when specifying a "
            "LocalSecondaryIndex"
        )
    _check_key_schema(index["KeySchema"], defined, most_parts=1)
    if len(keys) < 2:
        raise invalid_parameter(
            f"Index KeySchema does not have a range key for index: {index['IndexName']}"
        )
    if keys[0] != table_keys[0]:
        raise invalid_parameter(
            "Index KeySchema does not have the same leading hash key as table KeySchema for "
            f"index: {index['IndexName']}. index hash key: {keys[0]}, "
            f"table hash key: {table_keys[0]}"
        )


def _check_index_throughput(index: Json, definition: Json) -> None:
    name = index["IndexName"]
    if is_on_demand(definition) and "ProvisionedThroughput" in index:
        raise invalid_parameter(
            f"ProvisionedThroughput should not be specified for index: {name} when BillingMode "
            "is PAY_PER_REQUEST"
        )
    if not is_on_demand(definition) and "ProvisionedThroughput" not in index:
        raise invalid_parameter(f"ProvisionedThroughput is not specified for index: {name}")


def _check_vector_index(index: Json, definition: Json, defined: list[str]) -> None:
    if not is_on_demand(definition):
        raise invalid_parameter("Vector indexes are only supported for PAY_PER_REQUEST tables")
    if index["Dimensions"] > MAX_DIMENSIONS:
        raise invalid_parameter(
            f"Number of dimensions must be between 1 and {MAX_DIMENSIONS} inclusive."
        )
    attribute = index["VectorAttribute"]["AttributeName"]
    if attribute in defined:
        raise _conflict(attribute, "A vector attribute cannot be in AttributeDefinitions.")
    for other in definition[VECTOR]:
        same_attribute = other["VectorAttribute"] == index["VectorAttribute"]
        if same_attribute and other["Dimensions"] != index["Dimensions"]:
            raise _conflict(
                attribute,
                "All VectorIndexes on the same vector attribute must use the same dimensions.",
            )
    elements = index.get("SearchSchema", [])
    check_search_defined(index, defined)
    if _repeated(_names(elements)):
        raise invalid_parameter("SearchSchema contains a duplicate attribute name")
    roles = Counter(element["SearchSchemaElementType"] for element in elements)
    if roles["HASH"] > 1 or roles["INLINE_FILTER"] > MAX_INLINE_FILTERS:
        raise invalid_parameter(
            f"SearchSchema may have at most 1 HASH and {MAX_INLINE_FILTERS} INLINE_FILTER elements"
        )


def _conflict(attribute: str, reason: str) -> DynamoError:
    return invalid_parameter(f"Conflicting attribute definition for '{attribute}'. {reason}")


def _check_all_indexes(indexes: list[Json]) -> None:
    seen, projected = set(), 0
    for index in indexes:
        kind = index["Projection"].get("ProjectionType")
        attributes = index["Projection"].get("NonKeyAttributes", [])
        if kind is None:
            raise invalid_parameter("Unknown ProjectionType: null")
        if bool(attributes) != (kind == "INCLUDE"):
            state = "specified" if attributes else "not specified"
            raise invalid_parameter(f"ProjectionType is {kind}, but NonKeyAttributes is {state}")
        if repeated := _repeated(attributes):
            raise invalid_parameter(f"Duplicate element in NonKeyAttributes: {repeated}")
        if index["IndexName"] in seen:
            raise invalid_parameter(f"Duplicate index name: {index['IndexName']}")
        seen.add(index["IndexName"])
        projected += len(attributes)
    if projected > MAX_PROJECTED_ATTRIBUTES:
        raise invalid_parameter(
            "Number of projected attributes in all indexes exceeds limit of "
            f"{MAX_PROJECTED_ATTRIBUTES}, number of projected attributes: {projected}"
        )


def _check_all_used(definition: Json, defined: list[str]) -> None:
    used = key_attributes(definition)
    if len(used) == len(defined):
        return
    if not indexes_of(definition):
        raise invalid_parameter(
            "Number of attributes in KeySchema does not exactly match number of attributes "
            "defined in AttributeDefinitions"
        )
    raise invalid_parameter(
        "Some AttributeDefinitions are not used. "
        f"AttributeDefinitions: {_listed(defined)}, keys used: {_listed(used)}"
    )
