from decimal import Decimal

import pytest

from tests.codex.engine.support import item, plain, values

KEY = item(pk="a")


def update(table, expression, given=None, **members):
    return table.UpdateItem(
        Key=KEY, UpdateExpression=expression, **values(**given or {}), **members
    )


@pytest.mark.parametrize(
    ("before", "expression", "given", "after"),
    [
        ({"a": 1, "b": 2}, "SET a = b, b = a", {}, {"a": 2, "b": 1}),
        ({"a": 1}, "remove a set b = a", {}, {"b": 1}),
        ({"a": 0.1}, "SET a = a + :v", {"v": 0.2}, {"a": Decimal("0.3")}),
        ({"a": 10**37}, "SET a = (a - :v)", {"v": 1}, {"a": 10**37 - 1}),
        ({}, "SET a = if_not_exists(a, :z) + :v", {"z": 0, "v": 1}, {"a": 1}),
        ({"a": None}, "SET a = if_not_exists(a, absent)", {}, {"a": None}),
        ({"l": [1]}, "SET l = list_append(:v, l)", {"v": [0]}, {"l": [0, 1]}),
        ({"l": [0]}, "SET l[9] = :b, l[5] = :a", {"a": 1, "b": 2}, {"l": [0, 1, 2]}),
        ({"l": [0, 1, 2, 3]}, "REMOVE l[0], l[2], l[7]", {}, {"l": [1, 3]}),
        ({"l": [0, 1]}, "REMOVE l[0] SET l[1] = :v", {"v": 9}, {"l": [9]}),
        ({"m": {"l": [{}]}}, "SET m.l[0].k = :v", {"v": 1}, {"m": {"l": [{"k": 1}]}}),
        ({"m": {"k": 1}}, "SET c = m, m.k = :v", {"v": 2}, {"m": {"k": 2}, "c": {"k": 1}}),
        ({"m": {}}, "ADD m.n :v, s :s", {"v": -2, "s": {"x"}}, {"m": {"n": -2}, "s": {"x"}}),
        ({"s": {1, 2}}, "ADD s :v", {"v": {2.0, 3}}, {"s": {1, 2, 3}}),
        ({"s": {1, 2}}, "DELETE s :v, absent :v", {"v": {2, 3}}, {"s": {1}}),
        ({"s": {"x"}}, "DELETE s :v", {"v": {"x"}}, {}),
    ],
)
def test_what_an_update_does(table, before, expression, given, after):
    table.put(pk="a", **before)
    update(table, expression, given)
    assert table.get(pk="a") == {"pk": "a", **after}


@pytest.mark.parametrize(
    ("expression", "given", "complaint"),
    [
        ("SET n = :v SET s = :v", {"v": 1}, 'The "SET" section can only be used once'),
        ("SET n = n + :v + :v", {"v": 1}, 'Syntax error; token: "+"'),
        ("ADD n s", {}, 'Syntax error; token: "s"'),
        ("SET", {}, 'token: "<EOF>"'),
        ("SET m.k = :v REMOVE m", {"v": 1}, "overlap with each other"),
        ("REMOVE m.k, m[0]", {}, "conflict with each other; must remove or rewrite"),
        ("REMOVE pk", {}, "Cannot update attribute pk"),
        ("SET n = size(s)", {}, "not allowed in an update expression; function: size"),
        ("SET l = list_append(list_append(l, l), l)", {}, "not allowed to be used this way"),
        ("SET n = if_not_exists(:v, n)", {"v": 1}, "requires a document path"),
        ("SET n = n + :v", {"v": "1"}, "operator or function: +, operand type: S"),
        ("ADD l :v", {"v": [1]}, "operator: ADD, operand type: LIST"),
        ("DELETE n :v", {"v": 1}, "operator: DELETE, operand type: NUMBER"),
        ("ADD s :v", {"v": 1}, "has an incorrect data type"),
        ("SET l = list_append(l, s)", {}, "has an incorrect data type"),
        ("SET n = absent + :v", {"v": 1}, "refers to an attribute that does not exist"),
        ("SET absent.k = :v", {"v": 1}, "document path provided in the update expression"),
        ("REMOVE l.k", {}, "document path provided in the update expression"),
        ("SET s = :v ADD n :v", {"v": Decimal("1e50")}, "Number overflow"),
    ],
)
def test_a_bad_update_is_refused_and_changes_nothing(table, refused, expression, given, complaint):
    before = {"pk": "a", "n": 1, "s": "x", "l": [1], "m": {"k": 1}}
    table.put(**before)
    with refused(complaint):
        update(table, expression, given)
    assert table.get(pk="a") == before


@pytest.mark.parametrize(
    ("members", "after"),
    [
        ({}, {"pk": "a"}),
        ({"UpdateExpression": "ADD n :v", **values(v=1)}, {"pk": "a", "n": 1}),
        ({"UpdateExpression": "REMOVE m.k"}, None),
    ],
)
def test_an_update_creates_a_missing_item_unless_it_only_removes(table, members, after):
    table.UpdateItem(Key=KEY, **members)
    assert table.get(pk="a") == after


@pytest.mark.parametrize(
    ("wanted", "returned"),
    [
        ("NONE", {}),
        ("ALL_OLD", {"pk": "a", "m": {"j": 1, "k": 1}, "gone": 1}),
        ("ALL_NEW", {"pk": "a", "m": {"j": 1, "k": 2}, "fresh": 2}),
        ("UPDATED_OLD", {"m": {"k": 1}, "gone": 1}),
        ("UPDATED_NEW", {"m": {"k": 2}, "fresh": 2}),
    ],
)
def test_return_values(table, wanted, returned):
    table.put(pk="a", m={"j": 1, "k": 1}, gone=1)
    reply = update(table, "SET m.k = :v, fresh = :v REMOVE gone", {"v": 2}, ReturnValues=wanted)
    assert plain(reply.get("Attributes", {})) == returned
