import pytest

from tests.codex.engine.support import item, values
from wamp_py.codex.expressions.rules import parse

STORED = {
    "pk": "a",
    "n": 10,
    "s": "hé😀",
    "b": b"AQID",
    "yes": True,
    "nil": None,
    "ss": {"x", "y"},
    "ns": {1, 2},
    "l": [1, {"k": "v"}],
    "m": {"inner_": {"deep": 5}},
}


@pytest.mark.parametrize(
    ("condition", "given", "expected"),
    [
        ("n = :v", {"v": 10.0}, True),
        ("n = :v", {"v": "10"}, False),
        ("n <> :v", {"v": "10"}, True),
        ("absent <> :v", {"v": 1}, True),
        ("absent = gone", {}, False),
        ("absent < :v", {"v": 1}, False),
        ("n > :v", {"v": 9}, True),
        ("n >= :v", {"v": "1"}, False),
        (":v <= n", {"v": 10}, True),
        ("n BETWEEN :a AND :b", {"a": 10, "b": 11}, True),
        ("n between :a and :b AND yes = :t", {"a": 2, "b": 9, "t": True}, False),
        ("n IN (:a, absent, :b)", {"a": "10", "b": 10}, True),
        ("nil = :v", {"v": None}, True),
        ("l = :v", {"v": [{"k": "v"}, 1]}, False),
        ("m = :v", {"v": {"inner_": {"deep": 5.0}}}, True),
        ("m.inner_.deep < n", {}, True),
        ("l[1].k = :v", {"v": "v"}, True),
        ("attribute_exists(nil)", {}, True),
        ("attribute_exists(l[2])", {}, False),
        ("attribute_not_exists(s.x)", {}, True),
        ("attribute_not_exists(m[0])", {}, True),
        ("attribute_type(ns, :v)", {"v": "NS"}, True),
        ("attribute_type(ns, :v)", {"v": "N"}, False),
        ("begins_with(s, :v)", {"v": "hé"}, True),
        ("begins_with(b, :v)", {"v": b"AQI="}, True),
        ("begins_with(n, :v)", {"v": "1"}, False),
        ("contains(s, :v)", {"v": "é"}, True),
        ("contains(b, :v)", {"v": b"AgM="}, True),
        ("contains(b, :v)", {"v": b"EA=="}, False),
        ("contains(ns, :v)", {"v": 2.0}, True),
        ("contains(ns, :v)", {"v": "2"}, False),
        ("contains(l, :v)", {"v": {"k": "v"}}, True),
        ("contains(m, :v)", {"v": "inner_"}, False),
        ("size(s) = :v", {"v": 4}, True),
        ("size(b) > size(ss)", {}, True),
        ("size(n) >= :v", {"v": 0}, False),
        ("n = :t OR n = :f AND n = :f", {"t": 10, "f": 0}, True),
        ("(n = :t OR n = :f) AND n = :f", {"t": 10, "f": 0}, False),
        ("NOT n = :t OR n = :t", {"t": 10}, True),
        ("NOT NOT (n) = (:t)", {"t": 10}, True),
    ],
)
def test_what_a_condition_means(table, condition, given, expected):
    table.put(**STORED)
    assert table.Scan(FilterExpression=condition, **values(**given))["Count"] == expected


def test_sets_are_equal_in_any_order(table):
    table.put(pk="a", l=[{"x", "y"}])
    given = {":v": {"L": [{"SS": ["y", "x"]}]}}
    assert table.Scan(FilterExpression="l = :v", ExpressionAttributeValues=given)["Count"] == 1


