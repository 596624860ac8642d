"""The public names, the blocking wrapper, and what a newcomer does first."""

import ast
import asyncio
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wamp_py
from tests.manual import sample, samples
from wamp_py import HashEmbedder, InvalidInput, Memory, NotAvailable, SearchParams

ROOT = Path(wamp_py.__file__).parent.parent


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done


def test_the_public_names():
    assert wamp_py.__all__ == [
        *("BlockingStore", "Conflict", "Context", "Embedder", "Filter", "GraphStore"),
        "HashEmbedder",
        *("InMemoryGraphStore", "InMemoryVectorStore", "InvalidInput", "Memory", "NotAvailable"),
        *("NotFound", "Observed", "OutOfStep", "PermissionDenied", "Relation", "SearchParams"),
        *(
            "StorageFull",
            "UnifiedStore",
            "VectorStore",
            "WampError",
            "__version__",
            "open_async_store",
        ),
        *("open_embedder", "open_graph_store", "open_store", "open_vector_store"),
    ]
    assert not hasattr(wamp_py, "Backend")


def test_each_name_is_what_a_type_checker_is_told():
    source = ast.parse(Path(wamp_py.__file__).read_text())
    declared = {
        alias.name: node.module
        for node in ast.walk(source)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("wamp_py.")
        for alias in node.names
    }
    assert sorted(declared) == wamp_py.__all__
    for name, module in declared.items():
        assert getattr(wamp_py, name) is getattr(sys.modules[module], name)


def test_importing_the_package_and_its_errors_loads_nothing_else():
    code = "import sys; from wamp_py import NotFound; print(*sys.modules)"
    loaded = {name for name in python(code).stdout.split() if name.startswith(("wamp", "numpy"))}
    assert loaded == {"wamp_py", "wamp_py._version", "wamp_py.errors"}


def test_without_extras_it_goes_by_keyword_and_names_each_pip_command():
    done = python("""
import sys
for name in "onnxruntime tokenizers mcp boto3 qdrant_client neo4j openai".split():
    sys.modules[name] = None
from wamp_py import *
from wamp_py.native.cli import main
with open_store(":memory:") as memory:
    memory.store_memory("The mill burned")
    print(memory.search_similar("mill")[0].content)
main(["mcp"])
main(["search", "x", "--db", "dynamodb://127.0.0.1:0"])
for option, scheme in (("vectors", "qdrant"), ("graph", "bolt"), ("model", "openai")):
    try:
        open_store(":memory:", **{option: f"{scheme}://127.0.0.1:0"})
    except NotAvailable as error:
        print(error, file=sys.stderr)
""")
    assert done.stdout == "The mill burned\n"
    named = set(re.findall(r'pip install "\.\[(\w+)\]"', done.stderr))
    assert named == {"native", "mcp", "dynamodb", "qdrant", "neo4j", "openai"}


def test_the_manuals_examples_print_what_they_say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    examples = samples("docs/native.md", "python")
    assert len([line for line in examples[0].splitlines() if line]) == 5
    exec(sample("README.md", "python"), {})
    assert "allergic to peanuts" in capsys.readouterr().out
    for example in [*examples, *samples("docs/chat.md", "python")]:
        exec(example, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", example)


async def test_the_blocking_store_has_every_operation_and_works_inside_an_event_loop():
    async with await wamp_py.open_async_store(":memory:", model=HashEmbedder()) as store:
        assert isinstance(store, wamp_py.UnifiedStore)
    with wamp_py.open_store(":memory:", model=HashEmbedder()) as blocking:
        assert blocking.get_memory(blocking.store_memory("mill")).content == "mill"
    operations = {name for name in vars(wamp_py.UnifiedStore) if not name.startswith("_")}
    assert operations <= set(dir(blocking))
    blocking.close()
    with pytest.raises(NotAvailable, match="closed"):
        blocking.ping()
    with pytest.raises(NotAvailable, match="closed"):
        await store.ping()


def test_threads_share_a_store(tmp_path):
    graph = wamp_py.InMemoryGraphStore()
    with wamp_py.open_store(tmp_path / "db", model=HashEmbedder(), graph=graph) as store:
        with ThreadPoolExecutor(4) as threads:
            ids = list(threads.map(store.store_memory, [f"note {n}" for n in range(20)]))
        assert {each.id for each in store.query_graph("MATCH (m) RETURN m")} == set(ids)


def test_an_erased_memory_is_gone_from_the_folder(tmp_path):
    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.iterdir())

    graph = wamp_py.InMemoryGraphStore()
    with wamp_py.open_store(tmp_path / "db", model=HashEmbedder(), graph=graph) as store:
        id = store.store_memory("The password is xylophone")
        store.call_tool("revise_lore", {"id": id, "expected_version": 1, "append": "or zeppelin"})
        assert b"xylophone" in on_disk()
        store.delete_memory(id)
        assert not re.search(b"xylophon|zeppelin", on_disk())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda store: store.store_memory("x", {"when": object()}), "JSON"),
        (lambda store: store.store_memory("x", ["a list"]), "metadata"),
        (lambda store: store.store_memory(None), "text"),
        (lambda store: store.store_memories(["a string"]), "Memory"),
        (lambda store: store.store_memories([Memory("x", space="other")]), "space"),
        (lambda store: store.get_memory(7), "id"),
        (lambda store: store.search_similar(""), "query"),
        (lambda store: store.search_similar("x", 3), "SearchParams"),
        (lambda store: store.search_similar("x", SearchParams(types="event")), "list"),
        (lambda store: store.search_similar("x", SearchParams(filters=[{}])), "Filter"),
        (lambda store: store.find_related("x", "knows"), "list"),
        (lambda store: store.query_graph("MATCH (a)-[:knows]->(b) RETURN b"), 'at "knows"'),
    ],
)
def test_bad_input_is_named(call, cause):
    store = wamp_py.open_store(":memory:", model=HashEmbedder())
    with store, pytest.raises(InvalidInput, match=f"(?i){cause}"):
        call(store)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"db": "postgres://me:hunter2@127.0.0.1:0"}, "dynamodb://"),
        ({"db": "dynamodb://127.0.0.1:0/a.b"}, "letters"),
        ({"db": "dynamodb://127.0.0.1:0?regoin=x"}, "regoin"),
        ({"vectors": "http://127.0.0.1:0"}, "qdrant://"),
        ({"graph": "bolt://me:hunter2@127.0.0.1:port"}, "port"),
        ({"model": "openai://127.0.0.1:0/v1"}, "model"),
    ],
)
def test_a_bad_url_is_explained_and_never_quoted(options, cause):
    with pytest.raises(InvalidInput, match=cause) as raised:
        wamp_py.open_store(**{"db": ":memory:"} | options)
    assert "hunter2" not in str(raised.value)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no fork.")
def test_a_forked_worker_is_told_to_open_its_own_store():
    done = python("""import os, signal, wamp_py
with wamp_py.open_store(":memory:", model=wamp_py.HashEmbedder()) as store:
    if os.fork():
        assert os.wait()[1] == 0
    else:
        signal.alarm(10)
        try:
            store.store_memory("From a worker")
        except wamp_py.NotAvailable as error:
            print(error)""")
    assert "forked" in done.stdout


def test_an_asynchronous_store_closes_in_a_later_event_loop():
    async def opened():
        store = await wamp_py.open_async_store(":memory:", model=HashEmbedder())
        await asyncio.sleep(0.01)  # its upkeep begins
        return store

    store = asyncio.run(opened())
    assert asyncio.run(store.get_memory(asyncio.run(store.store_memory("Kept")))).content == "Kept"
    asyncio.run(store.close())
