"""`wampPy.observe` and `wampPy.context` where only a browser can show it."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.support import call_tool, wait_until
from tests.browser.support.wamp import press

ENGINE = "/assets/python"
NOTICE = "This site keeps your conversation"


def user(text):
    return {"role": "user", "content": text}


def observe(page, *messages, **options):
    return page.evaluate("([m, o]) => wampPy.observe(m, o)", [messages, options])


def observe_unawaited(page, *messages, **options):
    page.evaluate("([m, o]) => void wampPy.observe(m, o)", [messages, options])


def context(page, prompt, **options):
    return page.evaluate("([p, o]) => wampPy.context(p, o)", [prompt, options])


def turns(page):
    return [each["text"] for each in call_tool(page, "list_lore", tags=["chat"])["entries"]]


def web_storage(page):
    return page.evaluate("() => JSON.stringify([localStorage, sessionStorage])")


def test_a_tab_that_closes_before_anything_has_loaded_loses_nothing(host, chromium):
    host.faults["/assets/"] = 503
    page = chromium.open(url := host.page(model="off"))
    observe_unawaited(page, user("I glaze on Sundays"), conversation="c")
    page.close()
    del host.faults["/assets/"]

    page = chromium.open(url)

    assert wait_until(page, lambda: turns(page)) == ["I glaze on Sundays"]


def test_what_is_said_before_the_engine_starts_waits_for_its_own_store(host, chromium):
    host.faults[ENGINE] = 503
    url = host.page(model="off")
    page = chromium.open(url)
    assert context(page, "hello") == {"ok": True, "text": "", "entries": []}
    assert [path for path, _ in host.requests if "/assets/" in path or "worker" in path] == []

    system = {"role": "system", "content": "The site's own secret"}
    for history in ([system, user("one")], [system, user("one"), user("two kilns")]):
        assert observe(page, *history, conversation="c")["error"]["code"] == "NOT_AVAILABLE"
    wait_until(page, lambda: [web_storage(page).count(w) for w in ("count", "sealed")] == [1, 1])
    assert "secret" not in web_storage(page) and "kilns" not in web_storage(page)
    assert context(page, "three", conversation="c")["ok"]
    page.evaluate("() => wampPy.useStore('other')")
    observe(page, user("for the other store"))
    observe(page, user("long ago"), conversation="stale")
    wait_until(page, lambda: "messages" not in web_storage(page))
    page.evaluate("""() => {
      const key = Object.keys(localStorage).find((key) => localStorage[key].includes("stale"));
      localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), at: 1 });
      const unsealed = { messages: [{ role: "user", content: "as once written" }], count: 0 };
      const batch = { ...unsealed, space: "default", at: Date.now(), id: "observed:1" };
      localStorage["wamp-py:other:observed:1"] = JSON.stringify(batch);
    }""")
    page.close()

    host.faults[ENGINE] = held = threading.Event()
    page = chromium.open(url)
    leaving = "(m) => (wampPy.observe(m, {conversation: 'c'}), location.reload())"
    with page.expect_navigation():
        page.evaluate(leaving, [user("three")])
    wait_until(page, lambda: "three" not in web_storage(page))
    held.set()
    assert "two kilns" in context(page, "kilns", conversation="later")["text"]
    assert turns(page) == ["three", "two kilns", "one"]
    page.evaluate("() => wampPy.useStore('other')")
    assert wait_until(page, lambda: "observed" not in web_storage(page))
    assert turns(page) == ["as once written", "for the other store"]

    page.evaluate("(m) => (wampPy.observe(m), wampPy.erase())", [user("at logout")])
    page.reload()
    page.evaluate("() => wampPy.useStore('other')")
    assert turns(page) == [] and "logout" not in web_storage(page)


def test_the_visitor_is_told_can_refuse_and_decides_on_each_fact(host, chromium):
    page = chromium.open(host.page(model="off"))
    assert observe(page, user("Hello there"))["stored"] == 1
    press(page, "Turn off")
    assert observe(page, user("Not this"))["error"]["code"] == "PERMISSION_DENIED"
    observe_unawaited(page, user("Nor this"))
    assert "this" not in web_storage(page)
    wait_until(page, lambda: not turns(page))

    page.evaluate("() => wampPy.open('privacy')")
    expect(page.get_by_text("Tried to write, and was denied").first).to_be_visible()
    page.get_by_role("checkbox", name="Keep conversations").check()
    wait_until(page, lambda: observe(page, user("Hello again"))["ok"])
    press(page, "Close")

    history = [user("I'm allergic to peanuts."), user("I work as a nurse.")]
    assert len(observe(page, *history)["suggestions"]) == 2
    prompt = page.get_by_role("complementary", name="Memory")
    expect(prompt).to_contain_text("peanuts")
    assert observe(page, user("I have two cats."))["suggestions"]
    press(page, "Edit")
    page.get_by_label("The fact").first.fill("I'm allergic to all nuts.")
    page.get_by_label("The fact").last.fill("")
    page.keyboard.press("Enter")
    expect(prompt).to_contain_text("cats")
    press(page, "Dismiss")
    expect(prompt).not_to_contain_text("cats")
    assert [each["text"] for each in context(page, "")["entries"]] == ["I'm allergic to all nuts."]

    own = chromium.open(host.page(model="off", suggest="off"))
    [found] = observe(own, user("I live in Oslo."))["suggestions"]
    assert own.evaluate("(id) => wampPy.acceptSuggestion(id)", found["id"]) == {"ok": True}
    assert "Oslo" in context(own, "")["text"]
    assert own.locator("wamp-prompts").count() == 0
    for call in ("observe('hi')", "observe([null])", "context({})", "context('a', {tokens: -1})"):
        assert own.evaluate(f"() => wampPy.{call}")["error"]["code"] == "INVALID_INPUT"
    assert observe(own, user(""), user(None))["ok"]
    with own.expect_console_message(lambda message: "id must be a string" in message.text):
        observe_unawaited(own, user("Hello"), conversation=42)

    page.bring_to_front()
    page.evaluate("() => wampPy.open('privacy')")
    press(page, "Erase everything")
    page.get_by_role("dialog", name="Erase everything?").get_by_role("button", name="Erase").click()
    wait_until(page, lambda: not turns(page))
    assert observe(page, *history, user("After"))["stored"] == 1
    expect(page.get_by_text(NOTICE)).to_be_visible()


def test_the_prompt_fits_a_low_window_and_says_if_a_fact_was_decided_elsewhere(host, chromium):
    page = chromium.open(host.page(model="off"))
    page.set_viewport_size({"width": 640, "height": 320})
    said = map(user, ["I'm allergic to peanuts.", "I work as a nurse.", "I have two cats."])
    first, *others = observe(page, *said)["suggestions"]
    chromium.open(page.url).evaluate("(id) => wampPy.dismissSuggestion(id)", first["id"])
    page.bring_to_front()
    press(page, "Edit")
    press(page, "Keep")
    expect(page.get_by_role("alert")).to_contain_text("decided on already")
    kept = {each["text"] for each in context(page, "")["entries"]}
    assert kept == {each["text"] for each in others} and len(kept) == 2


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_call_that_waits_behind_earlier_messages_does_not_outlast_an_erase(
    host, chromium, is_elsewhere
):
    host.faults["/assets/"] = 503
    page = chromium.open(url := host.page(model="off"))
    observe_unawaited(page, user("Left by an earlier page"))
    page.close()
    host.faults = {"/assets/observing-": (held := threading.Event())}

    page = chromium.open(url)
    page.evaluate("(m) => void (window.observed = wampPy.observe(m))", [user("at logout")])
    (chromium.open(url) if is_elsewhere else page).evaluate("() => wampPy.erase()")
    held.set()

    assert page.evaluate("() => window.observed")["stored"] == 0
    assert turns(page) == [] and "logout" not in web_storage(page)
