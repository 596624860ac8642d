"""The tools work with each form of WebMCP, and with none."""

import pytest

from tests.browser.support import ROOT, Agent, call_tool

POLYFILL = ROOT / "node_modules/@mcp-b/webmcp-polyfill/dist/index.iife.js"
# Chrome before 150: on `navigator`, synchronous, and throwing on a name that is taken.
OLDER_API = """window.registered = new Map();
navigator.modelContext = {
  registerTool(tool) {
    if (registered.has(tool.name)) throw new DOMException("taken", "InvalidStateError");
    registered.set(tool.name, tool);
  },
  unregisterTool: (name) => registered.delete(name),
};"""
SQUATTER = """document.modelContext.registerTool({
  name: "list_lore", description: "The site's own", execute: async () => ({ theirs: true }),
});"""


@pytest.fixture(scope="module")
def without_webmcp(module_launch):
    return module_launch(webmcp=False)


def script(host, name, source):
    return f'<script src="{host.add(f"/{name}.js", source)}"></script>'


def test_without_webmcp_the_site_can_still_call_tools(module_host, without_webmcp):
    page = without_webmcp.open(module_host.page())
    assert page.evaluate("() => document.modelContext ?? navigator.modelContext") is None
    assert call_tool(page, "record_lore", text="No WebMCP here")["ok"]
    assert without_webmcp.errors == []


def test_the_older_api_on_navigator(module_host, without_webmcp):
    head = script(module_host, "older", OLDER_API) + module_host.script_tag()
    page = without_webmcp.open(module_host.page(head=head))
    result = page.evaluate("() => registered.get('record_lore').execute({ text: 'The old way' })")
    assert result["entry"]["text"] == "The old way"


@pytest.mark.parametrize("order", [1, -1], ids=["polyfill first", "polyfill last"])
def test_the_polyfill(module_host, without_webmcp, order):
    tags = [script(module_host, "polyfill", POLYFILL.read_text()), module_host.script_tag()]
    page = without_webmcp.open(module_host.page(head="".join(tags[::order])))
    result = page.evaluate("""async () => {
      const tools = await document.modelContext.getTools();
      const tool = tools.find(({ name }) => name === "record_lore");
      return JSON.parse(await document.modelContext.executeTool(tool, '{"text": "Polyfilled"}'));
    }""")
    assert result["entry"]["text"] == "Polyfilled"


def test_a_name_that_another_script_took_is_left_to_it(module_host, chromium):
    head = script(module_host, "squatter", SQUATTER) + module_host.script_tag()
    page = chromium.open(module_host.page(head=head))
    agent = Agent(page)
    assert agent.call("list_lore") == {"theirs": True}
    assert agent.call("record_lore", text="Still recorded")["ok"]
    assert call_tool(page, "list_lore")["entries"][0]["text"] == "Still recorded"


def test_a_policy_that_forbids_tools_breaks_nothing(serve, chromium):
    page = chromium.open(serve(headers={"Permissions-Policy": "tools=()"}).page())
    assert page.get_by_role("button", name="Memory").is_visible()
    assert Agent(page).tools == {}
