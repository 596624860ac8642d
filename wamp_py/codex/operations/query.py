"""Query: one stretch of one partition, found by bisection."""

from typing import NamedTuple

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter
from wamp_py.codex.expressions import read_expressions
from wamp_py.codex.expressions.key_conditions import KeyTest, after_prefix, key_tests
from wamp_py.codex.indexes.secondary import escaped, joined
from wamp_py.codex.operations.pages import Reader
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.records import Key
from wamp_py.codex.tables.keys import check_compared
from wamp_py.codex.tables.schema import KeyAttribute
from wamp_py.codex.values import Json
from wamp_py.codex.values.ordering import sort_key

_UNSUPPORTED = "Query key condition not supported"
_COMPOUND_RULES = {
    True: "Every HASH key attribute must be tested for equality.",
    False: "RANGE key attributes are tested from the left, all but the last for equality.",
}


class _Stretch(NamedTuple):
    partition: str
    low: str  # included
    high: str | None  # left out


def query(context: Context, request: Json) -> Json:
    if "KeyConditionExpression" not in request:
        raise invalid(
            "Either the KeyConditions or KeyConditionExpression parameter must be specified in "
            "the request."
        )
    expressions = read_expressions(
        request, "KeyConditionExpression", "FilterExpression", "ProjectionExpression"
    )
    assert expressions.key_condition
    tests = key_tests(expressions.key_condition)
    reader = Reader(context, request, expressions, "Query")
    start = reader.start()
    _check_tests(tests, reader.keys)
    stretch = _stretch(tests, reader)
    backwards = not request.get("ScanIndexForward", True)
    pinned = [test for test in tests.values() if test.operator == "="]
    one_item = reader.index is None and len(pinned) == len(reader.keys)
    if start:
        stretch = _resume(stretch, start, backwards, one_item)
    _check_filter(reader)
    partition = reader.rows().partitions.get(stretch.partition)
    if partition is None:
        return reader.page(())
    sorts = partition.order.between(
        stretch.low, stretch.high, inclusive=(True, False), reverse=backwards
    )
    page = reader.page(map(partition.serials.__getitem__, sorts))
    if one_item:  # there can be nothing more, and DynamoDB would refuse the cursor
        page.pop("LastEvaluatedKey", None)
    return page


def _check_filter(reader: Reader) -> None:
    filtered_by = {path.attribute for path in reader.filter_paths}
    for key in reader.keys:
        if key.name in filtered_by:
            raise invalid(
                "Filter Expression can only contain non-primary key attributes: "
                f"Primary key attribute: {key.name}"
            )
    if reader.index and (lacking := reader.index.lacks(filtered_by)):
        raise invalid_parameter(
            f"Secondary index {reader.index.name} does not project one or more filter "
            f"attributes: [{', '.join(sorted(lacking))}]"
        )


def _check_tests(tests: dict[str, KeyTest], keys: tuple[KeyAttribute, ...]) -> None:
    """Every partition attribute is tested, then sort attributes from the left, without gaps."""
    is_compound = len({key.is_partition for key in keys}) < len(keys)

    def refusal(key: KeyAttribute, reason: str) -> DynamoError:
        return invalid(f"{reason}. {_COMPOUND_RULES[key.is_partition]}" if is_compound else reason)

    for place, key in enumerate(keys):
        test = tests.get(key.name)
        if test is None:
            if key.is_partition or place < len(tests):
                raise refusal(key, f"Query condition missed key schema element: {key.name}")
            return
        check_compared(key, test.values)
        if test.operator != "=" and (key.is_partition or place < len(tests) - 1 < len(keys)):
            raise refusal(key, _UNSUPPORTED)
    if len(tests) > len(keys):
        raise invalid(_UNSUPPORTED)


def _stretch(tests: dict[str, KeyTest], reader: Reader) -> _Stretch:
    partition = [sort_key(tests[key.name].values[0]) for key in reader.keys if key.is_partition]
    ranges = [tests[key.name] for key in reader.keys[len(partition) : len(tests)]]
    low, high = ranges[-1].bounds() if ranges else ("", None)
    if reader.index is None:
        return _Stretch(partition[0], low, high)
    prefix = joined(sort_key(test.values[0]) for test in ranges[:-1])
    end = after_prefix(prefix) if high is None else prefix + escaped(high)
    return _Stretch(joined(partition), prefix + escaped(low), end)


def _resume(stretch: _Stretch, start: Key, backwards: bool, one_item: bool) -> _Stretch:
    partition, sort = start
    if sort < stretch.low or (stretch.high is not None and sort >= stretch.high):
        raise invalid("The provided starting key does not match the range key predicate")
    if one_item:
        raise invalid("The provided exclusive start key is invalid")
    if partition != stretch.partition and (stretch.low or stretch.high):
        raise invalid("The query can return at most one row and cannot be restarted")
    if partition != stretch.partition:
        raise invalid(
            "The provided starting key is outside query boundaries based on provided conditions"
        )
    return stretch._replace(high=sort) if backwards else stretch._replace(low=sort + "\0")
