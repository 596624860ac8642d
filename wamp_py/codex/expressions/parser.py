"""The one parser. It knows the grammar alone: see `rules` and `operands` for the rest.

condition  = term {("AND" | "OR") term}             AND binds tighter
term       = {"NOT"} (comparison | function | "(" condition ")")
comparison = operand (comparator operand | "BETWEEN" operand "AND" operand | "IN" arguments)
update     = clause {clause}                        SET, REMOVE, ADD, DELETE, each once
projection = path {"," path}
operand    = path | :value | function | "(" operand ")"
"""

from collections.abc import Callable

from wamp_py.codex.expressions.syntax import (
    COMPARATORS,
    UPDATE_VERBS,
    Call,
    ExpressionError,
    Node,
    Path,
    Placeholder,
)
from wamp_py.codex.expressions.tokens import Tokens

# Past any depth that DynamoDB's 300 operators leave useful, and well within Python's stack.
MAX_NESTING = 150
_MAX_LIST_INDEX = 2**32 - 2


class Parser:
    def __init__(self, source: str) -> None:
        self._tokens = Tokens(source)
        self._nesting = 0
        self._last_group: Node | None = None
        # A syntax error anywhere in the text is reported ahead of these.
        self._faults: list[str] = []

    def condition(self) -> Node:
        return self._finish(self._as_condition(self._alternatives()))

    def update(self) -> Node:
        actions: list[Node] = []
        seen: set[str] = set()
        while not actions or self._tokens.peek() != "end":
            verb = self._tokens.expect(*UPDATE_VERBS).kind
            if verb in seen:
                self._faults.append(
                    f'The "{verb}" section can only be used once in an update expression;'
                )
            seen.add(verb)
            actions.append(self._action(verb))
            while self._tokens.accept(","):
                actions.append(self._action(verb))
        return self._finish(Call("UPDATE", tuple(actions)))

    def projection(self) -> Node:
        return self._finish(Call("PROJECT", self._comma_separated(self._path)))

    def _finish(self, tree: Node) -> Node:
        self._tokens.expect("end")
        if self._faults:
            raise ExpressionError(self._faults[0])
        return tree

    def _alternatives(self) -> Node:
        """A condition, or a bare operand, since "(" may open either."""
        first = self._term()
        if self._tokens.peek() not in ("AND", "OR"):
            return first
        groups = [[self._as_condition(first)]]
        while connective := self._tokens.accept("AND", "OR"):
            if connective.kind == "OR":
                groups.append([])
            groups[-1].append(self._as_condition(self._term()))
        return _joined("OR", [_joined("AND", group) for group in groups])

    def _term(self) -> Node:
        negations = 0
        while self._tokens.accept("NOT"):
            negations += 1
        node = self._group(self._alternatives) if self._tokens.peek() == "(" else self._operand()
        if not isinstance(node, Call) or node.is_function:
            node = self._comparison(node)
        for _ in range(negations):
            node = Call("NOT", (self._as_condition(node),))
        return node

    def _comparison(self, left: Node) -> Node:
        if comparator := self._tokens.accept(*COMPARATORS):
            return Call(comparator.kind, (left, self._operand()))
        if self._tokens.accept("BETWEEN"):
            low = self._operand()
            self._tokens.expect("AND")
            return Call("BETWEEN", (left, low, self._operand()))
        if self._tokens.accept("IN"):
            return Call("IN", (left, *self._arguments()))
        return left

    def _as_condition(self, node: Node) -> Node:
        if not isinstance(node, Call):
            raise self._tokens.unexpected()
        return node

    def _action(self, verb: str) -> Node:
        target = self._path()
        if verb == "REMOVE":
            return Call(verb, (target,))
        if verb == "SET":
            self._tokens.expect("=")
            return Call(verb, (target, self._sum()))
        return Call(verb, (target, Placeholder(self._tokens.expect("placeholder").text)))

    def _sum(self) -> Node:
        left = self._group(self._sum) if self._tokens.peek() == "(" else self._operand()
        is_sum = isinstance(left, Call) and not left.is_function
        if not is_sum and (sign := self._tokens.accept("+", "-")):
            return Call(sign.kind, (left, self._operand()))
        return left

    def _operand(self) -> Node:
        if self._tokens.peek() == "(":
            return self._group(self._operand)
        if placeholder := self._tokens.accept("placeholder"):
            return Placeholder(placeholder.text)
        if self._tokens.peek() == "word" and self._tokens.peek(1) == "(":
            name = self._tokens.expect("word").text
            return Call(name, self._arguments(), is_function=True)
        return self._path()

    def _path(self) -> Path:
        steps: list[str | int] = [self._tokens.expect("word", "alias").text]
        while opener := self._tokens.accept(".", "["):
            if opener.kind == ".":
                steps.append(self._tokens.expect("word", "alias").text)
                continue
            index = int(self._tokens.expect("digits").text)
            if index > _MAX_LIST_INDEX:
                self._faults.append(
                    f"List index is not within the allowable range; index: [{index}]"
                )
            steps.append(index)
            self._tokens.expect("]")
        return Path(tuple(steps))

    def _group(self, inside: Callable[[], Node]) -> Node:
        self._open()
        node = inside()
        self._close()
        if node is self._last_group:
            self._faults.append("The expression has redundant parentheses;")
        self._last_group = node
        return node

    def _arguments(self) -> tuple[Node, ...]:
        self._open()
        arguments = self._comma_separated(self._operand)
        self._close()
        return arguments

    def _comma_separated(self, element: Callable[[], Node]) -> tuple[Node, ...]:
        nodes = [element()]
        while self._tokens.accept(","):
            nodes.append(element())
        return tuple(nodes)

    def _open(self) -> None:
        self._tokens.expect("(")
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise ExpressionError(f"The expression nests more than {MAX_NESTING} parentheses;")

    def _close(self) -> None:
        self._tokens.expect(")")
        self._nesting -= 1


def _joined(connective: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Call(connective, tuple(parts))
