"""The LangGraph store, in a real graph and beside LangGraph's own."""

import asyncio
import random
from typing import TypedDict
from unittest.mock import patch

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from wamp_py import HashEmbedder, InvalidInput, NotAvailable, open_store
from wamp_py.memory.verbs.entries import Entries


@pytest.fixture
def memory(tmp_path):
    with open_store(tmp_path / "memory.db", model=HashEmbedder()) as opened:
        yield opened


class State(TypedDict):
    user: str
    said: str
    recalled: list[str]


def remember(state: State, *, store: BaseStore):
    namespace = ("memories", state["user"])
    found = store.search(namespace, query=state["said"], limit=1)
    store.put(namespace, state["said"], {"text": state["said"]})
    return {"recalled": [item.value["text"] for item in found]}


async def count(state: State, *, store: BaseStore):
    found = await store.asearch(("memories",))
    return {"recalled": [item.namespace[1] for item in found]}


def graph_of(node, memory):
    builder = StateGraph(State).add_node(node).add_edge(START, node.__name__)
    return builder.compile(store=memory.for_langgraph())


def test_a_graph_remembers_each_user_across_runs(tmp_path, memory):
    graph = graph_of(remember, memory)
    for user, said in (
        ("ana", "I grow tomatoes"),
        ("ana", "I play chess"),
        ("tom", "I hate chess"),
    ):
        graph.invoke({"user": user, "said": said})
    ana = memory.space("memories.ana")
    ana.update_memory(ana.list_memories()[0].id, "I play chess badly")

    with open_store(tmp_path / "memory.db", model=HashEmbedder()) as again:
        answer = graph_of(remember, again).invoke({"user": "ana", "said": "chess"})
        assert answer["recalled"] == ["I play chess badly"]
        again.delete_space("memories.ana")
        assert asyncio.run(graph_of(count, again).ainvoke({"user": ""}))["recalled"] == ["tom"]
        closed = again.for_langgraph()
    with pytest.raises(NotAvailable, match="closed"):
        closed.get(("memories",), "key")


def test_it_answers_as_langgraphs_own_store_does(memory):
    ours, theirs, chance = memory.for_langgraph(), InMemoryStore(), random.Random(1)
    namespaces = [("a",), ("a", "b"), ("a", "b", "c"), ("ab",), ("é/x", "b")]
    for namespace in namespaces:  # theirs also lists a namespace that has become empty
        for store in (ours, theirs):
            store.put(namespace, "stays", {"n": 0})
    filters = [None, {"n": 1}, {"n": {"$gte": 1, "$ne": 3}}, {"deep": {"x": [1]}}, {"t": "hi"}]
    for _ in range(150):
        namespace, key = chance.choice(namespaces), chance.choice(["k", "K", "", "k" * 300])
        more = chance.choice([{}, {"t": "hi"}, {"t": " "}, {"deep": {"x": [1]}, "none": None}])
        value, index = {"n": chance.randrange(4), **more}, chance.choice([None, ["t"], False])
        deletes, filter_ = chance.random() < 0.3, chance.choice(filters)
        prefix, seen = namespace[: chance.randrange(3)], []
        for store in (ours, theirs):
            store.delete(namespace, key) if deletes else store.put(namespace, key, value, index)
            item = store.get(namespace, key)
            found = store.search(prefix, filter=filter_, limit=50)
            seen.append((item and item.value, {(e.namespace, e.key): e.value for e in found}))
        assert seen[0] == seen[1]
    for asked in ({}, {"prefix": ("a",)}, {"suffix": ("*", "b")}, {"max_depth": 1, "offset": 1}):
        assert ours.list_namespaces(**asked) == theirs.list_namespaces(**asked)
    pages = [ours.search((), limit=3, offset=offset) for offset in range(0, 30, 3)]
    assert [item for page in pages for item in page] == ours.search((), limit=30)


def test_what_is_not_indexed_is_not_found_by_a_query_and_bad_values_are_refused(memory):
    store = memory.for_langgraph()
    store.put(("a",), "k", {"text": "chess"}, index=False)
    assert store.search(("a",), query="chess") == []
    with pytest.raises(InvalidInput, match="plain JSON"):
        store.put(("a",), "k", {"when": object()})
    assert store.get(("a",), "k").value == {"text": "chess"}


def test_a_put_holds_though_another_writer_deletes_the_key_meanwhile(memory):
    store, namespace = memory.for_langgraph(), ("memories", "ana")
    store.put(namespace, "seat", {"text": "Aisle"})
    revise = Entries.revise

    async def after_a_deletion(*args, **changes):
        await store.adelete(namespace, "seat")
        return await revise(*args, **changes)

    with patch.object(Entries, "revise", after_a_deletion):
        store.put(namespace, "seat", {"text": "Window"})
    assert [item.value for item in store.search(namespace)] == [{"text": "Window"}]


def test_any_message_serves_as_a_query_and_any_json_key_is_kept(memory):
    store = memory.for_langgraph()
    store.put(("a",), "k", {1: "chess"})
    for query in (" \n", "chess " * 20_000):
        assert [item.value for item in store.search(("a",), query=query)] == [{"1": "chess"}]
