"""Asking for permission with a script tag."""

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, call_tool, wait_for_model, wait_until
from tests.browser.support.wamp import (
    APP,
    READ,
    answer,
    begin,
    begin_request,
    press,
    record_events,
    texts,
    wamp,
)

LORE = "The innkeeper sold our route to the bandits"


def engine_was_fetched(host):
    return any(path.endswith(".bin") for path, _ in host.requests)


def test_reading_is_refused_until_a_real_click_and_again_after_revoking(host, chromium):
    page = chromium.open(host.page())
    question = {"relevanceQuery": "who betrayed us?"}
    assert wamp(page, "getContext", question)["error"]["code"] == "PERMISSION_DENIED"

    events = record_events(page, "agentMemoryPermissionGranted", "agentMemoryPermissionRevoked")
    outcome = begin_request(page, READ)
    page.get_by_role("button", name="Allow").evaluate("""(button) => {
      button.click();
      button.dispatchEvent(new MouseEvent("click", { bubbles: true, composed: true }));
    }""")
    assert wamp(page, "getContext", question)["error"]["code"] == "PERMISSION_DENIED"
    assert not engine_was_fetched(host)
    press(page, "Allow")
    assert outcome() == {
        "granted": True,
        "isFirstTime": True,
        "domain": "127.0.0.1",
        "permissions": ["context.read"],
        "deniedPermissions": [],
        "capabilities": {"read": True, "write": False},
    }

    for text in (LORE, "The river is frozen until spring", "Mira keeps bees"):
        call_tool(page, "record_lore", text=text)
    wait_for_model(page)
    assert texts(wamp(page, "getContext", question))[0] == LORE
    refused = wamp(page, "contributeMemory", [{"text": "x"}], "test")
    assert (refused["error"]["code"], refused["memoriesRejected"]) == ("PERMISSION_DENIED", 1)

    # The very first script of a new page already knows, and only about its own site.
    check = """window.known = [undefined, location.hostname, "example.com"]
      .map((domain) => agentMemory.isPermissionGranted("wamp-py", domain));"""
    host.add("/check.js", check)
    other = chromium.open(host.page(head=host.script_tag() + '<script src="/check.js"></script>'))
    assert other.evaluate("known") == [True, True, False]
    assert wamp(other, "requestPermission", READ)["isFirstTime"] is False

    other.evaluate("wampPy.open()")
    Interface(other).go("privacy")
    other.get_by_role("button", name="Revoke").first.click()
    expect(other.get_by_text("Access revoked")).to_be_visible()  # That tab writes the copy too.
    wait_until(page, lambda: len(events()) == 2)
    assert [(kind, detail["domain"], detail["granted"]) for kind, detail in events()] == [
        ("agentMemoryPermissionGranted", "127.0.0.1", True),
        ("agentMemoryPermissionRevoked", "127.0.0.1", False),
    ]
    assert wamp(page, "isPermissionGranted") is False

    # The page's copy only answers early. With a forged one, the engine still refuses.
    page.evaluate("""() => localStorage.setItem("wamp-py:default:mirror:grants",
      JSON.stringify({ [location.origin]: { read: true } }))""")
    assert wamp(page, "isPermissionGranted") is True
    assert wamp(page, "getContext", question)["error"]["code"] == "PERMISSION_DENIED"


def test_a_denial_is_remembered_without_downloading_the_engine(host, chromium):
    url = host.page()
    page = chromium.open(url)
    outcomes = begin(
        page, f"Promise.all([1, 2, 3].map(() => agentMemory.requestPermission({APP})))"
    )
    press(page, "Deny")
    assert [outcome["granted"] for outcome in outcomes()] == [False] * 3

    again = wamp(chromium.open(url), "requestPermission", {"appName": "Other", "appId": "other"})
    assert (again["granted"], again["isFirstTime"]) == (False, False)
    assert not engine_was_fetched(host)

    # Once the engine runs, it takes the denial over, and the person can lift it.
    page.evaluate("wampPy.open()")
    Interface(page).go("privacy")
    page.get_by_role("button", name="ask again").click()
    expect(page.get_by_role("button", name="ask again")).to_have_count(0)
    assert answer(page, "Allow")["capabilities"] == {"read": True, "write": True}


def test_the_dialog_shows_the_true_origin_and_the_apps_words_as_text(host, chromium):
    page = chromium.open(host.page(panel="off"))
    app = {"appName": "<b>Bank</b>", "appId": "x", "description": "<img src=x>", "domain": "b.test"}
    outcome = begin_request(page, app)
    dialog = page.get_by_role("dialog", name=host.origin)
    expect(dialog).to_contain_text("<b>Bank</b><img src=x>")
    expect(dialog).not_to_contain_text("b.test")
    assert axe_violations(page) == []

    page.keyboard.press("Enter")  # Meant for whatever the person was typing in.
    expect(dialog).to_be_visible()
    page.keyboard.press("Escape")
    assert outcome()["granted"] is False


def test_a_request_settles_whatever_becomes_of_its_dialog(host, chromium):
    page = chromium.open(host.page())
    assert wamp(page, "requestPermission", None)["error"]["code"] == "INVALID_OPTIONS"

    host.faults["consent"] = 404
    assert wamp(page, "requestPermission", APP)["error"]["code"] == "NETWORK_ERROR"
    host.faults.clear()

    outcome = begin_request(page)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.evaluate("document.querySelector('wamp-consent').remove()")
    assert outcome()["granted"] is False
