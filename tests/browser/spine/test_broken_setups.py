"""A site or browser that cannot run the engine says why, and works once that is mended."""

import shutil
import threading

import pytest

from tests.browser.support import call_tool, wait_for_model, wait_until


def failure(page):
    result = call_tool(page, "list_lore")
    assert result["ok"] is False
    assert result["error"]["code"] == "NOT_AVAILABLE"
    return result["error"]["message"]


def test_a_page_opened_from_disk(site, chromium, tmp_path):
    for name in ("agent-memory.js", "index.html"):
        shutil.copy(site / name, tmp_path)
    page = chromium.open((tmp_path / "index.html").as_uri())
    assert "file://" in failure(page)
    assert page.evaluate("() => wampPy.ready().catch((error) => error.code)") == "NOT_AVAILABLE"
    assert "file://" in page.get_by_role("alert").text_content()


def test_a_policy_that_forbids_webassembly(serve, chromium):
    page = chromium.open(serve(csp="default-src 'self'").page())
    assert "wasm-unsafe-eval" in failure(page)


def test_blocked_storage(host, launch, tmp_path):
    (tmp_path / "Default").mkdir()
    block_site_data = '{"profile": {"default_content_setting_values": {"cookies": 2}}}'
    (tmp_path / "Default/Preferences").write_text(block_site_data)
    chromium = launch(tmp_path)
    assert "IndexedDB" in failure(chromium.open(host.page()))
    assert chromium.errors == []
    assert not any(path.endswith(".bin") for path, _ in host.requests)


def test_a_store_from_a_newer_version_is_left_untouched(host, chromium):
    page = chromium.open(host.page())
    page.evaluate("""() => new Promise((resolve) => {
      indexedDB.open("wamp-py:default", 99).onsuccess = (e) => resolve(e.target.result.close());
    })""")
    assert "newer version" in failure(page)
    assert page.evaluate("() => indexedDB.databases()") == [
        {"name": "wamp-py:default", "version": 99}
    ]


def test_missing_and_corrupt_files_are_named_and_the_next_call_tries_again(host, chromium):
    page = chromium.open(host.page())
    for name, fault, cause in [
        ("worker", 404, "did not load"),
        ("worker", b"cut sho(", "did not load"),
        ("stdlib", 404, "404"),
        ("stdlib", b"<html>A host's error page</html>", "corrupt"),
        ("python", 404, "did not load"),
        ("python", b"cut sho(", "did not load"),
    ]:
        host.faults = {f"/assets/{name}-": fault}
        message = failure(page)
        assert f"/assets/{name}-" in message
        assert cause in message
    host.faults = {}
    assert call_tool(page, "record_lore", text="Mended")["ok"]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [(b"not a model", "corrupt"), (threading.Event(), "still being downloaded")],
    ids=["corrupt", "slow"],
)
def test_without_the_model_keywords_serve_and_vectors_come_later(host, chromium, fault, reason):
    host.faults = {"/assets/model-": fault}
    page = chromium.open(host.page())
    for text in ["The innkeeper sold our route to the bandits", "Oats are cheap", "It rained"]:
        assert call_tool(page, "record_lore", text=text)["ok"]
    listed = call_tool(page, "list_lore")
    assert len(listed["entries"]) == 3
    assert "degraded" in listed
    by_keyword = call_tool(page, "recall_lore", query="innkeeper")
    assert "innkeeper" in by_keyword["entries"][0]["text"]
    assert "degraded" in by_keyword
    wait_until(page, lambda: reason in call_tool(page, "recall_lore", query="oats")["degraded"])

    host.faults = {}
    if isinstance(fault, threading.Event):
        fault.set()
    wait_for_model(page)
    by_meaning = call_tool(page, "recall_lore", query="who betrayed us?")
    assert "innkeeper" in by_meaning["entries"][0]["text"]


def test_plain_http_on_an_intranet(host, launch):
    """No Web Locks, Cache Storage or crypto.subtle there."""
    chromium = launch(args=["--host-resolver-rules=MAP intranet.test 127.0.0.1"])
    page = chromium.open(host.page().replace("127.0.0.1", "intranet.test"))
    assert page.evaluate("() => isSecureContext") is False
    host.faults = {"/assets/wamp_py-": b"tampered with"}
    assert "/assets/wamp_py-" in failure(page)
    host.faults = {}
    assert call_tool(page, "record_lore", text="Works without HTTPS")["ok"]
    wait_for_model(page)
