"""Document paths: reading one, and merging several into a tree to project or update by."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from wamp_py.codex.expressions.syntax import Call, ExpressionError, Node, Path
from wamp_py.codex.values import Item, Value

# Each leaf is the path that ends there, or the update action that targets it.
PathTree: TypeAlias = dict[str | int, "PathTree | Node"]


def lookup(item: Item, path: Path) -> Value | None:
    value = item.get(path.attribute)
    for step in path.steps[1:]:
        if value is None:
            break
        value = child_of(value, step)
    return value


def child_of(value: Value, step: str | int) -> Value | None:
    child: Value | None
    if isinstance(step, str):
        child = value["M"].get(step) if "M" in value else None
    else:
        child = value["L"][step] if step < len(value.get("L", ())) else None
    return child


def target_of(leaf: Node) -> Path:
    path = leaf.operands[0] if isinstance(leaf, Call) else leaf
    assert isinstance(path, Path)
    return path


def merge(leaves: Iterable[Node]) -> PathTree:
    """Refuses a path inside another, and two that take one value for both a map and a list."""
    root: PathTree = {}
    for leaf in leaves:
        path = target_of(leaf)
        branch = root
        for depth, step in enumerate(path.steps, 1):
            if branch and type(next(iter(branch))) is not type(step):
                raise _clash("conflict", branch, path)
            child = branch.setdefault(step, {})
            is_last = depth == len(path.steps)
            if not isinstance(child, dict) or (is_last and child):
                raise _clash("overlap", child, path)
            if is_last:
                branch[step] = leaf
            branch = child
    return root


def _clash(verb: str, earlier: PathTree | Node, path: Path) -> ExpressionError:
    while isinstance(earlier, dict):
        earlier = next(iter(earlier.values()))
    return ExpressionError(
        f"Two document paths {verb} with each other; must remove or rewrite one of these paths; "
        f"path one: {target_of(earlier)}, path two: {path}"
    )


def project(item: Item, tree: PathTree | None) -> Item:
    """The parts of the item that the tree names; all of it where there is no tree."""
    if tree is None:
        return item
    kept = _project({"M": item}, tree)
    return kept["M"] if kept else {}


def _project(value: Value, tree: PathTree) -> Value | None:
    kept: dict[str | int, Value] = {}
    for step, branch in tree.items():
        child = child_of(value, step)
        if child is not None and isinstance(branch, dict):
            child = _project(child, branch)
        if child is not None:
            kept[step] = child
    if not kept:
        return None
    return {"M": kept} if "M" in value else {"L": [kept[index] for index in sorted(kept)]}


def leaves_of(tree: PathTree) -> Iterator[Node]:
    for branch in tree.values():
        if isinstance(branch, dict):
            yield from leaves_of(branch)
        else:
            yield branch


def containers_in(tree: PathTree | None) -> list[str]:
    """The attributes that the tree reaches inside of."""
    return [str(name) for name, branch in (tree or {}).items() if isinstance(branch, dict)]
