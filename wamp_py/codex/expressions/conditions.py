"""Whether an item meets a condition. A missing or mistyped operand makes a test false."""

import binascii

from wamp_py.codex.expressions.paths import lookup
from wamp_py.codex.expressions.syntax import ORDERINGS, Call, Literal, Node, Path
from wamp_py.codex.values import SCALAR_TYPES, SET_TYPES, Item, Value, type_of
from wamp_py.codex.values.ordering import equal, sort_key
from wamp_py.codex.values.sizes import binary_size


def holds(condition: Node, item: Item) -> bool:
    assert isinstance(condition, Call)
    name, operands, _ = condition
    if name in ("AND", "OR"):
        decisive = name == "OR"
        for operand in operands:
            if holds(operand, item) == decisive:
                return decisive
        return not decisive
    if name == "NOT":
        return not holds(operands[0], item)

    subject, *others = [_value(operand, item) for operand in operands]
    if subject is None:
        return name in ("attribute_not_exists", "<>")
    if not others:
        return name == "attribute_exists"
    if name in ("=", "<>", "IN"):
        found = any(other is not None and equal(subject, other) for other in others)
        return found != (name == "<>")
    if name == "BETWEEN":
        return _ordered(">=", subject, others[0]) and _ordered("<=", subject, others[1])
    if name in ORDERINGS:
        return _ordered(name, subject, others[0])
    return others[0] is not None and _FUNCTIONS[name](subject, others[0])


def _value(node: Node, item: Item) -> Value | None:
    if isinstance(node, Path):
        return lookup(item, node)
    if isinstance(node, Literal):
        return node.value
    assert isinstance(node, Call)
    measured = _value(node.operands[0], item)
    return None if measured is None else _size(measured)


def _size(value: Value) -> Value | None:
    ((kind, content),) = value.items()
    if kind in ("N", "BOOL", "NULL"):
        return None
    if kind == "S":  # DynamoDB counts a string as Java does, in UTF-16 units
        return {"N": str(len(content.encode("utf-16-le", "surrogatepass")) // 2)}
    return {"N": str(binary_size(content) if kind == "B" else len(content))}


def _ordered(comparator: str, left: Value, right: Value | None) -> bool:
    kind = type_of(left)
    if right is None or kind not in SCALAR_TYPES or kind not in right:
        return False
    return bool(ORDERINGS[comparator](sort_key(left), sort_key(right)))


def _begins_with(whole: Value, prefix: Value) -> bool:
    kind = type_of(whole)
    return kind in ("S", "B") and kind in prefix and sort_key(whole).startswith(sort_key(prefix))


def _contains(whole: Value, part: Value) -> bool:
    ((kind, content),) = whole.items()
    if kind == "L":
        return any(equal(element, part) for element in content)
    if kind == "S" or kind in SET_TYPES:
        return kind[0] in part and part[kind[0]] in content
    if kind == "B" and "B" in part:
        return binascii.a2b_base64(part["B"]) in binascii.a2b_base64(content)
    return False


def _has_type(value: Value, name: Value) -> bool:
    return name["S"] in value


_FUNCTIONS = {"begins_with": _begins_with, "contains": _contains, "attribute_type": _has_type}
