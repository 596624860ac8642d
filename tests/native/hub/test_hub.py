"""The hub over HTTP: its guards, its tokens, MCP, and news of other processes."""

import json
import os
import pty
import shlex
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

import wamp_py
from tests.native.hub.running import RunningHub
from tests.native.mcp.clients import call, over_http
from wamp_py.builder.assets import WEB, find_web
from wamp_py.native.cli import main
from wamp_py.native.hub.bodies import MAX_BODY_BYTES
from wamp_py.sync.link import Link

LIST = {"method": "entries.browse", "params": {}}
PRIVATE = [
    ("POST", "/api/call"),
    ("GET", "/api/events"),
    ("POST", "/api/hub.show"),
    ("POST", "/api/hub.token"),
    ("POST", "/api/hub.renew"),
]


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with closing(RunningHub(tmp_path_factory.mktemp("hub") / "memory.db")) as running:
        yield running


@contextmanager
def events(hub):
    headers = {"Authorization": f"Bearer {hub.token}"}
    url = f"{hub.origin}/api/events"
    with httpx2.stream("GET", url, headers=headers, trust_env=False, timeout=30) as stream:
        names = (json.loads(line)["event"] for line in stream.iter_lines())
        assert next(names) == "hello"
        yield names


@pytest.mark.parametrize(("method", "path"), [*PRIVATE, ("POST", "/mcp"), ("POST", "/ticket")])
def test_what_reads_or_writes_needs_a_token(hub, method, path):
    for token in (None, "wrong", hub.token[:-1]):
        assert hub.http(method, path, token, json=LIST).status_code == 401
    assert hub.http(method, path, headers={"Authorization": "Bearer"}).status_code == 401
    if path != "/mcp":
        assert hub.http(method, path, hub.agents_token, json=LIST).status_code in (401, 403)


@pytest.mark.parametrize(("method", "path"), [*PRIVATE, ("POST", "/mcp"), ("GET", "/")])
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(hub, method, path):
    for headers in (
        {"Host": f"site.example:{hub.port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:4173"},
        {"Origin": "null"},
    ):
        reply = hub.http(method, path, hub.token, headers, json=LIST)
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers


def test_the_page_holds_no_secret_and_cannot_be_framed(hub):
    page = hub.http("GET", "/", headers={"Host": f"localhost:{hub.port}"})
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert hub.token not in page.text + hub.http("GET", "/page.js").text
    assert hub.http("GET", "/memory.db").status_code == 404
    home = hub.db.with_name("memory.db.hub")
    assert {each.stat().st_mode & 0o077 for each in (home, *home.iterdir())} == {0}


@pytest.mark.parametrize("path", ["/api/call", "/api/hub.renew"])
@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"params": {"holder": []}}'])
def test_a_malformed_request_is_told_so(hub, path, body):
    assert (
        hub.http("POST", path, hub.token, content=body).json()["error"]["code"] == "INVALID_INPUT"
    )


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_mcp_over_http_is_named_listed_and_obeys_the_switch(hub, mode):
    token = hub.agents_token if mode == "auto" else hub.token
    async with over_http(hub.mcp, token, "claude-code", mode=mode) as client:
        assert "recall_lore" in client.instructions
        entry = (await call(client, "record_lore", text=f"Prefers the {mode} mode"))["entry"]
        assert entry["client"] == "Claude Code"
        hub.request("privacy.allow_agents", agents="read")
        refused = await call(client, "forget_lore", id=entry["id"])
        assert refused["error"]["code"] == "PERMISSION_DENIED"
    latest = hub.request("privacy.show")["activity"][0]
    assert (latest["client"], latest["action"], latest["refused"]) == (
        "Claude Code",
        "forget_lore",
        True,
    )
    hub.request("privacy.allow_agents", agents="write")


def test_another_process_is_heard_and_its_erasure_clears_the_wire_view(hub):
    with events(hub) as heard, wamp_py.open_store(hub.db) as store:
        secret = store.store_memory("The key is under the mat")
        assert "elsewhere" in heard
        assert "under the mat" in str(hub.request("history.show", id=secret))
        assert "under the mat" in str(hub.request("wire.show"))
        store.delete_memory(secret)
        # The first news may still be of an earlier commit.
        wire_views = (hub.request("wire.show") for name in heard if name == "elsewhere")
        assert any("under the mat" not in str(view) for view in wire_views)


