"""sdk.js, as a page imports it."""

import re

from playwright.sync_api import expect

from tests.browser.support import axe_violations
from tests.browser.support.wamp import APP, answer, begin, press, texts, wamp
from tests.manual import sample
from wamp_py.tools import descriptors


def open_with_sdk(host, chromium, **page_options):
    page = chromium.open(host.page(**page_options))
    page.evaluate("async (url) => { window.sdk = await import(url); }", host.base + "sdk.js")
    return page


def start_client(page, **config):
    script = "async (config) => { window.client = await sdk.initMemoryClient(config); }"
    page.evaluate(script, APP | config)


def run_module(host, source):
    """An expression that imports `source`, with sdk.js where this host has it."""
    source = source.replace("/agent-memory/", host.base)
    return f"import('{host.add(f'/sample-{len(host.files)}.js', source)}')"


def test_the_documented_calls_work_as_written(host, chromium):
    page = chromium.open(host.page())
    source = sample("docs/wamp.md", "js", "// direct.js") + "export { result };"
    outcome = begin(page, run_module(host, source) + ".then((module) => module.result)")
    press(page, "Allow")
    assert texts(outcome()) == ["Prefers night trains"]


def test_the_documented_client_asks_on_first_need(host, chromium):
    page = chromium.open(host.page())
    source = sample("docs/wamp.md", "js", "// client.js")
    source += "export const outcome = [result, client.analytics.counts];"
    outcome = begin(page, run_module(host, source) + ".then((module) => module.outcome)")
    press(page, "Allow")
    result, counts = outcome()
    assert texts(result)[0] == "Is allergic to walnuts"
    assert counts == {"contributeMemory": 1, "provideContext": 1, "getContext": 1}


def test_the_client_asks_to_read_first_and_takes_no_for_an_answer(host, chromium):
    page = open_with_sdk(host, chromium)
    start_client(page)
    outcome = begin(page, "sdk.getContext(client)")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(["Read your memories"])
    press(page, "Deny")
    assert outcome()["error"]["code"] == "PERMISSION_DENIED"
    written = page.evaluate("sdk.contributeMemory(client, sdk.createMemories('x'))")
    assert written["error"]["code"] == "PERMISSION_DENIED"
    assert (
        page.evaluate("[client.permissionGranted, sdk.hasPermission(client, 'read')]")
        == [False] * 2
    )


def test_the_documented_provider_works_with_no_engine(host, chromium):
    page = open_with_sdk(host, chromium, head="")
    waiting = begin(page, "sdk.waitForProtocol(60e3).then(Boolean)")
    source = sample("docs/wamp.md", "js", "// provider.js")
    page.evaluate(run_module(host, source) + ".then(() => {})")
    assert waiting() is True

    assert wamp(page, "getContext")["error"]["code"] == "PERMISSION_DENIED"
    assert answer(page, "Allow")["granted"]
    memories = [{"text": "Owns a red bicycle"}, {"text": "Drinks green tea"}]
    assert wamp(page, "contributeMemory", memories, "test")["memoriesAccepted"] == 2
    found = wamp(page, "getContext", {"relevanceQuery": "which bicycle?", "topK": 1})
    assert texts(found) == ["Owns a red bicycle"]

    assert page.evaluate("sdk.checkAllPermissions()") == {"notebook": True}
    assert page.evaluate("sdk.getProviderByName('NOTEBOOK').providerId") == "notebook"
    choose = "(criteria) => sdk.selectBestProvider(criteria)?.providerId"
    assert page.evaluate(choose, {"requiredFeatures": ["context-provision"]}) == "notebook"
    assert page.evaluate(choose, {"minVersion": "1.10"}) is None


def test_mock_mode_needs_no_provider_and_analytics_send_nothing(host, chromium):
    page = open_with_sdk(host, chromium, head="")
    fetched = len(host.requests)
    result, heard = page.evaluate(
        """async (app) => {
          const heard = [];
          const analytics = (event) => heard.push([event.name, event.success]);
          const client = await sdk.initMemoryClient({ ...app, mockMode: true, analytics });
          await sdk.contributeMemory(client, sdk.createMemories(" Plays the cello "));
          const options = { relevanceQuery: "cello", timeRange: sdk.TimeUtils.lastDays(7) };
          return [await sdk.getContext(client, options), heard];
        }""",
        APP,
    )
    assert texts(result)[0] == "Plays the cello"
    assert result["metadata"]["isMockData"] is True
    assert heard == [["contributeMemory", True], ["getContext", True]]
    assert [path for path, _ in host.requests[fetched:] if path != "/favicon.ico"] == []
    assert page.evaluate("sdk.isAvailable()") is False


def test_with_no_provider_the_install_prompt_shows_until_it_is_dismissed(host, chromium):
    page = open_with_sdk(host, chromium, head="")
    start_client(page, theme="dark")
    expect(page.get_by_role("dialog")).to_contain_text("Install a browser extension")
    assert axe_violations(page) == []
    assert page.evaluate("sdk.getContext(client)")["error"]["code"] == "NOT_AVAILABLE"
    press(page, "Not now")
    start_client(page)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_exports_are_those_declared_and_the_tool_is_pythons(host, chromium):
    page = open_with_sdk(host, chromium, head="")
    declarations = "".join(path.read_text() for path in host.folder.glob("*.d.ts"))
    declared = set(re.findall(r"export (?:declare )?(?:function|const|class) (\w+)", declarations))
    assert set(page.evaluate("Object.keys(sdk)")) == declared

    [tool] = [each for each in descriptors() if each["name"] == "get_user_memory_context"]
    schema = page.evaluate("sdk.memoryToolSchema")
    assert schema["openai"]["function"]["parameters"] == tool["inputSchema"]
    assert (
        schema["anthropic"]["input_schema"] == schema["langchain"]["schema"] == tool["inputSchema"]
    )
