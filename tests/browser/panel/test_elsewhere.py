"""What happened in another space, another tab or another copy of the store."""

import re
import threading

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, call_tool, wait_for_model, wait_until

BACK_UP = "async () => { window.backup = await wampPy.exportFile() }"
RESTORE = "async () => (await wampPy.importFile(backup)).ok"


def test_history_says_what_happened_and_who_wrote_each_wording(panel):
    panel.add("Pay account 111")
    (entry,) = panel.tool("list_lore")["entries"]
    panel.tool("revise_lore", id=entry["id"], expected_version=1, text="Pay account 999")
    expect(panel.card("999")).to_be_visible()
    panel.choose("Pin")
    expect(panel.cards).to_contain_text("Pinned")
    expect(panel.cards).to_contain_text(re.compile(r"You\s+changed by\s+Assistant"))

    panel.choose("History and relations")
    versions = panel.page.get_by_role("region", name="History").get_by_role("listitem")
    told = [
        r"Pinned by\s+You\s+Wording by\s+Assistant",
        r"Reworded by\s+Assistant",
        r"Added by\s+You",
    ]
    expect(versions).to_contain_text([re.compile(each) for each in told])

    for version in range(3, 53):
        panel.tool("revise_lore", id=entry["id"], expected_version=version, tags=[f"{version}"])
    panel.click("Show earlier versions")
    expect(versions).to_have_count(53)


def test_two_edits_that_did_not_see_each_other_are_flagged_and_settled(panel):
    page = panel.page
    panel.record("Untouched")
    entry = panel.record("Meet on Monday")
    page.evaluate(BACK_UP)
    page.evaluate("window.common = backup")
    panel.tool("revise_lore", id=entry["id"], expected_version=1, text="Meet on Tuesday")
    page.evaluate(BACK_UP)

    page.evaluate("wampPy.useStore('laptop').then(() => wampPy.importFile(common))")
    panel.tool("revise_lore", id=entry["id"], expected_version=1, text="Meet on Friday")
    assert page.evaluate(RESTORE)

    panel.filter("Edited in two places")
    panel.expect_cards("Edited in two places")
    panel.click("Choose a wording")
    expect(page.locator("mark")).to_have_text(["Friday", "Tuesday"])
    assert axe_violations(page) == []
    panel.click("Use this wording")
    expect(page.get_by_role("region", name="Edited in two places")).to_be_hidden()
    assert list(panel.stored()) == ["Meet on Tuesday", "Untouched"]
    panel.click("Back")
    panel.click("Edited in two places")
    expect(panel.button("Edited in two places")).to_be_hidden()


def test_a_relation_to_a_moved_entry_names_its_space_and_leads_there(panel):
    panel.relate(panel.record("Ada"), "knows", panel.record("Bob"))
    home = panel.space_picker.input_value()
    panel.create_space("Friends")
    panel.space_picker.select_option(home)
    panel.click("Select")
    panel.card("Bob").get_by_role("checkbox").check()
    panel.click("Move")
    panel.question.get_by_label("Move to").select_option(label="Friends")
    panel.click("Move", panel.question)
    expect(panel.toast("Now leading to another space: 1 relation")).to_be_visible()

    panel.choose("History and relations", panel.card("Ada"))
    expect(panel.text("In the space “Friends”")).to_be_visible()
    panel.click("Bob")
    panel.expect_space("Friends")
    expect(panel.page.locator("wamp-entry-view").get_by_role("article")).to_contain_text("Bob")


def test_only_the_tab_that_deleted_a_space_leaves_it(panel, chromium):
    def refusal(page):
        return call_tool(page, "record_lore", text="Meant for the project").get("error", {})

    panel.create_space("Project")
    panel.add("A note")
    other = Interface(chromium.open(panel.page.url)).open_panel()
    unopened = chromium.open(panel.page.url)
    with other.timers_stopped():
        other.button("Forget").press("Enter")
        panel.button("Manage spaces").press("Enter")
        panel.page.get_by_role("menuitem", name="Rename or delete space").press("Enter")
        panel.button("Delete space").press("Enter")
        expect(panel.question).to_contain_text("cannot be undone")
        panel.button("Delete space").press("Enter")
        panel.expect_space("Default")
        other.button("Undo").press("Enter")
        expect(other.toast("Could not undo. This space has been deleted")).to_be_visible()

    assert [refusal(page)["code"] for page in (other.page, unopened)] == ["NOT_FOUND"] * 2
    assert chromium.open(panel.page.url).evaluate("wampPy.status()")["space"] == "default"
    expect(other.text("This space was deleted")).to_be_visible()
    other.page.reload()
    other.open_panel().expect_space("Deleted space")
    other.click("Open “Default”")
    other.expect_space("Default")
    assert refusal(other.page) == {}


def test_erasing_keeps_the_switch_and_stops_a_write_under_way(host, launch):
    chromium = launch(service_workers="block")  # or it would serve the script that is held
    page = chromium.open(host.page())
    panel = Interface(page).open_panel()
    panel.allow_app("Recipe Box")
    panel.record("Brings the model into this browser")
    wait_for_model(page)
    # A write waits for a model whose files are at hand, and this one cannot finish loading.
    host.faults["assets/onnx-"] = model_held = threading.Event()
    chromium.restart()
    page = chromium.open(host.page())
    panel = Interface(page).open_panel()
    panel.go("privacy")
    page.evaluate("""() => {
      const memories = Array.from({ length: 40 }, (_, at) => ({ text: `Memory ${at}` }));
      agentMemory.contributeMemory(memories, "shop").then((result) => (window.outcome = result));
    }""")
    page.get_by_role("radio", name="Read only").check()
    panel.click("Erase everything")
    panel.click("Erase everything", panel.question)
    expect(panel.text("One memory for your AI assistants")).to_be_visible()
    panel.go("privacy")
    expect(page.get_by_role("radio", name="Read only")).to_be_checked()

    # With the switch and the grant back, only the erasure stands in the write's way.
    page.get_by_role("radio", name="Read and write").check()
    panel.allow_app("Recipe Box")
    assert page.evaluate("window.outcome") is None
    model_held.set()
    outcome = wait_until(page, lambda: page.evaluate("window.outcome"))
    assert "erased" in outcome["error"]["message"]
    assert panel.stored() == {}
