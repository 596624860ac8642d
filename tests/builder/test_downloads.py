"""Downloads are pinned and cached, and `wamp-py serve` serves what they make."""

import hashlib
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from wamp_py.builder.cache import cached
from wamp_py.builder.downloads import Download
from wamp_py.errors import NotAvailable
from wamp_py.native.cli import main
from wamp_py.native.static_server import static_server

CONTENT = b"a wheel"


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("WAMP_PY_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def server(tmp_path):
    with static_server(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(server):
    url = f"http://127.0.0.1:{server.server_port}/a.whl"
    return Download(url, f"sha256={hashlib.sha256(CONTENT).hexdigest()}")


def test_a_download_shows_progress_and_happens_once(download, tmp_path, capsys):
    (tmp_path / "a.whl").write_bytes(CONTENT)
    assert download.fetch().read_bytes() == CONTENT
    assert "a.whl: 100%" in capsys.readouterr().err
    (tmp_path / "a.whl").unlink()
    assert download.fetch().read_bytes() == CONTENT


def test_a_missing_or_altered_download_is_named_and_not_kept(download, tmp_path):
    with pytest.raises(NotAvailable, match=r"a\.whl could not be downloaded"):
        download.fetch()
    (tmp_path / "a.whl").write_bytes(b"something else")
    with pytest.raises(NotAvailable, match="pinned hash"):
        download.fetch()
    (tmp_path / "a.whl").write_bytes(CONTENT)
    assert download.fetch().read_bytes() == CONTENT


def test_a_damaged_cache_mends_itself(download, tmp_path):
    (tmp_path / "a.whl").write_bytes(CONTENT)
    download.fetch().write_bytes(b"rot")
    assert download.fetch().read_bytes() == CONTENT


def test_builds_that_run_at_once_make_a_thing_once():
    made, together = [], threading.Barrier(4)

    def build(_):
        together.wait()
        return cached("slow", lambda path: made.append(path.write_bytes(bytes(5_000_000))))

    with ThreadPoolExecutor(4) as pool:
        assert {path.stat().st_size for path in pool.map(build, range(4))} == {5_000_000}
    assert len(made) == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.js", "text/javascript"), ("a.wasm", "application/wasm"), ("a.html", "text/html")],
)
def test_serve_gives_the_right_types_on_loopback(server, tmp_path, name, expected):
    (tmp_path / name).touch()
    assert server.server_address[0] == "127.0.0.1"
    with urllib.request.urlopen(f"http://127.0.0.1:{server.server_port}/{name}") as response:
        assert response.headers.get_content_type() == expected


def test_serve_names_a_missing_folder_and_a_port_in_use(server, tmp_path, capsys):
    assert main(["serve", str(tmp_path / "nothing")]) == 1
    assert main(["serve", str(tmp_path), "--port", str(server.server_port)]) == 1
    errors = capsys.readouterr().err
    assert "is not a folder" in errors
    assert "Choose another with --port" in errors
