"""What each operator and function demands of its operands, once placeholders are filled in."""

from wamp_py.codex.expressions.syntax import (
    COMPARATORS,
    CONDITION_FUNCTIONS,
    FUNCTIONS,
    Call,
    ExpressionError,
    Literal,
    Node,
    Path,
)
from wamp_py.codex.values import SCALAR_TYPES, SET_TYPES, TYPES, Value, type_of
from wamp_py.codex.values.ordering import sort_key

_NEEDS_PATH = {"attribute_exists", "attribute_not_exists", "if_not_exists"}
_RESULT_TYPES = {"size": "N", "list_append": "L"}
_ACCEPTED_TYPES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("<", "<=", ">", ">=", "BETWEEN"), SCALAR_TYPES),
    "+": ("N",),
    "-": ("N",),
    "begins_with": ("S", "B"),
    "list_append": ("L",),
    "size": ("S", "B", "L", "M", *SET_TYPES),
    "ADD": ("N", *SET_TYPES),
    "DELETE": SET_TYPES,
}
_LONG_TYPE_NAMES = {
    "S": "STRING",
    "N": "NUMBER",
    "B": "BINARY",
    "BOOL": "BOOLEAN",
    "L": "LIST",
    "M": "MAP",
}


def check_operands(call: Call) -> None:
    name, operands = call.name, call.operands
    if call.is_function and len(operands) != FUNCTIONS[name]:
        raise ExpressionError(
            "Incorrect number of operands for operator or function; "
            f"operator or function: {name}, number of operands: {len(operands)}"
        )
    first = operands[0]
    compares = name in COMPARATORS or name in CONDITION_FUNCTIONS
    if compares and isinstance(first, Path) and first in operands[1:]:
        raise ExpressionError(
            "The first operand must be distinct from the remaining operands for this operator "
            f"or function; operator: {name}, first operand: {first}"
        )
    if name in _NEEDS_PATH and not isinstance(first, Path):
        raise ExpressionError(
            f"Operator or function requires a document path; operator or function: {name}"
        )
    if accepted := _ACCEPTED_TYPES.get(name):
        for kind in map(_known_type, operands):
            if kind and kind not in accepted:
                raise _wrong_type(name, kind)
    if name == "attribute_type":
        _check_type_name(operands[1])
    elif name == "BETWEEN":
        _, low, high = operands
        if isinstance(low, Literal) and isinstance(high, Literal):
            _check_bounds(low.value, high.value)


def _known_type(node: Node) -> str | None:
    if isinstance(node, Literal):
        return type_of(node.value)
    return _RESULT_TYPES.get(node.name) if isinstance(node, Call) else None


def _wrong_type(name: str, kind: str) -> ExpressionError:
    if name in ("ADD", "DELETE"):
        detail = (
            f"operator: {name}, operand type: {_LONG_TYPE_NAMES.get(kind, kind)}, "
            f"typeSet: ALLOWED_FOR_{name}_OPERAND"
        )
    else:
        detail = f"operator or function: {name}, operand type: {kind}"
    return ExpressionError(f"Incorrect operand type for operator or function; {detail}")


def _check_type_name(node: Node) -> None:
    if not isinstance(node, Literal) or "S" not in node.value:
        raise _wrong_type("attribute_type", _known_type(node) or "{NS,SS,L,BS,N,M,B,BOOL,NULL,S}")
    if node.value["S"] not in TYPES:
        raise ExpressionError(
            f"Invalid attribute type name found; type: {node.value['S']}, "
            "valid types: {B,NULL,SS,BOOL,L,BS,N,NS,S,M}"
        )


def _check_bounds(low: Value, high: Value) -> None:
    if type_of(low) != type_of(high):
        demand = "same data type for lower and upper bounds"
    elif sort_key(low) > sort_key(high):
        demand = "upper bound to be greater than or equal to lower bound"
    else:
        return
    raise ExpressionError(
        f"The BETWEEN operator requires {demand}; "
        f"lower bound operand: {_shown(low)}, upper bound operand: {_shown(high)}"
    )


def _shown(value: Value) -> str:
    kind = type_of(value)
    return f"AttributeValue: {{{kind}:{value[kind]}}}"
