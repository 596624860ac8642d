"""The expression language. `read_expressions` turns a request's text into trees ready to run."""

import re
from functools import lru_cache
from typing import NamedTuple

from wamp_py.codex.errors import DynamoError, invalid
from wamp_py.codex.expressions.operands import check_operands
from wamp_py.codex.expressions.paths import PathTree, merge
from wamp_py.codex.expressions.rules import parse
from wamp_py.codex.expressions.syntax import (
    Call,
    ExpressionError,
    Literal,
    Node,
    Path,
    Placeholder,
)
from wamp_py.codex.values import Json, Value
from wamp_py.codex.values.sizes import item_size
from wamp_py.codex.values.validation import check_name, clean_value

MAX_PLACEHOLDER_BYTES = 255
MAX_SUBSTITUTION_BYTES = 2 * 1024 * 1024

_NAMES = "ExpressionAttributeNames"
_VALUES = "ExpressionAttributeValues"
_PLACEHOLDERS = {_NAMES: re.compile(r"#[A-Za-z0-9_]+"), _VALUES: re.compile(r":[A-Za-z0-9_]+")}


class Expressions(NamedTuple):
    update: PathTree | None = None
    condition: Node | None = None  # also a vector search's
    key_condition: Node | None = None
    filter: Node | None = None
    projection: PathTree | None = None
    substitution_bytes: int = 0


_NONE = Expressions()


def read_expressions(request: Json, *members: str, packed: bool = False) -> Expressions:
    """Parse and bind those of `members` that the request has. Each placeholder must be used."""
    present = [member for member in members if request.get(member) is not None]
    _check_needed(request, members, present)
    if not present:
        return _NONE
    if len(present) == 1 and _NAMES not in request and _VALUES not in request:
        return _without_placeholders(present[0], request[present[0]])
    return _bound(request, present, packed)


@lru_cache(maxsize=32)
def _without_placeholders(member: str, text: str) -> Expressions:
    """Such as the condition on each new item of an import."""
    return _bound({member: text}, [member], packed=False)


def _bound(request: Json, present: list[str], packed: bool) -> Expressions:
    binder = _Binder(request, packed)
    conditions: dict[str, Node] = {}
    trees: dict[str, PathTree] = {}
    for member in present:
        try:
            bound = binder.bind(parse(member, request[member]))
            if isinstance(bound, Call) and bound.name in ("UPDATE", "PROJECT"):
                trees[member] = merge(bound.operands)
            else:
                conditions[member] = bound
        except ExpressionError as error:
            raise invalid(f"Invalid {member}: {error}") from None
    binder.check_all_used()
    return Expressions(
        trees.get("UpdateExpression"),
        conditions.get("ConditionExpression") or conditions.get("SearchConditionExpression"),
        conditions.get("KeyConditionExpression"),
        conditions.get("FilterExpression"),
        trees.get("ProjectionExpression"),
        binder.size,
    )


def _check_needed(request: Json, members: tuple[str, ...], present: list[str]) -> None:
    if request.get(_NAMES) is not None and not present:
        raise invalid(f"{_NAMES} can only be specified when using expressions")
    if request.get(_VALUES) is not None and present in ([], ["ProjectionExpression"]):
        takers = [member for member in members if member != "ProjectionExpression"]
        if takers:
            raise invalid(
                f"{_VALUES} can only be specified when using expressions: "
                f"{' and '.join(takers)} {'is' if len(takers) == 1 else 'are'} null"
            )


class _Binder:
    """Fills a request's names and values into cached trees, and notes which it used."""

    def __init__(self, request: Json, packed: bool) -> None:
        self._names: dict[str, str] = _substitutions(request, _NAMES)
        self._values: dict[str, Value] = {}
        self._used: set[str] = set()
        for key, name in self._names.items():
            try:
                check_name(name)
            except DynamoError as error:
                reason = error.message.rpartition(": ")[2]
                raise invalid(f"{_NAMES} contains invalid value: {reason} for key {key}") from None
        for key, value in _substitutions(request, _VALUES).items():
            try:
                self._values[key] = clean_value(value, packed=packed)
            except DynamoError as error:
                if error.type != "ValidationException":
                    raise
                raise invalid(f"{_VALUES} contains invalid value: {error} for key {key}") from None
        self.size = item_size(self._values) + sum(map(len, self._names.values()))
        if self.size > MAX_SUBSTITUTION_BYTES:
            raise invalid(f"Combined size of {_NAMES} and {_VALUES} exceeds max size")

    def bind(self, node: Node) -> Node:
        if isinstance(node, Path):
            return Path(tuple([self._step(step) for step in node.steps]))
        if isinstance(node, Placeholder):
            if node.name not in self._values:
                raise ExpressionError(
                    "An expression attribute value used in expression is not defined; "
                    f"attribute value: {node.name}"
                )
            self._used.add(node.name)
            return Literal(self._values[node.name])
        assert isinstance(node, Call)
        operands = []
        for operand in node.operands:  # a comprehension would double the depth of the stack
            operands.append(self.bind(operand))
        call = Call(node.name, tuple(operands), node.is_function)
        check_operands(call)
        return call

    def check_all_used(self) -> None:
        for member, given in ((_NAMES, self._names), (_VALUES, self._values)):
            if unused := [key for key in given if key not in self._used]:
                raise invalid(
                    f"Value provided in {member} unused in expressions: "
                    f"keys: {{{', '.join(unused)}}}"
                )

    def _step(self, step: str | int) -> str | int:
        if isinstance(step, int) or step[0] != "#":
            return step
        if step not in self._names:
            raise ExpressionError(
                "An expression attribute name used in the document path is not defined; "
                f"attribute name: {step}"
            )
        self._used.add(step)
        return self._names[step]


def _substitutions(request: Json, member: str) -> Json:
    given: Json | None = request.get(member)
    if given is None:
        return {}
    if not given:
        raise invalid(f"{member} must not be empty")
    for key in given:
        if len(key) > MAX_PLACEHOLDER_BYTES:
            raise invalid(
                f"{member} contains invalid key: The expression attribute map contains a key "
                f"that is too long; size of key: {len(key)}"
            )
        if not _PLACEHOLDERS[member].fullmatch(key):
            raise invalid(f'{member} contains invalid key: Syntax error; key: "{key}"')
    return given
