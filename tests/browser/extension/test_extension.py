"""The built extension, on sites that are separate loopback origins."""

import json

import pytest
from playwright.sync_api import Page, expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, press_to_close, wait_until
from tests.browser.support.wamp import (
    APP,
    READ,
    answer,
    begin_request,
    record_events,
    texts,
    wamp,
)

SECRET = "The innkeeper sold our route to the bandits"


@pytest.fixture(scope="module")
def writer(module_chromium, module_serve, extension):
    """A site that may read and write, and has stored SECRET."""
    site = module_serve()
    page = module_chromium.open(site.page(head=""))
    assert decide(page, "Allow")["granted"]
    assert wamp(page, "contributeMemory", [{"text": SECRET}], "inn")["success"]
    return site


@pytest.fixture
def page(host, chromium, writer):
    """A page of a new site, with no script tag and no grant."""
    return chromium.open(host.page(head=""))


def consent_window(page, app=APP):
    with page.context.expect_page() as opened:
        outcome = begin_request(page, app)
    return opened.value, outcome


def decide(page, button, app=APP):
    window, outcome = consent_window(page, app)
    press_to_close(window, button)
    return outcome()


def is_denied(page):
    return wamp(page, "getContext")["error"]["code"] == "PERMISSION_DENIED"


def forge(page, method, params, **claims):
    """Speaks to the content script directly, as a page that skips the provider would."""
    return page.evaluate(
        """(message) => new Promise((resolve) => {
          addEventListener("wamp-py-extension:reply", ({ detail }) => resolve(JSON.parse(detail)));
          dispatchEvent(new CustomEvent("wamp-py-extension:request", { detail: message }));
        })""",
        json.dumps({"call": 0, "method": method, "params": params, **claims}),
    )


def stop_service_worker(chromium, page):
    def running():
        targets = chromium.cdp().send("Target.getTargets")["targetInfos"]
        return [each for each in targets if each["type"] == "service_worker"]

    session = page.context.new_cdp_session(page)
    stopped = []
    session.on(
        "ServiceWorker.workerVersionUpdated",
        lambda event: stopped.extend(
            v for v in event["versions"] if v["runningStatus"] == "stopped"
        ),
    )
    assert running()
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    wait_until(page, lambda: stopped)


def test_a_second_site_recalls_only_between_its_grant_and_its_revocation(
    page, host, chromium, extension
):
    assert is_denied(page)
    window, outcome = consent_window(page, {**READ, "domain": "bank.example"})
    expect(window.get_by_role("dialog", name=host.origin)).to_be_visible()
    assert window.url.startswith(extension.url)
    assert page.get_by_role("button").count() == 0
    expect(window.get_by_role("button", name="Allow")).to_be_enabled()
    assert axe_violations(window) == []
    press_to_close(window, "Allow")
    assert outcome()["capabilities"] == {"read": True, "write": False}

    def recalled():
        return wamp(page, "getContext", {"relevanceQuery": "who betrayed us?"})

    assert texts(recalled())[0] == SECRET
    assert wamp(page, "contributeMemory", [{"text": "x"}], "x")["success"] is False
    host.add("/first.js", "window.known = agentMemory.isPermissionGranted()")
    page.goto(host.page(head='<script src="/first.js"></script>'))
    assert page.evaluate("known") is True

    codex = chromium.open(extension.url + "index.html")
    expect(codex.get_by_text(SECRET)).to_be_visible()
    Interface(codex).go("privacy")
    row = codex.get_by_role("listitem").filter(has_text=host.origin).first
    expect(row).to_contain_text("1 read")
    row.get_by_role("checkbox", name="Default").uncheck()
    wait_until(page, lambda: texts(recalled()) == [])

    events = record_events(page, "agentMemoryPermissionRevoked")
    row.get_by_role("button", name="Revoke").click()
    wait_until(page, events)
    assert is_denied(page)


