"""`wampPy.status()` and the `change` event, which need no engine in the page that asks."""

import gzip
import json

from tests.browser.faults.test_old_formats import FILLERS, FIXTURES, RESTORE
from tests.browser.support import call_tool, wait_until

LISTEN = """() => {
  window.heard = [];
  wampPy.addEventListener("change", async ({ detail }) => {
    heard.push([detail.spaces, (await wampPy.status()).entries]);
  });
}"""


def status(page):
    return page.evaluate("wampPy.status()")


def test_status_and_change_follow_the_store_without_an_engine(host, launch):
    chromium = launch()
    watcher = chromium.open(host.page())
    assert status(watcher) == {"entries": 0, "total": 0, "space": "default", "store": "default"}
    assert watcher.evaluate("indexedDB.databases()") == []
    assert not [path for path, _ in host.requests if "assets/" in path]

    watcher.evaluate(LISTEN)
    writer = chromium.open(watcher.url)
    call_tool(writer, "record_lore", text="Likes tea")
    assert status(writer)["entries"] == 1
    wait_until(watcher, lambda: watcher.evaluate("heard") == [[["default"], 1]])
    call_tool(writer, "record_lore", "shop", text="Size 42")

    chromium.restart()
    page = chromium.open(watcher.url)
    assert (status(page)["entries"], status(page)["total"]) == (1, 2)
    assert chromium.shared_workers() == []

    page.evaluate(LISTEN)
    page.evaluate("wampPy.erase()")
    wait_until(page, lambda: page.evaluate("heard.at(-1)") == [["default"], 0])


def test_status_counts_a_store_of_the_first_release(host, chromium):
    page = chromium.open(host.page())
    stored = gzip.decompress((FIXTURES / "indexeddb-format-1.json.gz").read_bytes())
    page.evaluate(RESTORE, json.loads(stored))
    assert (status(page)["entries"], status(page)["total"]) == (2, 2 + FILLERS)
    assert not [path for path, _ in host.requests if "worker" in path]