def test_tokens_outlive_a_restart_and_an_erasure_until_renewed(tmp_path, capsys):
    with closing(RunningHub(tmp_path / "memory.db")) as hub:
        first = hub.token, hub.agents_token
        hub.request("store.erase")
        assert main(["hub", "--db", str(hub.db), "--port", hub.port]) == 1
        assert f"running already, open {hub.url}" in capsys.readouterr().err
        with events(hub):
            hub.close()
        assert hub.process.returncode == 0
        hub.start()
        assert (hub.token, hub.agents_token) == first

        with events(hub) as heard:
            hub.token = hub.request("hub.renew", holder="person")["token"]
            list(heard)  # which ends
        assert hub.http("POST", "/api/call", first[0], json=LIST).status_code == 401
        assert hub.request("hub.show")["agents_token"] == first[1]
        hub.close()
        hub.start(0, "--renew-tokens")
        assert hub.http("POST", "/mcp", first[1], json={}).status_code == 401


def test_from_a_terminal_it_opens_a_browser_with_a_ticket_good_once(tmp_path):
    opened = tmp_path / "opened"
    note = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_text(sys.argv[2])"
    browser = shlex.join([sys.executable, "-c", note, str(opened), "%s"])
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "wamp_py", "hub", "--port", "0"]
    with subprocess.Popen(command, stdout=theirs, env=os.environ | {"BROWSER": browser}) as hub:
        try:
            while not (opened.exists() and opened.read_text()):
                assert hub.poll() is None
                time.sleep(0.05)
            address, _, ticket = opened.read_text().partition("/#ticket=")
            headers = {"Authorization": f"Bearer {ticket}"}
            first, second = (
                httpx2.post(f"{address}/ticket", headers=headers, trust_env=False, timeout=30)
                for _ in range(2)
            )
            assert f"#token={first.json()['result']['token']}" in os.read(ours, 4096).decode()
            assert second.status_code == 401
        finally:
            hub.terminate()


def test_erasing_everything_empties_an_outside_store_too(tmp_path, qdrant_url):
    with closing(RunningHub(tmp_path / "memory.db", "--vectors", qdrant_url)) as hub:
        hub.request("entries.add", text="The key is under the mat")
        hub.request("store.erase")
        hub.request("entries.add", text="A fresh start")
    stored = b"".join(each.read_bytes() for each in tmp_path.rglob("*") if each.is_file())
    assert b"under the mat" not in stored
    with wamp_py.open_store(hub.db, vectors=qdrant_url) as store:
        assert [each.content for each in store.search_similar("start")] == ["A fresh start"]


def test_it_serves_a_store_on_dynamodb(dynamodb_url, tmp_path, monkeypatch):
    # The tokens go into the home folder, and the model stays where it is.
    monkeypatch.setenv("XDG_CACHE_HOME", os.getenv("XDG_CACHE_HOME", str(Path.home() / ".cache")))
    monkeypatch.setenv("HOME", str(tmp_path))
    with closing(RunningHub(dynamodb_url)) as hub, events(hub) as heard:
        entry = hub.request("entries.add", text="Bread costs two coins")["entry"]
        hub.request("entries.forget", ids=[entry["id"]])
        assert "erased" in heard
        assert hub.request("privacy.show")["damaged"] == 0


def test_the_words_that_the_page_replaces_are_the_interfaces():
    replaced = json.loads((WEB / "hub/words.json").read_text())
    assert replaced.keys() - json.loads((find_web() / "words.json").read_text()).keys() == set()


@pytest.mark.parametrize("is_announced", [True, False])
def test_a_body_past_the_limit_is_refused(hub, is_announced):
    link = Link.parse(hub.request("hub.pair", origin="https://codex.example")["link"])
    file = f"{urlsplit(link.target.address).path}/wamp-py-{'0' * 16}/a.wamp"
    for method, path in (("POST", "/api/call"), ("POST", "/api/hub.show"), ("PUT", file)):
        body = b"a" * (MAX_BODY_BYTES + 1)
        auth = ("browser", link.target.password) if method == "PUT" else None
        content = body if is_announced else iter([body])
        reply = hub.http(method, path, hub.token, content=content, auth=auth)
        assert reply.status_code == 413
        assert "at most 32 MB" in reply.json()["error"]["message"]
    hub.request("hub.unpair", id=file.split("/")[2])
