"""One action changes one item, says which, and can be taken back."""

from playwright.sync_api import expect

from tests.browser.support import axe_violations, wait_for_model


def test_a_double_click_forgets_or_pins_one_entry(panel):
    for text in ("Ants", "Bees", "Cats"):
        panel.record(text)
    panel.expect_cards("Cats", "Bees", "Ants")
    panel.double_click(panel.button("Forget", panel.card("Cats")))
    panel.click("More", panel.card("Ants"))
    panel.double_click(panel.page.get_by_role("menuitem", name="Pin"))
    panel.expect_cards("Ants", "Bees")
    entries = panel.tool("list_lore")["entries"]
    assert [entry["text"] for entry in entries if entry.get("pinned")] == ["Ants"]


def test_a_double_click_on_the_launcher_presses_nothing_in_the_panel(panel):
    panel.page.emulate_media(reduced_motion="reduce")
    panel.click("Close")
    panel.page.locator("wamp-app").evaluate("""(app) => {
      window.pressed = [];
      app.addEventListener("click", (event) => pressed.push(event.composedPath()[0].popover));
    }""")
    panel.double_click(panel.button("Memory"))
    assert panel.page.evaluate("pressed") == ["manual"]


def test_forgetting_a_fact_says_which_is_current_again(panel):
    panel.record("Lives in Bern", supersedes=panel.record("Lives in Oslo")["id"])
    panel.expect_cards("Lives in Bern")
    panel.click("Forget")
    expect(panel.toast("Bern")).to_contain_text("Current again: “Lives in Oslo”")


def test_each_forget_keeps_an_undo_that_names_its_entry(panel):
    texts = [f"Note {number}" for number in range(5)]
    for text in texts:
        panel.record(text)
    with panel.timers_stopped():
        for text in texts:
            panel.button("Forget", panel.card(text)).press("Enter")
            expect(panel.toast(text)).to_contain_text("Entry forgotten")
        panel.button("Undo", panel.toast("Note 0")).press("Enter")
        expect(panel.button("Undo")).to_have_count(4)
    panel.expect_cards("Note 0")


def test_duplicates_show_where_they_differ_and_a_double_click_merges_one_pair(panel):
    stories = ["The abbey's bell is rung at dawn. " * 25, "Salt comes by barge in spring. " * 25]
    for story in stories:
        for ending in ("Pay ten", "Pay nine"):
            panel.record(story + ending)
    wait_for_model(panel.page)
    panel.go("duplicates")
    expect(panel.page.locator("mark")).to_have_text(["nine", "ten"] * 2)

    panel.button("Keep both").first.press("Enter")
    expect(panel.button("Merge")).to_have_count(1)
    panel.button("Undo").press("Enter")
    expect(panel.button("Merge")).to_have_count(2)

    panel.double_click(panel.button("Merge").first)
    expect(panel.button("Merge")).to_have_count(1)
    assert len(panel.stored()) == 3
    panel.button("Undo", panel.toast("Entries merged")).press("Enter")
    expect(panel.button("Merge")).to_have_count(2)
    assert len(panel.stored()) == 4


def test_a_double_click_deletes_one_relation(panel):
    ada = panel.record("Ada")
    for name in ("Bob", "Cy", "Di"):
        panel.relate(ada, "knows", panel.record(name))
    panel.choose("History and relations", panel.card("Ada"))
    delete = panel.button("Delete relation: knows")
    panel.double_click(delete.first)
    expect(delete).to_have_count(2)
    assert len(panel.tool("memory_unified_get_related", id=ada["id"])["memories"]) == 2
    panel.button("Undo", panel.toast("Relation deleted: knows")).press("Enter")
    expect(delete).to_have_count(3)


def test_the_bin_is_counted_and_erases_one_item(panel):
    ada, bob = panel.record("Ada"), panel.record("Bob")
    panel.relate(ada, "knows", bob)
    (related,) = panel.tool("memory_unified_get_related", id=ada["id"])["memories"]
    panel.tool("forget_lore", id=related["relation"]["id"])
    for text in ("A secret", "A slip"):
        panel.tool("forget_lore", id=panel.record(text)["id"])
    expect(panel.button("Bin")).to_contain_text("3")

    panel.go("bin")
    items = panel.page.locator("wamp-bin-view").get_by_role("listitem")
    panel.double_click(panel.button("Erase", items.filter(has_text="A secret")))
    expect(panel.question).to_contain_text("A secret")
    panel.click("Erase", panel.question)
    expect(items).to_contain_text(["A slip", "“Ada” knows “Bob”"])
    assert axe_violations(panel.page) == []
    panel.click("Restore", items.last)
    expect(items).to_contain_text(["A slip"])
    panel.go("codex")
    expect(panel.button("Bin")).to_contain_text("1")
