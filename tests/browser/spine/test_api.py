"""`window.wampPy`, stores and spaces, on one running engine."""

import pytest

from tests.browser.support import Agent, all_texts, call_tool, wait_for_model
from tests.manual import sample


@pytest.fixture
def page(module_host, chromium):
    return chromium.open(module_host.page())


@pytest.mark.parametrize(
    ("name", "arguments", "code", "cause"),
    [
        ("record_lore", {}, "INVALID_INPUT", "text"),
        ("record_lore", {"text": "  "}, "INVALID_INPUT", "text"),
        ("record_lore", {"text": {"a": 1}}, "INVALID_INPUT", "text"),
        ("record_lore", {"text": "x" * 100_001}, "INVALID_INPUT", "100,000"),
        ("recall_lore", {"query": "q" * 100_001}, "INVALID_INPUT", "100,000"),
        ("recall_lore", {"query": "q", "limit": "many"}, "INVALID_INPUT", "limit"),
        ("forget_lore", {"id": "nothing"}, "NOT_FOUND", "nothing"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_agents_bad_input_comes_back_as_a_coded_value(page, name, arguments, code, cause):
    error = Agent(page).call(name, **arguments)["error"]
    assert error["code"] == code
    assert cause in error["message"]


@pytest.mark.parametrize(
    "call",
    [
        "callTool()",
        "callTool('no_such_tool', {})",
        "callTool('record_lore', 7)",
        "callTool('record_lore', { text: 1n })",
        "callTool('record_lore', { text: window })",
        "callTool('list_lore', {}, { space: {} })",
        "importFile('not a blob')",
    ],
)
def test_the_sites_bad_input_comes_back_as_a_coded_value(page, call):
    result = page.evaluate(f"() => wampPy.{call}")
    assert result["ok"] is False
    assert result["error"]["code"] in ("INVALID_INPUT", "NOT_FOUND")


def test_any_text_survives_the_trip(page):
    text = 'naïve 日本語 🐉 <b>&amp;</b> \\ " \u2028 end'
    call_tool(page, "record_lore", "texts", text=text)
    assert all_texts(page, "texts") == [text]


def test_the_end_of_a_long_entry_is_recalled_by_meaning(page):
    filler = "The caravan crossed another dusty valley and camped by the road. " * 80
    for text in ["Oats are cheap this year", "It rained all week", filler + "Ada's dog bit me."]:
        last = call_tool(page, "record_lore", "long", text=text)["entry"]
    wait_for_model(page, "long")
    found = call_tool(page, "recall_lore", "long", query="attacked by a puppy")["entries"]
    assert found[0]["id"] == last["id"]


def test_data_space_is_where_agents_write(module_host, chromium):
    page = chromium.open(module_host.page(space="shop"))
    assert Agent(page).call("record_lore", text="Wears size 44")["space"] == "shop"
    assert all_texts(page, "shop") == ["Wears size 44"]
    assert "Wears size 44" not in all_texts(page, "default")


def test_the_manuals_sample_runs(module_host, chromium):
    source = sample("docs/hosting.md", "js", "record_lore")
    page = chromium.open(module_host.page(space="manual"))
    wait_for_model(page)
    assert page.evaluate(f"async () => {{ {source}; return entries[0].tags }}") == ["travel"]


def test_persistence_is_asked_for_once_there_is_something_to_keep(page):
    page.evaluate("() => { window.asks = 0; navigator.storage.persist = async () => ++asks }")
    page.get_by_role("heading").click()
    call_tool(page, "list_lore", "kept")
    assert page.evaluate("() => asks") == 0
    for text in ("Worth keeping", "So is this"):
        call_tool(page, "record_lore", "kept", text=text)
    assert page.evaluate("() => asks") == 1


def test_dispatch_speaks_dynamodb(page):
    dispatch = "([target, body]) => wampPy.dispatch(target, body)"
    found = page.evaluate(dispatch, ["DynamoDB_20120810.DescribeTable", {"TableName": "codex"}])
    assert (found["status"], found["body"]["Table"]["TableName"]) == (200, "codex")
    missing = page.evaluate(dispatch, ["DescribeTable", {"TableName": "nothing"}])
    assert missing["status"] == 400
    assert missing["body"]["__type"].endswith("ResourceNotFoundException")


def test_tabs_and_pages_share_one_engine(module_host, chromium, page):
    call_tool(page, "record_lore", "shared", text="Seen in every tab")
    workers = chromium.shared_workers()
    page.goto(module_host.page())
    assert (
        all_texts(page, "shared")
        == all_texts(chromium.open(page.url), "shared")
        == ["Seen in every tab"]
    )
    assert [w["targetId"] for w in chromium.shared_workers()] == [w["targetId"] for w in workers]


def test_stores_are_separate_and_a_file_moves_entries_between_them(module_host, chromium, page):
    call_tool(page, "record_lore", "mine", text="Only in the default store")
    page.evaluate("async () => { window.file = await wampPy.exportFile() }")
    other = chromium.open(module_host.page(store="ada"))
    assert all_texts(other, "mine") == []

    page.evaluate("() => wampPy.useStore('ada')")
    assert all_texts(page, "mine") == []
    assert page.evaluate("() => wampPy.importFile(file)")["ok"]
    assert all_texts(other, "mine") == ["Only in the default store"]

    page.evaluate("() => wampPy.erase()")
    assert all_texts(other, "mine") == []
    page.evaluate("() => wampPy.useStore('default')")
    assert all_texts(page, "mine") == ["Only in the default store"]


def test_a_call_under_way_stays_with_its_store(page):
    result = page.evaluate("""async () => {
      const writing = wampPy.callTool("record_lore", { text: "Before logout" }, { space: "late" });
      await wampPy.useStore("guest");
      const result = await writing;
      await wampPy.useStore("default");
      return result;
    }""")
    assert result["ok"]
    assert all_texts(page, "late") == ["Before logout"]
