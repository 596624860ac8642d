"""Adding, finding, correcting and forgetting, in a site's panel."""

import re

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import wait_for_model


def test_an_added_entry_is_stored_and_shows_its_date_author_and_tags(panel):
    expect(panel.text("One memory for your AI assistants")).to_be_visible()
    panel.add("I wear size 42 shoes", "sizes, shoes")
    panel.record("Prefers delivery on Fridays", when="2024-03-05T12:00:00Z")

    expect(panel.card("size 42")).to_contain_text(re.compile(r"Just now\s+You\s+sizes\s*shoes"))
    expect(panel.card("Fridays")).to_contain_text(re.compile(r"Mar 5, 2024\s+Assistant"))
    assert panel.stored()["I wear size 42 shoes"] == ["sizes", "shoes"]


def test_a_refused_entry_says_why_in_words_and_keeps_the_typing(panel):
    too_long = "x" * 100_001
    panel.composer.fill(too_long)
    panel.click("Add entry")

    expect(panel.page.get_by_role("alert").filter(has_text="100,000")).not_to_contain_text("_")
    assert panel.composer.input_value() == too_long


def test_typing_searches_by_meaning_and_tags_filter(panel):
    panel.record("Peanuts give me a dangerous rash", tags=["health"])
    panel.record("The parcel goes to the side door", tags=["delivery"])
    panel.record("The courier should ring twice", tags=["Delivery"])
    wait_for_model(panel.page)

    panel.search_box.press_sequentially("food allergies")
    expect(panel.cards.first).to_contain_text(re.compile(r"\d+% match\s+Peanuts"))

    panel.click("Clear search")
    panel.click("delivery", panel.card("parcel"))
    panel.expect_cards("courier", "parcel")
    panel.click("Filters")
    chips = panel.page.get_by_role("group", name="Filter by tag").get_by_role("button")
    expect(chips).to_have_text(["Delivery 2", "health 1"])
    chips.first.click()
    expect(panel.cards).to_have_count(3)


def test_text_and_tags_are_edited_in_place_by_keyboard(panel):
    panel.record("Lives in Leeds", tags=["home"])
    keyboard = panel.page.keyboard
    panel.button("Edit").press("Enter")
    expect(panel.editor).to_be_focused()
    keyboard.type(", by the canal")
    keyboard.press("Escape")  # must not throw the typing away, nor close the panel
    keyboard.press("Tab")
    keyboard.type("address")
    keyboard.press("Enter")

    expect(panel.button("Edit")).to_be_focused()
    assert panel.stored() == {"Lives in Leeds, by the canal": ["address"]}


def test_a_long_entry_is_cut_on_its_card_but_edited_whole(panel):
    text = "A long account. " * 300 + "The end"
    panel.record(text)
    expect(panel.button("Show all")).to_be_visible()
    expect(panel.cards).not_to_contain_text("The end")

    panel.click("Edit")
    expect(panel.editor).to_have_value(text)
    panel.click("Cancel")
    panel.click("Show all")
    expect(panel.cards).to_contain_text("The end")


def edit_while_an_agent_revises(panel):
    entry = panel.record("The meeting is on Monday")
    panel.click("Edit")
    panel.editor.fill("The meeting is on Tuesday")
    theirs = {"text": "The meeting is on Friday", "tags": ["work"]}
    panel.tool("revise_lore", id=entry["id"], expected_version=1, **theirs)
    panel.click("Save")
    expect(panel.page.get_by_role("region", name="Their version")).to_contain_text("Friday")
    expect(panel.editor).to_have_value("The meeting is on Tuesday")
    assert list(panel.stored()) == ["The meeting is on Friday"]


def test_in_a_conflict_the_person_can_keep_their_own(panel):
    edit_while_an_agent_revises(panel)
    panel.click("Keep mine")
    expect(panel.cards).to_contain_text(re.compile(r"Assistant\s+changed by\s+You"))
    assert panel.stored() == {"The meeting is on Tuesday": ["work"]}


def test_in_a_conflict_the_person_can_take_the_agents(panel):
    edit_while_an_agent_revises(panel)
    panel.click("Use theirs")
    expect(panel.editor).to_be_hidden()
    panel.expect_cards("Friday")

    panel.click("Undo")
    expect(panel.editor).to_have_value("The meeting is on Tuesday")
    panel.click("Cancel")

    panel.page.reload()
    panel.open_panel().choose("History and relations")
    discarded = panel.page.get_by_role("listitem").filter(has_text="Discarded edit")
    expect(discarded).to_contain_text(re.compile(r"Typed by\s+You\s+The meeting is on Tuesday"))
    panel.click("Restore discarded edit")
    expect(panel.card("Tuesday")).to_be_visible()


def test_an_edit_of_a_superseded_entry_says_so_and_fits_a_small_phone(site_page):
    page = site_page()
    page.set_viewport_size({"width": 320, "height": 568})
    panel = Interface(page).open_panel()
    entry = panel.record("Lives in Leeds")
    panel.click("Edit")
    mine = "Lives in Leeds. " + "By the canal. " * 30
    panel.editor.fill(mine)
    panel.record("Lives in York. " + "By the minster. " * 30, supersedes=entry["id"])
    panel.click("Save")

    expect(page.get_by_role("region", name="The newer entry")).to_contain_text("York")
    expect(page.get_by_role("region", name="Their version")).to_be_hidden()
    for choice in ("Use the newer entry", "Keep mine current"):
        expect(panel.button(choice)).to_be_in_viewport(ratio=1)
    panel.click("Keep mine current")
    expect(panel.editor).to_be_hidden()
    assert [text[:14] for text in panel.stored()] == ["Lives in York.", "Lives in Leeds"]


