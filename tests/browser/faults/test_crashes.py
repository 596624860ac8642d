"""The whole browser is killed at random moments, during writes and imports."""

import random

import pytest

from tests.browser.faults.support import SOAK
from tests.browser.support import all_texts, call_tool, wait_until

KILLS = 100 if SOAK else 2
IMPORTED_LINES = 600
WORK = """([round, lines]) => {
  const forever = async (step) => { for (let n = 0; ; n++) await step(n); };
  forever(async (n) => {
    const text = `Written w${round}x${n}`;
    report(text, await wampPy.callTool("record_lore", { text }, { space: "writes" }));
  });
  forever(async (n) => {
    const notes = Array.from({ length: lines }, (_, at) => `- Note ${at} of file ${round}.${n}`);
    report("import", await wampPy.importFile(new Blob([notes.join("\\n")])));
  });
}"""


@pytest.mark.soak
def test_what_was_acknowledged_survives_and_nothing_is_half_done(host, launch):
    # Without the model, recall shows the keyword index alone, and there are many more writes.
    host.faults = {"/assets/onnx": 404, "/assets/model-": 404}
    chromium, moments, acknowledged = launch(), random.Random(9), []
    page = chromium.open(host.page(space="imports0"))
    for round_ in range(KILLS):
        replies = []
        page.expose_function("report", lambda *reply, to=replies: to.append(reply))
        page.evaluate(WORK, [round_, IMPORTED_LINES])
        wait_until(page, lambda got=replies: {"import"} < {what for what, _ in got})
        page.wait_for_timeout(moments.uniform(0, 1500))
        chromium.crash()
        assert [result for _, result in replies if not result["ok"]] == []
        acknowledged_now = [what for what, _ in replies]

        chromium.start()
        page = chromium.open(host.page(space=f"imports{round_ + 1}"))
        acknowledged += [text for text in acknowledged_now if text != "import"]
        texts = all_texts(page, "writes")
        assert set(acknowledged) <= set(texts)
        assert len(set(texts)) == len(texts) == call_tool(page, "list_lore", "writes")["total"]
        found = call_tool(page, "recall_lore", "writes", query=texts[0].split()[1])
        assert found["entries"][0]["text"] == texts[0]
        files = wait_until(page, lambda p=page, r=round_: whole_imports(p, f"imports{r}"))
        assert files[0] >= acknowledged_now.count("import")


def whole_imports(page, space):
    """How many files a space holds, in a list; or None while it holds part of one."""
    files, part = divmod(call_tool(page, "list_lore", space)["total"], IMPORTED_LINES)
    return None if part else [files]
