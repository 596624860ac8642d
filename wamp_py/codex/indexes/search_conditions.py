"""A vector search's condition: the HASH value it names, and its inline filters run over arrays."""

import operator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from wamp_py.codex.errors import DynamoError, invalid
from wamp_py.codex.expressions.key_conditions import MIRRORED
from wamp_py.codex.expressions.syntax import (
    CONNECTIVES,
    ORDERINGS,
    Call,
    Literal,
    Node,
    Path,
    conjuncts,
    paths_in,
    walk,
)
from wamp_py.codex.indexes.vector import Scope
from wamp_py.codex.tables.keys import check_compared
from wamp_py.codex.tables.schema import Index
from wamp_py.codex.values import Value
from wamp_py.codex.values.ordering import sort_key

Mask = NDArray[np.bool_]

_NAME = "SearchConditionExpression"
_ALLOWED = (*MIRRORED, "BETWEEN", "IN", "attribute_exists", "attribute_not_exists")


class SearchCondition:
    def __init__(self, index: Index, condition: Node | None) -> None:
        self.scope = ""
        self._keys = {key.name: key for key in index.keys}
        self._filters: list[Node] = []
        hash_name = next((key.name for key in index.keys if key.is_partition), None)
        if condition is None:
            if hash_name:
                raise invalid(f"{_NAME} must be provided when SearchSchema has a HASH key")
            return
        for part in conjuncts(condition):
            tests = [node for node in walk(part) if _is_test(node)]
            parsed = [_read_test(test) for test in tests]
            if any(path.attribute == hash_name for path in paths_in(part)):
                self._read_scope(part, str(hash_name))
            else:
                self._filters.append(part)
            for test in parsed:
                self._check(*test)
        if hash_name and not self.scope:
            raise invalid(f"{_NAME} must have all HASH attributes in configured SearchSchema")

    def mask(self, scope: Scope) -> Mask | None:
        """Which of the scope's rows pass; None when all do."""
        return self._mask(Call("AND", tuple(self._filters)), scope) if self._filters else None

    def _read_scope(self, part: Node, name: str) -> None:
        if not _is_test(part):
            raise invalid(
                f"{_NAME} must use = on the HASH attribute, not inside OR or NOT; "
                f"HASH attribute: {name}"
            )
        _, comparator, values = _read_test(part)
        if comparator != "=":
            raise _malformed(f"Invalid comparator used in {_NAME}")
        if self.scope:
            raise _malformed(f"{_NAME} must only contain one condition per attribute")
        self._check(name, comparator, values)
        self.scope = sort_key(values[0])

    def _check(self, attribute: str, comparator: str, values: list[Value]) -> None:
        key = self._keys.get(attribute)
        if key is None:
            raise invalid(
                f"{_NAME} must not contain any attributes that is not in SearchSchema. "
                f"Invalid attribute: {attribute}"
            )
        if key.type != "N" and (comparator in ORDERINGS or comparator == "BETWEEN"):
            raise invalid(
                f"{_NAME} allows this operator only on Number (N) attributes; "
                f"operator: {comparator}, attribute: {attribute}, attribute type: {key.type}"
            )
        check_compared(key, values)

    def _mask(self, node: Node, scope: Scope) -> Mask:
        assert isinstance(node, Call)
        if node.name == "NOT":
            return ~self._mask(node.operands[0], scope)
        if node.name in CONNECTIVES:
            masks = [self._mask(operand, scope) for operand in node.operands]
            return reduce(operator.and_ if node.name == "AND" else operator.or_, masks)
        attribute, comparator, values = _read_test(node)
        column = scope.values(self._keys[attribute])
        # As objects: numpy's own strings would drop trailing NULs.
        keys = [np.array(sort_key(value), object) for value in values]
        if comparator in ("=", "<>", "IN"):
            found: Mask = reduce(operator.or_, (column == key for key in keys))
            return ~found if comparator == "<>" else found
        present: Mask = column.astype(bool)
        if comparator == "BETWEEN":
            present &= (column >= keys[0]) & (column <= keys[1])
        elif comparator in ORDERINGS:
            present &= ORDERINGS[comparator](column, keys[0])
        return ~present if comparator == "attribute_not_exists" else present


def _is_test(node: Node) -> bool:
    return isinstance(node, Call) and node.name not in CONNECTIVES


def _read_test(test: Node) -> tuple[str, str, list[Value]]:
    """Its attribute, its comparator as if the attribute came first, and its values."""
    assert isinstance(test, Call)
    if test.name not in _ALLOWED:
        raise _malformed(f"Invalid operator used in {_NAME}: {test.name}")
    paths = [operand for operand in test.operands if isinstance(operand, Path)]
    if len(paths) != 1:
        fault = "Multiple attribute names used in one condition" if paths else "No attribute named"
        raise _malformed(f"Invalid condition in {_NAME}: {fault}")
    if len(paths[0].steps) > 1:
        raise _malformed(f"{_NAME} cannot have conditions on nested attributes")
    comparator = test.name if paths[0] is test.operands[0] else MIRRORED.get(test.name)
    if comparator is None:
        raise _malformed(f"{test.name} must have the attribute as its first operand")
    values = [operand.value for operand in test.operands if isinstance(operand, Literal)]
    return paths[0].attribute, comparator, values


def _malformed(reason: str) -> DynamoError:
    return invalid(f"Invalid {_NAME}: {reason}")
