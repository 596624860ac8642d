"""From one script tag to a memory that an agent and a site can use, on a dumb static host."""

import json
from urllib.parse import urlsplit

import pytest

from tests.browser.support import Agent, call_tool, wait_for_model, wait_until
from tests.browser.support.firefox import FIREFOX, Firefox
from tests.browser.support.webkit import HAS_WEBKIT, WebKit

BETRAYAL = "The innkeeper sold our route to the bandits"
OTHERS = [
    "Mira prefers tea to coffee",
    "The ferry leaves at dawn on market days",
    "The blacksmith charges twelve silver pieces",
    "A comet was seen over the northern hills",
    "The library closes early in winter",
    "Our mule is afraid of bridges",
    "Saffron costs more than gold in the capital",
    "The old well behind the chapel has run dry",
    "Tomas is learning to play the fiddle",
    "The harvest festival lasts three days",
    "Blue mushrooms glow in the lower caves",
    "The map case needs a new leather strap",
]
GET_CONTEXT = "() => agentMemory.getContext({ relevanceQuery: 'who betrayed us?' })"
ASK = "() => { window.asked = agentMemory.requestPermission({ appName: 'Quest' }) }"
CACHED = """async () => {
  const cache = await caches.open((await caches.keys())[0]);
  return (await cache.keys()).map(({ url }) => url);
}"""
# The middle of the first element of that kind with that text, through shadow roots.
FIND = """([selector, text]) => {
  const within = (root) => [...root.querySelectorAll("*")]
    .flatMap((element) => [element, ...(element.shadowRoot ? within(element.shadowRoot) : [])]);
  const box = within(document)
    .filter((each) => each.matches(selector) && !each.disabled && each.checkVisibility())
    .find((each) => each.textContent.trim() === text)
    ?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


def requests_in(net_log):
    """Each request that a page or a worker made. Playwright does not see a shared worker's."""
    log = json.loads(net_log.read_text())
    started = log["constants"]["logEventTypes"]["URL_REQUEST_START_JOB"]
    jobs = [event.get("params", {}) for event in log["events"] if event["type"] == started]
    return [job["url"] for job in jobs if job.get("initiator", "").startswith("http")]


def test_an_agent_records_and_after_a_restart_agent_and_site_recall(serve, launch, tmp_path):
    # With no policy, nothing but the product itself keeps its requests at home.
    host = serve(csp=None)
    url, net_log = host.page(), tmp_path / "net-log.json"
    chromium = launch(args=[f"--log-net-log={net_log}"])
    page = chromium.open(url)
    agent = Agent(page)
    for text in [*OTHERS[:6], BETRAYAL, *OTHERS[6:]]:
        assert agent.call("record_lore", text=text)["ok"]
    wait_for_model(page)
    chromium.close()
    requests = requests_in(net_log)
    assert sum(size for _, size in host.requests) < 28e6
    host.requests.clear()

    chromium.start()
    page = chromium.open(url)
    recalled = Agent(page).call("recall_lore", query="who betrayed us?")
    assert recalled["entries"][0]["text"] == BETRAYAL
    assert "degraded" not in recalled
    assert sum(size for _, size in host.requests) < 100e3, host.requests
    assert any("/snapshot?" in url for url in page.evaluate(CACHED)), "one that fails is dropped"

    assert page.evaluate(GET_CONTEXT)["error"]["code"] == "PERMISSION_DENIED"
    page.evaluate(ASK)
    page.get_by_role("button", name="Allow").click()
    page.evaluate("() => window.asked")
    assert page.evaluate(GET_CONTEXT)["data"]["memories"][0]["text"] == BETRAYAL
    assert chromium.errors == []

    chromium.close()
    requests += requests_in(net_log)
    assert any("/assets/model-" in request for request in requests), "the log missed the worker"
    assert {urlsplit(request).netloc for request in requests} == {urlsplit(host.origin).netloc}


@pytest.fixture(params=["firefox", "webkit"])
def start_browser(request, host, tmp_path):
    """Each call starts the browser anew, on the same profile."""
    if request.param == "firefox":
        if not FIREFOX:
            pytest.skip("needs firefox on PATH, or its path in FIREFOX")
        return lambda: Firefox(tmp_path, host.page())
    if not HAS_WEBKIT:
        pytest.skip("needs WebKitGTK's MiniBrowser (or its path in WEBKIT), Xvfb and xdotool")
    return lambda: WebKit(tmp_path, host)


def find(page, selector, text):
    return wait_until(page, lambda: page.evaluate(FIND, [selector, text]))


def test_the_same_in_browsers_that_have_no_webmcp(start_browser, host):
    recall = "() => wampPy.callTool('recall_lore', { query: 'who betrayed us?' })"
    with start_browser() as page:
        for text in [*OTHERS[:6], BETRAYAL, *OTHERS[6:]]:
            assert call_tool(page, "record_lore", text=text)["ok"]
        wait_for_model(page)

    host.requests.clear()
    with start_browser() as page:
        assert page.evaluate(recall)["entries"][0]["text"] == BETRAYAL
        assert page.evaluate(GET_CONTEXT)["error"]["code"] == "PERMISSION_DENIED"
        page.evaluate(ASK)
        page.click(*find(page, "button", "Allow"))
        page.evaluate("() => window.asked")
        assert page.evaluate(GET_CONTEXT)["data"]["memories"][0]["text"] == BETRAYAL
        page.click(*find(page, "button", "Memory"))
        find(page, "article *", OTHERS[-1])
        assert any("/snapshot?" in url for url in page.evaluate(CACHED))
    assert [path for path, _ in host.requests if path.endswith(".bin")] == []
