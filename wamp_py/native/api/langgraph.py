"""LangGraph's store. A namespace is the space named by its labels, and an item an entry in it."""

import asyncio
import hashlib
import json
import operator
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from wamp_py.errors import InvalidInput, NotFound
from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.native.extras import needs_extra

with needs_extra("langgraph", "A LangGraph store"):
    from langgraph.store import base

ITEMS = Criteria(types=("langgraph",))
SEPARATOR = "."  # the one character that LangGraph forbids in a label

_OPERATORS = {f"${name}": getattr(operator, name) for name in ("eq", "ne", "gt", "lt")}
_OPERATORS |= {"$gte": operator.ge, "$lte": operator.le}


class LangGraphStore(base.BaseStore):
    def __init__(
        self,
        core: Callable[[], Awaitable[MemoryCore]],
        submit: Callable[[Coroutine[Any, Any, Any]], Future[Any]],
    ) -> None:
        """`submit` runs work on the open store's own event loop."""
        self._core = core
        self._submit = submit

    def batch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return list(self._submit(self._run(list(ops))).result())

    async def abatch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return list(await asyncio.wrap_future(self._submit(self._run(list(ops)))))

    async def _run(self, ops: list[base.Op]) -> list[base.Result]:
        memory = await self._core()
        return [await _HANDLERS[type(op)](memory, op) for op in ops]


async def _get(memory: MemoryCore, op: base.GetOp) -> base.Item | None:
    found = await memory.listing.all(_call_in(op.namespace), _with_key(op.key))
    return base.Item(**_members(found[0])) if found else None


async def _put(memory: MemoryCore, op: base.PutOp) -> None:
    call, keyed = _call_in(op.namespace), _with_key(op.key)
    earlier = await memory.listing.all(call, keyed)
    if op.value is None:
        await memory.forget.many(call, [entry.id for entry in earlier])
        return
    text, metadata = _as_entry(op.key, dict(op.value), op.index)
    if earlier:
        with suppress(NotFound):  # another writer has just replaced or deleted it
            await memory.entries.revise(call, earlier[0].id, None, text=text, metadata=metadata)
            return
    draft = NewEntry(text, type=ITEMS.types[0], metadata=metadata, agent=keyed.agent)
    new, _ = await memory.entries.prepare(call, [draft])
    # In one write, so that of two threads or processes that put a new key only the later stays.
    await memory.entries.fold_in(call, new, keyed, lambda _: new, replaces=lambda _: True)


async def _search(memory: MemoryCore, op: base.SearchOp) -> list[base.SearchItem]:
    # Graphs pass the person's message as it came, which may be blank or a whole document.
    op = op._replace(query=(op.query or "").strip()[-limits.MAX_QUERY_CHARACTERS :])

    def is_wanted(entry: Entry) -> bool:
        is_hidden = op.query and (entry.metadata or {}).get("indexed") is False
        return not is_hidden and _holds(_value_of(entry), op.filter or {})

    where, wanted = replace(ITEMS, test=is_wanted), op.offset + op.limit
    if op.query and wanted > limits.MAX_RESULTS:
        raise InvalidInput(f"A search by query reaches only its best {limits.MAX_RESULTS} items.")
    found: list[tuple[float, Entry]] = []
    for namespace in await _namespaces(memory, op.namespace_prefix) if op.limit else ():
        if op.query:
            hits = (await memory.recall(_call_in(namespace), op.query, wanted, where)).hits
            found += [(hit.relevance, hit.entry) for hit in hits]
        else:
            page = await memory.listing.page(_call_in(namespace), wanted, None, where)
            found += [(0, entry) for entry in page.entries]
    found.sort(key=lambda each: (each[0], each[1].id), reverse=True)
    return [
        base.SearchItem(**_members(entry), score=score if op.query else None)
        for score, entry in found[op.offset : wanted]
    ]


async def _list_namespaces(memory: MemoryCore, op: base.ListNamespacesOp) -> list[tuple[str, ...]]:
    listed = set()
    for namespace in await _namespaces(memory, ()):
        is_wanted = all(_matches(namespace, each) for each in op.match_conditions or ())
        if is_wanted and any(await memory.listing.counts(_call_in(namespace), ITEMS)):
            listed.add(namespace[: op.max_depth])
    return sorted(listed)[op.offset : op.offset + op.limit]


_HANDLERS: dict[type, Callable[[MemoryCore, Any], Awaitable[Any]]] = {
    base.GetOp: _get,
    base.PutOp: _put,
    base.SearchOp: _search,
    base.ListNamespacesOp: _list_namespaces,
}


def _call_in(namespace: tuple[str, ...]) -> Call:
    return Call(space=SEPARATOR.join(namespace))


def _with_key(key: str) -> Criteria:
    """An entry's `agent` is the one free field that the index can look up."""
    digest = hashlib.blake2s(json.dumps(key).encode(), digest_size=16)
    return replace(ITEMS, agent=digest.hexdigest())


async def _namespaces(memory: MemoryCore, prefix: tuple[str, ...]) -> list[tuple[str, ...]]:
    spaces = await memory.spaces.ids(Call(), SEPARATOR.join(prefix))
    namespaces = (tuple(space.split(SEPARATOR)) for space in spaces)
    return [each for each in namespaces if each[: len(prefix)] == tuple(prefix)]


def _as_entry(key: str, value: dict[str, Any], index: object) -> tuple[str, dict[str, Any]]:
    """The text is the one field that is indexed, or else the value as JSON.

    No copy of it is kept in the metadata, so what the person corrects is what the graph reads.
    """
    metadata: dict[str, Any] = {"key": key, **({"indexed": False} if index is False else {})}
    match index if isinstance(index, list) else list(value):
        case [str(field)] if isinstance(value.get(field), str) and value[field].strip():
            rest = {name: each for name, each in value.items() if name != field}
            return value[field], metadata | {"field": field, "value": rest}
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False), metadata
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"An item's value must be plain JSON: {error}.") from error


def _value_of(entry: Entry) -> dict[str, Any]:
    match entry.metadata:
        case {"field": str(field), "value": dict(rest)}:
            return {field: entry.text, **rest}
    with suppress(ValueError):
        if isinstance(value := json.loads(entry.text), dict):
            return value
    return {"text": entry.text}  # The person has written over the JSON.


def _members(entry: Entry) -> dict[str, Any]:
    return {
        "namespace": tuple(entry.space.split(SEPARATOR)),
        "key": (entry.metadata or {}).get("key", entry.id),
        "value": _value_of(entry),
        "created_at": datetime.fromtimestamp(entry.created / 1000, UTC),
        "updated_at": datetime.fromtimestamp(entry.updated / 1000, UTC),
    }


def _holds(found: Any, wanted: Any) -> bool:
    """Whether a value meets one of LangGraph's filters."""
    if not isinstance(wanted, Mapping):
        return bool(found == wanted)
    if not any(name.startswith("$") for name in wanted):
        return isinstance(found, Mapping) and all(_holds(found.get(n), wanted[n]) for n in wanted)
    if unknown := wanted.keys() - _OPERATORS.keys():
        raise InvalidInput(f"{min(unknown)} is no operator. Use {', '.join(_OPERATORS)}.")
    try:
        return all(_OPERATORS[name](found, value) for name, value in wanted.items())
    except TypeError:
        return False  # such as a missing field, which is neither more nor less


def _matches(namespace: tuple[str, ...], condition: base.MatchCondition) -> bool:
    path = condition.path
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    labels = zip(path, namespace[start:], strict=False)
    return len(path) <= len(namespace) and all(wanted in ("*", label) for wanted, label in labels)
