"""From one script tag to a memory that an agent and a site can use, on a dumb static host."""

import json
import shutil
from urllib.parse import urlsplit

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.support import CONFIG, Agent, wait_for_model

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
FIND_ALLOW = """return [...document.querySelectorAll("*")]
  .flatMap((element) => [...(element.shadowRoot?.querySelectorAll("button:enabled") ?? [])])
  .find((button) => button.textContent.trim() === "Allow");"""
FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
GECKODRIVER = shutil.which("geckodriver")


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
    assert sum(size for _, size in host.requests) < 33e6
    host.requests.clear()

    chromium.start()
    page = chromium.open(url)
    recalled = Agent(page).call("recall_lore", query="who betrayed us?")
    assert recalled["entries"][0]["text"] == BETRAYAL
    assert "degraded" not in recalled
    assert sum(size for _, size in host.requests) < 100e3, host.requests

    assert page.evaluate(GET_CONTEXT)["error"]["code"] == "PERMISSION_DENIED"
    page.evaluate("() => { window.asked = agentMemory.requestPermission({ appName: 'Quest' }) }")
    page.get_by_role("button", name="Allow").click()
    page.evaluate("() => window.asked")
    assert page.evaluate(GET_CONTEXT)["data"]["memories"][0]["text"] == BETRAYAL
    assert chromium.errors == []

    chromium.close()
    requests += requests_in(net_log)
    assert any("/assets/model-" in request for request in requests), "the log missed the worker"
    assert {urlsplit(request).netloc for request in requests} == {urlsplit(host.origin).netloc}


@pytest.mark.skipif(not (FIREFOX and GECKODRIVER), reason="needs firefox and geckodriver on PATH")
def test_the_same_in_firefox_which_has_no_webmcp(host, tmp_path):
    url = host.page()

    def start():
        options = webdriver.FirefoxOptions()
        options.binary_location = FIREFOX
        for argument in ("-headless", "-profile", str(tmp_path)):
            options.add_argument(argument)
        firefox = webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER))
        firefox.set_script_timeout(CONFIG.TIMEOUT_MS / 1000)
        firefox.get(url)
        return firefox

    def call(firefox, name, **arguments):
        return firefox.execute_script("return wampPy.callTool(...arguments)", name, arguments)

    def until(firefox, condition):
        return WebDriverWait(firefox, CONFIG.TIMEOUT_MS / 1000, 0.05).until(lambda _: condition())

    with start() as firefox:
        for text in [*OTHERS[:6], BETRAYAL, *OTHERS[6:]]:
            assert call(firefox, "record_lore", text=text)["ok"]
        until(firefox, lambda: "degraded" not in call(firefox, "recall_lore", query="anything"))

    with start() as firefox:
        recalled = call(firefox, "recall_lore", query="who betrayed us?")
        assert recalled["entries"][0]["text"] == BETRAYAL
        get_context = f"return ({GET_CONTEXT})()"
        assert firefox.execute_script(get_context)["error"]["code"] == "PERMISSION_DENIED"
        firefox.execute_script("window.asked = agentMemory.requestPermission({ appName: 'Quest' })")
        until(firefox, lambda: firefox.execute_script(FIND_ALLOW)).click()
        firefox.execute_script("return window.asked")
        assert firefox.execute_script(get_context)["data"]["memories"][0]["text"] == BETRAYAL
