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
    panel.go("duplicates")
    panel.click("Replace the other")
    expect(panel.text("No likely duplicates")).to_be_visible()
    assert list(panel.stored()) == [five]

    panel.go("codex")
    panel.record("We retired from adventuring")
    panel.choose("Replace", panel.card("retired"))
    panel.page.get_by_role("radio", name=five).check()
    panel.click("This replaces that")
    panel.expect_cards("We retired from adventuring")


def test_dates_weak_matches_and_names(panel):
    panel.record("We paid Mira at [[the mill]]", when="2024-02-01")
    panel.record("Bought a mule", when="2024-03-01")
    panel.composer.fill("We met")
    panel.click("Set a date")
    panel.page.get_by_label("Happened on").fill("2024-01-10")
    panel.add("We met Mira in Saltmarch")
    wait_for_model(panel.page)
    panel.expect_cards("mule", "paid Mira", "met Mira")

    panel.click("Filters")
    panel.page.get_by_label("To", exact=True).fill("2024-02-01")
    panel.expect_cards("paid Mira", "met Mira")
    panel.page.get_by_label("From", exact=True).fill("2024-01-11")
    panel.expect_cards("paid Mira")
    panel.click("Clear filters")
    panel.click("Filters")

    panel.add("Sold the mule")
    expect(panel.card("Sold")).to_contain_text("Just now")
    panel.click("Edit", panel.card("Sold"))
    panel.page.get_by_label("Happened on").fill("2024-02-15")
    panel.click("Save")
    panel.expect_cards("Bought a mule", "Feb 15, 2024", "paid Mira", "met Mira")

    panel.search_box.fill("quantum physics")
    expect(panel.text("Only weak matches")).to_be_visible()
    panel.search_box.fill("everything about mira")
    expect(panel.page.get_by_role("heading", name="Weaker matches")).to_be_visible()
    expect(panel.text("Only weak matches")).to_have_count(0)
    panel.page.reload()
    expect(panel.open_panel().search_box).to_have_value("everything about mira")
    panel.click("Select")
    panel.click("Select all")
    expect(panel.page.get_by_role("checkbox", checked=True)).to_have_count(2)
    panel.click("Done")

    panel.click("Everything about Mira")
    panel.expect_cards("met Mira", "paid Mira")
    panel.choose("History and relations", panel.card("met Mira"))
    panel.click("Back")
    panel.click("[[the mill]]")
    expect(panel.page.get_by_role("heading", name="the mill")).to_be_visible()
    panel.expect_cards("paid Mira")

    panel.go("graph")
    panel.click("Saltmarch")
    panel.click("Everything about Saltmarch")
    panel.expect_cards("met Mira")

    panel.go("codex").click("Clear search")
    for text in ("Ingrid owes me 20 euros", "Rent is due on Friday", "Groceries cost more now"):
        panel.record(text)
    names = panel.go("names").page.get_by_role("group", name="Names").get_by_role("button")
    expect(names).to_have_text(["Mira 2", "Ingrid 1", "Saltmarch 1", "the mill 1"])
