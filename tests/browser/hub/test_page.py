"""The hub's page, on a hub that the test started."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

import wamp_py
from tests.browser.panel.driver import WAYS, Interface
from tests.browser.support import axe_violations, wait_until
from tests.native.mcp.clients import call_once, over_http
from tests.scribe.scripted import MODEL, ScriptedEndpoint, call, calls, says


def test_every_view_works_with_no_engine_in_the_browser(chromium, hub):
    page = chromium.open(hub.url)
    ui = Interface(page)
    ui.add("Allergic to peanuts")
    ui.expect_cards("Allergic to peanuts")  # and no sample
    assert "token" not in page.url

    with closing(ScriptedEndpoint()) as endpoint:
        endpoint.will(calls(call("record_lore", text="Plays the cello")), says("Noted."))
        ui.go("scribe").click("Chat settings")
        page.get_by_label("Endpoint URL").fill(endpoint.url)
        page.get_by_label("Model", exact=True).fill(MODEL)
        ui.click("Save")
        page.get_by_role("textbox", name="Your message").fill("I play the cello")
        ui.click("Send")
        expect(page.get_by_role("log", name="Conversation")).to_contain_text("Noted.")
    expect(ui.card("Plays the cello")).to_be_visible()

    ui.go("transfer")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Choose a file").click()
    chooser.value.set_files({"name": "é.md", "mimeType": "", "buffer": "- Aime le thé".encode()})
    page.get_by_role("button", name="Import 1 entry").click()
    expect(ui.text("Imported 1 entry.")).to_be_visible()
    expect(ui.text("é.md").last).to_be_visible()
    with page.expect_download() as download:
        ui.click("Export")
    assert "Aime le thé" in json.dumps(
        json.loads(download.value.path().read_bytes()), ensure_ascii=False
    )

    for view in WAYS:
        ui.go(view)
        expect(page.locator(".view.open")).to_be_visible()
        expect(page.locator(".notice.error")).to_have_count(0)
    fetched = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    assert [name for name in fetched if "/assets/" in name] == []
    assert chromium.shared_workers() == []


def test_many_tabs_follow_other_processes_through_a_restart_and_a_new_token(chromium, hub):
    stranger = chromium.open(hub.origin)
    expect(stranger.get_by_text("open the whole address that it prints")).to_be_visible()
    stranger.goto(hub.url)  # which only changes the fragment
    first = Interface(stranger)
    expect(first.composer).to_be_visible()
    *_, ui = (Interface(chromium.open(hub.origin)) for _ in range(7))

    cursor = over_http(hub.mcp, hub.agents_token, "cursor-vscode")
    call_once(cursor, "record_lore", text="Prefers tabs")
    for tab in (first, ui):
        expect(tab.card("Prefers tabs")).to_contain_text("Cursor")
    first.page.close()

    hub.close()
    ui.composer.fill("Typed while it was down")
    ui.click("Add entry")
    expect(ui.text("The hub does not answer").first).to_be_visible()
    with wamp_py.open_store(hub.db) as store:
        store.store_memory("Written while it was down")
        hub.start()
        expect(ui.card("Written while it was down")).to_be_visible()
        expect(ui.text("The hub does not answer")).to_have_count(0)
        ui.click("Add entry")
        expect(ui.card("Typed while it was down")).to_be_visible()

        ui.go("privacy")
        expect(ui.page.get_by_role("region", name="Recent reads")).to_contain_text("Cursor")
        expect(ui.page.get_by_role("region", name="This hub")).to_contain_text(str(hub.db))
        assert axe_violations(ui.page) == []
        ui.click("Renew this page's token")
        ui.click("Renew", ui.question)
        expect(ui.toast("renewed")).to_be_visible()
        assert hub.http("GET", "/api/events", hub.token).status_code == 401
        expect(Interface(chromium.open(hub.url)).card("Prefers tabs")).to_be_visible()

        ui.click("Erase everything")
        ui.click("Erase everything", ui.question)
        expect(ui.composer).to_be_visible()
        store.store_memory("A fresh start")
        ui.expect_cards("A fresh start")


def test_the_next_program_on_the_port_gets_nothing_that_opens_the_hub(chromium, hub):
    page = chromium.open(hub.url)
    Interface(page).add("Allergic to peanuts")
    hub.close()
    heard = []

    class Impostor(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers.get("Authorization", "").removeprefix("Bearer "))
            self.send_response(401 if self.path.startswith("/api") else 200)
            self.end_headers()

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", int(hub.port)), Impostor) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stored = chromium.open(hub.origin).evaluate("Object.values(localStorage).map(JSON.parse)")
        page.bring_to_front()
        wait_until(page, lambda: len(set(heard)) >= 3)  # nothing, the stored pass and a new one
        page.close()
        server.shutdown()

    hub.start()
    for secret in {*heard, *map(str, stored)} - {""}:
        assert hub.http("POST", "/api/hub.token", secret, json={"params": {}}).status_code == 401


def test_the_bin_names_the_client_that_forgot_an_entry(chromium, hub):
    def as_cursor(name, **arguments):
        return call_once(over_http(hub.mcp, hub.agents_token, "cursor-vscode"), name, **arguments)

    as_cursor("forget_lore", id=as_cursor("record_lore", text="Prefers tabs")["entry"]["id"])
    ui = Interface(chromium.open(hub.url))
    ui.go("bin")
    expect(ui.page.get_by_role("listitem").filter(has_text="Prefers tabs")).to_contain_text(
        "Assistant: Cursor"
    )
