"""What Query and Scan share: the table or index they read, and the filling of one page."""

from collections.abc import Iterable

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter
from wamp_py.codex.expressions import Expressions
from wamp_py.codex.expressions.conditions import holds
from wamp_py.codex.expressions.paths import containers_in, project
from wamp_py.codex.expressions.syntax import paths_in
from wamp_py.codex.indexes.secondary import SecondaryRows, position_in
from wamp_py.codex.operations.capacity import Meter
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.records import Key
from wamp_py.codex.store.table import Table
from wamp_py.codex.tables.keys import KEY_MISMATCH, check_key_value, check_not_keys, locate_item
from wamp_py.codex.tables.schema import GLOBAL, LOCAL, Index, find_table
from wamp_py.codex.values import Item, Json
from wamp_py.codex.values.sizes import item_size
from wamp_py.codex.values.validation import clean_item

MAX_PAGE_BYTES = 1024 * 1024
BAD_START = "The provided starting key is invalid"


class Reader:
    def __init__(
        self, context: Context, request: Json, expressions: Expressions, operation: str
    ) -> None:
        self._request, self._expressions, self._packed = request, expressions, context.in_process
        self._operation = operation
        self._start = self._read_start()
        self._select = self._read_select()
        self._table, self._schema = find_table(context, request["TableName"])
        self.index = self._find_index()
        self.keys = self.index.keys if self.index else self._schema.keys
        self._cursor_keys = {key.name: key for key in (*self._schema.keys, *self.keys)}
        self.filter_paths = paths_in(expressions.filter) if expressions.filter else []

    def rows(self) -> Table | SecondaryRows:
        return SecondaryRows.of(self._table, self.index) if self.index else self._table

    def start(self) -> Key | None:
        """Where ExclusiveStartKey stands among the rows."""
        start = self._start
        if start is None:
            return None
        if start.keys() != self._cursor_keys.keys():
            whole_key = self._operation == "Scan" and not self.index
            raise invalid(f"{BAD_START}: {KEY_MISMATCH}" if whole_key else BAD_START)
        for key in self._cursor_keys.values():
            if key.type not in start[key.name]:
                raise invalid(f"{BAD_START}: {KEY_MISMATCH}")
            check_key_value(key, start[key.name])
        table_key = locate_item(self._schema, start)
        position = position_in(self.index, start, table_key) if self.index else table_key
        if position is None:
            raise invalid(BAD_START)
        return position

    def page(self, serials: Iterable[int]) -> Json:
        """Limit and the megabyte count what is read, before the filter."""
        containers = [path.attribute for path in self.filter_paths if len(path.steps) > 1]
        check_not_keys(self._schema, containers_in(self._expressions.projection) + containers)
        fetches = self._needs_table()
        name, index, meter = self._schema.name, self.index, Meter(self._request)
        consistent = self._request.get("ConsistentRead", False)
        condition, limit = self._expressions.filter, self._request.get("Limit")
        items: list[Item] = []
        scanned = size = 0
        reply: Json = {}
        for serial in serials:
            whole = self._table.at(serial, packed=self._packed)
            held = index.view(whole) if index else whole
            scanned += 1
            size += item_size(held)
            if fetches:
                meter.read(name, item_size(whole), consistent=consistent)
            if condition is None or holds(condition, held):
                shown = held if self._select == "ALL_PROJECTED_ATTRIBUTES" else whole
                items.append(project(shown, self._expressions.projection))
            if scanned == limit or size >= MAX_PAGE_BYTES:
                reply["LastEvaluatedKey"] = {key: whole[key] for key in self._cursor_keys}
                break
        meter.read(name, size, consistent=consistent, index=index)
        if self._select != "COUNT":
            reply["Items"] = items
        return reply | {"Count": len(items), "ScannedCount": scanned} | meter.for_one_table()

    def _read_select(self) -> str:
        projects = self._expressions.projection is not None
        on_index = "IndexName" in self._request
        whole = "ALL_PROJECTED_ATTRIBUTES" if on_index else "ALL_ATTRIBUTES"
        select: str = self._request.get("Select", "SPECIFIC_ATTRIBUTES" if projects else whole)
        if select == "SPECIFIC_ATTRIBUTES" and not projects:
            raise invalid(
                "Must specify the AttributesToGet or ProjectionExpression when choosing to get "
                "SPECIFIC_ATTRIBUTES"
            )
        if select != "SPECIFIC_ATTRIBUTES" and projects:
            chosen = "only the Count" if select == "COUNT" else select
            raise invalid(f"Cannot specify the ProjectionExpression when choosing to get {chosen}")
        if select == "ALL_PROJECTED_ATTRIBUTES" and not on_index:
            raise invalid(
                "ALL_PROJECTED_ATTRIBUTES can be used only when Querying using an IndexName"
            )
        return select

    def _read_start(self) -> Item | None:
        given = self._request.get("ExclusiveStartKey")
        try:
            return None if given is None else clean_item(given)
        except DynamoError as error:
            raise DynamoError(error.type, f"{BAD_START}: {error}") from None

    def _find_index(self) -> Index | None:
        name = self._request.get("IndexName")
        if name is None:
            return None
        index = self._schema.indexes.get(name)
        if index is None:
            raise invalid(f"The table does not have the specified index: {name}")
        if index.vector:
            raise invalid(f"{self._operation} operation not supported on this index type.")
        if index.kind == GLOBAL and self._request.get("ConsistentRead"):
            raise invalid("Consistent reads are not supported on global secondary indexes")
        return index

    def _needs_table(self) -> bool:
        """Whether a local index must fetch what it does not project. A global one cannot."""
        index = self.index
        if index is None or index.projected is None:
            return False
        lacking = index.lacks(self._expressions.projection or ())
        if index.kind == LOCAL:
            return self._select == "ALL_ATTRIBUTES" or bool(lacking)
        if self._select == "ALL_ATTRIBUTES":
            raise invalid_parameter(
                "Select type ALL_ATTRIBUTES is not supported for global secondary index "
                f"{index.name} because its projection type is not ALL"
            )
        if lacking:
            raise invalid_parameter(
                f"Global secondary index {index.name} does not project [{', '.join(lacking)}]"
            )
        return False
