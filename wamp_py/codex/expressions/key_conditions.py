"""A key condition as one test for each key attribute, and each test as a range of sort keys."""

import sys
from typing import NamedTuple

from wamp_py.codex.errors import DynamoError, invalid
from wamp_py.codex.expressions.syntax import Call, Literal, Node, Path, conjuncts
from wamp_py.codex.values import Value
from wamp_py.codex.values.ordering import sort_key

MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ALLOWED = ("=", "<", "<=", ">", ">=", "BETWEEN", "begins_with")


class KeyTest(NamedTuple):
    operator: str
    values: list[Value]

    def bounds(self) -> tuple[str, str | None]:
        """The first sort key that passes, and the first after it that fails, if any does."""
        first, last = sort_key(self.values[0]), sort_key(self.values[-1])
        after_last = last + "\0"
        return {
            "<": ("", first),
            "<=": ("", after_last),
            ">": (after_last, None),
            ">=": (first, None),
            "begins_with": (first, after_prefix(first)),
        }.get(self.operator, (first, after_last))


def after_prefix(prefix: str) -> str | None:
    """The least string above all that begin with `prefix`."""
    stem = prefix.rstrip(chr(sys.maxunicode))
    return stem[:-1] + chr(ord(stem[-1]) + 1) if stem else None


def key_tests(condition: Node) -> dict[str, KeyTest]:
    tests: dict[str, KeyTest] = {}
    for part in conjuncts(condition):
        assert isinstance(part, Call)
        attribute, test = _key_test(part)
        if attribute in tests:
            raise invalid("KeyConditionExpressions must only contain one condition per key")
        tests[attribute] = test
    return tests


def _key_test(call: Call) -> tuple[str, KeyTest]:
    operator, operands, _ = call
    if operator not in _ALLOWED:
        raise invalid(f"Invalid operator used in KeyConditionExpression: {operator}")
    if not isinstance(operands[0], Path) and operator not in MIRRORED:
        raise _bad_condition(
            f"{operator} operator must have the key attribute as its first operand"
        )
    if any(isinstance(operand, Call) for operand in operands):
        raise invalid("KeyConditionExpressions cannot contain nested operations")
    paths = [operand for operand in operands if isinstance(operand, Path)]
    if not paths:
        raise _bad_condition("No key attribute specified")
    if len(paths[0].steps) > 1:
        raise invalid("KeyConditionExpressions cannot have conditions on nested attributes")
    if len(paths) > 1:
        raise _bad_condition("Multiple attribute names used in one condition")
    if paths[0] is not operands[0]:
        operator = MIRRORED[operator]
    values = [operand.value for operand in operands if isinstance(operand, Literal)]
    return paths[0].attribute, KeyTest(operator, values)


def _bad_condition(reason: str) -> DynamoError:
    return invalid(f"Invalid condition in KeyConditionExpression: {reason}")