def test_typing_outlives_the_entry_being_forgotten_and_the_panel_closing(panel):
    entry = panel.record("Likes green")
    panel.click("Edit")
    panel.editor.fill("Likes dark green")
    panel.tool("forget_lore", id=entry["id"])
    panel.click("Close")
    panel.open_panel()
    expect(panel.button("Restore and save")).to_be_visible()

    panel.page.reload()
    expect(panel.open_panel().editor).to_have_value("Likes dark green")
    panel.go("bin").click("Restore")
    expect(panel.go("codex").button("Save")).to_be_visible()
    panel.tool("forget_lore", id=entry["id"])
    panel.click("Restore and save")
    expect(panel.editor).to_be_hidden()
    (saved,) = panel.tool("list_lore")["entries"]
    assert (saved["id"], saved["text"]) == (entry["id"], "Likes dark green")


def test_a_pinned_entry_comes_first(panel):
    panel.record("Older")
    panel.record("Newer")
    panel.choose("Pin", panel.card("Older"))

    panel.expect_cards("Older", "Newer")
    expect(panel.card("Older")).to_contain_text("Pinned")


def test_forgetting_erases_at_once_and_can_be_undone(panel):
    kept, entry = panel.record("Kept"), panel.record("A secret", tags=["private"])
    panel.click("Forget", panel.card("A secret"))
    panel.expect_cards("Kept")
    assert list(panel.stored()) == ["Kept"]
    expect(panel.button("Edit")).to_be_focused()
    view, toast = panel.page.locator(".view.open").bounding_box(), panel.toast("").bounding_box()
    assert view["y"] + view["height"] <= toast["y"] + 1

    panel.click("Undo")
    panel.expect_cards("A secret", "Kept")
    assert panel.tool("list_lore")["entries"] == [entry, kept]


def test_the_offer_to_undo_ends(panel):
    panel.record("A secret")
    panel.page.clock.install()
    panel.click("Forget")
    expect(panel.button("Undo")).to_be_visible()
    panel.page.clock.fast_forward(11_000)
    assert panel.button("Undo").count() == 0


def select(panel, *texts):
    panel.click("Select")
    for text in texts:
        panel.card(text).get_by_role("checkbox").check()


def test_selected_entries_are_retagged_moved_and_forgotten(panel):
    for text in ("Apples", "Beets", "Cherries"):
        panel.record(text, tags=["food", "new"])

    select(panel, "Apples", "Cherries")
    panel.click("Retag")
    panel.question.get_by_label("Tags to add").fill("fruit")
    panel.question.get_by_label("Tags to remove").fill("new")
    panel.click("Retag", panel.question)
    expect(panel.card("fruit")).to_have_count(2)
    assert panel.stored()["Apples"] == ["food", "fruit"]

    home = panel.space_picker.input_value()
    panel.create_space("Vegetables")
    panel.space_picker.select_option(home)
    select(panel, "Beets")
    panel.click("Move")
    panel.question.get_by_label("Move to").select_option(label="Vegetables")
    panel.click("Move", panel.question)
    panel.expect_cards("Cherries", "Apples")

    select(panel)
    panel.click("Select all")
    panel.click("Forget")
    panel.click("Forget", panel.question)
    panel.expect_cards()
    expect(panel.text("2 entries forgotten")).to_be_visible()
    panel.page.keyboard.press("Control+z")
    panel.expect_cards("Cherries", "Apples")

    panel.space_picker.select_option(label="Vegetables")
    panel.expect_cards("Beets")


def test_spaces_are_created_remembered_renamed_and_deleted(panel):
    panel.record("At home")
    project = "example.org/acme-industries/warehouse-inventory-service"
    panel.create_space(project)
    is_whole = "(name) => name.scrollHeight <= name.clientHeight + 1"
    assert panel.page.locator("wamp-spaces bdi").evaluate(is_whole)
    panel.create_space("Work")
    panel.add("At work")
    panel.page.reload()
    panel.open_panel().expect_space("Work")
    panel.expect_cards("At work")

    panel.choose("Rename or delete space")
    panel.page.keyboard.type("Office")
    panel.click("Rename", panel.question)
    panel.expect_space("Office")

    office = panel.space_picker.input_value()
    panel.record("A slip")
    panel.click("Forget", panel.card("A slip"))
    expect(panel.toast("A slip")).to_be_visible()
    panel.choose("Rename or delete space")
    panel.click("Delete space")
    expect(panel.question).to_contain_text("cannot be undone")
    panel.click("Delete space")
    expect(panel.space_picker).not_to_contain_text("Office")
    assert panel.toast("A slip").count() == 0
    assert panel.tool("list_lore", space=office)["entries"] == []


def test_a_write_in_one_tab_shows_in_another(panel, chromium):
    other = Interface(chromium.open(panel.page.url)).open_panel()
    other.add("Written next door")
    panel.expect_cards("Written next door")
