from decimal import Decimal

import pytest

from tests.codex.engine.support import Client, item, values, wire
from wamp_py.codex.values import numbers
from wamp_py.codex.values.sizes import value_size


def test_all_ten_types_survive_a_restart(table):
    stored = {
        "pk": "a",
        "text": "naïve 😀 \0 \ud800",
        "number": Decimal("-1234567890123456789012345678.9012345678"),
        "binary": b"AP8=",
        "flag": False,
        "nothing": None,
        "texts": {"x", ""},
        "numbers": {1, 2},
        "binaries": {b"AA==", b""},
        "list": [[], {}, "", [1]],
        "map": {"a.b": {"V": True}},
    }
    table.put(**stored)
    assert Client(table.storage).get(pk="a") == stored


@pytest.mark.parametrize(
    ("written", "returned"),
    [
        ("007", "7"),
        ("+1.500", "1.5"),
        ("-0.0", "0"),
        ("0e999", "0"),
        (".5", "0.5"),
        ("5.", "5"),
        ("12.5E3", "12500"),
        ("-25e-4", "-0.0025"),
        ("1e-130", "0." + "0" * 129 + "1"),
        ("9" * 38 + "e88", "9" * 38 + "0" * 88),
    ],
)
def test_numbers_come_back_canonical(table, written, returned):
    table.PutItem(Item={"pk": {"S": "a"}, "n": {"N": written}})
    assert table.GetItem(Key=item(pk="a"))["Item"]["n"] == {"N": returned}


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        *[
            ({"N": text}, "cannot be converted to a numeric value")
            for text in ("", " 1", "1\n", ".", "1e", "NaN", "Infinity", "1_0", "٣", "0x1")
        ],
        ({"N": "1e" + "9" * 5000}, "cannot be converted to a numeric value"),
        ({"N": "1" * 39}, "more than 38 significant digits"),
        ({"N": "1e126"}, "Number overflow"),
        ({"N": "1e999999999999"}, "Number overflow"),
        ({"N": "-9e-131"}, "Number underflow"),
        ({}, "AttributeValue is empty"),
        (None, "AttributeValue is empty"),
        ({"V": [1, "single"]}, "AttributeValue is empty"),
        ({"S": "a", "N": "1"}, "more than one datatypes"),
        ({"NULL": False}, "must have the value of true"),
        ({"L": [{"SS": []}]}, "An string set  may not be empty"),
        ({"BS": []}, "Binary sets should not be empty"),
        ({"SS": ["x", "x"]}, "Input collection [x, x] contains duplicates"),
        ({"NS": ["1", "1.0"]}, "contains duplicates"),
        ({"M": {"": {"S": "x"}}}, "Empty attribute name"),
        ({"S": 1}, "SerializationException: NUMBER_VALUE cannot be converted to String"),
        ({"BOOL": "yes"}, "SerializationException"),
        ({"B": "abc"}, "SerializationException: Base64 encoded length"),
        ({"B": "é!!!"}, "SerializationException: Invalid Base64"),
        ({"L": {}}, "SerializationException"),
        ("text", "SerializationException"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_value_is_refused(table, refused, value, complaint):
    with refused(complaint):
        table.PutItem(Item={"pk": {"S": "a"}, "bad": value})


@pytest.mark.parametrize(
    ("value", "size"),
    [
        ("é😀", 6),
        (b"AAA=", 2),
        (0, 1),
        (12, 2),
        (110, 3),
        (1100, 2),
        (-12, 3),
        (1.5, 3),
        (Decimal("1e100"), 2),
        (int("1" * 38), 20),
        (True, 1),
        ({"ab", "c"}, 3),
        ([None, "ab"], 8),
        ({"key": "ab"}, 9),
    ],
)
def test_sizes(value, size):
    given = wire(value)
    assert value_size({"N": numbers.canonical(given["N"])} if "N" in given else given) == size


def test_an_item_may_be_400_kb_to_the_byte(table, refused):
    room = 400 * 1024 - len("pk" + "a" + "pad")
    table.put(pk="a", pad="x" * room)
    with refused("Item size has exceeded"):
        table.put(pk="b", pad="x" * (room - 1) + "é")
    with refused("Item size to update has exceeded"):
        table.UpdateItem(Key=item(pk="a"), UpdateExpression="SET z = :z", **values(z=""))


def nested(levels):
    return "leaf" if levels == 1 else {"m": nested(levels - 1)}


def test_values_nest_32_levels(table, refused):
    table.put(pk="a", deep=nested(32))
    with refused("Nesting Levels have exceeded"):
        table.put(pk="a", deep=nested(33))
    with refused("Nesting Levels have exceeded"):
        table.UpdateItem(Key=item(pk="a"), UpdateExpression="SET deep.m = deep")


@pytest.mark.parametrize(
    ("kind", "ascending"),
    [
        ("N", [Decimal(n) for n in ("-1e125", "-10", "-1.23", "-1.2", "0", "1e-130", "2", "10")]),
        ("S", ["\0", "B", "a", "a\0", "aa", "\uffff", "😀"]),
        ("B", [b"AA==", b"AAA=", b"fw==", b"gA==", b"/w=="]),
    ],
    ids="NSB",
)
def test_sort_keys_order_by_number_or_by_byte(client, kind, ascending):
    client.create(("pk", "sk"), {"sk": kind})
    for value in ascending[1::2] + ascending[::2]:
        client.put(pk="a", sk=value)
    found = client.read_all("Query", KeyConditionExpression="pk = :p", **values(p="a"))
    assert [each["sk"] for each in found] == ascending


def test_stored_number_keys_keep_their_spelling():
    """Stores written by earlier releases are found by these strings."""
    keys = [numbers.sort_key(text) for text in ("-12.5", "0", "0.003", "1200")]
    assert keys == ["0124874~", "1", "21273", "213312"]
