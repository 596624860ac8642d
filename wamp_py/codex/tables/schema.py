"""A table's keys and indexes, read from its definition."""

from collections.abc import Iterable
from typing import NamedTuple

from wamp_py.codex.errors import not_found
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.table import Table
from wamp_py.codex.values import Item, Json

GLOBAL = "GlobalSecondaryIndexes"
LOCAL = "LocalSecondaryIndexes"
VECTOR = "VectorIndexes"
INDEX_KINDS = (LOCAL, GLOBAL, VECTOR)


class KeyAttribute(NamedTuple):
    name: str
    type: str
    is_partition: bool  # HASH, as against RANGE or INLINE_FILTER


class VectorAttribute(NamedTuple):
    name: str
    dimensions: int
    distance: str


class Index(NamedTuple):
    name: str
    kind: str
    keys: tuple[KeyAttribute, ...]  # for a vector index, its SearchSchema
    projected: frozenset[str] | None  # None where it holds every attribute
    vector: VectorAttribute | None = None

    def view(self, item: Item) -> Item:
        """What the index holds of an item."""
        if self.projected is None:
            return item
        return {name: value for name, value in item.items() if name in self.projected}

    def lacks(self, attributes: Iterable[object]) -> list[str]:
        """Those of the attributes that the index does not hold."""
        held = self.projected
        return [] if held is None else [str(name) for name in attributes if name not in held]


class Schema:
    def __init__(self, definition: Json) -> None:
        self.name: str = definition["TableName"]
        self._types = {
            attribute["AttributeName"]: attribute["AttributeType"]
            for attribute in definition["AttributeDefinitions"]
        }
        self.keys = self._keys(definition["KeySchema"], "KeyType")
        indexes = [
            self._index(kind, index) for kind in INDEX_KINDS for index in definition.get(kind, ())
        ]
        # By name, which is the order in which DynamoDB reports a value that they refuse.
        self.indexes = {index.name: index for index in sorted(indexes, key=lambda i: i.name)}
        self.vector_attributes = {index.vector.name for index in indexes if index.vector}
        self.has_local_indexes = LOCAL in definition

    def _keys(self, elements: list[Json], role: str) -> tuple[KeyAttribute, ...]:
        return tuple(
            KeyAttribute(
                key["AttributeName"], self._types[key["AttributeName"]], key[role] == "HASH"
            )
            for key in elements
        )

    def _index(self, kind: str, index: Json) -> Index:
        vector = None
        if kind == VECTOR:
            keys = self._keys(index.get("SearchSchema", []), "SearchSchemaElementType")
            name = index["VectorAttribute"]["AttributeName"]
            vector = VectorAttribute(name, index["Dimensions"], index["DistanceFunction"])
        else:
            keys = self._keys(index["KeySchema"], "KeyType")
        projected = None
        if index["Projection"]["ProjectionType"] != "ALL":
            always = [key.name for key in (*self.keys, *keys)] + ([vector.name] if vector else [])
            projected = frozenset([*always, *index["Projection"].get("NonKeyAttributes", ())])
        return Index(index["IndexName"], kind, keys, projected, vector)


def schema_of(table: Table) -> Schema:
    if "schema" not in table.cache:
        table.cache["schema"] = Schema(table.definition)
    schema: Schema = table.cache["schema"]
    return schema


def find_table(context: Context, name: str) -> tuple[Table, Schema]:
    """For an operation on items. `name` may be an ARN, which batches are keyed by as given."""
    table = context.tables.get(name.rpartition("/")[2])
    if table is None:
        raise not_found()
    return table, schema_of(table)
