"""What `wamp-py build` writes, and what it refuses."""

import ast
import base64
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from wamp_py.builder import parts, python, site
from wamp_py.builder.archives import read_folder, read_zip, write_zip
from wamp_py.builder.assets import find_assets
from wamp_py.builder.downloads import ONNXRUNTIME, PYODIDE
from wamp_py.builder.python import WHEEL_NAME
from wamp_py.errors import InvalidInput
from wamp_py.models import NAMED_MODELS
from wamp_py.native.cli import main
from wamp_py.native.model_files import DEFAULT_MODEL, find_file

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
INDEX = {site.INDEX: b"{}"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    out = tmp_path_factory.mktemp("built") / "a folder" / "agent-memory"
    assert main(["build", str(out)]) == 0
    return read_folder(out)


def worker_of(files):
    return files[json.loads(files[site.INDEX])["scripts"]["worker"]].decode()


def test_any_static_host_can_take_it(files):
    assert {"agent-memory.js", "index.html", "sdk.js", "LICENSES.txt"} <= files.keys()
    assert "ContextOptions" in json.loads(files["wamp.schema.json"])["$defs"]
    assert "Access key ID" in json.loads(files["words.json"])
    for name, content in files.items():
        assert len(content) <= 25 << 20, name
        assert not re.search(r"\.(mjs|gz)$|(^|/)[_.]", name)
        assert not name.startswith("assets/") or re.search(r"-\w{8,}\.\w+$", name)
        assert b'JSON.parse("WAMP_' not in content, name


def test_the_worker_knows_each_large_file_by_its_hash(files):
    packed = [content for name, content in files.items() if name.endswith(".bin")]
    assert len(packed) > 7
    for content in packed:
        assert base64.b64encode(hashlib.sha256(content).digest()).decode() in worker_of(files)


def test_the_page_and_native_use_agree_on_the_model(files):
    assert f'"id":"{NAMED_MODELS["english"].id}","dimensions":384' in worker_of(files)


def test_building_again_gives_the_same_files(files, tmp_path):
    again = site.build_site(tmp_path)
    assert {**again, **INDEX} == {**files, **INDEX}


def test_the_plain_wheel_is_pure_python_without_the_native_part(files):
    names = read_zip(files[WHEEL_NAME]).keys()
    assert "wamp_py/app/app.py" in names
    assert not [name for name in names if re.search(r"/(native|builder)/|\.(so|pyc)$", name)]


def test_the_pages_python_names_no_module_that_the_build_leaves_out():
    """On CPython such a module is there, so no other test of the rules would notice."""
    for name, source in python.own_sources().items():
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names=aliases):
                    modules = [alias.name for alias in aliases]
                case ast.ImportFrom(module=str(module), names=aliases):
                    modules = [f"{module}.{alias.name}" for alias in aliases]
                case ast.Attribute(value=ast.Attribute(ast.Name("np"), "linalg"), attr=function):
                    assert function == "norm", name
                    continue
                case ast.Attribute(value=ast.Name("np"), attr=module):
                    modules = [f"numpy.{module}"]
                case _:
                    continue
            for path in (module.replace(".", "/") + "/" for module in modules):
                assert not re.search(f"{python.UNUSED_STDLIB}|{python.UNUSED_NUMPY}", path), name


def test_what_is_left_is_enough_to_import_all_of_the_pages_python(tmp_path):
    """The modules that it names may in turn need one that was left out."""
    assets, packages = find_assets(), tmp_path / "packages.zip"
    compiled = read_zip(assets["libraries.zip"]) | read_zip(assets["wamp_py.zip"])
    packages.write_bytes(write_zip(compiled | python.library_extensions()))
    command = ["node", Path(__file__).with_name("import_all.js"), assets["stdlib.zip"], packages]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert "wamp_py.browser.boot" in done.stdout.split()


@pytest.mark.parametrize(
    "part",
    [
        "CPython",
        "pyodide",
        "numpy",
        "micropip",
        "pyyaml",
        "onnxruntime-web",
        "lit ",
        "idb",
        "MiniLM",
    ],
)
def test_licences_are_passed_on(files, part):
    sections = re.split(r"^={79}\n", files["LICENSES.txt"].decode(), flags=re.MULTILINE)[1:]
    texts = [
        text for title, text in zip(sections[::2], sections[1::2], strict=True) if part in title
    ]
    assert texts
    assert all(len(text) > 100 for text in texts)


@pytest.mark.parametrize(("name", "pin"), [("pyodide", PYODIDE), ("onnxruntime-web", ONNXRUNTIME)])
def test_the_downloaded_wasm_is_the_one_its_bundled_script_expects(name, pin):
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert packages[f"node_modules/{name}"]["integrity"] == pin.checksum


def test_a_model_too_large_for_a_host_is_split(tmp_path):
    weights = bytes(parts.PART_BYTES) + b"the end"
    (tmp_path / "model.onnx").write_bytes(weights)
    (tmp_path / "config.json").write_text('{"hidden_size": 768}')
    shutil.copy(find_file(DEFAULT_MODEL, ["tokenizer.json"]), tmp_path)
    files = site.all_files(str(tmp_path))
    names = re.findall(r"model-\w+\.bin", worker_of(files))
    assert len(names) == 2
    assert b"".join(gzip.decompress(files[f"assets/{name}"]) for name in names) == weights
    assert '"dimensions":768' in worker_of(files)


def test_a_folder_that_holds_no_model_is_refused_before_anything_is_written(tmp_path, capsys):
    assert main(["build", str(tmp_path / "out"), "--model", str(tmp_path)]) == 1
    assert "model.onnx" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_new_build_replaces_the_old_one_and_nothing_else(tmp_path):
    site.write_folder(tmp_path, {**INDEX, "index.html": b"old", "assets/old.js": b""})
    (tmp_path / "assets/mine.css").write_text("kept")
    site.write_folder(tmp_path, {**INDEX, "index.html": b"new", "assets/new.js": b""})
    found = read_folder(tmp_path)
    assert found.keys() == {*INDEX, "index.html", "assets/new.js", "assets/mine.css"}
    assert found["index.html"] == b"new"


def test_a_sites_own_files_are_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(InvalidInput, match="folder of its own"):
        site.write_folder(tmp_path, {**INDEX, "index.html": b"ours"})
    assert read_folder(tmp_path) == {"index.html": b"my home page"}


def test_the_sites_wheel_says_that_it_is_not_for_native_use(files, tmp_path):
    (tmp_path / WHEEL_NAME).write_bytes(files[WHEEL_NAME])
    script = f"import sys; sys.path.insert(0, {WHEEL_NAME!r}); from wamp_py import open_store"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert b"a built site's wheel, for Pyodide" in done.stderr
