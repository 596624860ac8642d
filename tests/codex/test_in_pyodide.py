"""The engine's rules once more, on Pyodide's Python and its 32-bit numpy, under Node."""

import re
import shutil
import subprocess
from importlib.metadata import files
from pathlib import Path

import pytest

from wamp_py.builder.downloads import NUMPY

pytestmark = pytest.mark.slow

PYTEST_PACKAGES = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")
RULES = "tests/codex/engine"


def test_the_engine_s_tests_pass_in_pyodide(tmp_path, pytestconfig):
    shutil.unpack_archive(NUMPY.fetch(), tmp_path, "zip")
    for file in (file for package in PYTEST_PACKAGES for file in files(package)):
        if file.suffix == ".py" or file.name == "METADATA":
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), tmp_path / file)
    runner = Path(__file__).with_name("pytest_in_pyodide.js")
    options = [f"--confcutdir={RULES}", "--capture=sys", "-pno:cacheprovider", "-pno:faulthandler"]
    ended = subprocess.run(
        ["node", runner, pytestconfig.rootpath, tmp_path, RULES, *options],
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0, ended.stdout[-6000:] + ended.stderr[-2000:]
    assert "platform emscripten" in ended.stdout
    assert re.search(r"\b\d{3,} passed", ended.stdout)
