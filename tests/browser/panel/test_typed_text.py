"""What the person types is kept: across reloads and links, in its space, and while it is sent."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import wait_until

WEB_STORAGE = "JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"


def reload(panel):
    panel.page.once("dialog", lambda dialog: dialog.accept())
    panel.page.reload()
    panel.open_panel()


def test_a_note_and_an_edit_survive_a_reload_and_stay_in_their_space_and_tab(panel, chromium):
    panel.record("Lives in Leeds")
    home = panel.space_picker.input_value()
    panel.composer.fill("Half a thought")
    panel.note_tags.fill("later")
    panel.click("Edit")
    panel.editor.fill("Lives in York")
    reload(panel)
    expect(panel.editor).to_have_value("Lives in York")
    expect(panel.note_tags).to_have_value("later")
    expect(Interface(chromium.open(panel.page.url)).open_panel().composer).to_have_value("")

    panel.create_space("Elsewhere")
    expect(panel.composer).to_have_value("")
    expect(panel.editor).to_be_hidden()
    panel.space_picker.select_option(home)
    expect(panel.composer).to_have_value("Half a thought")

    panel.click("Save")
    panel.click("Add entry")
    panel.expect_cards("Half a thought", "Lives in York")
    assert not re.search("thought|York|Leeds", panel.page.evaluate(WEB_STORAGE))


def test_a_draft_stays_with_its_store(panel):
    panel.composer.fill("Before logging out")
    panel.page.evaluate("wampPy.useStore('guest')")
    expect(panel.composer).to_have_value("")
    panel.page.evaluate("wampPy.useStore('default')")
    expect(panel.composer).to_have_value("Before logging out")


def test_a_slow_add_shows_that_it_works_and_takes_every_press(panel):
    panel.hold("entries.add")
    panel.composer.fill("First")
    panel.click("Add entry")
    expect(panel.text("Adding “First”")).to_be_visible()
    panel.click("Add entry")
    panel.page.keyboard.type("Second")
    panel.click("Add entry")
    expect(panel.text("Adding “First”, “Second”…")).to_be_visible()
    panel.page.keyboard.type("Third")

    panel.release()
    expect(panel.cards).to_have_count(2)
    expect(panel.text("What is in the box is not yet")).to_be_visible()
    expect(panel.text("Entry added")).to_be_hidden()
    expect(panel.composer).to_have_value("Third")
    assert set(panel.stored()) == {"First", "Second"}


def test_an_add_that_a_reload_cut_off_is_finished_by_the_next_page(panel):
    panel.hold("entries.add")
    panel.composer.fill("Sent at the last moment")
    panel.click("Add entry")
    panel.page.keyboard.type("The next one")
    reload(panel)
    panel.expect_cards("Sent at the last moment")
    expect(panel.composer).to_have_value("The next one")


def test_a_refused_note_comes_back_beside_the_next_one(panel):
    panel.hold("entries.add")
    panel.composer.fill("Badly tagged")
    panel.note_tags.fill("x" * 1000)
    panel.click("Add entry")
    panel.page.keyboard.type("The next one")
    panel.release()
    expect(panel.composer).to_have_value("Badly tagged\n\nThe next one")
    expect(panel.page.get_by_role("alert").filter(has_text="tag")).to_be_visible()


@pytest.mark.parametrize("panel_is_loaded", [True, False])
def test_erasing_an_entry_erases_its_saved_draft(panel, chromium, panel_is_loaded):
    panel.record("The code is 1234")
    panel.click("Edit")
    panel.editor.fill("The code is 1234, or was, for the safe")
    if not panel_is_loaded:
        panel.page.once("dialog", lambda dialog: dialog.accept())
        panel.page.reload()
    assert "safe" in panel.page.evaluate(WEB_STORAGE)

    Interface(chromium.open(panel.page.url)).open_panel().click("Forget")
    wait_until(panel.page, lambda: "safe" not in panel.page.evaluate(WEB_STORAGE))
    if panel_is_loaded:
        panel.editor.press_sequentially(" once")
        expect(panel.editor).to_have_value(re.compile("or was"))
        assert "safe" not in panel.page.evaluate(WEB_STORAGE)


def test_a_tab_that_is_away_holds_only_what_was_typed_over_an_entry(panel, chromium, module_host):
    url = panel.page.url
    entry = panel.record("Code 1234 opens the safe", tags=["secret"])
    panel.click("Edit")
    panel.editor.fill("Maybe Code 1234 opens the safe on Mondays")
    panel.tool("revise_lore", id=entry["id"], expected_version=1, text="Code 5678 opens the safe")
    reload(panel)
    expect(panel.editor).to_have_value("Maybe Code 1234 opens the safe on Mondays")
    panel.click("Save")
    expect(panel.button("Keep mine")).to_be_visible()

    panel.page.once("dialog", lambda dialog: dialog.accept())
    panel.page.goto(module_host.page(head=""))
    assert not re.search("Code|safe|secret", panel.page.evaluate(WEB_STORAGE))
    other = Interface(chromium.open(url)).open_panel()
    other.click("Forget")
    other.expect_cards()

    panel.page.goto(url)
    expect(panel.open_panel().editor).to_have_value("Maybe on Mondays")
    panel.click("Save as a new entry")
    panel.expect_cards("Maybe on Mondays")


def test_erasing_the_store_reaches_the_draft_of_a_tab_that_was_away(panel, chromium, module_host):
    url = panel.page.url
    panel.composer.fill("Half a secret")
    panel.page.goto(module_host.page(head=""))
    chromium.open(url).evaluate("wampPy.erase()")
    panel.page.goto(url)
    assert "secret" not in panel.page.evaluate(WEB_STORAGE)


def test_the_keys_that_end_composing_text_are_not_shortcuts(panel):
    panel.record("Something to search")
    # No browser but Safari sends this event, so it is made by hand.
    confirming = {"keyCode": 229, "isComposing": False, "bubbles": True, "composed": True}
    panel.search_box.fill("にほん")
    panel.search_box.dispatch_event("keydown", {**confirming, "key": "Escape"})
    assert panel.search_box.input_value() == "にほん"

    panel.go("scribe")
    message = panel.page.get_by_role("textbox", name="Your message")
    message.fill("日本")
    message.dispatch_event("keydown", {**confirming, "key": "Enter"})
    assert message.input_value() == "日本"