def test_a_site_without_a_grant_learns_nothing(page, host, writer, chromium):
    claims = {"origin": writer.origin, "to": "offscreen", "options": {"origin": writer.origin}}
    for method in ("wamp.get_context", "grants.allow", "tools.call"):
        reply = forge(page, method, {"origin": writer.origin}, **claims)
        assert reply["error"]["code"] == "PERMISSION_DENIED"

    # Neither as a frame in a site that has a grant, nor by framing one.
    for outer, inner in ((writer, host), (host, writer)):
        outer.headers.clear()
        framed = chromium.open(
            outer.page(f'<iframe src="{inner.page(head="")}"></iframe>', head="")
        )
        frame = framed.frames[1]
        assert is_denied(frame)
        assert wamp(frame, "requestPermission", APP)["granted"] is False
        assert forge(frame, "wamp.get_context", {})["error"]["code"] == "PERMISSION_DENIED"


def test_a_grant_opens_no_other_route(writer, chromium):
    page = chromium.open(writer.page(head=""))
    assert SECRET in texts({"success": True, "data": forge(page, "wamp.get_context", {})["result"]})
    for method in ("grants.list", "codex.dispatch", "store.erase"):
        assert forge(page, method, {})["error"]["code"] == "PERMISSION_DENIED"


@pytest.mark.parametrize("refuse", [lambda window: press_to_close(window, "Deny"), Page.close])
def test_after_a_denial_or_a_closed_window_the_site_cannot_nag(page, refuse):
    window, outcome = consent_window(page)
    refuse(window)
    assert outcome()["granted"] is False
    windows = len(page.context.pages)
    forge(page, "consent", {"appName": "Again", "capabilities": ["read"]})
    assert len(page.context.pages) == windows


def test_it_survives_its_service_worker_being_stopped(page, chromium):
    window, outcome = consent_window(page)
    expect(window.get_by_role("button", name="Allow")).to_be_enabled()
    stop_service_worker(chromium, page)
    press_to_close(window, "Allow")
    assert outcome()["granted"]

    step = {"agentId": "a", "agentName": "A", "contextType": "task", "persistent": False}
    assert wamp(page, "provideContext", {**step, "memories": [{"text": "Step two"}]})["success"]
    stop_service_worker(chromium, page)
    assert {"Step two", SECRET} <= set(texts(wamp(page, "getContext")))
    assert "Step two" not in texts(wamp(chromium.open(page.url), "getContext"))


def test_remember_this_stores_the_selection_with_its_address(writer, chromium, extension):
    page = chromium.open(writer.page(head=""))
    before = texts(wamp(page, "getContext"))
    # No automation can open the browser's own menu, so its event is sent as the browser sends it.
    selection = {"menuItemId": "remember", "selectionText": "Owls hunt by ear", "pageUrl": page.url}
    worker = chromium.context.service_workers[-1]
    click = "(details) => chrome.contextMenus.onClicked.dispatch(...details)"
    worker.evaluate(click, [selection, extension.tab_of(page)])

    wait_until(page, lambda: texts(wamp(page, "getContext")) == ["Owls hunt by ear", *before])
    assert wamp(page, "getContext")["data"]["memories"][0]["source"] == page.url


def test_it_is_the_second_provider_beside_a_script_tag(writer, chromium):
    page = chromium.open(writer.page())
    listed = [each["providerId"] for each in wamp(page, "getStatus")["providers"]]
    assert listed == ["wamp-py", "wamp-py-extension"]
    assert answer(page, "Allow")["granted"]
    wamp(page, "contributeMemory", [{"text": "Only on this site"}, {"text": SECRET}], "site")

    assert "Only on this site" not in texts(wamp(page, "getContext", {}, "wamp-py-extension"))
    both = wamp(page, "getAggregatedContext")
    assert both["providers"] == listed
    assert "Only on this site" in texts(both)
    assert texts(both).count(SECRET) == 1
