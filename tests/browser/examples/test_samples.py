"""Every script and HTML sample of the manual, unless it is run beside its subject."""

import re
import subprocess

import pytest

from tests.browser.support import Agent, call_tool, wait_for_model
from tests.browser.support.host import FOLDER_PATH
from tests.manual import PAGES, ROOT, sample, samples

# These need a person's consent, or a sign-in: see tests/browser/wamp and tests/browser/remote.
RUN_ELSEWHERE = {"docs/wamp.md", "docs/remote-recall.md"}

# Gives what the sample complained of, and each answer that it had from the engine.
RUN = """async (url) => {
  const [failed, answers] = [[], []];
  console.assert = (holds) => holds || failed.push(new Error().stack);
  for (const name of ["callTool", "dispatch", "context"]) {
    const real = wampPy[name];
    wampPy[name] = async (...args) => {
      const answer = await real(...args);
      answers.push(answer);
      return answer;
    };
  }
  for (const name of ["status", "setWords", "observe"]) {
    const real = wampPy[name];
    wampPy[name] = (...args) => {
      const answer = real(...args);
      answers.push(answer.then((result) => ({ ok: true, ...result })));
      return answer;
    };
  }
  window.show = () => {}; // The site's own drawing.
  const yourModel = async () => ({ role: "assistant", content: "Try dal." });
  Object.assign(window, { yourModel, prompt: "Dinner?", conversation: "chat", messages: [] });
  await import(url);
  return [failed, await Promise.all(answers)];
}"""


def each(language):
    return [
        pytest.param(source, id=f"{page}-{number}")
        for page in PAGES
        if page not in RUN_ELSEWHERE
        for number, source in enumerate(samples(page, language), 1)
        if "memoryMiddleware" not in source  # it needs an endpoint: see tests/browser/loop
    ]


def bundled(source):
    """With the npm packages that it imports, as a site's bundler would serve it."""
    command = ["node_modules/.bin/esbuild", "--bundle", "--format=esm"]
    return subprocess.check_output(command, input=source, cwd=ROOT, text=True)


@pytest.fixture(scope="module", autouse=True)
def running_engine(module_host, module_chromium):
    module_host.add("/words/pl.json", sample("docs/panel.md", "json"))
    page = module_chromium.open(module_host.page())
    call_tool(page, "record_lore", text="An empty store would not fetch the model")
    wait_for_model(page)


@pytest.mark.parametrize("source", each("js"))
def test_a_script_succeeds(source, module_host, chromium):
    page = chromium.open(module_host.page())
    page.evaluate("() => wampPy.erase()")
    wait_for_model(page)
    module = bundled(source.replace("/agent-memory/", module_host.base))
    url = module_host.add(f"/sample-{len(module_host.files)}.js", module)
    failed, answers = page.evaluate(RUN, url)
    assert failed == []
    assert answers
    assert [each for each in answers if not each.get("ok") and each.get("status") != 200] == []


@pytest.mark.parametrize("source", each("html"))
def test_a_page_with_this_markup_has_the_tools(source, module_host, chromium):
    if "<script" not in source:
        source += sample("README.md", "html")
    markup = re.sub(r'(https://[^"]+)?/agent-memory/', FOLDER_PATH, source)
    page = chromium.open(module_host.add(f"/sample-{len(module_host.files)}.html", markup))
    entry = Agent(page).call("record_lore", text=f"Copied the sample at {page.url}")["entry"]
    assert call_tool(page, "list_lore")["entries"][0]["id"] == entry["id"]
