"""The privacy view, and the notices about the store."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import Agent, call_tool, wait_until

# Cuts in half each stored record that holds a word, and counts them.
DAMAGE = """async (word) => {
  const done = (request) =>
    new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const database = await done(indexedDB.open("wamp-py:default"));
  const records = database.transaction("records", "readwrite").objectStore("records");
  const [keys, values] = await Promise.all([done(records.getAllKeys()), done(records.getAll())]);
  const holding = keys.filter((_, at) => new TextDecoder().decode(values[at]).includes(word));
  for (const key of holding) {
    const bytes = values[keys.indexOf(key)];
    await done(records.put(bytes.slice(0, bytes.length / 2), key));
  }
  database.close();
  return holding.length;
}"""


def refusal(page, name, **arguments):
    return call_tool(page, name, **arguments).get("error", {}).get("code")


def test_the_switch_decides_what_agents_may_do_but_not_the_person(panel):
    page = panel.page
    panel.go("privacy")
    page.get_by_role("radio", name="Read only").check()
    wait_until(page, lambda: refusal(page, "record_lore", text="No") == "PERMISSION_DENIED")
    assert refusal(page, "list_lore") is None

    page.get_by_role("radio", name="Nothing").check()
    wait_until(page, lambda: refusal(page, "list_lore") == "PERMISSION_DENIED")
    panel.go("codex")
    panel.add("Still mine")
    expect(panel.card("Still mine")).to_be_visible()

    panel.go("privacy")
    page.get_by_role("radio", name="Read and write").check()
    wait_until(page, lambda: refusal(page, "record_lore", text="Yes") is None)


def test_the_switch_shows_and_keeps_the_last_choice_while_the_engine_is_slow(panel):
    page = panel.page
    panel.go("privacy")
    panel.hold("privacy.allow_agents")
    for name in ("Read only", "Nothing", "Read only"):
        page.get_by_role("radio", name=name).check()
    panel.record("Makes the view load again")
    page.wait_for_timeout(500)
    assert page.get_by_role("radio", name="Read only").is_checked()

    panel.release()
    rows = page.get_by_role("region", name="Recent reads and writes").get_by_role("listitem")
    expect(rows.nth(3)).to_contain_text("Added an entry")  # below the three choices
    assert refusal(page, "record_lore", text="No") == "PERMISSION_DENIED"
    assert refusal(page, "list_lore") is None
    page.get_by_role("radio", name="Read and write").check()
    wait_until(page, lambda: refusal(page, "record_lore", text="Yes") is None)


def test_recent_reads_and_writes_name_their_caller_in_words(panel):
    page = panel.page
    rows = page.get_by_role("region", name="Recent reads and writes").get_by_role("listitem")

    def expect_latest(caller, deed):
        expect(rows.first).to_contain_text(re.compile(rf"{caller}.*\s+{deed}"))

    panel.go("privacy")
    expect(panel.text("This switch cannot stop this site's own code")).to_be_visible()
    Agent(page).call("record_lore", text="Something")
    expect_latest("Assistant", "Added an entry")
    panel.tool("recall_lore", query="something")
    expect_latest("This site's assistant", "Searched the entries")

    page.get_by_role("radio", name="Nothing").check()
    expect_latest("You", "Changed what assistants may do")
    Agent(page).call("record_lore", text="Something else")
    expect_latest("Assistant", "Tried to write, and was denied")
    page.evaluate("wampPy.exportFile()")
    expect_latest("This site's code", "Exported the entries")
    page.evaluate("agentMemory.getContext()")
    expect_latest("App: http", "Tried to read, and was denied")
    page.get_by_role("radio", name="Read and write").check()
    expect_latest("You", "Changed what assistants may do")


def test_a_grant_is_listed_and_revoked(panel):
    page = panel.page
    panel.allow_app("Recipe Box")
    read = "agentMemory.getContext({}).then((result) => result.success, () => false)"
    assert page.evaluate(read)

    panel.go("privacy")
    grants = page.get_by_role("region", name="Sites and apps with access")
    expect(grants).to_contain_text("Recipe Box")
    assert page.evaluate(read)
    expect(grants).to_contain_text("2 reads")
    panel.click("Revoke", grants)
    expect(grants).to_contain_text("No site or app")
    assert not page.evaluate(read)


@pytest.fixture
def persistence(chromium, module_host):
    """Left alone, Chromium grants it once a site has been used enough, as in these tests."""
    browser = chromium.cdp()
    asked = {"permission": {"name": "persistent-storage"}, "origin": module_host.origin}
    yield lambda setting: browser.send("Browser.setPermission", asked | {"setting": setting})
    browser.send("Browser.resetPermissions")


def test_without_persistent_storage_the_panel_says_so_and_offers_a_backup(panel, persistence):
    persistence("denied")
    warning = panel.text("This browser may clear your memory")
    panel.add("Worth keeping")
    expect(warning).to_be_visible()
    panel.click("Back up")
    expect(panel.page.get_by_role("heading", name="Import and export")).to_be_visible()

    panel.click("Dismiss notice")
    panel.page.reload()
    panel.open_panel().go("privacy")
    storage = panel.page.get_by_role("region", name="Storage")
    expect(storage).to_contain_text(re.compile(r"\d [kM]B used"))
    expect(storage).to_contain_text("Persistent storage not granted")
    expect(warning).to_be_hidden()


def test_persistent_storage_is_reported_once_granted(panel, persistence):
    persistence("granted")
    panel.add("Worth keeping")
    panel.go("privacy")
    expect(panel.text("Persistent storage granted")).to_be_visible()
    expect(panel.text("This browser may clear your memory")).to_be_hidden()


def test_erase_everything_asks_first_and_empties_every_tab(panel, chromium):
    panel.add("A secret")
    other = Interface(chromium.open(panel.page.url)).open_panel()
    other.expect_cards("A secret")

    panel.go("privacy")
    panel.click("Erase everything")
    panel.page.keyboard.press("Escape")
    assert list(panel.stored()) == ["A secret"]

    panel.click("Erase everything")
    panel.click("Erase everything", panel.question)
    for tab in (panel, other):
        expect(tab.text("One memory for your AI assistants")).to_be_visible()
    assert panel.stored() == {}


def test_a_damaged_record_is_reported_and_the_rest_shows(panel, chromium):
    panel.record("Sound")
    panel.record("Doomed")
    assert panel.page.evaluate(DAMAGE, "Doomed") == 1
    chromium.kill_shared_workers()
    panel.page.reload()

    panel.open_panel().expect_cards("Sound")
    warning = panel.page.get_by_role("alert").filter(has_text="1 stored record is damaged")
    expect(panel.button("Back up", warning)).to_be_visible()

    panel.go("privacy")
    panel.click("Remove damaged records")
    panel.click("Remove", panel.question)
    expect(warning).to_be_hidden()
