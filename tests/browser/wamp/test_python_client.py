"""The Python client in a plain Pyodide page."""

import json

from playwright.sync_api import expect

from tests.browser.support import ROOT
from tests.browser.support.host import FOLDER_PATH, TYPES
from tests.browser.support.wamp import begin, press, texts
from tests.manual import sample
from wamp_py.builder.downloads import MICROPIP

PYODIDE = ROOT / "node_modules/pyodide"


def run_python(page, source):
    """A function that awaits the value of the source's last line."""
    code = json.dumps(source)
    outcome = begin(page, f"pyodide.runPythonAsync({code})")
    return lambda: json.loads(outcome())


def open_pyodide(host, chromium):
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"):
        host.add(f"/pyodide/{name}", (PYODIDE / name).read_bytes())
    host.add("/pyodide/pyodide-lock.json", (PYODIDE / "pyodide-lock.json").read_bytes())
    micropip = MICROPIP.fetch()
    page = chromium.open(host.page())
    page.evaluate(
        """async (micropip) => {
          delete WebAssembly.Suspending; // examples/pyodide/index.html says why.
          const { loadPyodide } = await import("/pyodide/pyodide.mjs");
          window.pyodide = await loadPyodide();
          await pyodide.loadPackage(micropip);
        }""",
        host.add(f"/pyodide/{micropip.name}", micropip.read_bytes()),
    )
    return page


def test_the_documented_client(serve, chromium, monkeypatch):
    monkeypatch.setitem(TYPES, ".mjs", "text/javascript")
    monkeypatch.setitem(TYPES, ".wasm", "application/wasm")
    host = serve(csp=None)
    page = open_pyodide(host, chromium)
    source = sample("docs/wamp.md", "python").replace("/agent-memory/", FOLDER_PATH)
    outcome = run_python(page, f"{source}\nimport json\njson.dumps(result)")
    press(page, "Allow")
    assert texts(outcome()) == ["Plots with a logarithmic axis"]

    helpers = """
from wamp_py.browser.client import *
chat = create_conversation_context([{"role": "user", "content": "Hello"}])
json.dumps([
    (await client.provide_context(chat, merge_strategy="merge"))["memoriesAccepted"],
    (await client.get_context(top_k=0))["error"]["code"],
    (await client.contribute_memory([{"text": {1, 2}}]))["error"]["code"],
    (await get_context_safely({"topK": 1}))["data"]["memories"][0]["text"],
    (await get_protocol_status())["providerCount"],
    check_all_permissions(),
    select_best_provider(required_features=["context-provision"]).id,
    get_provider_by_name("nobody"),
])"""
    assert run_python(page, helpers)() == [
        1,
        "INVALID_OPTIONS",
        "INVALID_OPTIONS",
        "user: Hello",
        1,
        {"wamp-py": True},
        "wamp-py",
        None,
    ]

    page.evaluate("delete window.agentMemory")
    alone = """client = await init_memory_client(app_name="Notebook", app_id="notebook")
json.dumps(await client.get_context())"""
    assert run_python(page, alone)()["error"]["code"] == "NOT_AVAILABLE"
    expect(page.get_by_role("dialog")).to_contain_text("Install a browser extension")
    press(page, "Not now")
    expect(page.get_by_role("dialog")).to_have_count(0)
