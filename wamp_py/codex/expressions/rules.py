"""Parsing with the rules that depend on an expression's text alone, so that both are cached."""

from functools import lru_cache

from wamp_py.codex.expressions.parser import Parser
from wamp_py.codex.expressions.reserved import RESERVED_WORDS
from wamp_py.codex.expressions.syntax import (
    CONDITION_FUNCTIONS,
    CONNECTIVES,
    FUNCTIONS,
    PREDICATES,
    UPDATE_FUNCTIONS,
    UPDATE_VERBS,
    Call,
    ExpressionError,
    Node,
    Path,
    paths_in,
    walk,
)
from wamp_py.codex.values.sizes import text_size
from wamp_py.codex.values.validation import MAX_DEPTH

MAX_EXPRESSION_BYTES = 4096
MAX_OPERATORS = 300
MAX_IN_OPERANDS = 100

_NOT_OPERATORS = ("UPDATE", "PROJECT", *UPDATE_VERBS)


@lru_cache(maxsize=512)
def parse(member: str, source: str) -> Node:
    """The tree for the request member `member`, with its placeholders still in it."""
    if not source:
        raise ExpressionError("The expression can not be empty;")
    if (size := text_size(source)) > MAX_EXPRESSION_BYTES:
        raise ExpressionError(
            f"Expression size has exceeded the maximum allowed size; expression size: {size}"
        )
    parser = Parser(source)
    if member == "ProjectionExpression":
        tree = parser.projection()
    elif member == "UpdateExpression":
        tree = parser.update()
        _check_functions(tree, UPDATE_FUNCTIONS, "an update")
    else:
        tree = parser.condition()
        _check_functions(tree, CONDITION_FUNCTIONS, "a condition")
    _check_positions(tree)
    _check_counts(tree)
    for path in paths_in(tree):
        _check_path(path)
    return tree


def _calls(tree: Node) -> list[Call]:
    return [node for node in walk(tree) if isinstance(node, Call)]


def _check_functions(tree: Node, allowed: dict[str, int], place: str) -> None:
    for call in _calls(tree):
        if not call.is_function or call.name in allowed:
            continue
        if call.name in FUNCTIONS:
            raise ExpressionError(
                f"The function is not allowed in {place} expression; function: {call.name}"
            )
        raise ExpressionError(f"Invalid function name; function: {call.name}")


def _check_positions(tree: Node) -> None:
    """A predicate stands only where a condition may, and any other function only elsewhere."""
    for parent in _calls(Call("AND", (tree,))):
        wants_condition = parent.name in CONNECTIVES
        for child in parent.operands:
            if not isinstance(child, Call) or not child.is_function:
                continue
            is_chained = parent.name == child.name == "list_append"
            if is_chained or wants_condition != (child.name in PREDICATES):
                raise ExpressionError(
                    "The function is not allowed to be used this way in an expression; "
                    f"function: {child.name}"
                )


def _check_counts(tree: Node) -> None:
    operators = 0
    for call in _calls(tree):
        if call.name in ("AND", "OR"):
            operators += len(call.operands) - 1
        elif call.name not in _NOT_OPERATORS:
            operators += 1
        if call.name == "IN" and len(call.operands) - 1 > MAX_IN_OPERANDS:
            raise ExpressionError(
                "The IN operator is provided with too many operands; "
                f"number of operands: {len(call.operands) - 1}"
            )
    if operators > MAX_OPERATORS:
        raise ExpressionError(
            f"The expression contains too many operators; operator count: {operators}"
        )


def _check_path(path: Path) -> None:
    for step in path.steps:
        if isinstance(step, str) and step.upper() in RESERVED_WORDS:
            raise ExpressionError(f"Attribute name is a reserved keyword; reserved keyword: {step}")
    if len(path.steps) > MAX_DEPTH:
        raise ExpressionError(
            f"The document path has too many nesting levels; nesting levels: {len(path.steps)}"
        )
