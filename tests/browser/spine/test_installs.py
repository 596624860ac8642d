"""The package as others install it: the wheel with pip, a git URL, and the wheel in Pyodide."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.browser.support import ROOT, call_tool, wait_for_model
from wamp_py.builder.downloads import PYODIDE, WHEELS
from wamp_py.builder.python import WHEEL_NAME

PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
IN_PYODIDE = """async ([wheels, ours]) => {
  delete WebAssembly.Suspending; // examples/pyodide/index.html says why.
  const { loadPyodide } = await import("/pyodide/pyodide.mjs");
  const pyodide = await loadPyodide({ packageBaseUrl: "/pyodide/" });
  await pyodide.loadPackage(wheels);
  await pyodide.pyimport("micropip").install(ours);
  return pyodide.runPythonAsync(`
from wamp_py.memory.call import Call
from wamp_py.memory.core import local_memory
from wamp_py.testing import HashingModel, MemoryStorage
from wamp_py.tools import call_tool

memory, _ = local_memory(MemoryStorage(), HashingModel())
await call_tool(memory, Call(), "record_lore", {"text": "The ferry leaves at dawn"})
(await call_tool(memory, Call(), "recall_lore", {"query": "ferry"}))["entries"][0]["text"]`);
}"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def from_wheel(folder):
    run(sys.executable, ROOT / "build_wheel.py", folder)
    return next(folder.glob("*.whl"))


def from_git(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_a_new_venv_builds_a_working_folder_without_node(source, tmp_path, serve, chromium):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    run(*pip, "install", "--no-compile", source(tmp_path), cwd=tmp_path)

    assert shutil.which("node", path=scripts) is None
    environment = {**os.environ, "PATH": str(scripts), "PYTHONPATH": ""}
    run(scripts / "wamp-py", "build", "out", cwd=tmp_path, env=environment)
    page = chromium.open(serve(tmp_path / "out").page())
    assert call_tool(page, "record_lore", text="Built far from the checkout")["ok"]
    wait_for_model(page)


def test_a_plain_pyodide_page_installs_the_folders_wheel(host, chromium):
    for name in [*PYODIDE_FILES, "pyodide-lock.json"]:
        host.add(f"/pyodide/{name}", PYODIDE.member(name))
    wheels = [host.add(f"/pyodide/{wheel.name}", wheel.fetch().read_bytes()) for wheel in WHEELS]
    page = chromium.open(host.page(head=""))
    assert page.evaluate(IN_PYODIDE, [wheels, host.base + WHEEL_NAME]) == "The ferry leaves at dawn"
