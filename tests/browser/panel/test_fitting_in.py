"""What a site may make of the interface: inline, with fewer views, and in its own words."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, wait_for_model

# Every text and label that is drawn, through all shadow roots.
DRAWN = """() => {
  const found = [];
  (function walk(node) {
    if (node.nodeType === Node.TEXT_NODE && node.parentElement) found.push(node.data.trim());
    for (const name of ["aria-label", "aria-description", "placeholder"]) {
      found.push(node.getAttribute?.(name) ?? "");
    }
    if (node.shadowRoot) walk(node.shadowRoot);
    node.childNodes.forEach(walk);
  })(document.querySelector("wamp-panel"));
  return found;
}"""


def tabs(page):
    return page.get_by_role("navigation", name="Views", exact=True).get_by_role("button")


def test_the_panel_sits_inline_with_the_views_and_words_that_the_site_chose(site_page):
    page = site_page("<wamp-memory></wamp-memory>", views="codex, scribe", panel="off")
    page.set_viewport_size({"width": 600, "height": 800})
    page.evaluate("keys = []; addEventListener('keydown', ({ key }) => keys.push(key))")
    inline = Interface(page)
    expect(tabs(page)).to_have_text(["Entries", "Chat", "Privacy"])
    inline.composer.press_sequentially("Likes basil")
    assert page.evaluate("keys") == []

    page.evaluate("wampPy.setWords({ Codex: 'Notebook', Scribe: 'Helper' })")
    expect(tabs(page)).to_have_text(["Notebook", "Helper", "Privacy"])
    inline.click("Add entry")
    inline.expect_cards("Likes basil")
    for absent in ("Close", "Bin", "Duplicates", "Back up"):
        expect(inline.button(absent)).to_be_hidden()
    assert axe_violations(page) == []
    inline.click("Privacy")
    expect(inline.text("Your memory stays in this browser")).to_be_visible()

    # As a router does: the element is moved, and then another is made.
    page.evaluate("document.body.append(document.querySelector('wamp-memory'))")
    inline.record("Likes thyme")
    inline.click("Notebook")
    inline.expect_cards("Likes thyme", "Likes basil")
    page.evaluate("""() => {
      document.querySelector("main").innerHTML = '<wamp-memory data-views="bin"></wamp-memory>';
      document.querySelector("body > wamp-memory").remove();
    }""")
    expect(tabs(page)).to_have_text(["Bin", "Privacy"])
    expect(inline.text("The bin is empty")).to_be_visible()


def test_words_json_translates_every_view(panel, site):
    page = panel.page
    one = panel.record("一", tags=["二"])
    panel.relate(one, "三", panel.record("四", supersedes=panel.record("五")["id"]))
    panel.tool("revise_lore", id=one["id"], expected_version=1, text="六")
    panel.tool("forget_lore", id=panel.record("七")["id"])

    def in_capitals(text):
        return re.sub(r"(\{\w+\})|([a-z])", lambda found: found[1] or found[2].upper(), text)

    english = json.loads((site / "words.json").read_text())
    words = {name: in_capitals(text) for name, text in english.items()}
    words |= {"lang": "pl", "entries": {"one": "WPIS", "few": "WPISY", "other": "WPISÓW"}}
    page.evaluate("(words) => wampPy.setWords(words)", words)
    expect(panel.text("2 WPISY")).to_be_visible()
    expect(page.locator("wamp-launcher").get_by_role("button")).to_have_text("MEMORY")

    untranslated = set()
    for control, drawn in [
        ("REVIEW", "GUESSES THAT WAIT"),
        ("DUPLICATES", "NO LIKELY DUPLICATES"),
        ("ENTRIES", "2 WPISY"),
        ("FILTERS", "FROM"),
        ("MORE", "2 WPISY"),
        ("HISTORY AND RELATIONS", "CURRENT"),
        ("BACK", "2 WPISY"),
        ("BIN", "DAYS LEFT"),
        ("GRAPH", "FIT"),
        ("ASSISTANTS", "LEARNT LATELY"),
        ("CHAT", "TALK TO YOUR MEMORY"),
        ("SETTINGS", "PERSISTENT STORAGE"),
        ("IMPORT & EXPORT", "LAST BACKUP"),
    ]:
        panel.control(control).click()
        expect(page.locator(".view.open").get_by_text(drawn).first).to_be_visible()
        untranslated |= {text for text in page.evaluate(DRAWN) if re.search("[a-z]{3}", text)}
    assert {text for text in untranslated if not text.startswith("space-")} == set()


def test_the_panel_asks_before_the_model_and_names_its_size(host, chromium):
    def model_bytes():
        return sum(size for path, size in host.requests if re.search("model|onnx|token", path))

    panel = Interface(chromium.open(host.page(model="ask"))).open_panel()
    panel.add("Peanuts give me a dangerous rash")
    question = panel.text(re.compile(r"needs a download of \d+ MB"))
    named = int(re.search(r"(\d+) MB", question.inner_text())[1])
    panel.click("Not now")
    panel.search_box.fill("peanuts")
    expect(panel.cards).to_contain_text("% match")
    expect(question).to_be_hidden()
    assert model_bytes() == 0

    panel.go("privacy")
    panel.click("Download")
    expect(question).to_be_hidden()
    wait_for_model(panel.page)
    assert model_bytes() / 1e6 == pytest.approx(named, abs=1)
