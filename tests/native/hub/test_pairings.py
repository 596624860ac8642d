"""The hub as a sync target. Native stores stand where the browsers do in tests/browser/hub."""

import asyncio
import json
import shutil
import time
from contextlib import closing

import pytest

import wamp_py
from tests.native.hub.running import RunningHub
from tests.support import FakeClock
from wamp_py.app.routes import handle
from wamp_py.native.app import NativeApp
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli import main
from wamp_py.protocol.grants import Grants
from wamp_py.sync.link import Link

pytestmark = pytest.mark.slow

EXTENSION, PAGE = "chrome-extension://abcdefgh", "https://codex.example"


@pytest.fixture
def hub(tmp_path):
    with closing(RunningHub(tmp_path / "memory.db")) as running:
        yield running


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


class Device:
    def __init__(self, db, link):
        self.db = str(db)
        assert main(["sync", "join", link, "--db", self.db]) == 0

    def add(self, text):
        with wamp_py.open_store(self.db) as store:
            store.store_memory(text)

    def sync(self, *options):
        return main(["sync", *options, "--db", self.db]) == 0

    def texts(self):
        self.sync()
        with wamp_py.open_store(self.db) as store:
            return sorted(each.content for each in store.query_graph("MATCH (m) RETURN m"))


def test_a_pairing_opens_its_own_folder_to_its_own_origin_until_it_is_revoked(hub):
    first, second = (
        Link.parse(hub.request("hub.pair", origin=o)["link"]) for o in (PAGE, EXTENSION)
    )
    assert first.key != second.key
    shown = hub.request("hub.pairings")["pairings"]
    assert first.target.password not in json.dumps(shown)
    files = hub.db.with_name("memory.db.hub") / "pairings" / shown[0]["id"]
    folder = f"/sync/{shown[0]['id']}/{next(files.iterdir()).name}/"

    def status(method="PROPFIND", path=folder, password=first.target.password, **headers):
        return hub.http(method, path, None, headers, auth=("browser", password)).status_code

    assert status(Origin=PAGE) == 207
    preflight = hub.http("OPTIONS", folder, headers={"Origin": PAGE})
    assert preflight.headers["access-control-allow-origin"] == PAGE
    for method in ("OPTIONS", "PROPFIND", "GET", "PUT", "DELETE"):
        assert status(method, Origin=EXTENSION) == status(method, Host="site.example") == 403
    for password in ("", second.target.password, hub.token, hub.agents_token):
        assert status(password=password) == 401
    assert hub.http("PROPFIND", folder, hub.agents_token).status_code == 401
    for name in ("%2e%2e%2f%2e%2e%2f%2e%2e%2fperson.token", "a.html", ""):
        assert status("GET", folder + name) == status("PUT", folder + name) == 404
    assert hub.http("POST", "/api/call", hub.token, {"Origin": PAGE}).status_code == 403

    hub.request("hub.unpair", id=shown[0]["id"])
    assert status(Origin=PAGE) == status(password="") == 401
    assert not files.exists()
    hub.request("store.erase")
    assert hub.request("hub.pairings")["pairings"] == []
    assert list(files.parent.rglob("*.wamp")) == []


def test_a_browser_reaches_a_synced_folder_through_the_hub_and_hears_of_erasing(
    hub, tmp_path, capsys
):
    hub.request("entries.add", text="From the hub")
    assert main(["sync", "start", str(tmp_path / "Dropbox"), "--db", str(hub.db)]) == 0
    laptop = Device(tmp_path / "laptop.db", capsys.readouterr().out.split()[-1])
    browser = Device(tmp_path / "browser.db", hub.request("hub.pair", origin=PAGE)["link"])
    hub.close()
    hub.start()

    browser.add("From the browser")
    assert browser.sync()
    eventually(lambda: laptop.texts() == ["From the browser", "From the hub"])

    hub.request("store.erase", everywhere=True)
    for device in (browser, laptop):
        eventually(lambda: device.sync("--answer", "erase") and device.texts() == [])  # noqa: B023
    browser.add("The pairing goes on")
    assert browser.sync()
    eventually(lambda: "goes on" in str(hub.request("entries.browse")))


def test_a_browser_that_slept_hears_from_the_hub_before_it_answers_an_agent(hub, tmp_path):
    browser = Device(tmp_path / "browser.db", hub.request("hub.pair", origin=EXTENSION)["link"])
    hub.request("entries.add", text="Written while it slept")
    eventually(lambda: hub.request("hub.pairings")["pairings"][0]["waiting"] == 0)

    async def first_answer():
        async with await Backend.open(browser.db) as backend:
            await Grants(backend.store.vault).allow(PAGE, "", ["read"], ["default"], tools="read")
            backend.memory.clock = FakeClock(offset=600_000)
            async with NativeApp(backend) as app:
                message = {"method": "agents.call", "params": {"name": "list_lore"}}
                return (await handle(app, json.dumps(message), origin=PAGE))[0]

    assert "Written while it slept" in asyncio.run(first_answer())


def test_a_copy_of_the_store_does_not_sync_through_the_originals_pairings(hub, tmp_path):
    hub.request("hub.pair", origin=PAGE)
    hub.close()
    shutil.copy(hub.db, tmp_path / "copy.db")
    files = sorted(tmp_path.rglob("*.wamp"))

    async def is_linked():
        async with await Backend.open(tmp_path / "copy.db") as backend, NativeApp(backend):
            return await backend.store.is_linked()

    assert not asyncio.run(is_linked())
    assert sorted(tmp_path.rglob("*.wamp")) == files
    hub.start()
    assert hub.request("hub.pairings")["pairings"][0]["linked"]


def test_a_pairing_moves_with_the_stores_folder_and_ends_with_the_store(tmp_path, capsys):
    with closing(RunningHub(tmp_path / "old/memory.db")) as hub:
        browser = Device(tmp_path / "browser.db", hub.request("hub.pair", origin=PAGE)["link"])
        hub.close()
        hub.db = (tmp_path / "old").rename(tmp_path / "new") / "memory.db"
        hub.start()
        hub.request("entries.add", text="After the move")
        eventually(lambda: browser.texts() == ["After the move"])
        assert not (tmp_path / "old").exists()

        hub.close()
        hub.db.unlink()
        hub.start()
        assert not browser.sync()
        assert "hub has ended this pairing" in capsys.readouterr().err
