"""The whole flow, against a real OAuth server on loopback."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.scribe.chat import Chat, kept_on_device
from tests.browser.support import (
    STRICT_CSP,
    Agent,
    axe_violations,
    call_tool,
    press_to_close,
    wait_until,
)
from tests.manual import sample
from tests.scribe.scripted import ScriptedEndpoint, call, calls, says, tool_results

FOUND = [
    {"domain": "profile", "content": "Drinks lapsang at noon"},
    {"domain": "work", "content": "Brings a samovar"},
]


@pytest.fixture(scope="module")
def module_chromium(module_launch, memcode):
    chromium = module_launch(args=memcode.browser_options)
    memcode.check_mapped_in(chromium)
    return chromium


@pytest.fixture(scope="module")
def shared_host(module_serve):
    allowed = "'self' https://memory.memcode.in http://127.0.0.1:*"
    return module_serve(csp=f"{STRICT_CSP}; connect-src {allowed}")


class Settings(Chat):
    def __init__(self, page):
        super().__init__(page)
        self.go("privacy")
        self.section = page.get_by_role("region", name="MemCode recall")
        self.switch = page.get_by_role("switch", name="Enable MemCode recall")

    def sign_in(self, decision="Authorize"):
        with self.page.context.expect_page() as opened:
            self.click("Connect MemCode")
        press_to_close(opened.value, decision)

    def switch_on(self):
        self.switch.check()
        self.click("Allow", self.section)
        expect(self.section).to_contain_text("Assistants may search memory.memcode.in")

    def recall(self):
        return call_tool(self.page, "recall_memcode", query="drinks")


@pytest.fixture
def settings(chromium, shared_host, memcode):
    memcode.set(results=FOUND, search=200, revoke=200, scope=None, lifetime=3600)
    settings = Settings(chromium.open(shared_host.page()))
    yield settings
    settings.page.evaluate("() => wampPy.erase()")


def test_connect_switch_on_search_and_disconnect(settings, memcode):
    page, agent = settings.page, Agent(settings.page)
    settings.sign_in()
    expect(settings.switch).not_to_be_checked()
    seen = {request["path"].rpartition("/")[2]: request for request in memcode.set()}
    assert seen["authorize"]["query"]["scope"] == "memory:read"
    assert seen["authorize"]["query"]["code_challenge_method"] == "S256"
    tokens = seen["token"]["tokens"]

    settings.switch.check()
    assert [found for found in axe_violations(page) if "wamp-remote" in found] == []
    assert settings.recall()["error"]["code"] == "NOT_AVAILABLE"
    assert "recall_memcode" not in agent.tools
    settings.switch_on()

    found = agent.call("recall_memcode", query="drinks")
    assert found["results"] == [result | {"untrusted": True} for result in FOUND]
    [search] = memcode.requests("search")
    fixed = {"mode": "memories", "top_k": 5, "include_original_chunks": False}
    assert search["body"] == {"query": "drinks", **fixed}
    assert not {"cookie", "referer"} & set(search["headers"])
    documented = sample("docs/remote-recall.md", "js")
    assert page.evaluate(f"async () => {{ return {documented} }}")["results"] == found["results"]
    exported = page.evaluate("async () => (await wampPy.exportFile()).text()")
    assert not any(token in exported for token in tokens)

    settings.switch.uncheck()
    wait_until(page, lambda: "recall_memcode" not in agent.tools)
    settings.click("Disconnect")
    expect(settings.section).to_contain_text("Your memories in MemCode remain")
    assert [request["status"] for request in memcode.requests("revoke")] == [200]
    assert not any(token in kept_on_device(page) for token in tokens)


def test_a_refusal_and_a_wider_scope_leave_it_disconnected(settings, memcode):
    settings.sign_in("Decline")
    expect(settings.section.get_by_role("alert")).to_contain_text("access denied")
    memcode.set(scope="memory:read memory:write")
    settings.sign_in()
    expect(settings.section.get_by_role("alert")).to_contain_text("not memory:read alone")
    expect(settings.button("Connect MemCode")).to_be_visible()
    assert len(memcode.requests("revoke")) == 1


def test_closing_the_window_ends_the_wait_and_a_dead_token_shows(settings, memcode):
    with settings.page.context.expect_page() as opened:
        settings.click("Connect MemCode")
    expect(opened.value.get_by_role("button", name="Authorize")).to_be_visible()
    opened.value.close()
    expect(settings.section).to_contain_text("Not connected")

    settings.sign_in()
    settings.switch_on()
    memcode.set(search=401)
    assert not settings.recall()["ok"]
    expect(settings.section).to_contain_text("Disconnected. MemCode no longer accepts")


def test_expiry_and_failures_leave_local_memory_working(settings, memcode):
    memcode.set(lifetime=30)
    settings.sign_in()
    settings.switch_on()
    memcode.set(lifetime=3600)
    assert settings.recall()["ok"]
    assert [request["grant"] for request in memcode.requests("token")] == ["refresh_token"]

    for status, words in [(429, "rate limit"), (503, "HTTP 503"), (307, "redirect")]:
        memcode.set(search=status)
        assert words in settings.recall()["error"]["message"]
    assert memcode.requests("elsewhere") == []
    assert settings.record("Still working")

    memcode.set(revoke=500)
    settings.click("Disconnect")
    expect(settings.section).to_contain_text("did not confirm")


def test_the_scribe_passes_results_on_as_untrusted_and_keeps_none(settings):
    settings.sign_in()
    settings.switch_on()
    settings.go("scribe")
    with closing(ScriptedEndpoint()) as endpoint:
        endpoint.will(
            calls(call("recall_memcode", query="drinks")),
            calls(call("record_lore", text=FOUND[0]["content"])),
            says("Tea."),
        )
        settings.set_up(endpoint).say("What do I drink?")
        settings.shows("Tea.")
    found, refused = tool_results(endpoint.bodies[2])
    assert found["untrusted"] and found["results"][0]["content"] == FOUND[0]["content"]
    assert not refused["ok"]
    assert "lapsang" not in json.dumps(endpoint.bodies[2]["messages"][0])
    # The chat keeps the model's own words, so look for the result that it did not repeat.
    assert "samovar" not in kept_on_device(settings.page)
    assert settings.stored() == {}
