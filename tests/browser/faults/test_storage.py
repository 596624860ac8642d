"""IndexedDB is closed, cleared, full or damaged."""

import random

import pytest

from tests.browser.faults.support import in_database, stored_text
from tests.browser.panel.driver import Interface
from tests.browser.support import all_entries, all_texts, call_tool, wait_for_model, wait_until

WATCH_TRANSACTIONS = """() => {
  const { transaction } = IDBDatabase.prototype;
  self.durabilities = [];
  IDBDatabase.prototype.transaction = function (...args) {
    const started = transaction.apply(this, args);
    self.connection = this;
    if (started.mode === "readwrite") durabilities.push(started.durability);
    return started;
  };
}"""
EXPORT = "async () => (await wampPy.exportFile()).text()"


@pytest.fixture
def page(module_host, chromium):
    page = chromium.open(module_host.page())
    page.evaluate("() => wampPy.erase()")
    return page


def test_every_commit_is_strict_and_a_closed_connection_is_reopened(module_host, chromium):
    page = chromium.open(module_host.page(store="watched"), shared=False)
    page.evaluate("() => wampPy.ready()")
    (worker,) = page.workers
    worker.evaluate(WATCH_TRANSACTIONS)
    entry = call_tool(page, "record_lore", text="Before")["entry"]
    worker.evaluate("() => connection.close()")
    assert call_tool(page, "record_lore", text="After")["ok"]
    assert call_tool(page, "forget_lore", id=entry["id"])["ok"]
    assert all_texts(page) == ["After"]
    durabilities = worker.evaluate("() => durabilities")
    assert len(durabilities) >= 3
    assert set(durabilities) == {"strict"}


def test_cleared_site_data_leaves_an_empty_store_that_works(module_host, chromium, page):
    call_tool(page, "record_lore", text="The innkeeper is gone")
    everything = {"origin": module_host.origin, "storageTypes": "indexeddb,local_storage"}
    chromium.context.new_cdp_session(page).send("Storage.clearDataForOrigin", everything)
    assert all_texts(page) == []
    assert call_tool(page, "recall_lore", query="innkeeper")["entries"] == []
    assert call_tool(page, "record_lore", text="A new start")["ok"]
    assert all_texts(page) == ["A new start"]


def test_the_next_visit_works_after_all_site_data_is_cleared(module_host, launch):
    browser, url = launch(), module_host.page(model="off")
    page = browser.open(url)
    call_tool(page, "record_lore", text="The innkeeper is gone")
    page.goto("about:blank")  # The worker lives on, and loses its lock.
    everything = {"origin": module_host.origin, "storageTypes": "all"}
    browser.context.new_cdp_session(page).send("Storage.clearDataForOrigin", everything)
    page.goto(url)
    assert call_tool(page, "record_lore", text="A new start").get("error") is None
    assert all_texts(page) == ["A new start"]


def test_an_erased_entry_leaves_no_word_behind(page):
    for number in range(40):  # Enough for the packed caches to be written.
        call_tool(page, "record_lore", text=f"Ordinary entry {number}")
    entry = call_tool(page, "record_lore", text="The zyxwombat hides", tags=["qvortag"])["entry"]
    call_tool(page, "revise_lore", id=entry["id"], expected_version=1, text="The zyxwombat fled")
    wait_for_model(page)
    wait_until(page, lambda: in_database(page, "return done(store('segments').count())"))
    assert "zyxwombat" in stored_text(page)

    call_tool(page, "forget_lore", id=entry["id"])
    page.get_by_role("button", name="Memory").click()
    Interface(page).go("bin")
    page.get_by_role("button", name="Empty bin").click()
    page.locator("dialog[open] button.danger").last.click()
    wait_until(page, lambda: "zyxwombat" not in stored_text(page))
    assert "qvortag" not in stored_text(page)
    assert "zyxwombat" not in page.evaluate(EXPORT)
    assert len(all_texts(page)) == 40


def test_a_damaged_record_costs_only_itself_and_the_person_is_told(chromium, page):
    for text in ("Sound one", "The doomed one", "Sound two"):
        call_tool(page, "record_lore", text=text)
    wait_for_model(page)
    chromium.kill_shared_workers()
    in_database(
        page,
        """for (const key of await done(store("records").getAllKeys())) {
          const value = await done(store("records").get(key));
          if (!new TextDecoder().decode(value).includes("doomed")) continue;
          value[value.length >> 1] ^= 1;
          await done(store("records").put(value, key));
        }""",
    )
    assert all_texts(page) == ["Sound two", "Sound one"]
    assert "Sound two" in page.evaluate(EXPORT)
    page.get_by_role("button", name="Memory").click()
    page.get_by_text("damaged").first.wait_for()


def test_at_the_quota_writes_are_refused_and_the_rest_works(host, chromium):
    host.faults = {"/assets/model-": 404}  # Embedding megabytes would only slow this down.
    page = chromium.open(host.page())
    quota = {"origin": host.origin, "quotaSize": 2_000_000}
    session = chromium.context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", quota)
    noise = random.Random(9)
    stored = 0
    for size in (45_000, 2_000, 20):
        while (result := call_tool(page, "record_lore", text=noise.randbytes(size).hex()))["ok"]:
            stored += 1
            assert stored < 2000, "the quota was never reached"
        assert result["error"]["code"] == "STORAGE_FULL"

    entries = all_entries(page)
    assert len(entries) == stored > 0
    assert len(page.evaluate(EXPORT)) > 90_000
    for entry in entries[-3:]:
        assert call_tool(page, "forget_lore", id=entry["id"])["ok"]
    assert len(all_entries(page)) == stored - 3

    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin})
    assert call_tool(page, "record_lore", text="There is room again")["ok"]
