"""SearchVectors. The search is exact, where DynamoDB's is approximate."""

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter
from wamp_py.codex.expressions import read_expressions
from wamp_py.codex.expressions.paths import project
from wamp_py.codex.indexes.nearest import nearest
from wamp_py.codex.indexes.search_conditions import SearchCondition
from wamp_py.codex.indexes.vector import VectorRows
from wamp_py.codex.operations.capacity import LEAST_VECTOR_BYTES
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.vector_forms import to_wire
from wamp_py.codex.tables.schema import find_table
from wamp_py.codex.values import Item, Json
from wamp_py.codex.values.sizes import item_size
from wamp_py.codex.values.validation import clean_value
from wamp_py.codex.values.vectors import NotAVector, read_vector
from wamp_py.ports import Vector

MAX_RESULTS = 100


def search_vectors(context: Context, request: Json) -> Json:
    count = request["TopK"]
    if count > MAX_RESULTS and not context.in_process:
        raise invalid(
            f"Provided TopK value '{count}' is out of valid range. "
            f"The value must be between 1 and {MAX_RESULTS} inclusive"
        )
    expressions = read_expressions(request, "SearchConditionExpression", "ProjectionExpression")
    query = _read_query(request["SearchVector"])
    table, schema = find_table(context, request["TableName"])
    index = schema.indexes.get(request["IndexName"])
    if index is None or index.vector is None:
        raise invalid(f"The table does not have the specified index: {request['IndexName']}")
    attribute, dimensions, distance = index.vector
    if len(query) != dimensions:
        raise invalid(
            f"Input search vector dimension {len(query)} does not match vector index dimension "
            f"{dimensions}"
        )
    condition = SearchCondition(index, expressions.condition)
    named = expressions.projection or {}
    if lacking := index.lacks(named):
        raise invalid_parameter(
            f"Vector index {index.name} does not project [{', '.join(lacking)}]"
        )

    found: list[tuple[int, float]] = []
    if scope := VectorRows.of(table, index).scope(condition.scope):
        serials, lengths = scope.serials, scope.squared_lengths
        if (mask := condition.mask(scope)) is not None:
            serials, lengths = serials[mask], lengths[mask]
        found = nearest(scope.column, serials, lengths, query, distance, count)

    def shown(serial: int) -> Item:
        # Spelling a vector out is slow, so it is done only for a table's other vectors.
        item = index.view(table.at(serial, packed=True))
        del item[attribute]
        if not context.in_process and any("V" in value for value in item.values()):
            item = index.view(table.at(serial))
            del item[attribute]
        if attribute in named:
            vector = table.column(attribute, dimensions).get(serial)
            item[attribute] = {"V": vector} if context.in_process else to_wire(vector)
        return project(item, expressions.projection)

    results: list[Json] = [{"Item": shown(serial), "Score": score} for serial, score in found]
    reply: Json = {"SearchResults": results}
    if request.get("ReturnConsumedCapacity", "NONE") != "NONE":
        size = query.nbytes + sum(item_size(result["Item"]) for result in results)
        reply["ConsumedCapacity"] = {"VectorSearchRequestBytes": max(size, LEAST_VECTOR_BYTES)}
    return reply


def _read_query(given: list[Json] | Json) -> Vector:
    """In process it may come packed, as `{"V": array}`."""
    if isinstance(given, dict):
        packed: Vector = given["V"]
        return packed
    try:
        return read_vector(clean_value({"L": given}), len(given))
    except (DynamoError, NotAVector):
        raise invalid(
            "Search vector contains invalid values. All values in the search vector must be a "
            "32-bit floating-point number attribute"
        ) from None
