"""History, relations, the graph, duplicates, superseded entries and the bin."""

from playwright.sync_api import expect

from tests.browser.support import wait_for_model


def test_history_names_who_made_each_revision_and_restores_one(panel):
    panel.add("The code is 1234")
    (entry,) = panel.tool("list_lore")["entries"]
    panel.tool("revise_lore", id=entry["id"], expected_version=1, text="The code is 9999")
    panel.choose("History and relations")

    revisions = panel.page.get_by_role("region", name="History").get_by_role("listitem")
    expect(revisions).to_contain_text(["Assistant", "You"])
    expect(revisions.last).to_contain_text("The code is 1234")
    panel.click("Restore version 1")
    expect(revisions).to_contain_text(["Version 3, current", "9999", "1234"])
    assert list(panel.stored()) == ["The code is 1234"]


def test_relations_are_added_followed_and_deleted(panel):
    flood = panel.record("The cellar flooded")
    panel.record("A pipe burst")
    panel.choose("History and relations", panel.card("pipe"))
    panel.click("Add relation")
    panel.page.get_by_label("Relation type").fill("caused")
    panel.page.get_by_role("radio", name="The cellar flooded").check()
    panel.click("Relate")

    panel.click("The cellar flooded")
    expect(panel.text("caused this entry")).to_be_visible()
    assert panel.tool("memory_unified_get_related", id=flood["id"], direction="in")["count"] == 1

    panel.click("Delete relation: caused")
    expect(panel.text("Nothing is related")).to_be_visible()
    assert panel.tool("memory_unified_get_related", id=flood["id"], direction="in")["count"] == 0


def test_the_graph_is_explored_from_node_to_entry(panel):
    rain, flood, cat, mouse = map(panel.record, ("Rain", "Flood", "Cat", "Mouse"))
    panel.relate(rain, "causes", flood)
    panel.relate(cat, "chases", mouse)
    panel.go("graph")
    nodes = panel.page.get_by_role("group", name="Graph of related entries").get_by_role("button")
    expect(nodes).to_have_count(4)

    panel.button("Rain").press("Enter")
    panel.click("Explore from here")
    expect(nodes).to_have_count(2)

    before = panel.button("Flood").bounding_box()["width"]
    panel.click("Zoom out")
    assert panel.button("Flood").bounding_box()["width"] < before

    panel.click("Flood")
    panel.click("Open entry")
    expect(panel.text("causes this entry")).to_be_visible()


def test_likely_duplicates_are_merged_or_kept_as_the_person_says(panel):
    panel.record("My dog is called Pepper", tags=["pets"])
    panel.record("My dog is named Pepper", tags=["family"])
    panel.record("The invoice is due on the 3rd of May")
    panel.record("The invoice is due on the 3rd of May.")
    wait_for_model(panel.page)
    panel.go("duplicates")
    pairs = panel.page.locator("wamp-duplicates-view form")
    expect(pairs).to_have_count(2)

    panel.click("Keep both", pairs.filter(has_text="invoice"))
    expect(pairs).to_have_count(1)
    panel.page.get_by_role("radio", name="called Pepper").check()
    panel.click("Merge")
    expect(panel.text("No likely duplicates")).to_be_visible()

    stored = panel.stored()
    assert len(stored) == 3
    assert stored["My dog is called Pepper"] == ["pets", "family"]


def test_a_superseded_entry_is_out_of_the_way_but_can_be_found(panel):
    old = panel.record("Lives in Leeds")
    panel.record("Moved to York", supersedes=old["id"])
    panel.expect_cards("Moved to York")

    panel.filter("Replaced")
    panel.expect_cards("Lives in Leeds")
    panel.click("a newer entry")
    expect(panel.page.get_by_role("region", name="Replaces")).to_contain_text("Lives in Leeds")


def test_what_an_agent_forgot_waits_in_the_bin(panel):
    for text in ("Wanted", "Unwanted"):
        panel.tool("forget_lore", id=panel.record(text)["id"])
    panel.go("bin")
    wanted = panel.page.get_by_role("listitem").filter(has_text="Wanted", has_not_text="Unwanted")
    expect(wanted).to_contain_text("30 days left")

    panel.click("Restore", wanted)
    expect(wanted).to_be_hidden()
    panel.click("Empty bin")
    panel.click("Empty bin", panel.question)
    expect(panel.text("The bin is empty")).to_be_visible()
    assert list(panel.stored()) == ["Wanted"]
