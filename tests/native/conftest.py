"""The services that the native tests run against. Each is started here, on loopback."""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import neo4j
import pytest
from huggingface_hub import constants

from tests.native.embeddings_endpoint import EmbeddingsEndpoint
from wamp_py.builder.cache import cache_folder
from wamp_py.native.model_files import download, missing_models


@pytest.fixture(autouse=True)
def no_real_accounts(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "OPENAI_", "QDRANT_", "NEO4J_", "WAMP_PY_", "CLAUDE_")):
            monkeypatch.delenv(name)
    for name, value in {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "WAMP_PY_DB": str(tmp_path / "default.db"),
    }.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A temporary one. The models are those on this computer, and none is downloaded."""
    home = tmp_path / "my home"
    home.mkdir()
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("WAMP_PY_CACHE", str(cache_folder()))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    for name in ("XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    return home


@pytest.fixture(scope="session")
def models():
    for model in missing_models(None, reranker=True):
        download(model)


@contextmanager
def serving(arguments, address_pattern, cwd=None):
    """Run Python with `arguments` until it prints its address."""
    process = subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=cwd,
    )
    try:
        printed = ""
        while not (address := re.search(address_pattern, printed)):
            line = process.stdout.readline()
            assert line, f"The server stopped:\n{printed}"
            printed += line
        threading.Thread(target=process.stdout.read, daemon=True).start()
        yield address[0]
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def bolt_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bolt")
    script = Path(__file__).with_name("bolt_server.py")
    with serving([script, folder, "test-password"], r"bolt://\S+", cwd=folder) as url:
        yield url


@pytest.fixture(scope="session")
def dynamodb_address():
    with serving(["-m", "wamp_py", "dynamodb", "--port", "0"], r"127\.0\.0\.1:\d+") as address:
        yield address


@pytest.fixture
def dynamodb_url(dynamodb_address, tmp_path):
    return f"dynamodb://{dynamodb_address}/{tmp_path.name}"


@pytest.fixture
def qdrant_url(tmp_path):
    return f"qdrant+file://{tmp_path / 'qdrant'}"


@pytest.fixture
def neo4j_url(bolt_url):
    """The Bolt server's one database, emptied."""
    address, _, database = bolt_url.partition("@")[2].partition("/")
    auth = ("root", "test-password")
    with neo4j.GraphDatabase.driver(f"bolt://{address}", auth=auth) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n", database_=database)
    return bolt_url


@pytest.fixture
def endpoint():
    with EmbeddingsEndpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def refusing_address():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"
