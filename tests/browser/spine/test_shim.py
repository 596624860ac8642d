"""What the script tag does before any engine has started."""

import gzip

import pytest

from tests.browser.support import Agent, axe_violations, wait_until

LORE = {"record_lore", "recall_lore", "list_lore", "revise_lore", "forget_lore"}


def test_the_shim_is_at_most_13_kb_gzipped(site):
    assert len(gzip.compress((site / "agent-memory.js").read_bytes())) <= 13_000


def test_everything_is_there_once_the_script_has_run_and_nothing_is_fetched(host, chromium):
    probe = (
        "window.seen = [!!window.agentMemory, !!window.wampPy, document.modelContext.getTools()]"
    )
    url = host.page(head=f'{host.script_tag()}<script src="{host.add("/p.js", probe)}"></script>')
    page = chromium.open(url)
    page.wait_for_load_state("networkidle")
    registry, api, names = page.evaluate(
        "async () => [seen[0], seen[1], (await seen[2]).map((tool) => tool.name)]"
    )
    assert (registry, api, set(names)) == (True, True, LORE)
    ours = [path for path, _ in host.requests if "agent-memory" in path]
    assert [path.rpartition("/")[2] for path in ours] == ["agent-memory.js"]


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("none", set()),
        ("recall_lore, wamp", {"recall_lore", "get_user_memory_context"}),
        ("lore,memory_unified_store,nonsense", {*LORE, "memory_unified_store"}),
    ],
)
def test_data_tools_picks_sets_and_single_tools(host, chromium, wanted, expected):
    assert set(Agent(chromium.open(host.page(tools=wanted))).tools) == expected


def test_data_purpose_reaches_the_descriptions_and_annotations_are_kept(host, chromium):
    tools = Agent(chromium.open(host.page(purpose="Remember shoe sizes."))).tools
    assert all("Remember shoe sizes." in tool["description"] for tool in tools.values())
    assert tools["recall_lore"]["annotations"] != tools["record_lore"]["annotations"]


def test_included_twice_it_installs_once(host, chromium):
    page = chromium.open(host.page(head=host.script_tag() * 2))
    assert set(Agent(page).tools) == LORE
    assert page.get_by_role("button", name="Memory").count() == 1
    assert page.evaluate("() => agentMemory.getProviders().length") == 1


def test_an_element_named_like_the_api_does_not_stop_it(host, chromium):
    page = chromium.open(host.page(f'<p id="wampPy"></p>{host.script_tag()}', head=""))
    assert set(Agent(page).tools) == LORE


def test_the_launcher_is_accessible_and_can_be_turned_off(host, chromium):
    page = chromium.open(host.page())
    assert page.get_by_role("button", name="Memory").is_visible()
    assert axe_violations(page) == []
    assert chromium.open(host.page(panel="off")).get_by_role("button").count() == 0


def test_the_launcher_says_why_the_panel_did_not_load_and_tries_again(host, chromium):
    host.faults = {"/assets/panel-": 404, "/assets/worker-": 404}
    page = chromium.open(host.page())
    page.get_by_role("button", name="Memory").click()
    assert "did not load" in page.get_by_role("alert").text_content()
    del host.faults["/assets/panel-"]
    page.get_by_role("button", name="Memory").click()
    page.locator("wamp-panel").wait_for(state="attached")


def test_data_preload_starts_the_engine_unasked(host, chromium):
    host.faults = {"/assets/worker-": 404}
    page = chromium.open(host.page(preload=""))
    wait_until(page, lambda: any("/assets/worker-" in path for path, _ in host.requests))
