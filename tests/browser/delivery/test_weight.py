"""What a visitor downloads, and when."""

import pytest

from tests.browser.support import call_tool, wait_for_model, wait_until

MODEL_FILES = ("/assets/model-", "/assets/onnx", "/assets/tokenizer-")
SAVE_DATA = "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"


def sent(host):
    return sum(size for _, size in host.requests)


def model_requests(host):
    return [path for path, _ in host.requests if any(name in path for name in MODEL_FILES)]


def test_an_empty_store_needs_no_model_and_the_first_entry_brings_it(host, chromium):
    page = chromium.open(host.page())
    listed = call_tool(page, "list_lore")
    assert listed["ok"] and "degraded" not in listed
    found = call_tool(page, "recall_lore", query="anything")
    assert found == {"ok": True, "space": "default", "entries": []}
    wait_until(page, lambda: any("service-worker" in path for path, _ in host.requests))
    assert model_requests(host) == []
    assert not any("import-libraries" in path for path, _ in host.requests)
    assert sent(host) < 8e6

    assert call_tool(page, "record_lore", text="Allergic to peanuts")["ok"]
    wait_for_model(page)
    assert sent(host) < 21e6


def test_a_page_that_withholds_the_model_goes_by_keywords_until_another_fetches_it(host, chromium):
    off = chromium.open(host.page(model="off"))
    assert "does not download" in call_tool(off, "record_lore", text="Allergic to nuts")["degraded"]
    saving = chromium.context.new_page()
    saving.add_init_script(SAVE_DATA)
    saving.goto(host.page())
    for page in (saving, chromium.open(host.page(model="ask"))):
        found = call_tool(page, "recall_lore", query="nuts")
        assert found["entries"][0]["text"] == "Allergic to nuts"
        assert "can allow" in found["degraded"]
    assert model_requests(host) == []

    wait_for_model(chromium.open(host.page()))
    chromium.kill_shared_workers()
    wait_for_model(off)


@pytest.mark.parametrize(("cut_every", "ranges"), [(8_000_000, False), (2_000_000, True)])
def test_downloads_go_on_after_the_line_breaks(serve, site, chromium, cut_every, ranges):
    assert not ranges or any(part.stat().st_size > cut_every for part in site.glob("assets/*"))
    host = serve(cut_every=cut_every, ranges=ranges)
    page = chromium.open(host.page())
    assert call_tool(page, "record_lore", text="Allergic to peanuts")["ok"]
    wait_for_model(page)
