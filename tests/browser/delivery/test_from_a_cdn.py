"""The tag from another origin than the page's."""

from tests.browser.panel.driver import Interface
from tests.browser.support import HANG_UP, all_texts, call_tool, wait_for_model
from tests.manual import sample

CORS = {"Access-Control-Allow-Origin": "*"}
DATABASES = "async () => (await indexedDB.databases()).map(({ name }) => name)"


def tag(cdn):
    return f'<script src="{cdn.base}agent-memory.js"></script>'


def test_the_store_is_the_pages_own_and_outlasts_the_cdn(serve, chromium):
    cdn = serve(csp=None, headers=CORS)
    policy = sample("docs/hosting.md", "http").partition(": ")[2]
    host = serve(csp=" ".join(policy.replace("https://cdn.example", cdn.origin).split()))
    url = host.page(head=tag(cdn))
    first = chromium.open(url)
    assert call_tool(first, "record_lore", text="Allergic to peanuts")["ok"]
    wait_for_model(first)
    assert first.evaluate(DATABASES) == ["wamp-py:default"]
    assert chromium.open(cdn.page(head="")).evaluate(DATABASES) == []
    panel = Interface(first).open_panel()

    cdn.faults = {"/assets/": HANG_UP, "wamp-py.json": HANG_UP}
    second = chromium.open(url)
    recorded = call_tool(second, "record_lore", text="Prefers a window seat")
    assert recorded["ok"] and "degraded" not in recorded, recorded
    assert all_texts(second) == ["Prefers a window seat", "Allergic to peanuts"]
    panel.expect_cards("Prefers a window seat", "Allergic to peanuts")
    Interface(second).open_panel().expect_cards("Prefers a window seat", "Allergic to peanuts")


def test_a_host_without_cors_is_named(serve, chromium):
    cdn = serve(csp=None)
    page = chromium.open(serve(csp=None).page(head=tag(cdn)))
    message = call_tool(page, "list_lore")["error"]["message"]
    assert cdn.base in message
    assert "CORS" in message
