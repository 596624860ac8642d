"""The trees that expressions parse to."""

import operator
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from wamp_py.codex.values import Value

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARATORS = ("=", "<>", *ORDERINGS)
CONNECTIVES = ("AND", "OR", "NOT")
# Each function with its number of operands.
PREDICATES = {
    "attribute_exists": 1,
    "attribute_not_exists": 1,
    "attribute_type": 2,
    "begins_with": 2,
    "contains": 2,
}
CONDITION_FUNCTIONS = {**PREDICATES, "size": 1}
UPDATE_FUNCTIONS = {"if_not_exists": 2, "list_append": 2}
FUNCTIONS = {**CONDITION_FUNCTIONS, **UPDATE_FUNCTIONS}
UPDATE_VERBS = ("SET", "REMOVE", "ADD", "DELETE")


class ExpressionError(Exception):
    """A fault in an expression. The caller adds which request member held it."""


class Path(NamedTuple):
    """Map keys and list positions. Until it is bound, a key may be a `#placeholder`."""

    steps: tuple[str | int, ...]

    @property
    def attribute(self) -> str:
        return str(self.steps[0])

    def __str__(self) -> str:
        shown = (f"[{step}]" if isinstance(step, int) else step for step in self.steps)
        return f"[{', '.join(shown)}]"


class Placeholder(NamedTuple):
    """A `:value`, which binding turns into a Literal."""

    name: str


class Literal(NamedTuple):
    value: Value


class Call(NamedTuple):
    """An operator, a function, or an update's action, whose first operand is its target."""

    name: str
    operands: tuple["Node", ...]
    is_function: bool = False


Node: TypeAlias = Path | Placeholder | Literal | Call


def walk(node: Node) -> Iterator[Node]:
    """Every node, in written order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Call):
            pending.extend(reversed(node.operands))


def paths_in(node: Node) -> list[Path]:
    return [found for found in walk(node) if isinstance(found, Path)]


def conjuncts(node: Node) -> list[Node]:
    """The conditions that all have to hold, however the ANDs were grouped."""
    if isinstance(node, Call) and node.name == "AND":
        return [part for operand in node.operands for part in conjuncts(operand)]
    return [node]
