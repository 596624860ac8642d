"""Every assistant on the machine shares one memory, with real clients throughout."""

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import (
    STRICT_CSP,
    Agent,
    all_texts,
    axe_violations,
    press_to_close,
    wait_until,
)
from tests.native.mcp.clients import call_once, over_http, over_stdio
from wamp_py.native.cli import main


@pytest.fixture(scope="module")
def module_chromium(module_launch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    main(["build", str(folder), "--extension"])
    return module_launch(
        args=[f"--disable-extensions-except={folder}", f"--load-extension={folder}"],
        ignore_default_args=["--disable-extensions"],
    )


def open_extension(chromium):
    context = chromium.context
    worker = next(iter(context.service_workers), None) or context.wait_for_event("serviceworker")
    return Interface(chromium.open(worker.url.replace("background.js", "index.html")))


def window_opened_by(ui, button):
    with ui.page.context.expect_page() as opened:
        ui.click(button)
    return Interface(opened.value)


def ask_to_pair(ui, hub):
    ui.go("sync")
    ui.page.get_by_label("The hub's port").fill(hub.port)
    return window_opened_by(ui, "Pair with the hub")


def texts(result):
    assert result["ok"], result
    return [entry["text"] for entry in result["entries"]]


def test_a_fact_goes_from_mcp_to_the_person_to_a_browser_agent_and_back(chromium, hub, serve):
    def desktop(tool, **arguments):
        return call_once(over_stdio("--db", hub.db, name="claude-ai"), tool, **arguments)

    def cursor(tool, **arguments):
        return call_once(over_http(hub.mcp, hub.agents_token, "cursor-vscode"), tool, **arguments)

    person = Interface(chromium.open(hub.url))
    expect(person.composer).to_be_visible()
    desktop("record_lore", text="Allergic to walnuts")
    expect(person.card("Allergic to walnuts")).to_contain_text("Claude Desktop")
    person.click("Edit")
    person.editor.fill("Allergic to peanuts")
    person.click("Save")

    extension = open_extension(chromium)
    ask_to_pair(extension, hub).click("Pair")
    extension.click("Join")
    expect(extension.text("In sync")).to_be_visible()

    site = chromium.open(serve().page(head=""))
    agent = Agent(site)
    assert agent.tools == {}
    extension.go("privacy")
    extension.page.get_by_label("Give assistants your memory on a site").fill(site.url)
    consent = window_opened_by(extension, "Choose…")
    expect(consent.text("own scripts can call the same tools")).to_be_visible()
    assert axe_violations(consent.page) == []
    press_to_close(consent.page, "Allow")
    assert texts(agent.call("recall_lore", query="allergic")) == ["Allergic to peanuts"]
    assert len(agent.tools) == 5
    assert Agent(chromium.open(serve().page(head=""))).tools == {}

    agent.call("record_lore", text="Prefers a window seat")
    expect(person.card("Prefers a window seat")).to_be_visible()
    assert texts(cursor("recall_lore", query="where to sit?"))[0] == "Prefers a window seat"

    person.click("Forget", person.card("peanuts"))
    person.expect_cards("Prefers a window seat")
    wait_until(site, lambda: texts(agent.call("list_lore")) == ["Prefers a window seat"])
    assert texts(cursor("list_lore")) == texts(desktop("list_lore")) == ["Prefers a window seat"]
    assert b"Allergic" not in hub.db.read_bytes()

    extension.click("Turn the tools off")
    wait_until(site, lambda: agent.tools == {})


def test_a_codex_page_pairs_once_the_person_agrees_and_until_they_revoke(chromium, hub, serve):
    hub.request("entries.add", text="Plays the cello")
    site = serve(csp=f"{STRICT_CSP}; connect-src 'self' http://127.0.0.1:*")
    codex = Interface(chromium.open(site.base))

    window = ask_to_pair(codex, hub)
    expect(window.text("open the whole address")).to_be_visible()
    person = Interface(chromium.open(hub.url))
    expect(window.text(f"Pair {site.origin} with your memory?")).to_be_visible()
    press_to_close(window.page, "Cancel")
    assert hub.request("hub.pairings")["pairings"] == []

    window_opened_by(codex, "Pair with the hub").click("Pair")
    codex.click("Join")
    expect(codex.text("In sync")).to_be_visible()
    codex.go("codex")
    expect(codex.card("Plays the cello")).to_be_visible()

    person.go("sync")
    expect(person.page.get_by_role("region", name="Paired browsers")).to_contain_text(site.origin)
    assert axe_violations(person.page) == []
    person.click("Revoke")
    person.click("Revoke", person.question)
    codex.go("sync")
    expect(codex.text("The hub has ended this pairing")).to_be_visible()

    ask_to_pair(codex, hub).click("Pair")
    codex.click("Join")
    expect(codex.page.get_by_role("heading", name="In sync", exact=True)).to_be_visible()
    expect(codex.button("Shut out a lost device")).to_be_hidden()
    person.go("privacy")
    person.click("Erase everything")
    expect(person.question).to_contain_text("There is no link to bring anything back")
    person.page.get_by_label("On all devices", exact=True).check()
    person.click("Erase everything", person.question)
    wait_until(codex.page, lambda: all_texts(codex.page) == [])
