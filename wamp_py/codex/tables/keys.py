"""What a table demands of the key attributes and indexed attributes of its items."""

from collections.abc import Iterable

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter
from wamp_py.codex.store.records import Key
from wamp_py.codex.tables.schema import Index, KeyAttribute, Schema
from wamp_py.codex.values import Item, Value, type_of
from wamp_py.codex.values.ordering import sort_key
from wamp_py.codex.values.sizes import value_size
from wamp_py.codex.values.vectors import NotAVector, read_vector

MAX_PARTITION_KEY_BYTES = 2048
MAX_SORT_KEY_BYTES = 1024
KEY_MISMATCH = "The provided key element does not match the schema"

_INVALID = "One or more parameter values were invalid"
_NOT_VALID = "One or more parameter values are not valid."


class SchemaMismatch(DynamoError):
    """A transaction reports this for the one action, where other faults refuse all of it."""

    def __init__(self, message: str) -> None:
        super().__init__("ValidationException", message)


def locate(schema: Schema, key: Item) -> Key:
    """The store's key for a request's `Key`."""
    if len(key) != len(schema.keys) or not has_keys(key, schema.keys):
        raise SchemaMismatch(KEY_MISMATCH)
    return locate_item(schema, key)


def locate_item(schema: Schema, item: Item) -> Key:
    parts = ["", ""]
    for place, key in enumerate(schema.keys):
        value = item.get(key.name)
        if value is None:
            raise SchemaMismatch(f"{_INVALID}: Missing the key {key.name} in the item")
        if key.type not in value:
            raise SchemaMismatch(
                f"{_INVALID}: Type mismatch for key {key.name} "
                f"expected: {key.type} actual: {type_of(value)}"
            )
        check_key_value(key, value)
        parts[place] = sort_key(value)
    return parts[0], parts[1]


def has_keys(item: Item, keys: Iterable[KeyAttribute]) -> bool:
    return all(key.type in item.get(key.name, ()) for key in keys)


def check_key_value(key: KeyAttribute, value: Value) -> None:
    if not value[key.type]:
        raise invalid(f"{_NOT_VALID} {_cannot_be_empty(key)} Key: {key.name}")
    if value_size(value) <= _most_bytes(key):
        return
    if key.is_partition:  # the missing space is DynamoDB's
        raise invalid_parameter(
            f"Size of hashkey has exceeded the maximum size limit of{MAX_PARTITION_KEY_BYTES} bytes"
        )
    raise invalid_parameter(
        f"Aggregated size of all range keys has exceeded the size limit of {MAX_SORT_KEY_BYTES} "
        "bytes"
    )


def check_compared(key: KeyAttribute, values: Iterable[Value]) -> None:
    """`values` are what a condition compares the key with."""
    for value in values:
        if key.type not in value:
            raise invalid_parameter("Condition parameter type does not match schema type")
        check_key_value(key, value)


def index_key(key: KeyAttribute, item: Item) -> str | None:
    """None where the item lacks the attribute, or had an unfit one before the index was made."""
    value = item.get(key.name)
    if value is None or not value.get(key.type) or value_size(value) > _most_bytes(key):
        return None
    return sort_key(value)


def check_indexed(schema: Schema, written: Item, *, by_update: bool = False) -> None:
    """Refuse any of these attributes that an index could not hold."""
    for index in schema.indexes.values():
        if index.vector and index.vector.name in written:
            name, dimensions, _ = index.vector
            try:
                read_vector(written[name], dimensions, name)
            except NotAVector as fault:
                raise SchemaMismatch(f"{_INVALID}. {fault} IndexName: {index.name}") from None
        for key in index.keys:
            if key.name in written and index_key(key, written) is None:
                raise _unfit(index, key, written[key.name], by_update)


def _unfit(index: Index, key: KeyAttribute, value: Value, by_update: bool) -> DynamoError:
    if key.type not in value:
        return SchemaMismatch(
            f"{_INVALID}: Type mismatch for Index Key {key.name} "
            f"Expected: {key.type} Actual: {type_of(value)} IndexName: {index.name}"
        )
    if value[key.type]:
        return invalid_parameter(
            f"Size limit exceeded for Index Key {key.name} Actual Size: {value_size(value)} bytes "
            f"Max Size: {_most_bytes(key)} bytes IndexName: {index.name}"
        )
    if by_update:
        return invalid(
            f"{_NOT_VALID} The update expression attempted to update a secondary index key to a "
            f"value that is not supported. {_cannot_be_empty(key)}"
        )
    return invalid(
        f"{_NOT_VALID} A value specified for a secondary index key is not supported. "
        f"{_cannot_be_empty(key)} IndexName: {index.name}, IndexKey: {key.name}"
    )


def check_not_keys(schema: Schema, containers: Iterable[str]) -> None:
    """`containers` are the attributes that an expression looks inside."""
    for name in containers:
        if any(key.name == name for key in schema.keys):
            role = "Key"
        elif any(key.name == name for index in schema.indexes.values() for key in index.keys):
            role = "IndexKey"
        else:
            continue
        raise invalid(
            "Key attributes must be scalars; list random access '[]' and map lookup '.' are not "
            f"allowed: {role}: {name}"
        )


def _most_bytes(key: KeyAttribute) -> int:
    return MAX_PARTITION_KEY_BYTES if key.is_partition else MAX_SORT_KEY_BYTES


def _cannot_be_empty(key: KeyAttribute) -> str:
    kind = "string" if key.type == "S" else "binary"
    return f"The AttributeValue for a key attribute cannot contain an empty {kind} value."