@pytest.mark.parametrize(
    ("condition", "given", "complaint"),
    [
        ("", {}, "Invalid FilterExpression: The expression can not be empty;"),
        (" ", {}, 'token: "<EOF>"'),
        ("a", {}, 'Syntax error; token: "<EOF>", near: "a"'),
        ("a == :v", {"v": 1}, 'Syntax error; token: "=", near: "== :v"'),
        ("a = 1", {}, 'token: "1"'),
        ("_a = b", {}, 'token: "_"'),
        ("a[01] = b", {}, 'token: "1"'),
        ("a AND b = c", {}, 'token: "AND"'),
        ("(a = b) = c", {}, 'token: "="'),
        ("a IN ()", {}, 'token: ")"'),
        ("((a = b))", {}, "redundant parentheses"),
        ("a.Status = b", {}, "reserved keyword: Status"),
        ("#a = b", {}, "attribute name used in the document path is not defined"),
        ("a = :v", {}, "attribute value used in expression is not defined; attribute value: :v"),
        ("a = b", {"v": 1}, "ExpressionAttributeValues unused in expressions: keys: {:v}"),
        ("a = a", {}, "The first operand must be distinct"),
        ("Size(a) = b", {}, "Invalid function name; function: Size"),
        ("size(a)", {}, "not allowed to be used this way in an expression; function: size"),
        ("contains(a, b) = c", {}, "not allowed to be used this way"),
        ("if_not_exists(a, b) = c", {}, "not allowed in a condition expression"),
        ("contains(a)", {}, "operator or function: contains, number of operands: 1"),
        ("attribute_exists(:v)", {"v": 1}, "requires a document path"),
        ("begins_with(a, :v)", {"v": 1}, "operator or function: begins_with, operand type: N"),
        ("a < :v", {"v": True}, "operator or function: <, operand type: BOOL"),
        ("attribute_type(a, :v)", {"v": "STRING"}, "Invalid attribute type name found"),
        ("a BETWEEN :h AND :l", {"h": 10, "l": 9}, "upper bound to be greater than or equal"),
        ("a BETWEEN :h AND :l", {"h": 1, "l": "9"}, "same data type for lower and upper"),
        ("a[4294967296] = b", {}, "List index is not within the allowable range"),
        ("a" + ".b" * 32 + " = c", {}, "too many nesting levels; nesting levels: 33"),
        (f"a IN ({','.join('b' * 101)})", {}, "too many operands; number of operands: 101"),
        (" OR ".join(["a=b"] * 151), {}, "too many operators; operator count: 301"),
        ("NOT " * 1000 + "a=b", {}, "too many operators"),
        ("(" * 2000 + "a=b" + ")" * 2000, {}, "nests more than 150 parentheses"),
        ("size(" * 800, {}, "nests more than 150 parentheses"),
        ("a = b" + " " * 4092, {}, "expression size: 4097"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_condition_is_refused_even_on_an_empty_table(
    table, refused, condition, given, complaint
):
    with refused(complaint):
        table.Scan(FilterExpression=condition, **values(**given))


@pytest.mark.parametrize(
    "condition",
    [
        "NOT " * 299 + "a=b",
        "NOT(" * 149 + "a=b" + ")" * 149,
        "a<>b AND(" * 149 + "a<>b" + ")" * 149,
    ],
    ids=["negations", "groups", "chain"],
)
def test_the_deepest_conditions_allowed_do_run(table, condition):
    table.put(pk="a")
    assert table.Scan(FilterExpression=condition)["Count"] == 1


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        ({}, "ExpressionAttributeNames must not be empty"),
        ({"a": "x"}, 'contains invalid key: Syntax error; key: "a"'),
        ({"#a": ""}, "Empty attribute name for key #a"),
        ({"#a": "x", "#b": "y"}, "unused in expressions: keys: {#b}"),
    ],
)
def test_bad_names_are_refused(table, refused, names, complaint):
    with refused(complaint):
        table.Scan(FilterExpression="attribute_exists(#a)", ExpressionAttributeNames=names)


def test_a_cached_expression_takes_each_request_s_own_names_and_values(table):
    table.put(pk="a", **{"x.y": 1, "#n": 2})
    parse.cache_clear()

    def count(name, value):
        names = {"ExpressionAttributeNames": {"#n": name}}
        return table.Scan(FilterExpression="#n = :v", **names, **values(v=value))["Count"]

    assert [count("x.y", 1), count("x.y", 2), count("#n", 2)] == [1, 0, 1]
    assert parse.cache_info().misses == 1


def test_a_condition_on_a_missing_item_does_not_see_the_key(table, refused):
    with refused("ConditionalCheckFailedException: The conditional request failed"):
        table.UpdateItem(Key=item(pk="a"), ConditionExpression="pk = :v", **values(v="a"))
    assert table.get(pk="a") is None
