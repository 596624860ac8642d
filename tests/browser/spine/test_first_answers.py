"""A returning visitor's first read, answered before Python is up, and when it must not be."""

import pytest
from playwright.sync_api import expect

from tests.browser.faults.support import another_build, in_database, stored_text
from tests.browser.panel.driver import Interface
from tests.browser.support import call_tool, wait_until

COUNT = "return done(store('answers').count())"
# The engine never says "Yorvik", so an answer that does was served from the store.
MARK = """for (const key of await done(store("answers").getAllKeys())) {
  const answer = JSON.parse(await done(store("answers").get(key)));
  const marked = { ...answer, reply: answer.reply.replaceAll("York", "Yorvik"), ...argument };
  await done(store("answers").put(JSON.stringify(marked), key));
}"""
OPEN_AS_RELEASED = """() => new Promise((resolve) => {
  const opening = indexedDB.open("wamp-py:default", 1);
  opening.onsuccess = opening.onerror = () => resolve(opening.error?.name);
})"""


@pytest.fixture
def page(host, chromium):
    page = chromium.open(host.page(model="off"))
    call_tool(page, "record_lore", text="Lives in York", tags=["about-me"])
    call_tool(page, "record_lore", text="Pays with card 4111 1111 1111 1111", pinned=True)
    return page


def come_back(page, chromium, **changes):
    """Once answers have been left, marks them and ends the worker."""
    wait_until(page, lambda: in_database(page, COUNT) == 3)
    chromium.kill_shared_workers()
    wait_until(page, lambda: not chromium.shared_workers())
    in_database(page, MARK, changes)
    page.reload()


def context(page, **options):
    return page.evaluate("(options) => wampPy.context('', options)", options)["text"]


def test_they_are_masked_listed_given_once_and_end_with_what_they_hold(page, chromium):
    come_back(page, chromium)
    listed, first, again = page.evaluate("""async () => [
      await wampPy.callTool("list_lore"),
      await wampPy.context(undefined, { conversation: "monday" }),
      await wampPy.context(undefined, { conversation: "monday" }),
    ]""")
    assert [entry["text"] for entry in listed["entries"]] == [
        "Pays with card [masked]",
        "Lives in Yorvik",
    ]
    assert "Yorvik" in first["text"] and "[masked]" in first["text"]
    assert again == {"ok": True, "text": "", "entries": []}

    Interface(page).open_panel().go("privacy")
    rows = page.get_by_role("region", name="Recent reads and writes").get_by_role("listitem")
    expect(rows.filter(has_text="Listed the entries")).to_have_count(1)
    expect(rows.filter(has_text="Read memory for a message")).to_have_count(2)

    # A read does not overtake the write before it.
    come_back(page, chromium)
    listed = page.evaluate("""() => {
      wampPy.callTool("record_lore", { text: "Likes tea" });
      return wampPy.callTool("list_lore");
    }""")
    assert "Lives in York" in [entry["text"] for entry in listed["entries"]]

    # The commit that erases takes them along, and a build that would not cannot open the store.
    wait_until(page, lambda: in_database(page, COUNT))
    key = {"pk": {"S": "codex#default"}, "sk": {"S": listed["entries"][-1]["id"]}}
    page.evaluate("(Key) => wampPy.dispatch('DeleteItem', { TableName: 'codex', Key })", key)
    assert "Lives in Yor" not in stored_text(page)
    assert page.evaluate(OPEN_AS_RELEASED) == "VersionError"

    wait_until(page, lambda: in_database(page, COUNT))
    Interface(page).open_panel().go("privacy")
    page.get_by_role("radio", name="Nothing").check()
    wait_until(page, lambda: not call_tool(page, "list_lore")["ok"])
    page.wait_for_timeout(2000)  # They would have been left by now.
    assert in_database(page, COUNT) == 0


def test_none_is_served_past_its_time_after_an_approval_or_by_another_build(
    page, chromium, host, site, tmp_path
):
    come_back(page, chromium, until=page.evaluate("Date.now()"))
    assert "York" in context(page)

    come_back(page, chromium, until=2**50)
    in_database(page, "await done(store('vault').put('\"digest\"', 'wish/[\"default\", \"id\"]'))")
    assert "York" in context(page)
    wait_until(page, lambda: "Yorvik" not in stored_text(page))

    host.folder = another_build(site, tmp_path / "next")
    come_back(page, chromium)
    assert "York" in context(page)
