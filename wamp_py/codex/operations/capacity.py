"""Consumed capacity and item collection metrics, worked out only when a request asks for them."""

from collections import defaultdict

from wamp_py.codex.indexes.usage import stored_view
from wamp_py.codex.tables.schema import VECTOR, Index, Schema
from wamp_py.codex.values import Item, Json
from wamp_py.codex.values.ordering import equal_items
from wamp_py.codex.values.sizes import item_size

READ_UNIT_BYTES = 4096
WRITE_UNIT_BYTES = 1024
LEAST_VECTOR_BYTES = 1024


def units(size: int, unit_bytes: int) -> int:
    return max(1, -(-size // unit_bytes))


class Meter:
    """A transaction costs double, and reports its units as reads or writes too."""

    def __init__(self, request: Json, *, transaction: bool = False) -> None:
        self._detail = request.get("ReturnConsumedCapacity", "NONE")
        self._wants_collections = request.get("ReturnItemCollectionMetrics") == "SIZE"
        self.is_on = self._detail != "NONE"
        self._transaction = transaction
        self._members = ["CapacityUnits"]
        # By table, then by index, with None for the table itself.
        self._spent: dict[str, dict[Index | None, float]] = defaultdict(lambda: {None: 0.0})
        self._collections: dict[str, list[Json]] = defaultdict(list)

    def read(self, table: str, size: int, *, consistent: bool, index: Index | None = None) -> None:
        if self.is_on:
            rate = 2 if self._transaction else 1 if consistent else 0.5
            self._spend(table, index, rate * units(size, READ_UNIT_BYTES))
            self._members[1:] = ["ReadCapacityUnits"] * self._transaction

    def write(self, schema: Schema, old: Item | None, new: Item | None) -> None:
        if not self.is_on:
            return
        size = max(item_size(old), item_size(new))
        rate = 2 if self._transaction else 1
        self._spend(schema.name, None, rate * units(size, WRITE_UNIT_BYTES))
        self._members[1:] = ["WriteCapacityUnits"] * self._transaction
        for index in schema.indexes.values():
            if cost := _index_cost(index, stored_view(index, old), stored_view(index, new)):
                self._spend(schema.name, index, cost)

    def touch_collection(self, schema: Schema, item: Item) -> None:
        if self._wants_collections and schema.has_local_indexes:
            name = schema.keys[0].name
            metrics = {"ItemCollectionKey": {name: item[name]}, "SizeEstimateRangeGB": [0.0, 1.0]}
            if metrics not in self._collections[schema.name]:
                self._collections[schema.name].append(metrics)

    def for_one_table(self) -> Json:
        """The members to add to the reply."""
        report = self.for_many_tables()
        if "ConsumedCapacity" in report:
            (report["ConsumedCapacity"],) = report["ConsumedCapacity"]
        if self._collections:
            ((report["ItemCollectionMetrics"],),) = self._collections.values()
        return report

    def for_many_tables(self) -> Json:
        report: Json = {}
        if self.is_on:
            report["ConsumedCapacity"] = [self._report(table) for table in self._spent]
        if self._collections:
            report["ItemCollectionMetrics"] = dict(self._collections)
        return report

    def _spend(self, table: str, index: Index | None, amount: float) -> None:
        self._spent[table][index] = self._spent[table].get(index, 0.0) + amount

    def _report(self, table: str) -> Json:
        spent = self._spent[table]
        total = sum(amount for index, amount in spent.items() if not (index and index.vector))
        report: Json = {"TableName": table, **dict.fromkeys(self._members, total)}
        if self._detail == "INDEXES":
            for index, amount in spent.items():
                if index is None:
                    report["Table"] = dict.fromkeys(self._members, amount)
                    continue
                members = ["VectorWriteRequestBytes"] if index.kind == VECTOR else self._members
                report.setdefault(index.kind, {})[index.name] = dict.fromkeys(members, amount)
        return report


def _index_cost(index: Index, old: Item | None, new: Item | None) -> int:
    """An index charges only for a change to what it stores: bytes if of vectors, else units."""
    sizes = [item_size(view) for view in (old, new) if view is not None]
    if not sizes or (old and new and equal_items(old, new)):
        return 0
    if index.vector:
        return max(*sizes, LEAST_VECTOR_BYTES)
    if old and new and any(old[key.name] != new[key.name] for key in index.keys):
        return sum(units(size, WRITE_UNIT_BYTES) for size in sizes)  # a removal and an insertion
    return units(max(sizes), WRITE_UNIT_BYTES)
