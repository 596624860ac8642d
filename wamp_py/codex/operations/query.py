"""Query: one stretch of one partition, found by bisection."""

from typing import NamedTuple

from wamp_py.codex.errors import invalid, invalid_parameter
from wamp_py.codex.expressions import read_expressions
from wamp_py.codex.expressions.key_conditions import KeyTest, after_prefix, key_tests
from wamp_py.codex.indexes.secondary import escaped, joined
from wamp_py.codex.operations.pages import Reader
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.records import Key
from wamp_py.codex.tables.keys import check_key_value
from wamp_py.codex.tables.schema import KeyAttribute
from wamp_py.codex.values import Json
from wamp_py.codex.values.ordering import sort_key

_UNSUPPORTED = "Query key condition not supported"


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
    if start:
        stretch = _resume(stretch, start, backwards)
    for key in reader.keys:
        if key.name in reader.filtered_by:
            raise invalid(
                "Filter Expression can only contain non-primary key attributes: "
                f"Primary key attribute: {key.name}"
            )
    partition = reader.rows().partitions.get(stretch.partition)
    if partition is None:
        return reader.page(())
    sorts = partition.order.between(
        stretch.low, stretch.high, inclusive=(True, False), reverse=backwards
    )
    return reader.page(map(partition.stamps.__getitem__, sorts))


def _check_tests(tests: dict[str, KeyTest], keys: tuple[KeyAttribute, ...]) -> None:
    """Every partition attribute is tested, then sort attributes from the left, without gaps."""
    for place, key in enumerate(keys):
        test = tests.get(key.name)
        if test is None:
            if key.is_partition or place < len(tests):
                raise invalid(f"Query condition missed key schema element: {key.name}")
            return
        for value in test.values:
            if key.type not in value:
                raise invalid_parameter("Condition parameter type does not match schema type")
            check_key_value(key, value)
        if test.operator != "=" and (key.is_partition or place < len(tests) - 1):
            raise invalid(_UNSUPPORTED)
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


def _resume(stretch: _Stretch, start: Key, backwards: bool) -> _Stretch:
    partition, sort = start
    if sort < stretch.low or (stretch.high is not None and sort >= stretch.high):
        raise invalid("The provided starting key does not match the range key predicate")
    if partition != stretch.partition:
        raise invalid(
            "The provided starting key is outside query boundaries based on provided conditions"
        )
    return stretch._replace(high=sort) if backwards else stretch._replace(low=sort + "\0")
