"""Apply an update. Every operand and list position refers to the item as it was before."""

from wamp_py.codex.errors import DynamoError, invalid
from wamp_py.codex.expressions.paths import PathTree, child_of, leaves_of, lookup, target_of
from wamp_py.codex.expressions.syntax import Call, Literal, Node, Path
from wamp_py.codex.values import Item, Value, numbers
from wamp_py.codex.values.sizes import MAX_ITEM_BYTES, text_size, value_size
from wamp_py.codex.values.validation import clean_value


def updated(item: Item, actions: PathTree) -> Item:
    """A new item, which shares whatever the actions leave alone."""
    result: Item = _Update(item).rewrite({"M": item}, actions)["M"]
    # Counted attribute by attribute, to stop early when one large value was copied many times.
    size = 0
    for name, value in result.items():
        size += text_size(name) + value_size(value)
        if size > MAX_ITEM_BYTES:
            raise _too_large()
    return result


def only_removes(actions: PathTree) -> bool:
    return all(
        isinstance(action, Call) and action.name in ("REMOVE", "DELETE")
        for action in leaves_of(actions)
    )


class _Update:
    def __init__(self, before: Item) -> None:
        self._before = before
        self._elements_joined = 0

    def rewrite(self, container: Value | None, actions: PathTree) -> Value:
        kind = "L" if isinstance(next(iter(actions)), int) else "M"
        if container is None or kind not in container:
            raise invalid(
                "The document path provided in the update expression is invalid for update"
            )
        content = container[kind]
        children = dict(enumerate(content)) if kind == "L" else dict(content)
        for step, branch in actions.items():
            old = child_of(container, step)
            new = self.rewrite(old, branch) if isinstance(branch, dict) else self._act(branch, old)
            if new is None:
                children.pop(step, None)
            else:
                children[step] = new
        if kind == "M":
            return {"M": children}
        # Removed elements close up, and positions past the end append, in their order.
        return {"L": [children[index] for index in sorted(children)]}

    def _act(self, action: Node, old: Value | None) -> Value | None:
        assert isinstance(action, Call)
        if action.name == "REMOVE":
            return None
        operand = self._value(action.operands[1])
        if action.name == "SET":
            depth = len(target_of(action).steps)
            if depth > 1:
                clean_value(operand, depth=depth)  # it may be too deep for where it now goes
            return operand
        if old is None:
            return operand if action.name == "ADD" else None
        ((kind, given),) = operand.items()
        if kind not in old:
            raise _wrong_type()
        if kind == "N":
            return {"N": numbers.add(old["N"], given)}
        if action.name == "ADD":
            return {kind: list(dict.fromkeys([*old[kind], *given]))}
        unwanted = set(given)
        left = [member for member in old[kind] if member not in unwanted]
        return {kind: left} if left else None

    def _value(self, node: Node) -> Value:
        if isinstance(node, Literal):
            return node.value
        if isinstance(node, Path):
            value = lookup(self._before, node)
            if value is None:
                raise invalid(
                    "The provided expression refers to an attribute that does not exist in the item"
                )
            return value
        assert isinstance(node, Call)
        if node.name == "if_not_exists":
            return lookup(self._before, target_of(node)) or self._value(node.operands[1])
        left, right = self._value(node.operands[0]), self._value(node.operands[1])
        kind = "L" if node.name == "list_append" else "N"
        if kind not in left or kind not in right:
            raise _wrong_type()
        if kind == "N":
            return {"N": numbers.add(left["N"], right["N"], subtract=node.name == "-")}
        # An element takes a byte at least: stop before many calls multiply a long list.
        self._elements_joined += len(left["L"]) + len(right["L"])
        if self._elements_joined > MAX_ITEM_BYTES:
            raise _too_large()
        return {"L": left["L"] + right["L"]}


def _wrong_type() -> DynamoError:
    return invalid("An operand in the update expression has an incorrect data type")


def _too_large() -> DynamoError:
    return invalid("Item size to update has exceeded the maximum allowed size")
