"""Four tabs edit the same entries at once, and no edit is lost."""

import pytest

from tests.browser.faults.support import SOAK, another_build
from tests.browser.support import all_entries, call_tool

EDITS_A_TAB = 250 if SOAK else 15
# Each edit reads a count and writes it back, one higher, on the condition of its version.
EDIT = """([ids, edits]) => {
  window.outcomes = (async () => {
    await new Promise((go) => (new BroadcastChannel("start").onmessage = go));
    const outcomes = [];
    for (let edit = 0; edit < edits; edit++) {
      const id = ids[edit % ids.length];
      const [{ text, version }] = (await wampPy.callTool("list_lore", { id })).entries;
      const next = text.replace(/\\d+/, (count) => Number(count) + 1);
      const revision = { id, expected_version: version, text: next };
      const result = await wampPy.callTool("revise_lore", revision);
      outcomes.push(result.ok ? "won" : result.current && result.error.code);
    }
    return outcomes;
  })();
}"""


@pytest.mark.soak
@pytest.mark.parametrize("engines", ["shared", "one each", "two builds"])
def test_no_update_is_lost_and_every_loser_is_told(host, chromium, site, tmp_path, engines):
    host.faults = {} if SOAK else {"/assets/onnx": 404, "/assets/model-": 404}
    pages = []
    for tab in range(4):
        if engines == "two builds" and tab == 2:
            host.folder = another_build(site, tmp_path / "next")
        pages.append(chromium.open(host.page(), shared=engines != "one each"))
        pages[-1].evaluate("() => wampPy.ready()")
    shared = [worker for worker in chromium.shared_workers() if host.origin in worker["url"]]
    assert len(shared) == {"shared": 1, "one each": 0, "two builds": 2}[engines]
    ids = [call_tool(pages[0], "record_lore", text=f"{name} 0")["entry"]["id"] for name in "AB"]

    for page in pages:
        page.evaluate(EDIT, [ids, EDITS_A_TAB])
    pages[0].evaluate("() => new BroadcastChannel('start').postMessage('go')")
    outcomes = [outcome for page in pages for outcome in page.evaluate("() => outcomes")]

    assert set(outcomes) == {"won", "CONFLICT"}
    for page in pages:
        counts = [int(entry["text"].split()[1]) for entry in all_entries(page)]
        assert sum(counts) == outcomes.count("won")
