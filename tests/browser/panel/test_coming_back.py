"""Back, Forward, reload and quick links, with the back-forward cache on as people have it."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import all_texts, wait_until
from tests.browser.support.wamp import answer, begin, begin_request, press, wamp


@pytest.fixture(scope="module")
def module_chromium(module_launch):
    return module_launch(ignore_default_args=["--disable-back-forward-cache"])


class Trip:
    """Follows a link to another page of the site, and comes back to the very same page."""

    def __init__(self, panel):
        self.panel = panel

    def __enter__(self):
        self.panel.page.evaluate("window.wasHere = true")
        self.panel.page.goto(f"{self.panel.page.url}?next")
        return self.panel.open_panel()

    def __exit__(self, *_):
        self.panel.page.go_back(wait_until="commit")
        assert self.panel.page.evaluate("window.wasHere"), "the page was loaded anew"


def test_back_shows_what_the_next_page_wrote_forgot_and_typed(panel):
    panel.add("Forgotten later")
    panel.composer.fill("Begun here")
    with Trip(panel):
        expect(panel.composer).to_have_value("Begun here")
        panel.click("Forget")
        panel.add("Added there")
        panel.composer.fill("Begun there")
    panel.expect_cards("Added there")
    expect(panel.composer).to_have_value("Begun there")

    with Trip(panel):
        panel.create_space("Picked there")
    panel.expect_space("Picked there")
    panel.expect_cards()


def test_back_shows_nothing_that_was_erased_and_stores_nothing_again(panel):
    panel.allow_app("Recipe Box")
    panel.add("A secret")
    panel.add("Another secret")
    panel.click("Forget", panel.card("Another"))
    panel.composer.fill("Half a secret")
    # Sent as the page is left, so that its answer never arrives.
    panel.page.evaluate("""addEventListener("pagehide", () => {
      window.late = wampPy.callTool("record_lore", { text: "A late secret" });
    })""")
    with Trip(panel):
        expect(panel.card("A late secret")).to_be_visible()
        panel.page.evaluate("wampPy.erase()")

    expect(panel.text("One memory for your AI assistants")).to_be_visible()
    expect(panel.text("secret")).to_have_count(0)
    expect(panel.composer).to_have_value("")
    assert wamp(panel.page, "isPermissionGranted") is False
    assert "erased" in panel.page.evaluate("late")["error"]["message"]
    assert all_texts(panel.page) == []


def test_an_allow_holds_on_the_next_page_before_the_engine_has_started(host, chromium):
    host.faults["assets/libraries"] = held_back = threading.Event()
    page = chromium.open(host.page())
    begin_request(page)
    press(page, "Allow")
    wait_until(page, lambda: wamp(page, "isPermissionGranted"))

    page.goto(host.page())
    assert wamp(page, "isPermissionGranted") is True
    written = begin(page, "agentMemory.contributeMemory([{ text: 'Likes tea' }], 'shop')")
    held_back.set()
    result = written()
    assert result["success"], result


def test_an_allow_outlasts_an_engine_that_could_not_be_downloaded(host, chromium):
    host.faults["assets/libraries"] = 503
    page = chromium.open(host.page())
    assert answer(page, "Allow")["granted"]
    assert "could not be downloaded" in wamp(page, "getContext")["error"]["message"]

    host.faults.clear()
    page.goto(host.page())
    assert wamp(page, "getContext")["success"]


def test_back_forward_and_reload_keep_to_the_codex_pages_views(module_host, chromium):
    codex = Interface(chromium.open(module_host.base))
    page = codex.page
    history = page.get_by_role("region", name="History")
    expect(codex.composer).to_be_visible()
    codex.create_space("Travels")
    codex.record("Went to Oslo")
    codex.go("privacy")
    codex.go("codex")
    codex.choose("History and relations")
    page.reload()
    expect(history).to_be_visible()

    page.go_back()
    expect(codex.composer).to_be_visible()
    page.go_back()
    codex.click("Erase everything")
    page.go_forward()
    expect(codex.question).to_be_hidden()
    page.go_forward()
    expect(history).to_be_visible()
    codex.click("Back")
    expect(codex.composer).to_be_visible()

    for mistyped in ("#nowhere", "#entry"):
        page.goto(module_host.base + mistyped)
        expect(codex.composer).to_be_visible()
    page.goto(module_host.base + "#entry/%E0%A4")
    expect(codex.text("This entry is gone")).to_be_visible()


def test_a_sites_panel_leaves_the_address_alone(panel):
    before = panel.page.evaluate("[location.href, history.length]")
    panel.go("privacy")
    expect(panel.button("Erase everything")).to_be_visible()
    assert panel.page.evaluate("[location.href, history.length]") == before
