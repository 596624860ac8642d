"""`wampPy.exportFile()` and `importFile()`, on IndexedDB."""

import json
import subprocess
import sys

from tests.browser.support import call_tool, wait_for_model, wait_until
from tests.transfer.files import fixture, zipped
from tests.transfer.stores import numbered

IMPORT = "(bytes) => wampPy.importFile(new Blob([new Uint8Array(bytes)]))"
EXPORT = "async () => (await wampPy.exportFile()).text()"


def command(*words):
    arguments = [sys.executable, "-m", "wamp_py", *map(str, words)]
    return subprocess.run(arguments, check=True, capture_output=True).stdout


def test_a_backup_goes_from_the_browser_to_a_file_store_and_back(chromium, host, tmp_path):
    page = chromium.open(host.page())
    for content in (
        fixture("backup-format-1.json").encode(),
        zipped({"conversations.json": fixture("claude.json")}),
        fixture("table.csv").encode("cp1252"),
    ):
        assert page.evaluate(IMPORT, list(content))["imported"] > 0
    wait_for_model(page)
    found = call_tool(page, "recall_lore", query="what does she like to drink?")
    assert found["entries"][0]["text"].startswith("Zoë prefers café")

    from_browser = page.evaluate(EXPORT)
    (tmp_path / "backup.json").write_text(from_browser, "utf-8")
    command("import", tmp_path / "backup.json", "--db", tmp_path / "memory.db")
    from_native = command("export", "--db", tmp_path / "memory.db")
    page.evaluate("wampPy.erase()")
    result = page.evaluate(IMPORT, list(from_native))
    assert (result["ok"], result["imported"], result["skipped"], result["reasons"]) == (
        True,
        11,
        0,
        [],
    )
    assert json.loads(page.evaluate(EXPORT))["records"] == json.loads(from_browser)["records"]

    refused = page.evaluate(IMPORT, list(from_native[:-50]))
    assert (refused["ok"], refused["error"]["code"]) == (False, "INVALID_INPUT")


def test_an_import_that_the_browser_did_not_live_to_finish_is_removed(launch, host):
    chromium = launch()
    page = chromium.open(host.page())
    call_tool(page, "record_lore", text="Was here first")
    page.evaluate("(text) => void wampPy.importFile(new Blob([text]))", numbered(20_000))
    wait_until(page, lambda: call_tool(page, "list_lore")["total"] > 100)
    chromium.restart()
    page = chromium.open(host.page())
    wait_until(page, lambda: call_tool(page, "list_lore")["total"] == 1)
    assert "Fact number" not in page.evaluate(EXPORT)
