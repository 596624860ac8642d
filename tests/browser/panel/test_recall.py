"""Changed facts, dates, weak matches and names, as a person meets them."""

from playwright.sync_api import expect

from tests.browser.support import wait_for_model


def test_the_person_says_that_one_entry_replaces_another(panel):
    three, four, five = (f"The party reached level {number}" for number in (3, 4, 5))
    panel.add(three)
    wait_for_model(panel.page)
    panel.add(four)
    panel.double_click(panel.button(f"Replace “{three}”"))
    panel.expect_cards(four)
    expect(panel.text("replace an earlier entry?")).to_have_count(0)
    panel.click("Undo", panel.toast("Replaced"))
    panel.expect_cards(four, three)

    panel.search_box.fill("what level are we?")
    mark = panel.cards.filter(has_text="Possibly out of date")
    expect(mark).to_have_attribute("aria-label", three)
    panel.click("That replaces this", mark)
    panel.expect_cards(four)
    panel.click("Clear search")

    panel.record(five)
    panel.click("Duplicates")
    panel.click("Replace the other")
    expect(panel.text("No likely duplicates")).to_be_visible()
    assert list(panel.stored()) == [five]

    panel.click("Codex")
    panel.record("We retired from adventuring")
    panel.click("Replace", panel.card("retired"))
    panel.page.get_by_role("radio", name=five).check()
    panel.click("This replaces that")
    panel.expect_cards("We retired from adventuring")


def test_dates_weak_matches_and_names(panel):
    panel.record("We paid Mira at [[the mill]]", when="2024-02-01")
    panel.record("Bought a mule", when="2024-03-01")
    panel.click("Set a date")
    panel.page.get_by_label("Happened on").fill("2024-01-10")
    panel.add("We met Mira in Saltmarch")
    wait_for_model(panel.page)
    panel.expect_cards("mule", "paid Mira", "met Mira")

    panel.click("Filter by date")
    panel.page.get_by_label("To", exact=True).fill("2024-02-01")
    panel.expect_cards("paid Mira", "met Mira")
    panel.page.get_by_label("From", exact=True).fill("2024-01-11")
    panel.expect_cards("paid Mira")
    panel.click("Any date")

    panel.search_box.fill("quantum physics")
    expect(panel.text("Only weak matches")).to_be_visible()
    panel.search_box.fill("everything about mira")
    expect(panel.page.get_by_role("heading", name="Weaker matches")).to_be_visible()
    expect(panel.text("Only weak matches")).to_have_count(0)

    panel.click("Everything about Mira")
    panel.expect_cards("met Mira", "paid Mira")
    panel.click("History and relations", panel.card("met Mira"))
    panel.click("Back")
    panel.click("[[the mill]]")
    expect(panel.page.get_by_role("heading", name="the mill")).to_be_visible()
    panel.expect_cards("paid Mira")

    panel.click("Graph")
    panel.click("Saltmarch")
    panel.click("Everything about Saltmarch")
    panel.expect_cards("met Mira")
